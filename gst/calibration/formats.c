#include "calibration/formats.h"

#include <math.h>

/* In pixels. Less is a placeholder, or in millimetres or picture widths. */
#define MIN_FOCAL_LENGTH 10
/* As a share: more than rounding, or a baseline that is given as its x alone. */
#define BASELINE_TOLERANCE 0.02

gboolean
gcv_same_aspect (gint width, gint height, gint other_width, gint other_height)
{
  /* Scaling rounds, so the smaller picture may be off by a pixel. */
  return ABS ((gint64) width * other_height - (gint64) height * other_width)
      < MAX (MAX (width, height), MAX (other_width, other_height));
}

gboolean
gcv_set_size (const GcvNode *node, const gdouble size[2], GcvRigCamera *camera, GError **error)
{
  for (gint i = 0; i < 2; i++)
    if (!(size[i] >= 1 && size[i] <= G_MAXUINT16 && size[i] == floor (size[i])))
      return gcv_node_fail (node, error,
          "gives %g x %g as the picture's size. Correct it, or set calibration-size", size[0],
          size[1]);
  camera->width = (gint) size[0];
  camera->height = (gint) size[1];
  return TRUE;
}

gboolean
gcv_read_size (const GcvReading *reading, const GcvNode *parent, const gchar *keys,
    const gchar *height_keys, GcvRigCamera *camera, GError **error)
{
  gdouble size[2];

  if (reading->size_given)
    error = NULL;
  return (gcv_node_read (parent, keys, size, height_keys ? 1 : 2, error)
             && (!height_keys || gcv_node_read (parent, height_keys, &size[1], 1, error))
             && gcv_set_size (parent, size, camera, error))
      || reading->size_given;
}

gboolean
gcv_check_pinhole (const GcvNode *node, const GcvPinhole *pinhole, GError **error)
{
  if (pinhole->focal_x >= MIN_FOCAL_LENGTH && pinhole->focal_y >= MIN_FOCAL_LENGTH)
    return TRUE;
  if (pinhole->focal_x == 1 && pinhole->focal_y == 1)
    return gcv_node_fail (node, error,
        "gives the identity as a camera matrix, so the camera is not calibrated. Calibrate it");
  return gcv_node_fail (node, error,
      "gives a focal length of %g pixels, so the camera is not calibrated. Calibrate it",
      MIN (pinhole->focal_x, pinhole->focal_y));
}

gboolean
gcv_read_pinhole (const GcvNode *parent, const gchar *prefix, const gchar *names,
    GcvPinhole *pinhole, GError **error)
{
  gdouble values[4] = { 0 };

  if (!gcv_node_read_scalars (parent, prefix, names, 4, values, error))
    return FALSE;
  *pinhole = (GcvPinhole){ values[0], values[1], values[2], values[3] };
  return gcv_check_pinhole (parent, pinhole, error);
}

static gboolean
read_pinhole_matrix (const GcvNode *parent, const gchar *keys, gdouble *values, gint columns,
    GcvPinhole *pinhole, GError **error)
{
  if (!gcv_node_read (parent, keys, values, 3 * columns, error))
    return FALSE;

  const GcvMatrix matrix = gcv_matrix_from_rows (values, columns);
  const GcvVector *rows = matrix.rows;

  *pinhole = (GcvPinhole){ rows[0].x, rows[1].y, rows[0].z, rows[1].z };
  /* KITTI-360 leaves out the 1. */
  return (rows[2].x == 0 && rows[2].y == 0 && (rows[2].z == 1 || rows[2].z == 0))
      || gcv_node_fail (gcv_node_find (parent, keys), error,
          "is no camera matrix: its last row is not 0 0 1. If it is from MATLAB, transpose it, and "
          "the rotation too");
}

gboolean
gcv_read_camera_matrix (
    const GcvNode *parent, const gchar *keys, GcvPinhole *pinhole, GError **error)
{
  gdouble values[9];

  return read_pinhole_matrix (parent, keys, values, 3, pinhole, error)
      && gcv_check_pinhole (gcv_node_find (parent, keys), pinhole, error);
}

gboolean
gcv_read_projection (
    const GcvNode *parent, const gchar *keys, GcvPinhole *pinhole, GcvVector *shift, GError **error)
{
  gdouble values[12];

  if (!read_pinhole_matrix (parent, keys, values, 4, pinhole, error)
      || !gcv_check_pinhole (gcv_node_find (parent, keys),
          &(GcvPinhole){ fabs (pinhole->focal_x), .focal_y = fabs (pinhole->focal_y) }, error))
    return FALSE;
  *shift = (GcvVector){ values[3] / pinhole->focal_x, values[7] / pinhole->focal_y, 0 };
  return TRUE;
}

gboolean
gcv_read_rectified_camera (
    const GcvNode *parent, const gchar *keys, GcvRigCamera *camera, GError **error)
{
  camera->pose.rotation = GCV_IDENTITY;
  return gcv_read_projection (parent, keys, &camera->lens.pinhole, &camera->pose.translation, error)
      && gcv_check_pinhole (gcv_node_find (parent, keys), &camera->lens.pinhole, error);
}

