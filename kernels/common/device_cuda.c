#include "common/device.h"

#include <cuda_runtime_api.h>

#include "common/driver.h"

/* The driver loads a kernel at its first launch. One that it had no memory for can stay unusable
 * for as long as the context lives. */
#define ROOM_FOR_KERNELS ((gsize) 16 << 20)
/* CU_DEV_RESOURCE_TYPE_SM */
#define MULTIPROCESSORS 1

/* Waking from sleep takes 0.1 to 0.5 ms, which only a thread with short waits and no pauses between
 * them would miss. After a long pause or a long wait, it sleeps through some frames' waits. */
#define LONG_PAUSE (5 * G_TIME_SPAN_MILLISECOND)
#define LONG_WAIT (20 * G_TIME_SPAN_MILLISECOND)
#define WAITS_ASLEEP 16

static gboolean
succeeded (GcvPlace place, cudaError_t status, const gchar *action, GError **error)
{
  if (status == cudaSuccess)
    return TRUE;

  /* Or the next launch would be blamed for it. */
  (void) cudaGetLastError ();
  if (status == cudaErrorMemoryAllocation)
    return gcv_fail_at (
        place, error, GCV_ERROR_NO_MEMORY, "Out of device memory: CUDA could not %s", action);
  return gcv_fail_at (
      place, error, GCV_ERROR_CUDA, "CUDA could not %s: %s", action, cudaGetErrorString (status));
}

gint
gcv_device_count_at (GcvPlace place, GError **error)
{
  gint driver_version = 0, count = 0;

  (void) cudaDriverGetVersion (&driver_version);
  if (driver_version == 0) {
    gcv_fail_at (place, error, GCV_ERROR_NO_DEVICE, "No NVIDIA driver is installed");
    return 0;
  }

  const cudaError_t status = cudaGetDeviceCount (&count);
  if (status == cudaErrorNoDevice || status == cudaErrorStubLibrary) {
    gcv_fail_at (place, error, GCV_ERROR_NO_DEVICE, "The NVIDIA driver finds no GPU");
    return 0;
  }
  return succeeded (place, status, "start", error) ? count : 0;
}

/* A failure shows in gcv_check_launches(). */
static gint
get_attribute (enum cudaDeviceAttr attribute)
{
  gint device = 0, value = 0;

  (void) cudaGetDevice (&device);
  (void) cudaDeviceGetAttribute (&value, attribute, device);
  return value;
}

GcvHostMemory
gcv_device_get_host_memory (void)
{
  if (!get_attribute (cudaDevAttrIntegrated))
    return GCV_HOST_MEMORY_APART;
  return get_attribute (cudaDevAttrPageableMemoryAccess) ? GCV_HOST_MEMORY_SHARED
                                                         : GCV_HOST_MEMORY_SHARED_IF_PINNED;
}

gint
gcv_device_count_multiprocessors (void)
{
  const GcvDriver *driver = gcv_driver_get ();
  GcvDriverResource resource;
  gpointer context = NULL;

  return driver->get_resource && driver->get_context (&context) == 0 && context
          && driver->get_resource (context, &resource, MULTIPROCESSORS) == 0
      ? (gint) resource.multiprocessors
      : get_attribute (cudaDevAttrMultiProcessorCount);
}

static gboolean
allocated (GcvPlace place, cudaError_t status, const gchar *kind, gsize size, gsize available,
    GError **error)
{
  if (status != cudaErrorMemoryAllocation)
    return succeeded (place, status, "allocate memory", error);
  (void) cudaGetLastError ();
  return gcv_fail_to_allocate_at (place, error, kind, size, available);
}

gpointer
gcv_device_alloc_at (GcvPlace place, gsize size, GError **error)
{
  gpointer data = NULL;
  gsize available = 0, total = 0;
  cudaError_t status = cudaMalloc (&data, size);

  /* What such a GPU calls free leaves out the page cache, which the system would give up. */
  if (gcv_device_get_host_memory () != GCV_HOST_MEMORY_APART)
    return allocated (place, status, "device", size, 0, error) ? data : NULL;
  if (cudaMemGetInfo (&available, &total) == cudaSuccess && status == cudaSuccess
      && available < ROOM_FOR_KERNELS) {
    gcv_device_free (data);
    (void) cudaMemGetInfo (&available, &total);
    status = cudaErrorMemoryAllocation;
  }
  return allocated (place, status, "device", size + ROOM_FOR_KERNELS, available, error) ? data
                                                                                        : NULL;
}

void
gcv_device_free (gpointer data)
{
  succeeded (GCV_HERE, cudaFree (data), "free device memory", NULL);
}

