#include "metas/disparity.h"

GCV_DEFINE_RESULT_META (GcvDisparityMeta, disparity)

void
gcv_disparity_meta_get_range (
    const GcvDisparityMeta *meta, gint *min_disparity, gint *num_disparities)
{
  g_return_if_fail (meta && min_disparity && num_disparities);
  *min_disparity = meta->min_disparity;
  *num_disparities = meta->num_disparities;
}

void
gcv_disparity_meta_get_timestamps (
    const GcvDisparityMeta *meta, GstClockTime *left, GstClockTime *right)
{
  g_return_if_fail (meta && left && right);
  *left = meta->left_pts;
  *right = meta->right_pts;
}

GstMemory *
gcv_disparity_meta_get_disparity (const GcvDisparityMeta *meta)
{
  return gcv_meta_get_plane (meta, GCV_PLANE_DISPARITY);
}

GstMemory *
gcv_disparity_meta_get_confidence (const GcvDisparityMeta *meta)
{
  return gcv_meta_get_plane (meta, GCV_PLANE_CONFIDENCE);
}

const GcvDisparityMeta *
gcv_disparity_meta_read (
    GcvJob *job, gint index, gint width, gint height, GcvPlane *plane, GError **error)
{
  const GcvDisparityMeta *meta = gcv_buffer_get_disparity_meta (job->output);

  if (!gcv_meta_check (meta, "disparity", "cudasgm", width, height, error))
    return NULL;
  plane->pitch = width * (index == GCV_PLANE_DISPARITY ? sizeof (gint16) : sizeof (guint8));
  plane->data = gcv_job_read (job, meta->base.planes[index], error);
  return plane->data ? meta : NULL;
}

gboolean
gcv_disparity_meta_new_planes (
    GcvDisparityMeta *meta, GcvJob *job, GcvPlane *disparity, GcvPlane *confidence, GError **error)
{
  return gcv_meta_new_plane (
             &meta->base, GCV_PLANE_DISPARITY, job, sizeof (gint16), disparity, error)
      && gcv_meta_new_plane (
          &meta->base, GCV_PLANE_CONFIDENCE, job, sizeof (guint8), confidence, error);
}
