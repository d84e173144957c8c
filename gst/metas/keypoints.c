#include "metas/keypoints.h"

static gsize
count_keypoints (gconstpointer meta)
{
  return gcv_keypoint_meta_get_count (meta);
}

static const GcvPlaneDescriptor planes[] = {
  [GCV_PLANE_KEYPOINTS] = { sizeof (GcvKeypoint), .count = count_keypoints },
  [GCV_PLANE_ANGLES] = { sizeof (gfloat), count_keypoints, .optional = TRUE },
  [GCV_PLANE_KEYPOINT_DISPARITIES] = { sizeof (gint16), count_keypoints, .optional = TRUE },
};

static gboolean
planes_are_sound (gconstpointer data, const gconstpointer *contents)
{
  const GcvKeypointMeta *meta = data;
  const GcvKeypoint *keypoints = contents[GCV_PLANE_KEYPOINTS];

  for (guint i = 0; i < meta->counts.listed; i++)
    if (keypoints[i].x >= meta->base.width || keypoints[i].y >= meta->base.height)
      return FALSE;
  return TRUE;
}

GCV_DEFINE_PUBLIC_META (GcvKeypointMeta, keypoint, .source = "cudafast", GCV_PLANES (planes),
    .planes_are_sound = planes_are_sound)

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
