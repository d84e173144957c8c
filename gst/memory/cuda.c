/* The contexts and the memory of GStreamer's CUDA library, and all that differs between its
 * versions. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gcv/metas.h>
#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>

#include "common/device.h"
#include "memory/kind.h"

G_STATIC_ASSERT (GCV_MAP_DEVICE == GST_MAP_CUDA);

static GcvContext
wrap_context (GstCudaContext *context)
{
  return (GcvContext){ gst_cuda_context_get_handle (context), GST_OBJECT (context),
    &gcv_gstcuda_contexts };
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

/* From 1.24 a memory may have a stream with work pending. The version that runs decides, not the
 * one that we were built against. Before it, every element synchronises before it pushes. */
typedef struct {
  gpointer (*get_stream) (GstMemory *memory);
  GcvStream (*get_handle) (gpointer stream);
  void (*sync) (GstMemory *memory);
} StreamFunctions;

static const StreamFunctions *
stream_functions (void)
{
  static StreamFunctions functions;
  static gsize done;

  if (g_once_init_enter (&done)) {
    functions = (StreamFunctions){ dlsym (RTLD_DEFAULT, "gst_cuda_memory_get_stream"),
      dlsym (RTLD_DEFAULT, "gst_cuda_stream_get_handle"),
      dlsym (RTLD_DEFAULT, "gst_cuda_memory_sync") };
    g_once_init_leave (&done, TRUE);
  }
  return functions.get_stream ? &functions : NULL;
}

static GcvStream
get_stream (GstMemory *memory)
{
  const StreamFunctions *streams = stream_functions ();

  return streams ? streams->get_handle (streams->get_stream (memory)) : NULL;
}

static gboolean
map (GstMemory *memory, GstMapInfo *info, GstMapFlags flags, GcvStream stream, GError **error)
{
  if (!gst_memory_map (memory, info, flags))
    return FALSE;
  if (flags & GCV_MAP_DEVICE && !get_stream (memory))
    gcv_stream_follow_default (stream);
  if (flags & GCV_MAP_DEVICE && stream_functions () && get_stream (memory) != stream)
    stream_functions ()->sync (memory);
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
  .contexts = &gcv_gstcuda_contexts,
  .holds = gst_is_cuda_memory,
  .get_context = get_context,
  .map = map,
  .get_stream = get_stream,
  .new_pool = new_pool,
  .accepts_pool = accepts_pool,
};
