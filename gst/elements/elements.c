#include "elements/elements.h"

#include <gcv/elements.h>

#include "metas/meta.h"

GST_DEBUG_CATEGORY (gcv_debug);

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

#define REGISTER(name) (GST_ELEMENT_REGISTER (name, plugin) && keep_factory (#name))

gboolean
gcv_register_elements (GstPlugin *plugin)
{
  g_return_val_if_fail (gst_is_initialized (), FALSE);
  GST_DEBUG_CATEGORY_INIT (gcv_debug, "cudavision", 0, "CUDA vision elements");
  gcv_metas_register_with (plugin);

  return REGISTER (cudafast) && REGISTER (cudaframecompare) && REGISTER (cudapermuto)
      && REGISTER (cudasegtree) && REGISTER (cudasgm) && REGISTER (stereotestsrc)
      && REGISTER (visionjsonenc) && REGISTER (visionplyenc) && REGISTER (visionrender);
}
