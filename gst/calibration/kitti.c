/* KITTI's calib_cam_to_cam.txt, which describes both the raw and the rectified pictures, and the
 * calib.txt of its benchmarks, which has only the rectified cameras' projections. */
#include <math.h>
#include <string.h>

#include "calibration/formats.h"
#include "calibration/lenses.h"

#define KEY_SIZE 24
#define KEY(prefix) numbered_key ((gchar[KEY_SIZE]){ 0 }, prefix, number)
#define PROJECTION "P_rect_"
/* Four cameras and the laser scanner. */
#define MAX_ROWS 5

static const gchar *
numbered_key (gchar *key, const gchar *prefix, gint number)
{
  g_snprintf (key, KEY_SIZE, "%s_%02d", prefix, number);
  return key;
}

/* Other data sets in this format have numbers of their own. */
static void
choose_first_cameras (GcvReading *reading)
{
  const GPtrArray *nodes = reading->files[0]->document->nodes;

  for (guint i = 0, side = 0; i < nodes->len && side < 2; i++) {
    const gchar *key = ((const GcvNode *) nodes->pdata[i])->key;
    guint64 number = 0;

    if (g_str_has_prefix (key, PROJECTION)
        && g_ascii_string_to_unsigned (key + strlen (PROJECTION), 10, 0, 999, &number, NULL))
      reading->numbers[side++] = (gint) number;
  }
}

static gboolean
read_pose (const GcvNode *file, gint number, GcvTransform *pose, GError **error)
{
  return gcv_read_rotation (file, KEY ("R"), &pose->rotation, error)
      && gcv_read_vector (file, KEY ("T"), &pose->translation, error);
}

static gboolean
read_raw (const GcvReading *reading, gint number, GcvRigCamera *camera, GError **error)
{
  const GcvNode *file = reading->files[0];

  return gcv_read_size (reading, file, KEY ("S"), NULL, camera, error)
      && gcv_read_camera_matrix (file, KEY ("K"), &camera->lens.pinhole, error)
      && gcv_read_distortion (file, KEY ("D"), &camera->lens, error)
      && read_pose (file, number, &camera->pose, error);
}

static gboolean
read_rectified (const GcvReading *reading, gint number, GcvRigCamera *camera, GError **error)
{
  const GcvNode *file = reading->files[0];

  if (!gcv_node_find (file, KEY ("S")) && !gcv_node_find (file, KEY ("P_rect")))
    return gcv_node_fail (file, error,
        "has no camera %d. Copy all of the file, or correct calibration-cameras", number);
  if (!gcv_read_rectified_camera (file, KEY ("P_rect"), camera, error))
    return FALSE;
  /* The colour cameras are a fraction of a millimetre off the line, which the data set ignores. */
  camera->pose.translation.y = 0;
  return !gcv_node_find (file, KEY ("S_rect"))
      || gcv_read_size (reading, file, KEY ("S_rect"), NULL, camera, error);
}

static gboolean
read_kitti (GcvReading *reading, GError **error)
{
  GcvRigCamera raw[2] = { 0 }, rectified[2] = { 0 }, *cameras = reading->cameras;
  gboolean has_raw = TRUE;
  gint number = 0;

  if (!reading->numbers_given && !gcv_node_find (reading->files[0], "S_00|P_rect_00"))
    choose_first_cameras (reading);
  for (gint side = 0; side < 2; side++) {
    number = reading->numbers[side];
    has_raw &= gcv_node_find (reading->files[0], KEY ("K")) != NULL;
    if (!read_rectified (reading, number, &rectified[side], error)
        || (has_raw && !read_raw (reading, number, &raw[side], error)))
      return FALSE;
  }

  const GcvNode *projection = gcv_node_find (reading->files[0], KEY ("P_rect"));
  memcpy (cameras, raw, sizeof raw);
  /* Who resizes the pictures tends to forget a projection's last column. */
  if (has_raw && !gcv_compare_baseline (reading, projection, gcv_get_baseline (rectified)))
    rectified[1].pose.translation.x = rectified[0].pose.translation.x
        + copysign (gcv_get_baseline (raw), gcv_rig_relative_pose (raw).translation.x);
  if (has_raw && gcv_same_aspect (raw->width, raw->height, reading->width, reading->height))
    return gcv_compare_order (reading, gcv_node_find (reading->files[0], KEY ("T")), projection,
        gcv_rig_relative_pose (rectified).translation.x, error);

  memcpy (cameras, rectified, sizeof rectified);
  return !has_raw
      || gcv_compare_order (reading, projection, gcv_node_find (reading->files[0], KEY ("T")),
          gcv_rig_relative_pose (raw).translation.x, error);
}

/* Copies of the odometry files often lack the labels, and so read as one list of numbers. */
static gboolean
label_rows (GcvNode *file, GError **error)
{
  gdouble values[12 * MAX_ROWS];
  const gint count = gcv_node_read_list (file, NULL, values, 24, G_N_ELEMENTS (values), error);

  if (count % 12 != 0)
    return gcv_node_fail (file, error, "holds %d numbers, not rows of 12. Correct it", count);
  for (gint row = 0; row < count / 12; row++) {
    GcvNode *node = gcv_node_add (file, (gchar[]){ 'P', (gchar) ('0' + row), '\0' });
    gchar text[G_ASCII_DTOSTR_BUF_SIZE];

    for (gint i = 0; i < 12; i++)
      gcv_node_add_text (node, g_ascii_dtostr (text, sizeof text, values[12 * row + i]));
  }
  return count > 0;
}

static gboolean
read_projections (GcvReading *reading, GError **error)
{
  GcvNode *file = reading->files[0]->document->root;

  if (g_tree_nnodes (file->children) == 0 && !label_rows (file, error))
    return FALSE;
  for (gint side = 0; side < 2; side++) {
    g_autofree gchar *key = g_strdup_printf ("P%d", reading->numbers[side]);

    if (!gcv_node_find (file, key))
      return gcv_node_fail (
          file, error, "has no %s. Copy all of the file, or correct calibration-cameras", key);
    if (!gcv_read_rectified_camera (file, key, &reading->cameras[side], error))
      return FALSE;
    reading->cameras[side].pose.translation.y = 0;
    if (reading->numbers[0] == 0)
      reading->signed_baseline = gcv_node_find (file, key);
  }
  return TRUE;
}

const GcvFormat gcv_kitti_format = { "KITTI", read_kitti, 1, 1, TRUE };
const GcvFormat gcv_kitti_projections_format = { "KITTI", read_projections, 1, 1, TRUE };
