/**
 * SECTION:element-cudafast
 *
 * Finds FAST corners and attaches them as a #GcvKeypointMeta, in an order and a selection that are
 * the same on every run.
 *
 * |[
 * gst-launch-1.0 v4l2src ! videoconvert ! cudafast cell-size=32 output=corners ! \
 *   videoconvert ! autovideosink
 * ]|
 */
#include "core/filter.h"
#include "elements/elements.h"
#include "metas/disparity.h"
#include "metas/keypoints.h"
#include "picture/keypoints.h"

G_DECLARE_FINAL_TYPE (GcvCudaFast, gcv_cuda_fast, GCV, CUDA_FAST, GcvFilter)

struct _GcvCudaFast {
  GcvFilter parent;
  GcvFastParams settings, committed, active;
};

G_DEFINE_TYPE (GcvCudaFast, gcv_cuda_fast, GCV_TYPE_FILTER)
GST_ELEMENT_REGISTER_DEFINE (cudafast, "cudafast", GST_RANK_NONE, gcv_cuda_fast_get_type ())

static gboolean
add_disparities (GcvJob *job, GcvKeypointMeta *meta, const GcvKeypoint *keypoints, gsize capacity,
    GError **error)
{
  const GcvKeypointList list
      = { keypoints, (gint) meta->counts.listed, meta->base.width, meta->base.height };
  GcvPlane disparity;

  if (!gcv_buffer_get_disparity_meta (job->output))
    return TRUE;
  if (!gcv_disparity_meta_read (
          job, GCV_PLANE_DISPARITY, list.width, list.height, &disparity, error))
    return FALSE;

  gint16 *values = gcv_meta_new_array (
      &meta->base, GCV_PLANE_KEYPOINT_DISPARITIES, job, capacity * sizeof *values, error);
  if (!values)
    return FALSE;
  gcv_meta_truncate (&meta->base, GCV_PLANE_KEYPOINT_DISPARITIES, list.count * sizeof *values);
  return gcv_keypoints_sample (job->backend, &list, disparity, values, job->stream, error);
}

static gboolean
analyse (GstElement *element, GcvJob *job, const GcvFrame *view, GError **error)
{
  const gint width = view->region.w, height = view->region.h;
  GcvFastParams params = GCV_CUDA_FAST (element)->active;
  GcvPlane gray;

  params.bit_depth = gcv_frame_bit_depth (view, job);

  GcvFast *fast = GCV_JOB_ENGINE (job, fast, width, height, &params, error);
  if (!fast || !gcv_frame_read_gray (view, job, params.bit_depth, &gray, error))
    return FALSE;

  const gsize capacity = gcv_fast_get_capacity (fast);
  GcvKeypointMeta *meta = gcv_meta_add (job->output, gcv_keypoint_meta_get_info (), width, height);
  GcvKeypoint *keypoints = gcv_meta_new_array (
      &meta->base, GCV_PLANE_KEYPOINTS, job, capacity * sizeof *keypoints, error);
  GcvKeypointCounts *counts = keypoints ? gcv_job_new_readback (job, sizeof *counts, error) : NULL;
  gfloat *angles = counts && params.orientation
      ? gcv_meta_new_array (&meta->base, GCV_PLANE_ANGLES, job, capacity * sizeof *angles, error)
      : NULL;

  if (!counts || (params.orientation && !angles)
      || !gcv_fast_detect (fast, gray, keypoints, angles, counts, job->stream, error)
      || !gcv_job_wait (job, error))
    return FALSE;

  meta->counts = *counts;
  gcv_meta_truncate (&meta->base, GCV_PLANE_KEYPOINTS, counts->listed * sizeof *keypoints);
  if (angles)
    gcv_meta_truncate (&meta->base, GCV_PLANE_ANGLES, counts->listed * sizeof *angles);
  return add_disparities (job, meta, keypoints, capacity, error);
}

static void
gcv_cuda_fast_class_init (GcvCudaFastClass *klass)
{
  const GcvFastParams initial = GCV_FAST_PARAMS_INIT;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "CUDA corner detector",
      "Filter/Analyzer/Video/Hardware", "Finds FAST corners", GCV_AUTHOR);
  gcv_filter_class_set_outputs (&klass->parent_class,
      GCV_OUTPUT_BIT (VIEW) | GCV_OUTPUT_BIT (CORNERS) | GCV_OUTPUT_BIT (STRENGTH),
      GCV_OUTPUT_VIEW);
  klass->parent_class.analyse = analyse;

#define INSTALL(field, ...) \
  GCV_INSTALL (klass, GcvCudaFast, settings.field, __VA_ARGS__, initial.field)
  INSTALL (threshold, int, "threshold", "Threshold",
      "By how much the arc must be brighter or darker than the centre, in 8-bit steps", 0, 255);
  INSTALL (arc_length, int, "arc-length", "Arc length",
      "Contiguous pixels of the circle's 16 that make a corner", 9, 12);
  INSTALL (nonmax, boolean, "nonmax", "Non-maximum suppression",
      "Keep only corners stronger than all 8 neighbours");
  INSTALL (max_corners, int, "max-corners", "Maximum corners",
      "Keep this many of the strongest (0: all)", 0, G_MAXINT);
  INSTALL (cell_size, int, "cell-size", "Cell size",
      "The side of a grid's cells, in pixels (0: no grid)", 0, GCV_MAX_SIZE);
  INSTALL (max_per_cell, int, "max-per-cell", "Maximum per cell",
      "Keep this many of the strongest in each cell (0: all)", 0, G_MAXINT);
  INSTALL (levels, int, "levels", "Levels", "Pyramid levels to search", 1, GCV_FAST_MAX_LEVELS);
  INSTALL (scale_factor, double, "scale-factor", "Scale factor",
      "From one level's size to the next's", 1.01, 4);
  INSTALL (orientation, boolean, "orientation", "Orientation",
      "Measure each keypoint's intensity-centroid angle");
#undef INSTALL
}

static void
gcv_cuda_fast_init (GcvCudaFast *self)
{
  self->settings = (GcvFastParams) GCV_FAST_PARAMS_INIT;
  GCV_SETTINGS_ADD (&self->parent.core.all_settings, self);
}
