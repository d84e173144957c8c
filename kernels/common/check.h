/* Errors that know where they were raised, and the argument checks of the engines' entry points. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/* A place in the source. Each NAME_at() takes one, and the macro NAME() passes its caller's. */
typedef struct {
  const gchar *file, *function;
  gint line;
} GcvPlace;

static inline GcvPlace
gcv_place (const gchar *file, const gchar *function, gint line)
{
  const GcvPlace place = { file, function, line };

  return place;
}

#define GCV_HERE gcv_place (__FILE__, G_STRFUNC, __LINE__)

/* Leaves the outputs untouched for an error with no place. */
void gcv_error_get_place (
    const GError *error, const gchar **file, const gchar **function, gint *line);

/* Sets @error and returns FALSE. */
gboolean gcv_fail_at (GcvPlace place, GError **error, GcvError code, const gchar *format, ...)
    G_GNUC_PRINTF (4, 5);
#define gcv_fail(...) gcv_fail_at (GCV_HERE, __VA_ARGS__)

/* gcv_fail() for want of @size bytes of a @kind of memory. @available is 0 if unknown. */
gboolean gcv_fail_to_allocate_at (
    GcvPlace place, GError **error, const gchar *kind, gsize size, gsize available);
#define gcv_fail_to_allocate(...) gcv_fail_to_allocate_at (GCV_HERE, __VA_ARGS__)

gboolean gcv_check_range_at (
    GcvPlace place, const gchar *name, gint value, gint low, gint high, GError **error);
#define gcv_check_range(...) gcv_check_range_at (GCV_HERE, __VA_ARGS__)

gboolean gcv_check_real_at (
    GcvPlace place, const gchar *name, gdouble value, gdouble low, gdouble high, GError **error);
#define gcv_check_real(...) gcv_check_real_at (GCV_HERE, __VA_ARGS__)

/* The bytes in a caller's pixel: grey, RGB or RGBx. */
gboolean gcv_check_channels_at (GcvPlace place, const gchar *name, gint channels, GError **error);
#define gcv_check_channels(...) gcv_check_channels_at (GCV_HERE, __VA_ARGS__)

/* The same with a bit depth, which only grey may have over 8. @prefix starts both names. */
gboolean gcv_check_format_at (
    GcvPlace place, const gchar *prefix, gint channels, gint bit_depth, GError **error);
#define gcv_check_format(...) gcv_check_format_at (GCV_HERE, __VA_ARGS__)

gboolean gcv_check_size_at (GcvPlace place, gint width, gint height, GError **error);
#define gcv_check_size(...) gcv_check_size_at (GCV_HERE, __VA_ARGS__)

gboolean gcv_check_engine_at (
    GcvPlace place, GcvBackend backend, gint width, gint height, GError **error);
#define gcv_check_engine(...) gcv_check_engine_at (GCV_HERE, __VA_ARGS__)

gboolean gcv_check_plane_at (GcvPlace place, const gchar *name, GcvPlane plane, gint width,
    gint sample_size, GError **error);
#define gcv_check_plane(...) gcv_check_plane_at (GCV_HERE, __VA_ARGS__)

gboolean gcv_check_array_at (
    GcvPlace place, const gchar *name, gconstpointer array, gsize alignment, GError **error);
#define gcv_check_array(...) gcv_check_array_at (GCV_HERE, __VA_ARGS__)

/* Lays the caller's parameter struct, which may be an older and shorter one, over @params. Both
 * start with their size. */
gboolean gcv_read_params_at (
    GcvPlace place, gpointer params, gconstpointer callers, GError **error);
#define gcv_read_params(...) gcv_read_params_at (GCV_HERE, __VA_ARGS__)

G_END_DECLS
