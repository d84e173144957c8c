/* Zstandard, of the differences between every other byte. Those of smooth samples of 8 or 16 bits
 * take less room than the samples, and half the time. */
#pragma once

#include <glib.h>

gsize gcv_compress_bound (gsize size);
/* Returns the bytes written, or 0 with @error set. */
gsize gcv_compress (const guint8 *from, gsize size, guint8 *to, GError **error);

/* What the bytes say that they inflate to. */
guint64 gcv_compressed_content_size (const guint8 *from, gsize size);
gboolean gcv_decompress (
    const guint8 *from, gsize size, guint8 *to, gsize content_size, GError **error);
