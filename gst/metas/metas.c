#include "metas/metas.h"

#include "metas/camera.h"
#include "metas/compare.h"
#include "metas/disparity.h"
#include "metas/keypoints.h"
#include "metas/lattice.h"
#include "metas/pose.h"
#include "metas/regions.h"
#include "metas/tracks.h"

void
gcv_metas_register_with (GstPlugin *plugin)
{
  G_GNUC_UNUSED const GstMetaInfo *const infos[] = {
    gcv_camera_meta_get_info (),
    gcv_compare_meta_get_info (),
    gcv_disparity_meta_get_info (),
    gcv_keypoint_meta_get_info (),
    gcv_lattice_meta_get_info (),
    gcv_pose_meta_get_info (),
    gcv_region_meta_get_info (),
    gcv_rendered_meta_get_info (),
    gcv_track_meta_get_info (),
  };

#if GST_CHECK_VERSION(1, 28, 0)
  /* Bytes that name the meta can then load the plugin. */
  for (gsize i = 0; plugin && i < G_N_ELEMENTS (infos); i++)
    gst_meta_factory_register (plugin, infos[i]);
#endif
}

void
gcv_register_metas (void)
{
  g_return_if_fail (gst_is_initialized ());
  gcv_metas_register_with (NULL);
}
