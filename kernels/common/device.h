/* The few CUDA runtime calls that C code needs, reporting through GError. All act on the current
 * context. A build without CUDA has no device, and only gcv_device_count() may be reached. */
#pragma once

#include "common/check.h"

G_BEGIN_DECLS

/* Where a backend's memory lives. Which code runs on it is another question. */
static inline gboolean
gcv_backend_is_on_device (GcvBackend backend)
{
  return backend == GCV_BACKEND_CUDA;
}

/* Whether the GPU has the host's memory for its own, as on a Jetson. */
typedef enum {
  GCV_HOST_MEMORY_APART,
  /* Kernels reach it only where it is pinned. */
  GCV_HOST_MEMORY_SHARED_IF_PINNED,
  GCV_HOST_MEMORY_SHARED,
} GcvHostMemory;

GcvHostMemory gcv_device_get_host_memory (void);

/* Those that the current context may use: in a green context, fewer than the device has. */
gint gcv_device_count_multiprocessors (void);

/* Wraps a call into a .cu file, which a build without CUDA can neither reach nor link. */
#if GCV_HAVE_CUDA
#define GCV_CUDA_CALL(call) (call)
#else
#define GCV_CUDA_CALL(call) (0 ? (call) : 0)
#endif

/* Returns 0 with @error set if none is usable: GCV_ERROR_NO_DEVICE only where there is no GPU. */
gint gcv_device_count_at (GcvPlace place, GError **error);
#define gcv_device_count(...) gcv_device_count_at (GCV_HERE, __VA_ARGS__)

gpointer gcv_device_alloc_at (GcvPlace place, gsize size, GError **error);
#define gcv_device_alloc(...) gcv_device_alloc_at (GCV_HERE, __VA_ARGS__)
void gcv_device_free (gpointer data);
gpointer gcv_pinned_alloc_at (GcvPlace place, gsize size, GError **error);
#define gcv_pinned_alloc(...) gcv_pinned_alloc_at (GCV_HERE, __VA_ARGS__)
void gcv_pinned_free (gpointer data);

GcvStream gcv_stream_new_at (GcvPlace place, GError **error);
#define gcv_stream_new(...) gcv_stream_new_at (GCV_HERE, __VA_ARGS__)
void gcv_stream_free (GcvStream stream);
/* Has @stream wait for what the default stream holds now. A failure shows in gcv_check_launches().
 */
void gcv_stream_follow_default (GcvStream stream);
/* A thread that is kept busy spins, and any other sleeps. */
gboolean gcv_stream_wait_at (GcvPlace place, GcvStream stream, GError **error);
#define gcv_stream_wait(...) gcv_stream_wait_at (GCV_HERE, __VA_ARGS__)
/* Either side may be host memory, or device memory of any context. */
gboolean gcv_stream_copy_at (
    GcvPlace place, GcvStream stream, gpointer to, gconstpointer from, gsize size, GError **error);
#define gcv_stream_copy(...) gcv_stream_copy_at (GCV_HERE, __VA_ARGS__)
gboolean gcv_stream_zero_at (
    GcvPlace place, GcvStream stream, gpointer data, gsize size, GError **error);
#define gcv_stream_zero(...) gcv_stream_zero_at (GCV_HERE, __VA_ARGS__)

/* The end of what @stream holds now. Its waits spin or sleep as this thread's do. */
typedef struct CUevent_st *GcvEvent;
GcvEvent gcv_event_new_at (GcvPlace place, GcvStream stream, GError **error);
#define gcv_event_new(...) gcv_event_new_at (GCV_HERE, __VA_ARGS__)
void gcv_event_free (GcvEvent event);
gboolean gcv_event_wait_at (GcvPlace place, GcvEvent event, GError **error);
#define gcv_event_wait(...) gcv_event_wait_at (GCV_HERE, __VA_ARGS__)
gboolean gcv_stream_follow_at (GcvPlace place, GcvStream stream, GcvEvent event, GError **error);
#define gcv_stream_follow(...) gcv_stream_follow_at (GCV_HERE, __VA_ARGS__)

/* Whether this thread's kernel launches since the last check were accepted. */
gboolean gcv_check_launches_at (GcvPlace place, GError **error);
#define gcv_check_launches(...) gcv_check_launches_at (GCV_HERE, __VA_ARGS__)

G_END_DECLS
