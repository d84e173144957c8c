/* KITTI's calib_cam_to_cam.txt, which describes both the raw and the rectified pictures. */
#include "calibration/formats.h"

#define KEY_SIZE 24
#define KEY(prefix) numbered_key ((gchar[KEY_SIZE]){ 0 }, prefix, number)

static const gchar *
numbered_key (gchar *key, const gchar *prefix, gint number)
{
  g_snprintf (key, KEY_SIZE, "%s_%02d", prefix, number);
  return key;
}

static gboolean
read_camera (const GcvReading *reading, gint number, GcvRigCamera *camera, GError **error)
{
  const GcvNode *file = reading->files[0];
  GcvRigCamera rectified = { .pose.rotation = GCV_IDENTITY };

  if (!gcv_node_find (file, KEY ("S")))
    return gcv_node_fail (file, error,
        "has no camera %d. If the file is cut off, copy it again; else correct calibration-cameras",
        number);
  if (!gcv_read_size (file, KEY ("S"), NULL, camera, error)
      || !gcv_read_camera_matrix (file, KEY ("K"), &camera->lens.pinhole, error)
      || !gcv_read_distortion (file, KEY ("D"), &camera->lens, error)
      || !gcv_read_rotation (file, KEY ("R"), &camera->pose.rotation, error)
      || !gcv_read_vector (file, KEY ("T"), &camera->pose.translation, error)
      || !gcv_read_size (file, KEY ("S_rect"), NULL, &rectified, error)
      || !gcv_read_projection (
          file, KEY ("P_rect"), &rectified.lens.pinhole, &rectified.pose.translation, error))
    return FALSE;

  /* The colour cameras are a fraction of a millimetre off the line, which the data set ignores. */
  rectified.pose.translation.y = 0;
  if (!gcv_same_aspect (camera->width, camera->height, reading->width, reading->height))
    *camera = rectified;
  return TRUE;
}

static gboolean
read_kitti (GcvReading *reading, GError **error)
{
  return read_camera (reading, reading->numbers[0], &reading->cameras[0], error)
      && read_camera (reading, reading->numbers[1], &reading->cameras[1], error);
}

const GcvFormat gcv_kitti_format = { "KITTI", "S_00|K_00|corner_dist", read_kitti, 1, 1, 1, TRUE };
