/**
 * SECTION:element-visionjsonenc
 *
 * Writes the metas of each frame as one line of JSON.
 *
 * |[
 * gst-launch-1.0 -q videotestsrc num-buffers=3 ! cudafast ! visionjsonenc ! fdsink
 * ]|
 */
#include <json-glib/json-glib.h>
#include <math.h>

#include "base/encoder.h"
#include "elements/elements.h"
#include "metas/camera.h"
#include "metas/compare.h"
#include "metas/disparity.h"
#include "metas/keypoints.h"
#include "metas/regions.h"

#define SCHEMA_VERSION 1

G_DECLARE_FINAL_TYPE (GcvVisionJsonEnc, gcv_vision_json_enc, GCV, VISION_JSON_ENC, GcvEncoder)

struct _GcvVisionJsonEnc {
  GcvEncoder parent;
};

GCV_DEFINE_ELEMENT (visionjsonenc, GcvVisionJsonEnc, gcv_vision_json_enc, GCV_TYPE_ENCODER)

typedef struct {
  GcvJob *job;
  JsonObject *line;
  /* NULL without a disparity meta that has one. */
  const GcvCamera *camera;
} Writer;

/* JSON has no NaN or infinity. */
static JsonNode *
real_node (gdouble value)
{
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  if (!isfinite (value))
    return json_node_new (JSON_NODE_NULL);
  /* json-glib 1.6 would write 1e-08 as "1e-08.0". The next double has a decimal point. */
  if (value != 0 && (fabs (value) < 1e-4 || fabs (value) >= 1e17)
      && !strchr (g_ascii_dtostr (text, sizeof text, value), '.'))
    value = nextafter (value, 0);
  return json_node_init_double (json_node_alloc (), value);
}

static void
set_real (JsonObject *object, const gchar *name, gdouble value)
{
  json_object_set_member (object, name, real_node (value));
}

static void
set_time (JsonObject *object, const gchar *name, GstClockTime time)
{
  if (GST_CLOCK_TIME_IS_VALID (time))
    json_object_set_int_member (object, name, (gint64) time);
  else
    json_object_set_null_member (object, name);
}

static JsonObject *
add_object (JsonObject *parent, const gchar *name)
{
  JsonObject *object = json_object_new ();

  json_object_set_object_member (parent, name, object);
  return object;
}

static JsonArray *
add_array (JsonObject *parent, const gchar *name)
{
  JsonArray *array = json_array_new ();

  json_object_set_array_member (parent, name, array);
  return array;
}

static JsonObject *
append_object (JsonArray *array)
{
  JsonObject *object = json_object_new ();

  json_array_add_object_element (array, object);
  return object;
}

static gdouble
in_pixels (gdouble sixteenths)
{
  return sixteenths == GCV_DISPARITY_HOLE ? NAN : sixteenths / GCV_DISPARITY_SCALE;
}

static void
set_place (const Writer *writer, JsonObject *object, gdouble x, gdouble y, gdouble disparity)
{
  gdouble position[3];
  const gboolean known = gcv_camera_get_position (
      writer->camera, x, y, disparity, &position[0], &position[1], &position[2]);

  set_real (object, "disparity", disparity);
  set_real (object, "distance", position[2]);
  if (!known) {
    json_object_set_null_member (object, "position");
    return;
  }

  JsonArray *array = add_array (object, "position");
  for (gint i = 0; i < 3; i++)
    json_array_add_element (array, real_node (position[i]));
}

static void
write_camera (const Writer *writer)
{
  const GcvCamera *camera = writer->camera;
  JsonObject *object = add_object (writer->line, "camera");

  set_real (object, "focal_x", camera->focal_x);
  set_real (object, "focal_y", camera->focal_y);
  set_real (object, "center_x", camera->center_x);
  set_real (object, "center_y", camera->center_y);
  set_real (object, "baseline", camera->baseline);
  set_real (object, "disparity_offset", camera->disparity_offset);
}

static gboolean
write_disparity (Writer *writer, gconstpointer data, GError **error)
{
  const GcvDisparityMeta *meta = data;
  GcvDisparitySummary summary;

  if (!gcv_disparity_meta_summarise (meta, writer->job->output, &summary, error))
    return FALSE;
  writer->camera = gcv_disparity_meta_get_camera (meta);
  if (writer->camera)
    write_camera (writer);

  JsonObject *object = add_object (writer->line, "disparity");
  const gdouble unit = summary.count > 0 ? 1.0 / GCV_DISPARITY_SCALE : NAN;

  json_object_set_int_member (object, "min_disparity", meta->min_disparity);
  json_object_set_int_member (object, "num_disparities", meta->num_disparities);
  set_time (object, "left_pts", meta->left_pts);
  set_time (object, "right_pts", meta->right_pts);
  set_real (object, "density", (gdouble) summary.count / meta->base.width / meta->base.height);
  set_real (object, "min", unit * summary.least);
  set_real (object, "max", unit * summary.most);
  set_real (object, "mean", unit * (gdouble) summary.sum / MAX (summary.count, 1));
  return TRUE;
}

static void
write_alignment (JsonObject *line, const GcvAlignment *alignment)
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
  JsonObject *object = add_object (line, "alignment");

  set_real (object, "row_error", alignment->row_error);
  set_real (object, "uncorrected_row_error", alignment->uncorrected_row_error);
  json_object_set_int_member (object, "matches", alignment->matches);
  set_real (object, "highest_disparity", alignment->highest_disparity);

  JsonObject *correction = add_object (object, "correction");
  set_real (correction, "shift", alignment->correction.shift);
  set_real (correction, "roll", alignment->correction.roll);
  set_real (correction, "scale", alignment->correction.scale);
  set_real (correction, "keystone_x", alignment->correction.keystone_x);
  set_real (correction, "keystone_y", alignment->correction.keystone_y);

  JsonArray *names = add_array (object, "faults");
  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++)
    if (alignment->faults & faults[i].fault)
      json_array_add_string_element (names, faults[i].name);
}

