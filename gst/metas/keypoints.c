#include "metas/keypoints.h"

GCV_DEFINE_RESULT_META (GcvKeypointMeta, keypoint)

guint
gcv_keypoint_meta_get_count (const GcvKeypointMeta *meta)
{
  g_return_val_if_fail (meta, 0);
  return meta->counts.listed;
}

guint
gcv_keypoint_meta_get_found (const GcvKeypointMeta *meta)
{
  g_return_val_if_fail (meta, 0);
  return meta->counts.found;
}

GstMemory *
gcv_keypoint_meta_get_keypoints (const GcvKeypointMeta *meta)
{
  return gcv_meta_get_plane (meta, GCV_PLANE_KEYPOINTS);
}

GstMemory *
gcv_keypoint_meta_get_angles (const GcvKeypointMeta *meta)
{
  return gcv_meta_get_plane (meta, GCV_PLANE_ANGLES);
}

GstMemory *
gcv_keypoint_meta_get_disparities (const GcvKeypointMeta *meta)
{
  return gcv_meta_get_plane (meta, GCV_PLANE_KEYPOINT_DISPARITIES);
}
