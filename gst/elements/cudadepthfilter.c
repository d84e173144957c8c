/**
 * SECTION:element-cudadepthfilter
 *
 * Replaces a frame's #GcvDisparityMeta by one without the points that are out of range, doubtful or
 * flying between two surfaces, and steadies it from frame to frame.
 *
 * |[
 * gst-launch-1.0 stereotestsrc ! cudasgm output=view \
 *   ! cudadepthfilter edges=true temporal=true output=heatmap ! videoconvert ! autovideosink
 * ]|
 */
#include <gcv/depth_filter.h>

#include "base/filter.h"
#include "elements/elements.h"
#include "metas/disparity.h"
#include "outputs/outputs.h"

G_DECLARE_FINAL_TYPE (GcvCudaDepthFilter, gcv_cuda_depth_filter, GCV, CUDA_DEPTH_FILTER, GcvFilter)

struct _GcvCudaDepthFilter {
  GcvFilter parent;
  GcvDepthFilterParams settings, committed, active;
  GcvDepthFilter *filter;
};

GCV_DEFINE_ELEMENT (cudadepthfilter, GcvCudaDepthFilter, gcv_cuda_depth_filter, GCV_TYPE_FILTER)

static void
reset (GstElement *element)
{
  GcvDepthFilter *filter = GCV_CUDA_DEPTH_FILTER (element)->filter;

  if (filter)
    gcv_depth_filter_reset (filter);
}

static gboolean
analyse (GstElement *element, GcvJob *job, const GcvFrame *view, GError **error)
{
  GcvCudaDepthFilter *self = GCV_CUDA_DEPTH_FILTER (element);
  const gint width = view->region.w, height = view->region.h;
  GcvDepthFilterParams params = self->active;
  GcvPlane gray = { 0 }, disparity, confidence, new_disparity, new_confidence;
  GcvDisparityMeta *meta
      = gcv_disparity_meta_read (job, GCV_PLANE_DISPARITY, width, height, &disparity, error);

  if (!meta
      || ((params.min_distance > 0 || params.max_distance > 0)
          && !gcv_disparity_meta_require_camera (meta, error)))
    return FALSE;
  if (GST_BUFFER_IS_DISCONT (view->buffer))
    reset (element);

  params.camera = meta->camera;
  return GCV_ENSURE_ENGINE (depth_filter, self->filter, job->backend, error, width, height, &params)
      && (!params.temporal || gcv_frame_read_gray (view, job, 8, &gray, error))
      && gcv_meta_read_plane (&meta->base, GCV_PLANE_CONFIDENCE, job, &confidence, error)
      && gcv_disparity_meta_new_planes (meta, job, &new_disparity, &new_confidence, error)
      && gcv_depth_filter_apply (self->filter, gray, disparity, confidence, new_disparity,
          new_confidence, job->stream, error);
}

static void
release (GstElement *element)
{
  g_clear_pointer (&GCV_CUDA_DEPTH_FILTER (element)->filter, gcv_depth_filter_free);
}

static void
gcv_cuda_depth_filter_class_init (GcvCudaDepthFilterClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "CUDA depth filter",
      "Filter/Analyzer/Video/Hardware", "Removes doubtful depth, and steadies the rest",
      GCV_AUTHOR);
  gcv_core_class_set_outputs (
      &klass->parent_class.core, klass, GCV_OUTPUT_VIEW, gcv_disparity_outputs, NULL);
  klass->parent_class.core.analyse = analyse;
  klass->parent_class.core.reset = reset;
  klass->parent_class.core.release = release;

#define INSTALL(field, ...) GCV_INSTALL (klass, GcvCudaDepthFilter, settings.field, __VA_ARGS__)
  INSTALL (min_distance, double, "min-distance", "Minimum distance",
      "Remove nearer points, in metres", 0, G_MAXDOUBLE, 0);
  INSTALL (max_distance, double, "max-distance", "Maximum distance",
      "Remove farther points, in metres (0: no limit)", 0, G_MAXDOUBLE, 0);
  INSTALL (min_confidence, int, "min-confidence", "Minimum confidence",
      "Remove matches with a lower confidence", 0, G_MAXUINT8, 0);
  INSTALL (edges, boolean, "edges", "Edges", "Remove pixels that fly between two surfaces", FALSE);
  INSTALL (temporal, boolean, "temporal", "Temporal",
      "Average over frames and bridge short holes, where the picture stands still", FALSE);
#undef INSTALL
}

static void
gcv_cuda_depth_filter_init (GcvCudaDepthFilter *self)
{
  self->settings = (GcvDepthFilterParams) GCV_DEPTH_FILTER_PARAMS_INIT;
  GCV_SETTINGS_ADD (&self->parent.core.all_settings, self);
}
