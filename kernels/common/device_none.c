/* device.h for a build without CUDA. */
#include "common/device.h"

static gboolean
unavailable (GcvPlace place, GError **error)
{
  return gcv_fail_at (
      place, error, GCV_ERROR_NO_DEVICE, "This gst-cudavision was built without CUDA");
}

gint
gcv_device_count_at (GcvPlace place, GError **error)
{
  return unavailable (place, error);
}

GcvHostMemory
gcv_device_get_host_memory (void)
{
  return GCV_HOST_MEMORY_APART;
}

gpointer
gcv_device_alloc_at (GcvPlace place, gsize size, GError **error)
{
  unavailable (place, error);
  return NULL;
}

void
gcv_device_free (gpointer data)
{
}

gpointer
gcv_pinned_alloc_at (GcvPlace place, gsize size, GError **error)
{
  return gcv_device_alloc_at (place, size, error);
}

void
gcv_pinned_free (gpointer data)
{
}

GcvStream
gcv_stream_new_at (GcvPlace place, GError **error)
{
  unavailable (place, error);
  return NULL;
}

void
gcv_stream_free (GcvStream stream)
{
}

gboolean
gcv_stream_wait_at (GcvPlace place, GcvStream stream, GError **error)
{
  return unavailable (place, error);
}

gboolean
gcv_stream_copy_at (
    GcvPlace place, GcvStream stream, gpointer to, gconstpointer from, gsize size, GError **error)
{
  return unavailable (place, error);
}

gboolean
gcv_stream_zero_at (GcvPlace place, GcvStream stream, gpointer data, gsize size, GError **error)
{
  return unavailable (place, error);
}

GcvEvent
gcv_event_new_at (GcvPlace place, GcvStream stream, GError **error)
{
  unavailable (place, error);
  return NULL;
}

void
gcv_event_free (GcvEvent event)
{
}

gboolean
gcv_event_wait_at (GcvPlace place, GcvEvent event, GError **error)
{
  return unavailable (place, error);
}

gboolean
gcv_stream_follow_at (GcvPlace place, GcvStream stream, GcvEvent event, GError **error)
{
  return unavailable (place, error);
}
