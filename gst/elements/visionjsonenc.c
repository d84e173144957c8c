/**
 * SECTION:element-visionjsonenc
 *
 * Writes the metas of each frame as one line of JSON.
 *
 * |[
 * gst-launch-1.0 -q videotestsrc num-buffers=3 ! cudafast ! visionjsonenc ! fdsink
 * ]|
 */
#include <math.h>

#include "base/encoder.h"
#include "elements/elements.h"
#include "elements/json/text.h"
#include "memory/allocator.h"
#include "metas/camera.h"
#include "metas/compare.h"
#include "metas/disparity.h"
#include "metas/keypoints.h"
#include "metas/pose.h"
#include "metas/regions.h"
#include "metas/tracks.h"

#define SCHEMA_VERSION 1

G_DECLARE_FINAL_TYPE (GcvVisionJsonEnc, gcv_vision_json_enc, GCV, VISION_JSON_ENC, GcvEncoder)

struct _GcvVisionJsonEnc {
  GcvEncoder parent;
};

GCV_DEFINE_ELEMENT (visionjsonenc, GcvVisionJsonEnc, gcv_vision_json_enc, GCV_TYPE_ENCODER)

typedef struct {
  GcvJob *job;
  GcvJson *json;
  /* NULL without a disparity meta that has one. */
  const GcvCamera *camera;
} Writer;

static void
write_time (GcvJson *json, const gchar *key, GstClockTime time)
{
  if (GST_CLOCK_TIME_IS_VALID (time))
    gcv_json_integer (json, key, (gint64) time);
  else
    gcv_json_null (json, key);
}

static gdouble
in_pixels (gdouble sixteenths)
{
  return sixteenths == GCV_DISPARITY_HOLE ? NAN : sixteenths / GCV_DISPARITY_SCALE;
}

static void
write_place (const Writer *writer, gdouble x, gdouble y, gdouble disparity)
{
  GcvJson *json = writer->json;
  gdouble position[3];
  const gboolean known = gcv_camera_get_position (
      writer->camera, x, y, disparity, &position[0], &position[1], &position[2]);

  gcv_json_real (json, "disparity", disparity);
  gcv_json_real (json, "distance", position[2]);
  if (known)
    gcv_json_reals (json, "position", position, G_N_ELEMENTS (position));
  else
    gcv_json_null (json, "position");
}

static void
write_camera (GcvJson *json, const GcvCamera *camera, const GcvCameraMeta *meta)
{
  gcv_json_open (json, "camera", '{');
  gcv_json_real (json, "focal_x", camera->focal_x);
  gcv_json_real (json, "focal_y", camera->focal_y);
  gcv_json_real (json, "center_x", camera->center_x);
  gcv_json_real (json, "center_y", camera->center_y);
  gcv_json_real (json, "baseline", camera->baseline);
  gcv_json_real (json, "disparity_offset", camera->disparity_offset);
  if (meta)
    gcv_json_reals (json, "rotation", meta->rotation, G_N_ELEMENTS (meta->rotation));
  gcv_json_close (json, '}');
}

static gboolean
write_disparity (Writer *writer, gconstpointer data, GError **error)
{
  const GcvDisparityMeta *meta = data;
  GcvJson *json = writer->json;
  GcvDisparitySummary summary;

  if (!gcv_disparity_meta_summarise (meta, writer->job->output, &summary, error))
    return FALSE;
  writer->camera = gcv_disparity_meta_get_camera (meta);
  if (writer->camera)
    write_camera (json, writer->camera, gcv_buffer_get_camera_meta (writer->job->output));

  const gdouble unit = summary.count > 0 ? 1.0 / GCV_DISPARITY_SCALE : NAN;

  gcv_json_open (json, "disparity", '{');
  gcv_json_integer (json, "min_disparity", meta->min_disparity);
  gcv_json_integer (json, "num_disparities", meta->num_disparities);
  write_time (json, "left_pts", meta->left_pts);
  write_time (json, "right_pts", meta->right_pts);
  gcv_json_real (json, "density", (gdouble) summary.count / meta->base.width / meta->base.height);
  gcv_json_real (json, "min", unit * summary.least);
  gcv_json_real (json, "max", unit * summary.most);
  gcv_json_real (json, "mean", unit * (gdouble) summary.sum / MAX (summary.count, 1));
  gcv_json_close (json, '}');
  return TRUE;
}

