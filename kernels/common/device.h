/* The few CUDA runtime calls that C code needs, reporting through GError. All act on the current
 * context. A build without CUDA has no device, and only gcv_device_count() may be reached. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/* CUDA's per-thread default stream. */
#define GCV_THREAD_STREAM ((GcvStream) 0x2)

/* Wraps a call into a .cu file, which a build without CUDA can neither reach nor link. */
#if GCV_HAVE_CUDA
#define GCV_CUDA_CALL(call) (call)
#else
#define GCV_CUDA_CALL(call) (0 ? (call) : 0)
#endif

/* Returns 0 with @error set if none is usable: GCV_ERROR_NO_DEVICE only where there is no GPU. */
gint gcv_device_count (GError **error);

gpointer gcv_device_alloc (gsize size, GError **error);
void gcv_device_free (gpointer data);
gpointer gcv_pinned_alloc (gsize size, GError **error);
void gcv_pinned_free (gpointer data);

GcvStream gcv_stream_new (GError **error);
void gcv_stream_free (GcvStream stream);
gboolean gcv_stream_wait (GcvStream stream, GError **error);
/* Either side may be host memory, or device memory of any context. */
gboolean gcv_stream_copy (
    GcvStream stream, gpointer to, gconstpointer from, gsize size, GError **error);
gboolean gcv_stream_zero (GcvStream stream, gpointer data, gsize size, GError **error);

/* Whether this thread's kernel launches since the last check were accepted. */
gboolean gcv_check_launches (GError **error);

G_END_DECLS
