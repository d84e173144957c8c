#include "memory/device.h"

#include "common/check.h"
#include "common/device.h"
#include "debug.h"
#include "memory/kinds.h"

#define GST_CAT_DEFAULT gcv_memory_debug

static gboolean
choose_backend (GstElement *element, GcvBackend *backend, gint device_id, GError **error)
{
  if (*backend != GCV_BACKEND_AUTO && !gcv_backend_is_on_device (*backend))
    return TRUE;

  g_autoptr (GError) cause = NULL;
  const gint count = gcv_device_count (&cause);

  if (!cause && device_id < count) {
    *backend = GCV_BACKEND_CUDA;
    return TRUE;
  }
  if (!cause)
    return gcv_fail (error, GCV_ERROR_NO_DEVICE,
        "cuda-device-id is %d, but must be from 0 to %d here, or -1 for any", device_id, count - 1);
  if (cause->code != GCV_ERROR_NO_DEVICE || *backend == GCV_BACKEND_CUDA)
    return gcv_fail (error, cause->code, "%s. Set backend=cpu to run without CUDA", cause->message);
  if (device_id >= 0)
    return gcv_fail (error, cause->code,
        "%s, so there is no cuda-device-id %d. Leave it at -1, or set backend=cpu", cause->message,
        device_id);

  GST_ELEMENT_WARNING (element, RESOURCE, NOT_FOUND,
      ("%s: running on the CPU, which is far slower", cause->message),
      ("backend=cpu silences this warning"));
  *backend = GCV_BACKEND_CPU;
  return TRUE;
}

static gboolean
open_cuda (GcvDevice *self, GstElement *element, gint device_id, GError **error)
{
  if (!gcv_context_source->ensure (element, device_id, &self->context, error)
      || !gcv_context_push (self->context, error))
    return FALSE;
  self->stream = gcv_stream_new (error);
  gcv_context_pop (self->context);
  if (!self->stream)
    return FALSE;

  GST_INFO_OBJECT (element, "using %" GST_PTR_FORMAT, self->context.owner);
  self->allocator = gcv_allocator_new (self->context);
  return TRUE;
}

gboolean
gcv_device_open (
    GcvDevice *self, GstElement *element, GcvBackend wanted, gint device_id, GError **error)
{
  if (!choose_backend (element, &wanted, device_id, error)
      || (gcv_backend_is_on_device (wanted) && !open_cuda (self, element, device_id, error)))
    return FALSE;
  GST_OBJECT_LOCK (element);
  self->backend = wanted;
  GST_OBJECT_UNLOCK (element);
  return TRUE;
}

void
gcv_device_close (GcvDevice *self, GstElement *element)
{
  if (self->allocator)
    gcv_allocator_trim (self->allocator, TRUE);
  gst_clear_object (&self->allocator);

  if (self->stream && gcv_context_push (self->context, NULL)) {
    gcv_stream_free (self->stream);
    gcv_context_pop (self->context);
  }

  GST_OBJECT_LOCK (element);
  GstObject *owner = self->context.owner;
  *self = (GcvDevice){ .backend = GCV_BACKEND_AUTO };
  GST_OBJECT_UNLOCK (element);
  gst_clear_object (&owner);
}

void
gcv_device_accept_context (
    GcvDevice *self, GstElement *element, GstContext *offer, const gint *device_id)
{
  GST_OBJECT_LOCK (element);
  if (gcv_context_source)
    gcv_context_source->accept (element, offer, *device_id, &self->context);
  GST_OBJECT_UNLOCK (element);
}

gboolean
gcv_device_answer_query (GcvDevice *self, GstElement *element, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT)
    return FALSE;

  GST_OBJECT_LOCK (element);
  g_autoptr (GstObject) owner = self->context.owner ? gst_object_ref (self->context.owner) : NULL;
  GST_OBJECT_UNLOCK (element);
  return owner && gcv_context_source->answer (element, query, owner);
}

GcvDevice
gcv_device_of (GstMemory *memory)
{
  if (!GCV_IS_ALLOCATOR (memory->allocator))
    return (GcvDevice){ .backend = GCV_BACKEND_CPU };
  return (GcvDevice){ GCV_BACKEND_CUDA, gcv_memory_get_context (memory), GCV_THREAD_STREAM,
    GCV_ALLOCATOR (memory->allocator) };
}
