#include "core/device.h"

#include "common/check.h"
#include "common/device.h"
#include "core/debug.h"
#include "core/fields.h"

static gboolean
choose_backend (GstElement *element, GcvBackend *backend, gint device_id, GError **error)
{
  if (*backend == GCV_BACKEND_CPU)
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
  if (!gcv_context_ensure (element, device_id, &self->context, error)
      || !gcv_context_push (self->context, error))
    return FALSE;
  self->stream = gcv_stream_new (error);
  gcv_context_pop ();
  if (!self->stream)
    return FALSE;

  self->allocator = gcv_allocator_new (self->context);
  return TRUE;
}

gboolean
gcv_device_open (
    GcvDevice *self, GstElement *element, GcvBackend wanted, gint device_id, GError **error)
{
  if (!choose_backend (element, &wanted, device_id, error)
      || (wanted == GCV_BACKEND_CUDA && !open_cuda (self, element, device_id, error)))
    return FALSE;
  GCV_ASSIGN_LOCKED (element, self->backend, wanted);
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
    gcv_context_pop ();
  }

  GST_OBJECT_LOCK (element);
  GstCudaContext *context = self->context;
  *self = (GcvDevice){ .backend = GCV_BACKEND_AUTO };
  GST_OBJECT_UNLOCK (element);
  gst_clear_object (&context);
}

GcvDevice
gcv_device_of (GstMemory *memory)
{
  if (!GCV_IS_ALLOCATOR (memory->allocator))
    return (GcvDevice){ .backend = GCV_BACKEND_CPU };
  return (GcvDevice){ GCV_BACKEND_CUDA, gcv_memory_context (memory), GCV_THREAD_STREAM,
    GCV_ALLOCATOR (memory->allocator) };
}

gboolean
gcv_device_enter (const GcvDevice *self, GError **error)
{
  return self->backend != GCV_BACKEND_CUDA || gcv_context_push (self->context, error);
}

void
gcv_device_leave (const GcvDevice *self)
{
  if (self->backend == GCV_BACKEND_CUDA)
    gcv_context_pop ();
}
