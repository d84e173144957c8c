/* device.h for a build without CUDA. */
#include "common/device.h"

#include "common/check.h"

static gboolean
unavailable (GError **error)
{
  return gcv_fail (error, GCV_ERROR_NO_DEVICE, "This gst-cudavision was built without CUDA");
}

gint
gcv_device_count (GError **error)
{
  return unavailable (error);
}

gpointer
gcv_device_alloc (gsize size, GError **error)
{
  unavailable (error);
  return NULL;
}

void
gcv_device_free (gpointer data)
{
}

gpointer
gcv_pinned_alloc (gsize size, GError **error)
{
  return gcv_device_alloc (size, error);
}

void
gcv_pinned_free (gpointer data)
{
}

GcvStream
gcv_stream_new (GError **error)
{
  unavailable (error);
  return NULL;
}

void
gcv_stream_free (GcvStream stream)
{
}

gboolean
gcv_stream_wait (GcvStream stream, GError **error)
{
  return unavailable (error);
}

gboolean
gcv_stream_copy (GcvStream stream, gpointer to, gconstpointer from, gsize size, GError **error)
{
  return unavailable (error);
}

gboolean
gcv_stream_zero (GcvStream stream, gpointer data, gsize size, GError **error)
{
  return unavailable (error);
}
