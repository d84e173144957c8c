/* Basalt's calibration, which has lists with an item for each camera. */
#include <math.h>

#include "calibration/formats.h"
#include "calibration/lenses.h"

#define MAX_CAMERAS 16

static gboolean
read_lens (const GcvNode *camera, GcvLens *lens, GError **error)
{
  const GcvNode *type = gcv_node_require (camera, "camera_type", error);
  const GcvNode *terms = type ? gcv_node_require (camera, "intrinsics", error) : NULL;

  if (!terms || !gcv_read_lens_model (type, NULL, lens, error)
      || !gcv_read_pinhole (terms, "", "fx fy cx cy", &lens->pinhole, error))
    return FALSE;
  if (lens->model == GCV_LENS_PINHOLE || lens->model == GCV_LENS_FISHEYE)
    return gcv_node_is (type, "pinhole") || gcv_read_named_distortion (terms, "", lens, error);

  /* The plain unified model is the extended one with a beta of 1. */
  lens->beta = 1;
  return (lens->model == GCV_LENS_EXTENDED_UNIFIED
                 ? gcv_node_is (type, "ucm") || gcv_node_read (terms, "beta", &lens->beta, 1, error)
                 : gcv_node_read (terms, "xi", &lens->xi, 1, error))
      && gcv_node_read (terms, "alpha", &lens->alpha, 1, error)
      && gcv_check_unified_terms (terms, lens, error);
}

static gboolean
read_pose (const GcvNode *node, GcvTransform *pose, GError **error)
{
  gdouble v[7] = { 0 };

  if (!gcv_node_read_scalars (node, "", "px py pz qx qy qz qw", 7, v, error))
    return FALSE;

  const GcvVector imaginary = { v[3], v[4], v[5] };
  *pose = gcv_transform_invert (
      (GcvTransform){ gcv_rotation_from_quaternion (imaginary, v[6]), { v[0], v[1], v[2] } });
  return fabs (hypot (gcv_vector_length (imaginary), v[6]) - 1) < 0.01
      || gcv_node_fail (node, error, "holds no rotation. Export it anew, with all its decimals");
}

static gboolean
read_basalt (GcvReading *reading, GError **error)
{
  const GcvNode *rig = gcv_node_find (reading->files[0], "value0");
  const GcvNode *poses = gcv_node_require (rig, "T_imu_cam", error);
  const GcvNode *lenses = poses ? gcv_node_require (rig, "intrinsics", error) : NULL;
  gdouble sizes[2 * MAX_CAMERAS] = { 0 };

  if (!lenses || !gcv_node_read_list (rig, "resolution", sizes, 2, G_N_ELEMENTS (sizes), error))
    return FALSE;
  for (gint side = 0; side < 2; side++) {
    const gint number = reading->numbers[side];
    const GcvNode *pose = gcv_node_find_item (poses, number);
    const GcvNode *lens = gcv_node_find_item (lenses, number);
    GcvRigCamera *camera = &reading->cameras[side];

    if (!pose || !lens || number >= MAX_CAMERAS)
      return gcv_node_fail (reading->files[0], error,
          "has no camera %d. Calibrate both cameras in one run, or correct calibration-cameras",
          number);
    if (!read_pose (pose, &camera->pose, error) || !read_lens (lens, &camera->lens, error)
        || !(reading->size_given || gcv_set_size (rig, &sizes[2 * number], camera, error)))
      return FALSE;
  }
  return TRUE;
}

const GcvFormat gcv_basalt_format = { "Basalt", read_basalt, 1, 1, TRUE };
