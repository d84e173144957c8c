#include "metas/disparity.h"

#include <math.h>

#include "common/check.h"

/* One with no baseline is unknown, and never shown. */
static gboolean
camera_is_sound (const GcvCamera *camera)
{
  return isfinite (camera->focal_x + camera->focal_y + camera->center_x + camera->center_y
             + camera->baseline + camera->disparity_offset)
      && (camera->baseline <= 0 || (camera->focal_x > 0 && camera->focal_y > 0));
}

static gboolean
is_sound (const GcvMeta *base, const GcvMetaContents *contents)
{
  const GcvDisparityMeta *meta = (const GcvDisparityMeta *) base;
  const gsize pixels = (gsize) base->width * base->height;
  const gint limit = G_MAXINT16 / GCV_DISPARITY_SCALE;

  return gcv_meta_plane_holds (base, GCV_PLANE_DISPARITY, pixels, sizeof (gint16))
      && gcv_meta_plane_holds (base, GCV_PLANE_CONFIDENCE, pixels, sizeof (guint8))
      && meta->min_disparity >= -limit && meta->min_disparity <= limit && meta->num_disparities > 0
      && meta->num_disparities <= limit && camera_is_sound (&meta->camera);
}

GCV_DEFINE_RESULT_META (GcvDisparityMeta, disparity, is_sound)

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
        "Distances need the rig's geometry. Set calibration on cudasgm, or for rectified input "
        "focal-length and baseline");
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

gboolean
gcv_disparity_meta_summarise (
    const GcvDisparityMeta *meta, GstBuffer *buffer, GcvDisparitySummary *summary, GError **error)
{
  const gint width = meta->base.width, height = meta->base.height;
  const GcvDevice device = gcv_device_of (meta->base.planes[GCV_PLANE_DISPARITY]);
  GcvPlane plane;
  GcvJob job;

  if (!gcv_job_begin (&job, &device, buffer, buffer, error))
    return FALSE;

  GcvDisparitySummary *columns = gcv_job_new_readback (&job, width * sizeof *columns, error);
  const gboolean done = columns
      && gcv_disparity_meta_read (&job, GCV_PLANE_DISPARITY, width, height, &plane, error)
      && gcv_summarise_columns (job.backend, plane, width, height, columns, job.stream, error)
      && gcv_job_wait (&job, error);

  if (done)
    *summary = gcv_summary_merge (columns, width);
  return gcv_job_end (&job, done ? error : NULL) && done;
}
