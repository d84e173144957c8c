/* Kalibr's camchains, and EuRoC's sensor.yaml, which describes a camera in the same keys. */
#include "calibration/formats.h"

static gboolean
read_camera (const GcvNode *node, GcvRigCamera *camera, GError **error)
{
  const GcvNode *model = gcv_node_require (node, "camera_model", error);
  gdouble values[4];

  if (!model)
    return FALSE;
  if (!g_str_equal (model->text->str, "pinhole"))
    return gcv_node_fail (model, error,
        "is \"%.40s\", which is not supported. Calibrate with pinhole-radtan or pinhole-equi",
        model->text->str);
  if (!gcv_node_read (node, "intrinsics", values, 4, error))
    return FALSE;

  camera->lens.pinhole = (GcvPinhole){ values[0], values[1], values[2], values[3] };
  return gcv_check_pinhole (node, &camera->lens.pinhole, error)
      && gcv_node_require (node, "distortion_model", error)
      && gcv_read_lens_model (node, &camera->lens, error)
      && gcv_read_distortion (
          node, "distortion_coeffs|distortion_coefficients", &camera->lens, error)
      && gcv_read_size (node, "resolution", NULL, camera, error);
}

/* Each camera is placed against the one before it. A chain made with an IMU may lack that, and
 * place each against the IMU. */
static gboolean
read_kalibr (GcvReading *reading, GError **error)
{
  const gint first = MIN (reading->numbers[0], reading->numbers[1]),
             last = MAX (reading->numbers[0], reading->numbers[1]);
  const GcvNode *previous = NULL;
  GcvPose pose = { .rotation = GCV_IDENTITY };

  for (gint number = first; number <= last; number++) {
    g_autofree gchar *key = g_strdup_printf ("cam%d", number);
    GcvPose step = { .rotation = GCV_IDENTITY }, before = step;

    if (!gcv_node_find (reading->files[0], key))
      return gcv_node_fail (reading->files[0], error,
          "has no %s. Calibrate both cameras in one run, or correct calibration-cameras", key);

    const GcvNode *node = gcv_node_require (reading->files[0], key, error);
    if (!node)
      return FALSE;

    const gboolean by_imu = !gcv_node_find (node, "T_cn_cnm1") && gcv_node_find (node, "T_cam_imu");
    if (previous
        && (!gcv_read_pose (node, by_imu ? "T_cam_imu" : "T_cn_cnm1", &step, error)
            || (by_imu && !gcv_read_pose (previous, "T_cam_imu", &before, error))))
      return FALSE;
    pose = gcv_pose_chain (gcv_pose_chain (pose, gcv_pose_invert (before)), step);
    previous = node;

    for (gint side = 0; side < 2; side++) {
      if (reading->numbers[side] != number)
        continue;
      reading->cameras[side].pose = pose;
      if (!read_camera (node, &reading->cameras[side], error))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
read_euroc (GcvReading *reading, GError **error)
{
  for (gint side = 0; side < 2; side++) {
    GcvPose to_body;

    if (!gcv_read_pose (reading->files[side], "T_BS", &to_body, error)
        || !read_camera (reading->files[side], &reading->cameras[side], error))
      return FALSE;
    reading->cameras[side].pose = gcv_pose_invert (to_body);
  }
  return TRUE;
}

const GcvFormat gcv_kalibr_format = { "Kalibr", "cam0|cam1", read_kalibr, 1, 1, 1, TRUE };
const GcvFormat gcv_euroc_format = { "EuRoC", "T_BS|sensor_type", read_euroc, 2, 2, 1, FALSE };
