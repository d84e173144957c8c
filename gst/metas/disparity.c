#include "metas/disparity.h"

#include "common/check.h"
#include "metas/camera.h"

static const GcvPlaneDescriptor planes[] = {
  [GCV_PLANE_DISPARITY] = { .item_size = sizeof (gint16) },
  [GCV_PLANE_CONFIDENCE] = { .item_size = sizeof (guint8) },
};

static gboolean
fields_are_sound (gconstpointer data)
{
  const GcvDisparityMeta *meta = data;
  const gint limit = G_MAXINT16 / GCV_DISPARITY_SCALE;

  return meta->min_disparity >= -limit && meta->min_disparity <= limit && meta->num_disparities > 0
      && meta->num_disparities <= limit && gcv_camera_is_sound (&meta->camera);
}

GCV_DEFINE_PUBLIC_META (GcvDisparityMeta, disparity, .source = "cudasgm", GCV_PLANES (planes),
    .fields_are_sound = fields_are_sound)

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

const GcvCamera *
gcv_disparity_meta_get_camera (const GcvDisparityMeta *meta)
{
  g_return_val_if_fail (meta, NULL);
  return meta->camera.baseline > 0 ? &meta->camera : NULL;
}

const GcvCamera *
gcv_disparity_meta_require_camera (const GcvDisparityMeta *meta, GError **error)
{
  const GcvCamera *camera = gcv_disparity_meta_get_camera (meta);

  if (!camera)
    gcv_fail (error, GCV_ERROR_SETTINGS,
        "Distances need the rig's geometry. Set calibration on cudasgm or visionimport, or for "
        "rectified input focal-length and baseline");
  return camera;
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

GcvDisparityMeta *
gcv_disparity_meta_read (
    GcvJob *job, guint index, gint width, gint height, GcvPlane *plane, GError **error)
{
  GcvDisparityMeta *meta
      = gcv_meta_require (job, gcv_disparity_meta_get_info (), width, height, error);

  return meta && gcv_meta_read_plane (&meta->base, index, job, plane, error) ? meta : NULL;
}

gboolean
gcv_disparity_meta_new_planes (
    GcvDisparityMeta *meta, GcvJob *job, GcvPlane *disparity, GcvPlane *confidence, GError **error)
{
  return gcv_meta_new_plane (&meta->base, GCV_PLANE_DISPARITY, job, disparity, error)
      && gcv_meta_new_plane (&meta->base, GCV_PLANE_CONFIDENCE, job, confidence, error);
}

gboolean
gcv_disparity_meta_summarise_in (
    const GcvDisparityMeta *meta, GcvJob *job, GcvDisparitySummary *summary, GError **error)
{
  const gint width = meta->base.width, height = meta->base.height;
  GcvDisparitySummary *rows = gcv_job_new_readback (job, height * sizeof *rows, error);
  GcvPlane plane;

  if (!rows || !gcv_meta_read_plane (&meta->base, GCV_PLANE_DISPARITY, job, &plane, error)
      || !gcv_summarise_rows (job->backend, plane, width, height, rows, job->stream, error)
      || !gcv_job_wait (job, error))
    return FALSE;
  *summary = gcv_summary_merge (rows, height);
  return TRUE;
}

gboolean
gcv_disparity_meta_summarise (
    const GcvDisparityMeta *meta, GstBuffer *buffer, GcvDisparitySummary *summary, GError **error)
{
  const GcvDevice device = gcv_device_of (meta->base.planes[GCV_PLANE_DISPARITY]);
  GcvJob job;

  if (!gcv_job_begin (&job, &device, buffer, buffer, error))
    return FALSE;

  const gboolean done = gcv_disparity_meta_summarise_in (meta, &job, summary, error);
  return gcv_job_end (&job, done ? error : NULL) && done;
}
