#include "elements/analytics.h"

#include <gcv/metas.h>

#include "common/check.h"
#include "outputs/outputs.h"

#if GCV_HAVE_ANALYTICS
#include <gst/analytics/analytics.h>

gboolean
gcv_analytics_add_regions (GcvJob *job, const GcvFrame *view, GError **error)
{
  const guint count = gcv_region_meta_get_count (gcv_buffer_get_region_meta (job->output));
  GstAnalyticsSegmentationMtd segmentation;
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_GRAY16_LE, view->region.w, view->region.h);
  GstMemory *memory = gcv_allocator_alloc (job->device->allocator, info.size, error);
  if (!memory)
    return FALSE;

  g_autoptr (GstBuffer) mask = gst_buffer_new ();
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  const GcvFrame target = gcv_frame_whole (mask, caps, &info);

  gst_buffer_append_memory (mask, memory);
  gst_buffer_add_video_meta (
      mask, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY16_LE, info.width, info.height);
  if (!gcv_region_outputs->draw (gcv_region_outputs, job, view, &target, error))
    return FALSE;

  g_autofree guint *ids = g_new (guint, count);
  for (guint i = 0; i < count; i++)
    ids[i] = i;

  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta (job->output);
  if (!relations)
    relations = gst_buffer_add_analytics_relation_meta (job->output);
  if (!gst_analytics_relation_meta_add_segmentation_mtd (relations, mask,
          GST_SEGMENTATION_TYPE_INSTANCE, count, ids, 0, 0, info.width, info.height, &segmentation))
    return gcv_fail (
        error, GCV_ERROR_NO_MEMORY, "The analytics meta has no room for %u regions", count);
  /* The meta has taken it. */
  mask = NULL;
  return TRUE;
}
#else
gboolean
gcv_analytics_add_regions (GcvJob *job, const GcvFrame *view, GError **error)
{
  return gcv_fail (error, GCV_ERROR_SETTINGS,
      "analytics-meta needs a build against GStreamer 1.26 or later. Turn it off, and read the "
      "region meta");
}
#endif
