#include "common/device.h"

#include <cuda_runtime_api.h>

/* The driver loads a kernel at its first launch. One that it had no memory for can stay unusable
 * for as long as the context lives. */
#define ROOM_FOR_KERNELS ((gsize) 16 << 20)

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

gboolean
gcv_stream_wait_at (GcvPlace place, GcvStream stream, GError **error)
{
  return succeeded (place, cudaStreamSynchronize (stream), "finish its work", error);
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
