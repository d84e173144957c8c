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
#include "base/filter.h"
#include "elements/elements.h"
#include "metas/disparity.h"
#include "metas/keypoints.h"
#include "outputs/outputs.h"
#include "picture/keypoints.h"

G_DECLARE_FINAL_TYPE (GcvCudaFast, gcv_cuda_fast, GCV, CUDA_FAST, GcvFilter)

struct _GcvCudaFast {
  GcvFilter parent;
  GcvFastParams settings, committed, active;
  GcvFast *detector;
};

GCV_DEFINE_ELEMENT (cudafast, GcvCudaFast, gcv_cuda_fast, GCV_TYPE_FILTER)

static gboolean
add_disparities (GcvJob *job, GcvKeypointMeta *meta, const GcvKeypoint *keypoints, GError **error)
{
  const GcvKeypointList list
      = { keypoints, (gint) meta->counts.listed, meta->base.width, meta->base.height };
  GcvPlane disparity;

  if (!gcv_buffer_get_disparity_meta (job->output))
    return TRUE;
  if (!gcv_disparity_meta_read (
          job, GCV_PLANE_DISPARITY, list.width, list.height, &disparity, error))
    return FALSE;

  gint16 *values = gcv_meta_new_list (&meta->base, GCV_PLANE_KEYPOINT_DISPARITIES, job, error);
  return values
      && gcv_keypoints_sample (job->backend, &list, disparity, values, job->stream, error);
}

static gboolean
analyse (GstElement *element, GcvJob *job, const GcvFrame *view, GError **error)
{
  GcvCudaFast *self = GCV_CUDA_FAST (element);
  const gint width = view->region.w, height = view->region.h;
  GcvFastParams params = self->active;
  GcvPlane gray;

  params.bit_depth = gcv_frame_bit_depth (view, job);
  if (!GCV_ENSURE_ENGINE (fast, self->detector, job->backend, error, width, height, &params)
      || !gcv_frame_read_gray (view, job, params.bit_depth, &gray, error))
    return FALSE;

  const gsize capacity = gcv_fast_get_capacity (self->detector);
  GcvKeypointMeta *meta = gcv_meta_add (job->output, gcv_keypoint_meta_get_info (), width, height);
  GcvKeypoint *keypoints
      = gcv_meta_new_array (&meta->base, GCV_PLANE_KEYPOINTS, job, capacity, error);
  GcvKeypointCounts *counts = keypoints ? gcv_job_new_readback (job, sizeof *counts, error) : NULL;
  gfloat *angles = counts && params.orientation
      ? gcv_meta_new_array (&meta->base, GCV_PLANE_ANGLES, job, capacity, error)
      : NULL;

  if (!counts || (params.orientation && !angles)
      || !gcv_fast_detect (self->detector, gray, keypoints, angles, counts, job->stream, error)
      || !gcv_job_wait (job, error))
    return FALSE;

  meta->counts = *counts;
  GST_LOG_OBJECT (self, "listed %u of %u corners", counts->listed, counts->found);
  return gcv_meta_fit_arrays (&meta->base, job, error)
      && add_disparities (job, meta, keypoints, error);
}

static void
release (GstElement *element)
{
  g_clear_pointer (&GCV_CUDA_FAST (element)->detector, gcv_fast_free);
}

static void
gcv_cuda_fast_class_init (GcvCudaFastClass *klass)
{
  const GcvFastParams initial = GCV_FAST_PARAMS_INIT;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "CUDA corner detector",
      "Filter/Analyzer/Video/Hardware", "Finds FAST corners", GCV_AUTHOR);
  gcv_core_class_set_outputs (
      &klass->parent_class.core, klass, GCV_OUTPUT_VIEW, gcv_keypoint_outputs, NULL);
  klass->parent_class.core.analyse = analyse;
  klass->parent_class.core.release = release;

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
  INSTALL (nonmax_levels, boolean, "nonmax-levels", "Suppression across levels",
      "Drop a corner that the level above or below has stronger");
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
