#include "common/check.h"

#include <string.h>

#include "common/device.h"

typedef GcvPlace GcvErrorPrivate;

static void
gcv_error_private_init (GcvPlace *place)
{
  *place = (GcvPlace){ 0 };
}

static void
gcv_error_private_copy (const GcvPlace *from, GcvPlace *to)
{
  *to = *from;
}

/* The strings are static. */
static void
gcv_error_private_clear (GcvPlace *place)
{
}

G_DEFINE_EXTENDED_ERROR (GcvError, gcv_error)

void
gcv_error_get_place (const GError *error, const gchar **file, const gchar **function, gint *line)
{
  const GcvPlace *place = error->domain == GCV_ERROR ? gcv_error_get_private (error) : NULL;

  if (!place || !place->file)
    return;
  *file = place->file;
  *function = place->function;
  *line = place->line;
}

gboolean
gcv_fail_at (GcvPlace place, GError **error, GcvError code, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  GError *raised = g_error_new_valist (GCV_ERROR, (gint) code, format, args);
  va_end (args);

  *gcv_error_get_private (raised) = place;
  g_propagate_error (error, raised);
  return FALSE;
}

gboolean
gcv_fail_to_allocate_at (
    GcvPlace place, GError **error, const gchar *kind, gsize size, gsize available)
{
  g_autofree gchar *supply = g_strdup_printf (" and %zu MiB are free", available >> 20);

  return gcv_fail_at (place, error, GCV_ERROR_NO_MEMORY, "Out of %s memory: %zu MiB are needed%s",
      kind, (size >> 20) + 1, available > 0 ? supply : "");
}

gboolean
gcv_check_range_at (
    GcvPlace place, const gchar *name, gint value, gint low, gint high, GError **error)
{
  if (value >= low && value <= high)
    return TRUE;
  return gcv_fail_at (place, error, GCV_ERROR_SETTINGS, "%s is %d, but must be from %d to %d", name,
      value, low, high);
}

gboolean
gcv_check_real_at (
    GcvPlace place, const gchar *name, gdouble value, gdouble low, gdouble high, GError **error)
{
  if (value >= low && value <= high)
    return TRUE;
  return gcv_fail_at (place, error, GCV_ERROR_SETTINGS, "%s is %g, but must be from %g to %g", name,
      value, low, high);
}

gboolean
gcv_check_channels_at (GcvPlace place, const gchar *name, gint channels, GError **error)
{
  if (channels == 1 || channels == 3 || channels == 4)
    return TRUE;
  return gcv_fail_at (
      place, error, GCV_ERROR_SETTINGS, "%s is %d, but must be 1, 3 or 4", name, channels);
}

gboolean
gcv_check_format_at (
    GcvPlace place, const gchar *prefix, gint channels, gint bit_depth, GError **error)
{
  gchar name[32];

  g_snprintf (name, sizeof name, "%schannels", prefix);
  if (!gcv_check_channels_at (place, name, channels, error))
    return FALSE;
  if (bit_depth == 8 || (channels == 1 && bit_depth > 8 && bit_depth <= 16))
    return TRUE;
  return gcv_fail_at (place, error, GCV_ERROR_SETTINGS,
      "%sbit_depth is %d, but must be from 8 to 16 for grey, and 8 for colour", prefix, bit_depth);
}

gboolean
gcv_check_size_at (GcvPlace place, gint width, gint height, GError **error)
{
  return gcv_check_range_at (place, "width", width, 1, GCV_MAX_SIZE, error)
      && gcv_check_range_at (place, "height", height, 1, GCV_MAX_SIZE, error);
}

gboolean
gcv_check_engine_at (GcvPlace place, GcvBackend backend, gint width, gint height, GError **error)
{
  if (backend < GCV_BACKEND_CUDA || backend > GCV_BACKEND_REFERENCE)
    return gcv_fail_at (place, error, GCV_ERROR_SETTINGS,
        "An engine needs GCV_BACKEND_CUDA, GCV_BACKEND_CPU or GCV_BACKEND_REFERENCE");
  return gcv_check_size_at (place, width, height, error)
      && (!gcv_backend_is_on_device (backend) || gcv_device_count_at (place, error) > 0);
}

gboolean
gcv_check_plane_at (
    GcvPlace place, const gchar *name, GcvPlane plane, gint width, gint sample_size, GError **error)
{
  if (!plane.data)
    return gcv_fail_at (place, error, GCV_ERROR_INPUT, "The %s plane is NULL", name);
  if (plane.pitch < (gsize) width * sample_size)
    return gcv_fail_at (place, error, GCV_ERROR_INPUT,
        "The %s plane's pitch is %zu bytes, but a row takes %d", name, plane.pitch,
        width * sample_size);
  if (((guintptr) plane.data | plane.pitch) % sample_size != 0)
    return gcv_fail_at (place, error, GCV_ERROR_INPUT,
        "The %s plane's address and pitch must be multiples of %d bytes", name, sample_size);
  return TRUE;
}

gboolean
gcv_check_array_at (
    GcvPlace place, const gchar *name, gconstpointer array, gsize alignment, GError **error)
{
  if (!array)
    return gcv_fail_at (place, error, GCV_ERROR_INPUT, "The %s array is NULL", name);
  if ((guintptr) array % alignment != 0)
    return gcv_fail_at (place, error, GCV_ERROR_INPUT,
        "The %s array's address must be a multiple of %zu bytes", name, alignment);
  return TRUE;
}

gboolean
gcv_read_params_at (GcvPlace place, gpointer params, gconstpointer callers, GError **error)
{
  const guint our_size = *(const guint *) params;
  const guint callers_size = callers ? *(const guint *) callers : 0;

  if (callers_size <= sizeof (guint))
    return gcv_fail_at (place, error, GCV_ERROR_SETTINGS,
        "The parameters are not initialised: start from their _PARAMS_INIT macro, or "
        "set struct_size where there is none");
  if (callers_size > our_size)
    return gcv_fail_at (place, error, GCV_ERROR_SETTINGS,
        "The parameters are from a newer gst-cudavision than this library");

  memcpy (params, callers, callers_size);
  *(guint *) params = our_size;
  return TRUE;
}