static void
write_alignment (GcvJson *json, const GcvAlignment *alignment)
{
  static const struct {
    GcvRigFaults fault;
    const gchar *name;
  } faults[] = {
    { GCV_RIG_FAULT_ROWS, "rows" },
    { GCV_RIG_FAULT_UNMATCHED, "unmatched" },
    { GCV_RIG_FAULT_SWAPPED, "swapped" },
    { GCV_RIG_FAULT_TOO_NEAR, "too-near" },
    { GCV_RIG_FAULT_LEFT_COVERED, "left-covered" },
    { GCV_RIG_FAULT_RIGHT_COVERED, "right-covered" },
    { GCV_RIG_FAULT_LEFT_FROZEN, "left-frozen" },
    { GCV_RIG_FAULT_RIGHT_FROZEN, "right-frozen" },
  };

  gcv_json_open (json, "alignment", '{');
  gcv_json_real (json, "row_error", alignment->row_error);
  gcv_json_real (json, "uncorrected_row_error", alignment->uncorrected_row_error);
  gcv_json_integer (json, "matches", alignment->matches);
  gcv_json_real (json, "highest_disparity", alignment->highest_disparity);

  gcv_json_open (json, "correction", '{');
  gcv_json_real (json, "shift", alignment->correction.shift);
  gcv_json_real (json, "roll", alignment->correction.roll);
  gcv_json_real (json, "scale", alignment->correction.scale);
  gcv_json_real (json, "keystone_x", alignment->correction.keystone_x);
  gcv_json_real (json, "keystone_y", alignment->correction.keystone_y);
  gcv_json_close (json, '}');

  gcv_json_open (json, "faults", '[');
  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++)
    if (alignment->faults & faults[i].fault)
      gcv_json_word (json, NULL, faults[i].name);
  gcv_json_close (json, ']');
  gcv_json_close (json, '}');
}

static gboolean
write_rig (Writer *writer, gconstpointer data, GError **error)
{
  const GcvCameraMeta *meta = data;

  if (meta->has_alignment)
    write_alignment (writer->json, &meta->alignment);
  return TRUE;
}

static gboolean
write_keypoints (Writer *writer, gconstpointer data, GError **error)
{
  const GcvKeypointMeta *meta = data;
  GcvJson *json = writer->json;
  gconstpointer arrays[GCV_N_KEYPOINT_PLANES] = { NULL };

  for (gint i = 0; i < GCV_N_KEYPOINT_PLANES && meta->counts.listed > 0; i++) {
    arrays[i]
        = meta->base.planes[i] ? gcv_job_read (writer->job, meta->base.planes[i], error) : NULL;
    if (meta->base.planes[i] && !arrays[i])
      return FALSE;
  }

  const GcvKeypoint *keypoints = arrays[GCV_PLANE_KEYPOINTS];
  const gfloat *angles = arrays[GCV_PLANE_ANGLES];
  const gint16 *disparities = arrays[GCV_PLANE_KEYPOINT_DISPARITIES];

  gcv_json_integer (json, "keypoints_found", meta->counts.found);
  gcv_json_open (json, "keypoints", '[');
  for (guint i = 0; keypoints && i < meta->counts.listed; i++) {
    gcv_json_open (json, NULL, '{');
    gcv_json_integer (json, "x", keypoints[i].x);
    gcv_json_integer (json, "y", keypoints[i].y);
    gcv_json_integer (json, "strength", keypoints[i].strength);
    gcv_json_integer (json, "level", keypoints[i].level);
    if (angles)
      gcv_json_real (json, "angle", angles[i]);
    if (disparities)
      write_place (writer, keypoints[i].x, keypoints[i].y, in_pixels (disparities[i]));
    gcv_json_close (json, '}');
  }
  gcv_json_close (json, ']');
  return TRUE;
}

static gboolean
write_regions (Writer *writer, gconstpointer data, GError **error)
{
  const GcvRegionMeta *meta = data;
  const GcvRegion *regions
      = gcv_job_read (writer->job, meta->base.planes[GCV_PLANE_REGIONS], error);
  const gboolean has_disparity = gcv_buffer_get_disparity_meta (writer->job->output) != NULL;
  GcvJson *json = writer->json;

  gcv_json_open (json, "regions", '[');
  for (guint i = 0; regions && i < meta->summary.n_regions; i++) {
    const GcvRegion *region = &regions[i];

    gcv_json_open (json, NULL, '{');
    gcv_json_integer (json, "label", i);
    if (region->age > 0)
      gcv_json_integer (json, "age", region->age);
    gcv_json_integer (json, "area", region->area);
    gcv_json_integer (json, "x", region->x);
    gcv_json_integer (json, "y", region->y);
    gcv_json_integer (json, "width", region->width);
    gcv_json_integer (json, "height", region->height);
    gcv_json_real (json, "centroid_x", region->centroid_x);
    gcv_json_real (json, "centroid_y", region->centroid_y);

    gcv_json_open (json, "color", '[');
    gcv_json_integer (json, NULL, region->red);
    gcv_json_integer (json, NULL, region->green);
    gcv_json_integer (json, NULL, region->blue);
    gcv_json_close (json, ']');
    if (has_disparity)
      write_place (writer, region->centroid_x, region->centroid_y, region->disparity);
    gcv_json_close (json, '}');
  }
  gcv_json_close (json, ']');
  return regions != NULL;
}