static gboolean
check_rotation (const GcvNode *node, GcvMatrix matrix, GError **error)
{
  return gcv_matrix_is_rotation (matrix)
      || gcv_node_fail (node, error, "holds no rotation. Export it anew, with all its decimals");
}

gboolean
gcv_read_rotation (const GcvNode *parent, const gchar *keys, GcvMatrix *rotation, GError **error)
{
  gdouble values[9] = { 0 };
  const gint count = gcv_node_read_list (parent, keys, values, 3, 9, error);

  if (count == 0 || (count != 3 && !gcv_node_read (parent, keys, values, 9, error)))
    return FALSE;
  *rotation = gcv_matrix_from_rows (values, 3);
  if (count == 3)
    *rotation = gcv_rotation_from_vector (rotation->rows[0]);
  return check_rotation (gcv_node_find (parent, keys), *rotation, error);
}

gboolean
gcv_read_vector (const GcvNode *parent, const gchar *keys, GcvVector *vector, GError **error)
{
  const GcvNode *node = gcv_node_require (parent, keys, error);
  gdouble values[3] = { 0 };

  if (!node
      || !(gcv_node_find (node, "x") ? gcv_node_read_scalars (node, "", "x y z", 3, values, error)
                                     : gcv_node_read (node, NULL, values, 3, error)))
    return FALSE;
  *vector = (GcvVector){ values[0], values[1], values[2] };
  return TRUE;
}

gboolean
gcv_read_pose (const GcvNode *parent, const gchar *keys, GcvTransform *pose, GError **error)
{
  gdouble values[16] = { 0 };

  if (!gcv_node_read (parent, keys, values, 12, NULL)
      && !gcv_node_read (parent, keys, values, 16, error))
    return FALSE;
  if (values[12] != 0 || values[13] != 0 || values[14] != 0)
    return gcv_node_fail (gcv_node_find (parent, keys), error,
        "is no pose: its last row is not 0 0 0 1. If it is stored by columns, transpose it");
  *pose = (GcvTransform){ gcv_matrix_from_rows (values, 4), { values[3], values[7], values[11] } };
  return check_rotation (gcv_node_find (parent, keys), pose->rotation, error);
}

void
gcv_place_by_rectification (GcvRigCamera *camera, GcvVector shift)
{
  camera->pose = gcv_transform_chain ((GcvTransform){ GCV_IDENTITY, shift },
      (GcvTransform){ .rotation = gcv_matrix_transpose (camera->to_rectified) });
}

void
gcv_place_twin (GcvReading *reading, const GcvNode *node, gdouble baseline)
{
  reading->cameras[0].pose = (GcvTransform){ .rotation = GCV_IDENTITY };
  reading->cameras[1] = reading->cameras[0];
  reading->cameras[1].pose.translation.x = -baseline;
  reading->signed_baseline = node;
}

gboolean
gcv_fail_for_one_camera (const GcvNode *file, GError **error)
{
  return gcv_node_fail (
      file, error, "describes one camera. Give the right camera's file as calibration-extra");
}

void
gcv_warn_of_broken_rectification (GcvReading *reading, const GcvNode *node)
{
  gcv_warn (reading, node->document->root,
      "has a broken rectification, as with a negative focal length, so a new one is computed. "
      "Check the result with output=rectified");
}

gdouble
gcv_get_baseline (const GcvRigCamera cameras[2])
{
  return gcv_vector_length (gcv_rig_relative_pose (cameras).translation);
}

gboolean
gcv_compare_baseline (GcvReading *reading, const GcvNode *node, gdouble baseline)
{
  const gdouble used = gcv_get_baseline (reading->cameras);

  if (fabs (fabs (baseline) - used) <= BASELINE_TOLERANCE * used)
    return TRUE;
  gcv_warn (reading, node,
      "gives a baseline of %.5g, but the translation between the cameras gives %.5g, which is "
      "used. Check the baseline with a ruler",
      fabs (baseline), used);
  return FALSE;
}

gboolean
gcv_compare_order (GcvReading *reading, const GcvNode *placer, const GcvNode *witness,
    gdouble shift_x, GError **error)
{
  const GcvVector shift = gcv_rig_relative_pose (reading->cameras).translation;
  g_autofree gchar *other = gcv_node_get_path (witness);

  reading->confirmed_order = shift.x * shift_x > 0;
  if (shift.x * shift_x >= 0 || fabs (shift.x) < hypot (shift.y, shift.z))
    return TRUE;
  if (shift.x > 0)
    return gcv_node_fail (placer, error,
        "has the wrong sign of Tx: it puts the second camera on the left, but %s puts it on the "
        "right. Correct it; Tx is negative for a camera on the right",
        other);
  gcv_warn (reading, placer,
      "puts the second camera on the right, which is used, but Tx has the other sign in %s. "
      "Correct the wrong one",
      other);
  return TRUE;
}

gdouble
gcv_unit_from_name (const gchar *name)
{
  static const struct {
    const gchar *symbol, *stem;
    gdouble metres;
  } units[] = { { "m", "met", 1 }, { "cm", "centimet", 0.01 }, { "mm", "millimet", 0.001 },
    { "in", "inch", 0.0254 } };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_equal (name, units[i].symbol) || g_str_has_prefix (name, units[i].stem))
      return units[i].metres;
  return 0;
}
