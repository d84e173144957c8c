#include "calibration/formats.h"

#include <math.h>

gboolean
gcv_same_aspect (gint width, gint height, gint other_width, gint other_height)
{
  /* Scaling rounds, so the smaller picture may be off by a pixel. */
  return ABS ((gint64) width * other_height - (gint64) height * other_width)
      < MAX (MAX (width, height), MAX (other_width, other_height));
}

gboolean
gcv_read_size (const GcvNode *parent, const gchar *keys, const gchar *height_keys,
    GcvRigCamera *camera, GError **error)
{
  gdouble size[2];

  if (!gcv_node_read (parent, keys, size, height_keys ? 1 : 2, error)
      || (height_keys && !gcv_node_read (parent, height_keys, &size[1], 1, error)))
    return FALSE;
  for (gint i = 0; i < 2; i++)
    if (size[i] < 1 || size[i] > G_MAXUINT16 || size[i] != floor (size[i]))
      return gcv_node_fail (
          parent, error, "gives %g x %g as the picture's size. Correct it", size[0], size[1]);
  camera->width = (gint) size[0];
  camera->height = (gint) size[1];
  return TRUE;
}

gboolean
gcv_check_pinhole (const GcvNode *node, const GcvPinhole *pinhole, GError **error)
{
  if (pinhole->focal_x >= 1 && pinhole->focal_y >= 1)
    return TRUE;
  return gcv_node_fail (node, error,
      "gives a focal length of %g pixels, so the camera is not calibrated. Calibrate it",
      MIN (pinhole->focal_x, pinhole->focal_y));
}

static gboolean
read_pinhole (const GcvNode *parent, const gchar *keys, gdouble *values, gint columns,
    GcvPinhole *pinhole, GError **error)
{
  if (!gcv_node_read (parent, keys, values, 3 * columns, error))
    return FALSE;

  const GcvNode *node = gcv_node_find (parent, keys);
  const GcvMatrix matrix = gcv_matrix_from_rows (values, columns);
  const GcvVector *rows = matrix.rows;

  *pinhole = (GcvPinhole){ rows[0].x, rows[1].y, rows[0].z, rows[1].z };
  if (!gcv_check_pinhole (node, pinhole, error))
    return FALSE;
  return (rows[2].x == 0 && rows[2].y == 0 && rows[2].z == 1)
      || gcv_node_fail (node, error,
          "is no camera matrix: its last row is not 0 0 1. If it is from MATLAB, transpose it");
}

gboolean
gcv_read_camera_matrix (
    const GcvNode *parent, const gchar *keys, GcvPinhole *pinhole, GError **error)
{
  gdouble values[9];

  return read_pinhole (parent, keys, values, 3, pinhole, error);
}

gboolean
gcv_read_projection (
    const GcvNode *parent, const gchar *keys, GcvPinhole *pinhole, GcvVector *shift, GError **error)
{
  gdouble values[12];

  if (!read_pinhole (parent, keys, values, 4, pinhole, error))
    return FALSE;
  *shift = (GcvVector){ values[3] / pinhole->focal_x, values[7] / pinhole->focal_y, 0 };
  return TRUE;
}

gboolean
gcv_read_lens_model (const GcvNode *parent, GcvLens *lens, GError **error)
{
  static const gchar *const pinholes[]
      = { "", "none", "plumb_bob", "radial-tangential", "radtan", "rational_polynomial", NULL };
  static const gchar *const fisheyes[] = { "equi", "equidistant", "fisheye", NULL };
  const GcvNode *node = gcv_node_find (parent, "distortion_model");
  g_autofree gchar *name = g_strstrip (g_strdup (node ? node->text->str : ""));

  if (g_strv_contains (fisheyes, name))
    lens->model = GCV_LENS_FISHEYE;
  else if (node && !g_strv_contains (pinholes, name))
    return gcv_node_fail (node, error,
        "is \"%.40s\", which is not supported. Calibrate with a radial-tangential or an "
        "equidistant model",
        name);
  return TRUE;
}

gboolean
gcv_read_distortion (const GcvNode *parent, const gchar *keys, GcvLens *lens, GError **error)
{
  const gboolean fisheye = lens->model == GCV_LENS_FISHEYE;
  const GcvNode *model = gcv_node_find (parent, "distortion_model");

  if (model && g_str_equal (model->text->str, "none"))
    return TRUE;
  if (!gcv_node_read_list (parent, keys, lens->distortion, 4, GCV_MAX_DISTORTION_TERMS, error))
    return FALSE;
  /* Some drivers pad a fisheye's terms with zeros. */
  for (gint i = 4; fisheye && i < GCV_MAX_DISTORTION_TERMS; i++)
    if (lens->distortion[i] != 0)
      return gcv_node_fail (gcv_node_find (parent, keys), error,
          "has more than the 4 terms of a fisheye. Correct distortion_model");
  return TRUE;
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
  gdouble values[3];

  if (!gcv_node_read (parent, keys, values, 3, error))
    return FALSE;
  *vector = (GcvVector){ values[0], values[1], values[2] };
  return TRUE;
}

gboolean
gcv_read_pose (const GcvNode *parent, const gchar *keys, GcvPose *pose, GError **error)
{
  gdouble values[16];

  if (!gcv_node_read (parent, keys, values, 16, error))
    return FALSE;
  *pose = (GcvPose){ gcv_matrix_from_rows (values, 4), { values[3], values[7], values[11] } };
  return check_rotation (gcv_node_find (parent, keys), pose->rotation, error);
}

void
gcv_place_by_rectification (GcvRigCamera *camera, GcvVector shift)
{
  camera->pose = gcv_pose_chain ((GcvPose){ GCV_IDENTITY, shift },
      (GcvPose){ .rotation = gcv_matrix_transpose (camera->to_rectified) });
}