gpointer
gcv_pinned_alloc_at (GcvPlace place, gsize size, GError **error)
{
  gpointer data = NULL;
  const cudaError_t status = cudaHostAlloc (&data, size, cudaHostAllocPortable);

  return allocated (place, status, "pinned host", size, 0, error) ? data : NULL;
}

void
gcv_pinned_free (gpointer data)
{
  succeeded (GCV_HERE, cudaFreeHost (data), "free pinned memory", NULL);
}

GcvStream
gcv_stream_new_at (GcvPlace place, GError **error)
{
  cudaStream_t stream = NULL;

  /* Not cudaStreamNonBlocking: like upstream's streams, ours follow work on the default stream. */
  return succeeded (place, cudaStreamCreate (&stream), "create a stream", error) ? stream : NULL;
}

void
gcv_stream_free (GcvStream stream)
{
  succeeded (GCV_HERE, cudaStreamDestroy (stream), "destroy a stream", NULL);
}

void
gcv_stream_follow_default (GcvStream stream)
{
  cudaEvent_t event = NULL;
  guint flags = 0;

  /* Most streams do so anyway, but none in a green context. */
  if (cudaStreamGetFlags (stream, &flags) != cudaSuccess || !(flags & cudaStreamNonBlocking)
      || cudaEventCreateWithFlags (&event, cudaEventDisableTiming) != cudaSuccess)
    return;
  (void) cudaEventRecord (event, NULL);
  (void) cudaStreamWaitEvent (stream, event, 0);
  (void) cudaEventDestroy (event);
}

static _Thread_local struct {
  gint64 last_end;
  gint asleep;
} waits;

static gboolean
next_wait_sleeps (void)
{
  if (g_get_monotonic_time () - waits.last_end > LONG_PAUSE)
    waits.asleep = WAITS_ASLEEP;
  return waits.asleep > 0;
}

static gboolean
end_wait (GcvPlace place, gint64 start, cudaError_t status, GError **error)
{
  waits.last_end = g_get_monotonic_time ();
  waits.asleep = waits.last_end - start > LONG_WAIT ? WAITS_ASLEEP : MAX (waits.asleep - 1, 0);
  return succeeded (place, status, "finish its work", error);
}

GcvEvent
gcv_event_new_at (GcvPlace place, GcvStream stream, GError **error)
{
  const guint flags = cudaEventDisableTiming | (next_wait_sleeps () ? cudaEventBlockingSync : 0);
  cudaEvent_t event = NULL;

  if (succeeded (place, cudaEventCreateWithFlags (&event, flags), "create an event", error)
      && !succeeded (place, cudaEventRecord (event, stream), "finish its work", error))
    g_clear_pointer (&event, gcv_event_free);
  return event;
}

void
gcv_event_free (GcvEvent event)
{
  succeeded (GCV_HERE, cudaEventDestroy (event), "destroy an event", NULL);
}

gboolean
gcv_event_wait_at (GcvPlace place, GcvEvent event, GError **error)
{
  const gint64 start = g_get_monotonic_time ();

  return end_wait (place, start, cudaEventSynchronize (event), error);
}

gboolean
gcv_stream_follow_at (GcvPlace place, GcvStream stream, GcvEvent event, GError **error)
{
  return succeeded (place, cudaStreamWaitEvent (stream, event, 0), "order its streams", error);
}

gboolean
gcv_stream_wait_at (GcvPlace place, GcvStream stream, GError **error)
{
  const gint64 start = g_get_monotonic_time ();
  /* The caller frees what the stream uses, so it must be waited for whatever fails. */
  GcvEvent event = next_wait_sleeps () ? gcv_event_new (stream, NULL) : NULL;
  const cudaError_t status = event ? cudaEventSynchronize (event) : cudaStreamSynchronize (stream);

  g_clear_pointer (&event, gcv_event_free);
  return end_wait (place, start, status, error);
}

gboolean
gcv_stream_copy_at (
    GcvPlace place, GcvStream stream, gpointer to, gconstpointer from, gsize size, GError **error)
{
  return succeeded (
      place, cudaMemcpyAsync (to, from, size, cudaMemcpyDefault, stream), "copy memory", error);
}

gboolean
gcv_stream_zero_at (GcvPlace place, GcvStream stream, gpointer data, gsize size, GError **error)
{
  return succeeded (place, cudaMemsetAsync (data, 0, size, stream), "clear memory", error);
}

gboolean
gcv_check_launches_at (GcvPlace place, GError **error)
{
  return succeeded (place, cudaGetLastError (), "launch a kernel", error);
}
