#include "elements/elements.h"

#include <gcv/elements.h>

#include "debug.h"
#include "metas/metas.h"

/* A class points at its first factory without a reference, and the registry drops that one if both
 * the plugin and an application register the element. */
static gboolean
keep_factory (const gchar *name)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (name);
  GstElementClass *klass = g_type_class_ref (gst_element_factory_get_element_type (factory));

  gst_object_ref (klass->elementfactory);
  GST_OBJECT_FLAG_SET (klass->elementfactory, GST_OBJECT_FLAG_MAY_BE_LEAKED);
  return TRUE;
}

#define AND_REGISTER(name) &&GST_ELEMENT_REGISTER (name, plugin) && keep_factory (#name)

gboolean
gcv_register_elements (GstPlugin *plugin)
{
  g_return_val_if_fail (gst_is_initialized (), FALSE);
  gcv_debug_init ();
  gcv_metas_register_with (plugin);
  return TRUE GCV_FOR_EACH_ELEMENT (AND_REGISTER);
}
