#include "metas/compare.h"
#include "metas/disparity.h"
#include "metas/keypoints.h"
#include "metas/lattice.h"
#include "metas/regions.h"

static void
announce (GstPlugin *plugin, const GstMetaInfo *info)
{
#if GST_CHECK_VERSION(1, 28, 0)
  /* Bytes that name the meta can then load the plugin. */
  if (plugin)
    gst_meta_factory_register (plugin, info);
#endif
}

void
gcv_metas_register_with (GstPlugin *plugin)
{
  announce (plugin, gcv_compare_meta_get_info ());
  announce (plugin, gcv_disparity_meta_get_info ());
  announce (plugin, gcv_keypoint_meta_get_info ());
  announce (plugin, gcv_lattice_meta_get_info ());
  announce (plugin, gcv_region_meta_get_info ());
  announce (plugin, gcv_rendered_meta_get_info ());
}

void
gcv_register_metas (void)
{
  g_return_if_fail (gst_is_initialized ());
  gcv_metas_register_with (NULL);
}

GstObject *
gcv_memory_get_cuda_context (GstMemory *memory)
{
  g_return_val_if_fail (memory, NULL);
  return (GstObject *) gcv_memory_context (memory);
}
