#include "metas/keypoints.h"

static gboolean
is_sound (const GcvMeta *base, const GcvMetaContents *contents)
{
  const guint count = ((const GcvKeypointMeta *) base)->counts.listed;
  const GcvKeypoint *keypoints = contents->planes[GCV_PLANE_KEYPOINTS];

  if (!gcv_meta_plane_holds (base, GCV_PLANE_KEYPOINTS, count, sizeof *keypoints)
      || (base->planes[GCV_PLANE_ANGLES]
          && !gcv_meta_plane_holds (base, GCV_PLANE_ANGLES, count, sizeof (gfloat)))
      || (base->planes[GCV_PLANE_KEYPOINT_DISPARITIES]
          && !gcv_meta_plane_holds (base, GCV_PLANE_KEYPOINT_DISPARITIES, count, sizeof (gint16))))
    return FALSE;
  for (guint i = 0; i < count; i++)
    if (keypoints[i].x >= base->width || keypoints[i].y >= base->height)
      return FALSE;
  return TRUE;
}

GCV_DEFINE_RESULT_META (GcvKeypointMeta, keypoint, is_sound)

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
