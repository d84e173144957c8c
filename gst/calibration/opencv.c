/* OpenCV's FileStorage. It has no schema: the keys are those of its samples and their offspring. */
#include "calibration/formats.h"

#define LEFT_MATRIX \
  "M1|K1|cameraMatrix1|cameraMatrixL|cameraMatrixLeft|camera_matrix_left|K_left|LEFT.K"
#define ROTATION "R|rotation_matrix|rotationMatrix"
#define TRANSLATION "T|translation_vector|translationVector"
#define SIZE "size|imageSize|image_size"
#define WIDTH "image_width|imageWidth|width|LEFT.width"
#define HEIGHT "image_height|imageHeight|height|LEFT.height"
#define FISHEYE "fisheye_model|fisheye"

static const struct {
  const gchar *matrix, *distortion, *rotation, *projection;
} keys[2] = {
  { LEFT_MATRIX, "D1|distCoeffs1|distCoeffsL|distCoeffsLeft|dist_coeffs_left|D_left|LEFT.D",
      "R1|LEFT.R", "P1|LEFT.P" },
  { "M2|K2|cameraMatrix2|cameraMatrixR|cameraMatrixRight|camera_matrix_right|K_right|RIGHT.K",
      "D2|distCoeffs2|distCoeffsR|distCoeffsRight|dist_coeffs_right|D_right|RIGHT.D", "R2|RIGHT.R",
      "P2|RIGHT.P" },
};

/* The file that has a key, in whichever order the two were given. */
static const GcvNode *
holder (const GcvReading *reading, const gchar *names)
{
  return reading->files[gcv_node_find (reading->files[0], names) ? 0 : 1];
}

static gboolean
has (const GcvReading *reading, const gchar *names)
{
  return gcv_node_find (holder (reading, names), names) != NULL;
}

static gboolean
read_intrinsics (GcvReading *reading, gint side, GError **error)
{
  const GcvNode *file = holder (reading, LEFT_MATRIX);
  GcvRigCamera *camera = &reading->cameras[side];
  gdouble fisheye = 0;

  if (has (reading, FISHEYE)
      && !gcv_node_read (holder (reading, FISHEYE), FISHEYE, &fisheye, 1, error))
    return FALSE;
  camera->lens.model = fisheye != 0 ? GCV_LENS_FISHEYE : GCV_LENS_PINHOLE;
  if (!gcv_read_camera_matrix (file, keys[side].matrix, &camera->lens.pinhole, error)
      || !gcv_read_lens_model (file, &camera->lens, error)
      || !gcv_read_distortion (file, keys[side].distortion, &camera->lens, error))
    return FALSE;

  reading->guessed_model = !has (reading, FISHEYE) && !gcv_node_find (file, "distortion_model")
      && gcv_node_read (file, keys[side].distortion, camera->lens.distortion, 4, NULL);

  if (has (reading, SIZE))
    return gcv_read_size (holder (reading, SIZE), SIZE, NULL, camera, error);
  return !has (reading, WIDTH)
      || gcv_read_size (holder (reading, WIDTH), WIDTH, HEIGHT, camera, error);
}

static gboolean
read_rectification (GcvReading *reading, gint side, GError **error)
{
  const GcvNode *file = holder (reading, keys[0].projection);
  GcvRigCamera *camera = &reading->cameras[side];
  GcvVector shift;

  if (!gcv_read_rotation (file, keys[side].rotation, &camera->to_rectified, error)
      || !gcv_read_projection (file, keys[side].projection, &camera->rectified, &shift, error))
    return FALSE;
  gcv_place_by_rectification (camera, shift);
  return TRUE;
}

static gboolean
read_opencv (GcvReading *reading, GError **error)
{
  const gboolean posed = has (reading, ROTATION "|" TRANSLATION);
  const gboolean rectified
      = has (reading, keys[0].projection) && (!posed || has (reading, keys[0].rotation));
  GcvPose *right = &reading->cameras[1].pose;

  if (!has (reading, LEFT_MATRIX) || (!rectified && !posed))
    return gcv_node_fail (reading->files[1], error,
        "has no %s. Give the file that has them as calibration-extra, or save all in one",
        has (reading, LEFT_MATRIX) ? "extrinsics (R and T)" : "intrinsics (M1, D1, M2 and D2)");
  for (gint side = 0; side < 2; side++)
    if (!read_intrinsics (reading, side, error)
        || (rectified && !read_rectification (reading, side, error)))
      return FALSE;
  if (!posed)
    return TRUE;

  const GcvNode *file = holder (reading, ROTATION "|" TRANSLATION);
  reading->cameras[0].pose = (GcvPose){ .rotation = GCV_IDENTITY };
  return gcv_read_rotation (file, ROTATION, &right->rotation, error)
      && gcv_read_vector (file, TRANSLATION, &right->translation, error);
}

const GcvFormat gcv_opencv_format
    = { "OpenCV", LEFT_MATRIX "|" ROTATION "|" TRANSLATION "|P1", read_opencv, 1, 2, 0, FALSE };
