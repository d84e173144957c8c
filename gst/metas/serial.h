/* A meta's fields and planes as bytes. docs/metas.md has the format. */
#pragma once

#include "metas/descriptor.h"

#define GCV_META_VERSION 1

typedef gboolean (*GcvAppendFunc) (gpointer bytes, gconstpointer data, gsize size);

gboolean gcv_meta_write_payload (const GcvMeta *meta, GcvAppendFunc append, gpointer bytes);

/* Fills a zeroed @meta. If this fails, the meta is fit only to be freed. */
gboolean gcv_meta_read_payload (GcvMeta *meta, const guint8 *payload, gsize size);
