/* Argument checks that every engine's entry points make. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/* Sets @error and returns FALSE. */
gboolean gcv_fail (GError **error, GcvError code, const gchar *format, ...) G_GNUC_PRINTF (3, 4);

/* gcv_fail() for want of @size bytes of a @kind of memory. @available is 0 if unknown. */
gboolean gcv_fail_to_allocate (GError **error, const gchar *kind, gsize size, gsize available);

gboolean gcv_check_range (const gchar *name, gint value, gint low, gint high, GError **error);

gboolean gcv_check_real (
    const gchar *name, gdouble value, gdouble low, gdouble high, GError **error);

/* The bytes in a caller's pixel: grey, RGB or RGBx. */
gboolean gcv_check_channels (const gchar *name, gint channels, GError **error);

gboolean gcv_check_engine (GcvBackend backend, gint width, gint height, GError **error);

gboolean gcv_check_plane (
    const gchar *name, GcvPlane plane, gint width, gint sample_size, GError **error);

gboolean gcv_check_array (const gchar *name, gconstpointer array, gsize alignment, GError **error);

/* Lays the caller's parameter struct, which may be an older and shorter one, over @params. Both
 * start with their size. */
gboolean gcv_read_params (gpointer params, gconstpointer callers, GError **error);

G_END_DECLS
