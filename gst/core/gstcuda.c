#include "core/gstcuda.h"

#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>

#include "common/check.h"

G_STATIC_ASSERT (GCV_MAP_DEVICE == GST_MAP_CUDA);

static gboolean
is_on_device (GstCudaContext *context, gint device_id)
{
  guint actual = 0;

  g_object_get (context, "cuda-device-id", &actual, NULL);
  return device_id < 0 || actual == (guint) device_id;
}

gboolean
gcv_context_ensure (GstElement *element, gint device_id, GstCudaContext **context, GError **error)
{
  if (!gst_cuda_load_library ())
    return gcv_fail (error, GCV_ERROR_CUDA, "GStreamer could not load the NVIDIA driver's libcuda");
  gst_cuda_memory_init_once ();

  if (*context && !is_on_device (*context, device_id))
    gst_clear_object (context);

  /* An offer made before an earlier run is not repeated. */
  g_autoptr (GstContext) offer = gst_element_get_context (element, GST_CUDA_CONTEXT_TYPE);
  gcv_context_accept (element, offer, device_id, context);

  if (!gst_cuda_ensure_element_context (element, device_id, context))
    return gcv_fail (error, GCV_ERROR_CUDA,
        "Could not create a CUDA context on device %d. It may be full, or in exclusive use",
        MAX (device_id, 0));
  return TRUE;
}

void
gcv_context_accept (
    GstElement *element, GstContext *offer, gint device_id, GstCudaContext **context)
{
  gst_cuda_handle_set_context (element, offer, device_id, context);
}

gboolean
gcv_context_answer (GstElement *element, GstQuery *query, GstCudaContext *context)
{
  return context && gst_cuda_handle_context_query (element, query, context);
}

gboolean
gcv_context_push (GstCudaContext *context, GError **error)
{
  return gst_cuda_context_push (context)
      || gcv_fail (error, GCV_ERROR_CUDA, "Could not make the CUDA context current");
}

void
gcv_context_pop (void)
{
  gst_cuda_context_pop (NULL);
}

GstCudaContext *
gcv_cuda_memory_context (GstMemory *memory)
{
  return gst_is_cuda_memory (memory) ? GST_CUDA_MEMORY_CAST (memory)->context : NULL;
}

GstCudaContext *
gcv_cuda_pool_context (GstBufferPool *pool)
{
  return GST_IS_CUDA_BUFFER_POOL (pool) ? GST_CUDA_BUFFER_POOL_CAST (pool)->context : NULL;
}

GstBufferPool *
gcv_cuda_pool_new (GstCudaContext *context)
{
  return gst_cuda_buffer_pool_new (context);
}

#if GST_CHECK_VERSION(1, 24, 0)
GcvStream
gcv_cuda_memory_stream (GstMemory *memory, GstCudaContext *context)
{
  if (gcv_cuda_memory_context (memory) != context)
    return NULL;
  return gst_cuda_stream_get_handle (gst_cuda_memory_get_stream (GST_CUDA_MEMORY_CAST (memory)));
}

void
gcv_cuda_memory_await (GstMemory *memory, GcvStream stream)
{
  if (gcv_cuda_memory_stream (memory, gcv_cuda_memory_context (memory)) != stream)
    gst_cuda_memory_sync (GST_CUDA_MEMORY_CAST (memory));
}
#else
/* Memory has no stream yet: every element synchronises before it pushes. */
GcvStream
gcv_cuda_memory_stream (GstMemory *memory, GstCudaContext *context)
{
  return NULL;
}

void
gcv_cuda_memory_await (GstMemory *memory, GcvStream stream)
{
}
#endif
