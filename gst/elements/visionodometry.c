/**
 * SECTION:element-visionodometry
 *
 * Finds the motion of a stereo rig from tracks with disparities, and attaches it as a #GcvPoseMeta.
 *
 * |[
 * gst-launch-1.0 stereotestsrc camera=fly ! cudasgm focal-length=512 baseline=0.1 output=view \
 *   ! cudafast ! cudatrack ! visionodometry output=trajectory ! videoconvert ! autovideosink
 * ]|
 */
#include "base/filter.h"
#include "common/check.h"
#include "elements/elements.h"
#include "metas/disparity.h"
#include "metas/pose.h"
#include "metas/tracks.h"
#include "outputs/outputs.h"

G_DECLARE_FINAL_TYPE (GcvVisionOdometry, gcv_vision_odometry, GCV, VISION_ODOMETRY, GcvFilter)

struct _GcvVisionOdometry {
  GcvFilter parent;
  GcvOdometryParams settings, committed, active;
  /* It holds no device memory, so it outlasts a change of context, and the pose goes on. */
  GcvOdometry *odometry;
  /* As the application last heard. */
  GcvPoseState state;
};

GCV_DEFINE_ELEMENT (visionodometry, GcvVisionOdometry, gcv_vision_odometry, GCV_TYPE_FILTER)

static void
announce_state (GcvVisionOdometry *self, GcvPoseState state, GstClockTime timestamp)
{
  if (state == self->state)
    return;
  self->state = state;
  GST_INFO_OBJECT (self, "%s", gcv_pose_state_name (state));
  gst_element_post_message (GST_ELEMENT (self),
      gst_message_new_element (GST_OBJECT (self),
          gst_structure_new ("visionodometry", "state", G_TYPE_STRING, gcv_pose_state_name (state),
              "timestamp", G_TYPE_UINT64, timestamp, NULL)));
}

static gboolean
analyse (GstElement *element, GcvJob *job, const GcvFrame *view, GError **error)
{
  GcvVisionOdometry *self = GCV_VISION_ODOMETRY (element);
  const gint width = view->region.w, height = view->region.h;
  const GcvDisparityMeta *stereo
      = gcv_meta_require (job, gcv_disparity_meta_get_info (), width, height, error);
  const GcvTrackMeta *list = stereo && gcv_disparity_meta_require_camera (stereo, error)
      ? gcv_meta_require (job, gcv_track_meta_get_info (), width, height, error)
      : NULL;
  const GcvTrack *tracks = list ? gcv_track_meta_read (list, job, error) : NULL;
  GcvOdometryParams params = self->active;

  if (!tracks)
    return FALSE;
  if (!list->has_disparities)
    return gcv_fail (
        error, GCV_ERROR_INPUT, "The tracks have no disparities. Put cudatrack after cudasgm");

  GcvPoseMeta *meta = gcv_meta_add (job->output, gcv_pose_meta_get_info (), width, height);
  params.camera = stereo->camera;
  if (!GCV_ENSURE_ENGINE (odometry, self->odometry, job->backend, error, &params)
      || !gcv_odometry_update (self->odometry, tracks, (gint) list->count, &meta->pose, error))
    return FALSE;
  GST_LOG_OBJECT (self, "%u of %u tracks agree", meta->pose.inliers, list->count);
  announce_state (self, meta->pose.state, GST_BUFFER_PTS (view->buffer));
  return TRUE;
}

static void
reset (GstElement *element)
{
  if (GCV_VISION_ODOMETRY (element)->odometry)
    gcv_odometry_reset (GCV_VISION_ODOMETRY (element)->odometry);
}

static gboolean
stop (GstBaseTransform *transform)
{
  GcvVisionOdometry *self = GCV_VISION_ODOMETRY (transform);

  g_clear_pointer (&self->odometry, gcv_odometry_free);
  self->state = GCV_POSE_TRACKING;
  return GST_BASE_TRANSFORM_CLASS (gcv_vision_odometry_parent_class)->stop (transform);
}

static void
gcv_vision_odometry_class_init (GcvVisionOdometryClass *klass)
{
  const GcvOdometryParams initial = GCV_ODOMETRY_PARAMS_INIT;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Stereo odometry",
      "Filter/Analyzer/Video", "Finds a stereo rig's motion from its tracks", GCV_AUTHOR);
  gcv_core_class_set_outputs (
      &klass->parent_class.core, klass, GCV_OUTPUT_VIEW, gcv_pose_outputs, NULL);
  GST_BASE_TRANSFORM_CLASS (klass)->stop = stop;
  klass->parent_class.core.analyse = analyse;
  klass->parent_class.core.reset = reset;
  klass->parent_class.core.ignores_bit_depth = TRUE;
  GCV_INSTALL (klass, GcvVisionOdometry, settings.min_inliers, int, "min-inliers",
      "Minimum inliers", "With fewer tracks that agree on a motion, the pose is lost", 6,
      GCV_MAX_TRACKS, initial.min_inliers);
}

static void
gcv_vision_odometry_init (GcvVisionOdometry *self)
{
  self->settings = (GcvOdometryParams) GCV_ODOMETRY_PARAMS_INIT;
  GCV_SETTINGS_ADD (&self->parent.core.all_settings, self);
}
