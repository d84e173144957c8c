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
      ("%s: running on the CPU, which takes longer and uses its cores", cause->message),
      ("backend=cpu silences this warning"));
  *backend = GCV_BACKEND_CPU;
  return TRUE;
}

static gboolean
open_cuda (GcvDevice *self, GstElement *element, const GcvContextSource *source, gint device_id,
    GError **error)
{
  GST_OBJECT_LOCK (element);
  self->context.source = source;
  GST_OBJECT_UNLOCK (element);
  if (!source->ensure (element, device_id, &self->context, error)
      || !gcv_context_push (self->context, error))
    return FALSE;
  self->stream = gcv_stream_new (error);
  GcvAllocator *allocator = self->stream ? gcv_allocator_new (self->context) : NULL;
  gcv_context_pop (self->context);

  GST_INFO_OBJECT (element, "using %" GST_PTR_FORMAT, self->context.owner);
  GST_OBJECT_LOCK (element);
  self->allocator = allocator;
  GST_OBJECT_UNLOCK (element);
  return allocator != NULL;
}

gboolean
gcv_device_open (
    GcvDevice *self, GstElement *element, GcvBackend wanted, gint device_id, GError **error)
{
  if (!choose_backend (element, &wanted, device_id, error)
      || (gcv_backend_is_on_device (wanted)
          && !open_cuda (self, element, gcv_context_source, device_id, error)))
    return FALSE;
  GST_OBJECT_LOCK (element);
  self->backend = wanted;
  GST_OBJECT_UNLOCK (element);
  return TRUE;
}

/* Leaves the device with nothing but @backend. */
static void
close_cuda (GcvDevice *self, GstElement *element, GcvBackend backend)
{
  GST_OBJECT_LOCK (element);
  GcvDevice old = *self;
  *self = (GcvDevice){ .backend = backend };
  GST_OBJECT_UNLOCK (element);

  if (old.allocator)
    gcv_allocator_trim (old.allocator, TRUE);
  gst_clear_object (&old.allocator);
  if (old.stream && gcv_context_push (old.context, NULL)) {
    gcv_stream_free (old.stream);
    gcv_context_pop (old.context);
  }
  gst_clear_object (&old.context.owner);
}

void
gcv_device_close (GcvDevice *self, GstElement *element)
{
  close_cuda (self, element, GCV_BACKEND_AUTO);
}

gboolean
gcv_device_move (GcvDevice *self, GstElement *element, const GcvContextSource *source,
    gint device_id, GError **error)
{
  GST_INFO_OBJECT (element, "moving to the context that the frames are in");
  close_cuda (self, element, self->backend);
  if (open_cuda (self, element, source, device_id, error))
    return TRUE;
  /* So that the next frame after a flush tries again. */
  close_cuda (self, element, self->backend);
  return FALSE;
}

GcvAllocator *
gcv_device_ref_allocator (GcvDevice *self, GstElement *element)
{
  GST_OBJECT_LOCK (element);
  GcvAllocator *allocator = self->allocator ? gst_object_ref (self->allocator) : NULL;
  GST_OBJECT_UNLOCK (element);
  return allocator;
}

/* Under the object lock. */
static const GcvContextSource *
source_of (const GcvDevice *self)
{
  return self->context.source ? self->context.source : gcv_context_source;
}

void
gcv_device_accept_context (
    GcvDevice *self, GstElement *element, GstContext *offer, const gint *device_id)
{
  GST_OBJECT_LOCK (element);
  if (source_of (self)->accept)
    source_of (self)->accept (element, offer, *device_id, &self->context);
  GST_OBJECT_UNLOCK (element);
}

gboolean
gcv_device_answer_query (GcvDevice *self, GstElement *element, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT)
    return FALSE;

  GST_OBJECT_LOCK (element);
  const GcvContextSource *source = source_of (self);
  g_autoptr (GstObject) owner
      = source->answer && self->context.owner ? gst_object_ref (self->context.owner) : NULL;
  GST_OBJECT_UNLOCK (element);
  return owner && source->answer (element, query, owner);
}

GcvDevice
gcv_device_of (GstMemory *memory)
{
  if (!GCV_IS_ALLOCATOR (memory->allocator))
    return (GcvDevice){ .backend = GCV_BACKEND_CPU };
  return (GcvDevice){ GCV_BACKEND_CUDA, gcv_memory_get_context (memory),
    gcv_memory_get_stream (memory), GCV_ALLOCATOR (memory->allocator) };
}