static gboolean
write_tracks (Writer *writer, gconstpointer data, GError **error)
{
  const GcvTrackMeta *meta = data;
  const GcvTrack *tracks = gcv_track_meta_read (meta, writer->job, error);
  GcvJson *json = writer->json;

  gcv_json_open (json, "tracks", '[');
  for (const GcvTrack *track = tracks; tracks && track < tracks + meta->count; track++) {
    gcv_json_open (json, NULL, '{');
    gcv_json_integer (json, "id", (gint64) track->id);
    gcv_json_real (json, "x", track->x);
    gcv_json_real (json, "y", track->y);
    gcv_json_real (json, "previous_x", track->previous_x);
    gcv_json_real (json, "previous_y", track->previous_y);
    gcv_json_integer (json, "age", track->age);
    if (meta->has_disparities)
      write_place (writer, track->x, track->y, track->disparity);
    gcv_json_close (json, '}');
  }
  gcv_json_close (json, ']');
  return tracks != NULL;
}

static gboolean
write_pose (Writer *writer, gconstpointer meta, GError **error)
{
  const GcvPose *pose = gcv_pose_meta_get_pose (meta);
  GcvJson *json = writer->json;

  gcv_json_open (json, "pose", '{');
  gcv_json_word (json, "state", gcv_pose_state_name (pose->state));
  gcv_json_reals (json, "position", pose->position, G_N_ELEMENTS (pose->position));
  gcv_json_reals (json, "orientation", pose->orientation, G_N_ELEMENTS (pose->orientation));
  gcv_json_open (json, "step", '{');
  gcv_json_reals (json, "position", pose->step_position, G_N_ELEMENTS (pose->step_position));
  gcv_json_reals (
      json, "orientation", pose->step_orientation, G_N_ELEMENTS (pose->step_orientation));
  gcv_json_close (json, '}');
  gcv_json_reals (json, "covariance", pose->covariance, G_N_ELEMENTS (pose->covariance));
  gcv_json_integer (json, "inliers", pose->inliers);
  gcv_json_close (json, '}');
  return TRUE;
}

static void
write_comparison (GcvJson *json, const GcvCompareMeta *meta)
{
  gcv_json_open (json, "comparison", '{');
  gcv_json_integer (json, "order", meta->comparison.order);
  gcv_json_integer (json, "position", (gint64) meta->comparison.position);
  gcv_json_integer (json, "repeats", (gint64) meta->repeats);
  gcv_json_close (json, '}');
}

/* Disparity comes first, since the others take its camera. */
static const struct {
  const GstMetaInfo *(*get_info) (void);
  gboolean (*write) (Writer *writer, gconstpointer meta, GError **error);
} parts[] = {
  { gcv_disparity_meta_get_info, write_disparity },
  { gcv_camera_meta_get_info, write_rig },
  { gcv_keypoint_meta_get_info, write_keypoints },
  { gcv_region_meta_get_info, write_regions },
  { gcv_track_meta_get_info, write_tracks },
  { gcv_pose_meta_get_info, write_pose },
};

static GstMemory *
encode (GcvEncoder *encoder, GcvJob *job, const GcvFrame *frame, GError **error)
{
  const GstClockTime pts = GST_BUFFER_PTS (frame->buffer);
  g_auto (GcvJson) line = { 0 };
  Writer writer = { job, &line, NULL };
  const GcvMeta *first = NULL;

  gcv_json_open (&line, NULL, '{');
  gcv_json_integer (&line, "version", SCHEMA_VERSION);
  gcv_json_integer (&line, "frame", (gint64) encoder->frames);
  gcv_json_real (&line, "time", GST_CLOCK_TIME_IS_VALID (pts) ? (gdouble) pts / GST_SECOND : NAN);
  write_time (&line, "pts", pts);

  for (gsize i = 0; i < G_N_ELEMENTS (parts) && !first; i++)
    first = (const GcvMeta *) gst_buffer_get_meta (frame->buffer, parts[i].get_info ()->api);

  const gint width = first ? first->width : frame->region.w,
             height = first ? first->height : frame->region.h;
  gcv_json_integer (&line, "width", width);
  gcv_json_integer (&line, "height", height);

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++) {
    const GstMeta *meta = gst_buffer_get_meta (frame->buffer, parts[i].get_info ()->api);

    if (meta
        && (!gcv_meta_require (job, meta->info, width, height, error)
            || !parts[i].write (&writer, meta, error)))
      return NULL;
  }

  /* A camera is watched before its frames are unpacked or scaled, so this may have any size. */
  if (gcv_buffer_get_compare_meta (frame->buffer))
    write_comparison (&line, gcv_buffer_get_compare_meta (frame->buffer));

  gcv_json_close (&line, '}');
  GST_LOG_OBJECT (encoder, "wrote %zu bytes", line.length);

  gchar *text = gcv_json_finish (&line, error);
  return text ? gcv_memory_new_take (text, line.length) : NULL;
}

static void
gcv_vision_json_enc_class_init (GcvVisionJsonEncClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Vision result encoder",
      "Encoder/Metadata", "Writes each frame's cudavision metas as a line of JSON", GCV_AUTHOR);
  gcv_encoder_class_set_media_type (&klass->parent_class, "application/x-ndjson");
  klass->parent_class.encode = encode;
}

static void
gcv_vision_json_enc_init (GcvVisionJsonEnc *self)
{
}
