/* The contexts and the memory of GStreamer's CUDA library, and all that differs between its
 * versions. */
#include <gcv/metas.h>
#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>

#include "common/check.h"
#include "memory/kind.h"

G_STATIC_ASSERT (GCV_MAP_DEVICE == GST_MAP_CUDA);

static GcvContext
wrap_context (GstCudaContext *context)
{
  return (GcvContext){ gst_cuda_context_get_handle (context), GST_OBJECT (context) };
}

static gboolean
is_on_device (GstObject *owner, gint device_id)
{
  guint actual = 0;

  g_object_get (owner, "cuda-device-id", &actual, NULL);
  return device_id < 0 || actual == (guint) device_id;
}

static void
accept_context (GstElement *element, GstContext *offer, gint device_id, GcvContext *context)
{
  gst_cuda_handle_set_context (element, offer, device_id, (GstCudaContext **) &context->owner);
}

static gboolean
ensure_context (GstElement *element, gint device_id, GcvContext *context, GError **error)
{
  if (!gst_cuda_load_library ())
    return gcv_fail (error, GCV_ERROR_CUDA, "GStreamer could not load the NVIDIA driver's libcuda");
  gst_cuda_memory_init_once ();

  if (context->owner && !is_on_device (context->owner, device_id))
    gst_clear_object (&context->owner);

  /* An offer made before an earlier run is not repeated. */
  g_autoptr (GstContext) offer = gst_element_get_context (element, GST_CUDA_CONTEXT_TYPE);
  accept_context (element, offer, device_id, context);

  if (!gst_cuda_ensure_element_context (element, device_id, (GstCudaContext **) &context->owner))
    return gcv_fail (error, GCV_ERROR_CUDA,
        "Could not create a CUDA context on device %d. It may be full, or in exclusive use",
        MAX (device_id, 0));
  context->handle = gst_cuda_context_get_handle (GST_CUDA_CONTEXT (context->owner));
  return TRUE;
}

static gboolean
answer_context_query (GstElement *element, GstQuery *query, GstObject *owner)
{
  return gst_cuda_handle_context_query (element, query, GST_CUDA_CONTEXT (owner));
}

const GcvContextSource gcv_gstcuda_contexts
    = { ensure_context, accept_context, answer_context_query };

static GcvContext
get_context (GstMemory *memory)
{
  return wrap_context (GST_CUDA_MEMORY_CAST (memory)->context);
}

/* Before 1.24 memory has no stream: every element synchronises before it pushes. */
static GcvStream
get_stream (GstMemory *memory)
{
#if GST_CHECK_VERSION(1, 24, 0)
  return gst_cuda_stream_get_handle (gst_cuda_memory_get_stream (GST_CUDA_MEMORY_CAST (memory)));
#else
  return NULL;
#endif
}

static gboolean
map (GstMemory *memory, GstMapInfo *info, GstMapFlags flags, GcvStream stream, GError **error)
{
  if (!gst_memory_map (memory, info, flags))
    return FALSE;
#if GST_CHECK_VERSION(1, 24, 0)
  if (flags & GCV_MAP_DEVICE && get_stream (memory) != stream)
    gst_cuda_memory_sync (GST_CUDA_MEMORY_CAST (memory));
#endif
  return TRUE;
}

static GstBufferPool *
new_pool (GcvContext context)
{
  return gst_cuda_buffer_pool_new (GST_CUDA_CONTEXT (context.owner));
}

static gboolean
accepts_pool (GstBufferPool *pool, GcvContext context)
{
  return GST_IS_CUDA_BUFFER_POOL (pool)
      && wrap_context (GST_CUDA_BUFFER_POOL_CAST (pool)->context).handle == context.handle;
}

const GcvMemoryKind gcv_cuda_memory = {
  .feature = GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY,
  /* Upstream has no grey formats there, nor NV16 or YVYU. */
  .formats = GCV_COLOR_FORMATS,
  .holds = gst_is_cuda_memory,
  .get_context = get_context,
  .map = map,
  .get_stream = get_stream,
  .new_pool = new_pool,
  .accepts_pool = accepts_pool,
};
