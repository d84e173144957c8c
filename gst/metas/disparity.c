#include "metas/disparity.h"

GCV_DEFINE_META (GcvDisparityMeta, gcv_disparity_meta)

GType
gcv_disparity_meta_api_get_type (void)
{
  return gcv_disparity_meta_get_info ()->api;
}

GcvDisparityMeta *
gcv_buffer_get_disparity_meta (GstBuffer *buffer)
{
  return (GcvDisparityMeta *) gst_buffer_get_meta (buffer, gcv_disparity_meta_api_get_type ());
}

void
gcv_disparity_meta_get_size (const GcvDisparityMeta *meta, gint *width, gint *height)
{
  g_return_if_fail (meta && width && height);
  *width = meta->base.width;
  *height = meta->base.height;
}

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
  g_return_val_if_fail (meta, NULL);
  return meta->base.planes[GCV_PLANE_DISPARITY];
}

GstMemory *
gcv_disparity_meta_get_confidence (const GcvDisparityMeta *meta)
{
  g_return_val_if_fail (meta, NULL);
  return meta->base.planes[GCV_PLANE_CONFIDENCE];
}
