/* The camchains of Kalibr and OpenVINS, and EuRoC's sensor.yaml, which has the same keys. */
#include "calibration/formats.h"
#include "calibration/lenses.h"

/* The terms of a unified model come before the pinhole's. */
static gboolean
read_intrinsics (const GcvNode *node, GcvLens *lens, GError **error)
{
  gdouble *const terms[][2] = { [GCV_LENS_OMNI] = { &lens->xi },
    [GCV_LENS_DOUBLE_SPHERE] = { &lens->xi, &lens->alpha },
    [GCV_LENS_EXTENDED_UNIFIED] = { &lens->alpha, &lens->beta } };
  const gint count = (terms[lens->model][0] != NULL) + (terms[lens->model][1] != NULL);
  gdouble values[6], *pinhole = values + count;

  if (!gcv_node_read (node, "intrinsics", values, count + 4, error))
    return FALSE;
  for (gint i = 0; i < count; i++)
    *terms[lens->model][i] = values[i];
  lens->pinhole = (GcvPinhole){ pinhole[0], pinhole[1], pinhole[2], pinhole[3] };
  return gcv_check_pinhole (node, &lens->pinhole, error)
      && gcv_check_unified_terms (node, lens, error);
}

static gboolean
read_camera (const GcvReading *reading, const GcvNode *node, GcvRigCamera *camera, GError **error)
{
  return gcv_node_require (node, "camera_model", error)
      && gcv_read_lens_model (node, "camera_model", &camera->lens, error)
      && gcv_node_require (node, "distortion_model", error)
      && gcv_read_lens_model (node, "distortion_model", &camera->lens, error)
      && read_intrinsics (node, &camera->lens, error)
      && gcv_read_distortion (
          node, "distortion_coeffs|distortion_coefficients", &camera->lens, error)
      && gcv_read_size (reading, node, "resolution", NULL, camera, error);
}

static gboolean
read_pose_from_imu (const GcvNode *node, GcvTransform *pose, GError **error)
{
  if (!gcv_read_pose (node, "T_cam_imu|T_imu_cam", pose, error))
    return FALSE;
  if (!gcv_node_find (node, "T_cam_imu"))
    *pose = gcv_transform_invert (*pose);
  return TRUE;
}

/* Each camera is placed against the one before it, or against an IMU, or both. */
static gboolean
read_step (const GcvNode *previous, const GcvNode *node, GcvTransform *step, GError **error)
{
  GcvTransform before;

  if (gcv_node_find (node, "T_cn_cnm1") || !gcv_node_find (node, "T_cam_imu|T_imu_cam"))
    return gcv_read_pose (node, "T_cn_cnm1", step, error);
  if (!read_pose_from_imu (previous, &before, error) || !read_pose_from_imu (node, step, error))
    return FALSE;
  *step = gcv_transform_chain (gcv_transform_invert (before), *step);
  return TRUE;
}

static gboolean
read_kalibr (GcvReading *reading, GError **error)
{
  const gint first = MIN (reading->numbers[0], reading->numbers[1]),
             last = MAX (reading->numbers[0], reading->numbers[1]);
  const GcvNode *previous = NULL, *nodes[2] = { NULL };
  GcvTransform pose = { .rotation = GCV_IDENTITY };
  GcvRigCamera by_imu[2];

  for (gint number = first; number <= last; number++) {
    g_autofree gchar *key = g_strdup_printf ("cam%d", number);
    GcvTransform step = { .rotation = GCV_IDENTITY };

    if (!gcv_node_find (reading->files[0], key))
      return gcv_node_fail (reading->files[0], error,
          "has no %s. Calibrate both cameras in one run, or correct calibration-cameras", key);

    const GcvNode *node = gcv_node_require (reading->files[0], key, error);
    if (!node || (previous && !read_step (previous, node, &step, error)))
      return FALSE;
    pose = gcv_transform_chain (pose, step);
    previous = node;

    for (gint side = 0; side < 2; side++) {
      if (reading->numbers[side] != number)
        continue;
      nodes[side] = node;
      reading->cameras[side].pose = pose;
      if (!read_camera (reading, node, &reading->cameras[side], error))
        return FALSE;
    }
  }
  if (read_pose_from_imu (nodes[0], &by_imu[0].pose, NULL)
      && read_pose_from_imu (nodes[1], &by_imu[1].pose, NULL))
    gcv_compare_baseline (
        reading, gcv_node_find (nodes[1], "T_cam_imu|T_imu_cam"), gcv_get_baseline (by_imu));
  return TRUE;
}

static gboolean
read_euroc (GcvReading *reading, GError **error)
{
  if (reading->files[0] == reading->files[1])
    return gcv_fail_for_one_camera (reading->files[0], error);
  for (gint side = 0; side < 2; side++) {
    GcvTransform to_body;

    if (!gcv_read_pose (reading->files[side], "T_BS", &to_body, error)
        || !read_camera (reading, reading->files[side], &reading->cameras[side], error))
      return FALSE;
    reading->cameras[side].pose = gcv_transform_invert (to_body);
  }
  return TRUE;
}

const GcvFormat gcv_kalibr_format = { "Kalibr", read_kalibr, 1, 1, TRUE };
const GcvFormat gcv_euroc_format = { "EuRoC", read_euroc, 2, 1, FALSE };
