#include "memory/context.h"

#include "common/check.h"
#include "common/driver.h"

gboolean
gcv_context_push (GcvContext context, GError **error)
{
  return !context.handle || gcv_driver_get ()->push_context (context.handle) == 0
      || gcv_fail (error, GCV_ERROR_CUDA, "Could not make the CUDA context current");
}

void
gcv_context_pop (GcvContext context)
{
  if (context.handle)
    gcv_driver_get ()->pop_context (NULL);
}

G_DECLARE_FINAL_TYPE (GcvPrimaryContext, gcv_primary_context, GCV, PRIMARY_CONTEXT, GstObject)

struct _GcvPrimaryContext {
  GstObject parent;
  gint device_id, device;
};

G_DEFINE_TYPE (GcvPrimaryContext, gcv_primary_context, GST_TYPE_OBJECT)

static void
finalize (GObject *object)
{
  gcv_driver_get ()->release_primary (GCV_PRIMARY_CONTEXT (object)->device);
  G_OBJECT_CLASS (gcv_primary_context_parent_class)->finalize (object);
}

static void
gcv_primary_context_class_init (GcvPrimaryContextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
gcv_primary_context_init (GcvPrimaryContext *self)
{
}

static gboolean
retain_primary (GstElement *element, gint device_id, GcvContext *context, GError **error)
{
  const GcvDriver *driver = gcv_driver_get ();
  gpointer handle = NULL;
  gint device = 0;

  device_id = MAX (device_id, 0);
  if (!driver->init || driver->init (0) != 0 || driver->get_device (&device, device_id) != 0
      || driver->retain_primary (&handle, device) != 0)
    return gcv_fail (error, GCV_ERROR_CUDA,
        "Could not create a CUDA context on device %d. It may be full, or in exclusive use",
        device_id);

  GcvPrimaryContext *owner = g_object_new (gcv_primary_context_get_type (), NULL);
  owner->device_id = device_id;
  owner->device = device;
  context->handle = handle;
  context->owner = gst_object_ref_sink (GST_OBJECT (owner));
  return TRUE;
}

const GcvContextSource gcv_primary_contexts = { .ensure = retain_primary };

gint
gcv_primary_context_get_device_id (GcvContext context)
{
  return GCV_PRIMARY_CONTEXT (context.owner)->device_id;
}
