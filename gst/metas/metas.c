#include "metas/compare.h"
#include "metas/disparity.h"
#include "metas/keypoints.h"
#include "metas/lattice.h"
#include "metas/regions.h"

void
gcv_metas_register_with (GstPlugin *plugin)
{
  const GstMetaInfo *infos[] = { gcv_compare_meta_get_info (), gcv_disparity_meta_get_info (),
    gcv_keypoint_meta_get_info (), gcv_lattice_meta_get_info (), gcv_region_meta_get_info (),
    gcv_rendered_meta_get_info () };

  /* From 1.28, bytes that name a meta can load the plugin that knows it. */
  for (gsize i = 0; plugin && i < G_N_ELEMENTS (infos); i++) {
#if GST_CHECK_VERSION(1, 28, 0)
    gst_meta_factory_register (plugin, infos[i]);
#endif
  }
}

void
gcv_register_metas (void)
{
  gcv_metas_register_with (NULL);
}

GstObject *
gcv_memory_get_cuda_context (GstMemory *memory)
{
  g_return_val_if_fail (memory, NULL);
  return (GstObject *) gcv_memory_context (memory);
}
