/**
 * SECTION:element-cudatrack
 *
 * Follows corners from frame to frame, and attaches them as a #GcvTrackMeta. New tracks start from
 * the frame's #GcvKeypointMeta.
 *
 * |[
 * gst-launch-1.0 v4l2src ! videoconvert ! cudafast ! cudatrack output=tracks ! videoconvert \
 *   ! autovideosink
 * ]|
 */
#include "base/filter.h"
#include "elements/elements.h"
#include "metas/disparity.h"
#include "metas/keypoints.h"
#include "metas/tracks.h"
#include "outputs/outputs.h"

G_DECLARE_FINAL_TYPE (GcvCudaTrack, gcv_cuda_track, GCV, CUDA_TRACK, GcvFilter)

struct _GcvCudaTrack {
  GcvFilter parent;
  GcvTrackerParams settings, committed, active;
  GcvTracker *tracker;
};

GCV_DEFINE_ELEMENT (cudatrack, GcvCudaTrack, gcv_cuda_track, GCV_TYPE_FILTER)

static gboolean
analyse (GstElement *element, GcvJob *job, const GcvFrame *view, GError **error)
{
  GcvCudaTrack *self = GCV_CUDA_TRACK (element);
  const gint width = view->region.w, height = view->region.h;
  const GcvKeypointMeta *corners
      = gcv_meta_require (job, gcv_keypoint_meta_get_info (), width, height, error);
  const GcvKeypoint *keypoints
      = corners ? gcv_job_read (job, corners->base.planes[GCV_PLANE_KEYPOINTS], error) : NULL;
  GcvPlane gray, disparity = { 0 };

  if (!keypoints
      || !GCV_ENSURE_ENGINE (
          tracker, self->tracker, job->backend, error, width, height, &self->active)
      || !gcv_frame_read_gray (view, job, 8, &gray, error)
      || (gcv_buffer_get_disparity_meta (job->output)
          && !gcv_disparity_meta_read (job, GCV_PLANE_DISPARITY, width, height, &disparity, error)))
    return FALSE;

  GcvTrackMeta *meta = gcv_meta_add (job->output, gcv_track_meta_get_info (), width, height);
  GcvTrack *tracks
      = gcv_meta_new_array (&meta->base, GCV_PLANE_TRACKS, job, self->active.max_tracks, error);
  guint32 *count = tracks ? gcv_job_new_readback (job, sizeof *count, error) : NULL;

  if (!count
      || !gcv_tracker_track (self->tracker, gray, disparity, keypoints,
          (gint) corners->counts.listed, tracks, count, job->stream, error)
      || !gcv_job_wait (job, error))
    return FALSE;
  meta->count = *count;
  meta->has_disparities = disparity.data != NULL;
  GST_LOG_OBJECT (self, "has %u tracks", meta->count);
  return gcv_meta_fit_arrays (&meta->base, job, error);
}

static void
reset (GstElement *element)
{
  if (GCV_CUDA_TRACK (element)->tracker)
    gcv_tracker_reset (GCV_CUDA_TRACK (element)->tracker);
}

static void
release (GstElement *element)
{
  g_clear_pointer (&GCV_CUDA_TRACK (element)->tracker, gcv_tracker_free);
}

static void
gcv_cuda_track_class_init (GcvCudaTrackClass *klass)
{
  const GcvTrackerParams initial = GCV_TRACKER_PARAMS_INIT;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "CUDA corner tracker",
      "Filter/Analyzer/Video/Hardware", "Follows corners from frame to frame", GCV_AUTHOR);
  gcv_core_class_set_outputs (
      &klass->parent_class.core, klass, GCV_OUTPUT_VIEW, gcv_track_outputs, NULL);
  klass->parent_class.core.analyse = analyse;
  klass->parent_class.core.reset = reset;
  klass->parent_class.core.release = release;

#define INSTALL(field, ...) \
  GCV_INSTALL (klass, GcvCudaTrack, settings.field, __VA_ARGS__, initial.field)
  INSTALL (max_tracks, int, "max-tracks", "Maximum tracks", "How many corners to follow", 1,
      GCV_MAX_TRACKS);
  INSTALL (spacing, int, "spacing", "Spacing",
      "The least distance from a new track to the others, in pixels (-1: spread them over the "
      "frame)",
      -1, 1024);
  INSTALL (window, int, "window", "Window",
      "The side of the square that is compared; it must be odd", 5, 31);
  INSTALL (levels, int, "levels", "Levels",
      "Pyramid levels; each doubles the motion that can be followed", 1, 8);
#undef INSTALL
}

static void
gcv_cuda_track_init (GcvCudaTrack *self)
{
  self->settings = (GcvTrackerParams) GCV_TRACKER_PARAMS_INIT;
  GCV_SETTINGS_ADD (&self->parent.core.all_settings, self);
}