static gboolean
write_rig (Writer *writer, gconstpointer data, GError **error)
{
  const GcvCameraMeta *meta = data;

  if (writer->camera) {
    JsonArray *rotation
        = add_array (json_object_get_object_member (writer->line, "camera"), "rotation");

    for (gsize i = 0; i < G_N_ELEMENTS (meta->rotation); i++)
      json_array_add_element (rotation, real_node (meta->rotation[i]));
  }
  if (meta->has_alignment)
    write_alignment (writer->line, &meta->alignment);
  return TRUE;
}

static gboolean
write_keypoints (Writer *writer, gconstpointer data, GError **error)
{
  const GcvKeypointMeta *meta = data;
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

  json_object_set_int_member (writer->line, "keypoints_found", meta->counts.found);
  JsonArray *list = add_array (writer->line, "keypoints");
  for (guint i = 0; keypoints && i < meta->counts.listed; i++) {
    JsonObject *object = append_object (list);

    json_object_set_int_member (object, "x", keypoints[i].x);
    json_object_set_int_member (object, "y", keypoints[i].y);
    json_object_set_int_member (object, "strength", keypoints[i].strength);
    json_object_set_int_member (object, "level", keypoints[i].level);
    if (angles)
      set_real (object, "angle", angles[i]);
    if (disparities)
      set_place (writer, object, keypoints[i].x, keypoints[i].y, in_pixels (disparities[i]));
  }
  return TRUE;
}

static gboolean
write_regions (Writer *writer, gconstpointer data, GError **error)
{
  const GcvRegionMeta *meta = data;
  const GcvRegion *regions
      = gcv_job_read (writer->job, meta->base.planes[GCV_PLANE_REGIONS], error);
  const gboolean has_disparity = gcv_buffer_get_disparity_meta (writer->job->output) != NULL;
  JsonArray *list = add_array (writer->line, "regions");

  for (guint i = 0; regions && i < meta->summary.n_regions; i++) {
    const GcvRegion *region = &regions[i];
    JsonObject *object = append_object (list);

    json_object_set_int_member (object, "label", i);
    if (region->age > 0)
      json_object_set_int_member (object, "age", region->age);
    json_object_set_int_member (object, "area", region->area);
    json_object_set_int_member (object, "x", region->x);
    json_object_set_int_member (object, "y", region->y);
    json_object_set_int_member (object, "width", region->width);
    json_object_set_int_member (object, "height", region->height);
    set_real (object, "centroid_x", region->centroid_x);
    set_real (object, "centroid_y", region->centroid_y);

    JsonArray *color = add_array (object, "color");
    json_array_add_int_element (color, region->red);
    json_array_add_int_element (color, region->green);
    json_array_add_int_element (color, region->blue);
    if (has_disparity)
      set_place (writer, object, region->centroid_x, region->centroid_y, region->disparity);
  }
  return regions != NULL;
}

static void
write_comparison (JsonObject *line, const GcvCompareMeta *meta)
{
  JsonObject *object = add_object (line, "comparison");

  json_object_set_int_member (object, "order", meta->comparison.order);
  json_object_set_int_member (object, "position", (gint64) meta->comparison.position);
  json_object_set_int_member (object, "repeats", (gint64) meta->repeats);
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
};

static GBytes *
encode (GcvEncoder *encoder, GcvJob *job, const GcvFrame *frame, GError **error)
{
  const GstClockTime pts = GST_BUFFER_PTS (frame->buffer);
  g_autoptr (JsonNode) root = json_node_new (JSON_NODE_OBJECT);
  Writer writer = { job, json_object_new (), NULL };
  const GcvMeta *first = NULL;

  json_node_take_object (root, writer.line);
  json_object_set_int_member (writer.line, "version", SCHEMA_VERSION);
  json_object_set_int_member (writer.line, "frame", (gint64) encoder->frames);
  set_real (writer.line, "time", GST_CLOCK_TIME_IS_VALID (pts) ? (gdouble) pts / GST_SECOND : NAN);
  set_time (writer.line, "pts", pts);

  for (gsize i = 0; i < G_N_ELEMENTS (parts) && !first; i++)
    first = (const GcvMeta *) gst_buffer_get_meta (frame->buffer, parts[i].get_info ()->api);

  const gint width = first ? first->width : frame->region.w,
             height = first ? first->height : frame->region.h;
  json_object_set_int_member (writer.line, "width", width);
  json_object_set_int_member (writer.line, "height", height);

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++) {
    const GstMeta *meta = gst_buffer_get_meta (frame->buffer, parts[i].get_info ()->api);

    if (meta
        && (!gcv_meta_require (job, meta->info, width, height, error)
            || !parts[i].write (&writer, meta, error)))
      return NULL;
  }

  /* A camera is watched before its frames are unpacked or scaled, so this may have any size. */
  if (gcv_buffer_get_compare_meta (frame->buffer))
    write_comparison (writer.line, gcv_buffer_get_compare_meta (frame->buffer));

  GST_LOG_OBJECT (encoder, "writing %u keys", json_object_get_size (writer.line));
  g_autoptr (JsonGenerator) generator = json_generator_new ();
  json_generator_set_root (generator, root);
  return g_string_free_to_bytes (
      g_string_append_c (json_generator_to_gstring (generator, g_string_new (NULL)), '\n'));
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
