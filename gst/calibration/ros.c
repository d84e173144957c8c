/* ROS camera_info, a file a camera: as the calibrator saves it, or as the message is echoed. */
#include "calibration/formats.h"

static gboolean
read_camera (const GcvNode *file, GcvRigCamera *camera, GError **error)
{
  GcvVector shift;

  if (!gcv_read_size (file, "image_width|width", "image_height|height", camera, error)
      || !gcv_read_camera_matrix (file, "camera_matrix|K", &camera->lens.pinhole, error)
      || !gcv_read_lens_model (file, &camera->lens, error)
      || !gcv_read_distortion (file, "distortion_coefficients|D", &camera->lens, error)
      || !gcv_read_rotation (file, "rectification_matrix|R", &camera->to_rectified, error)
      || !gcv_read_projection (file, "projection_matrix|P", &camera->rectified, &shift, error))
    return FALSE;
  gcv_place_by_rectification (camera, shift);
  return TRUE;
}

static gboolean
read_ros (GcvReading *reading, GError **error)
{
  return read_camera (reading->files[0], &reading->cameras[0], error)
      && read_camera (reading->files[1], &reading->cameras[1], error);
}

const GcvFormat gcv_ros_format
    = { "ROS camera_info", "camera_matrix|projection_matrix|binning_x", read_ros, 2, 2, 1, FALSE };
