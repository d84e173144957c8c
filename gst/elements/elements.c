#include "elements/elements.h"

#include <gcv/elements.h>

#include "metas/meta.h"

GST_DEBUG_CATEGORY (gcv_debug);

gboolean
gcv_register_elements (GstPlugin *plugin)
{
  g_return_val_if_fail (gst_is_initialized (), FALSE);
  GST_DEBUG_CATEGORY_INIT (gcv_debug, "cudavision", 0, "CUDA vision elements");
  gcv_metas_register_with (plugin);

  return GST_ELEMENT_REGISTER (cudafast, plugin) && GST_ELEMENT_REGISTER (cudaframecompare, plugin)
      && GST_ELEMENT_REGISTER (cudapermuto, plugin) && GST_ELEMENT_REGISTER (cudasegtree, plugin)
      && GST_ELEMENT_REGISTER (cudasgm, plugin) && GST_ELEMENT_REGISTER (stereotestsrc, plugin)
      && GST_ELEMENT_REGISTER (visionjsonenc, plugin) && GST_ELEMENT_REGISTER (visionplyenc, plugin)
      && GST_ELEMENT_REGISTER (visionrender, plugin);
}
