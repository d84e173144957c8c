/* Two calibrated cameras, and the pair of ideal ones that their pictures are rectified to. */
#pragma once

#include <gcv/camera.h>

#include "rig/lens.h"

typedef struct {
  GcvLens lens;
  /* Of the pictures that it was calibrated on; 0 if unknown. */
  gint width, height;
  /* From a frame that both cameras share into this one's. */
  GcvTransform pose;
  /* The calibration tool's own rectification, if the focal length is not 0. */
  GcvPinhole rectified;
  GcvMatrix to_rectified;
} GcvRigCamera;

/* From a camera's pictures to rectified ones of the same size. */
typedef struct {
  GcvLens lens;
  GcvPinhole rectified;
  GcvMatrix to_rectified;
} GcvWarp;

typedef struct {
  GcvCamera camera;
  /* Unless the pictures are rectified already. */
  gboolean needs_warps;
  GcvWarp warps[2];
} GcvRectification;

/* Makes a calibration that of pictures of another size. */
void gcv_rig_camera_resize (GcvRigCamera *camera, gint width, gint height);
/* The same for a part of the pictures. */
void gcv_rig_camera_crop (GcvRigCamera *camera, gint x, gint y, gint width, gint height);

/* From the first camera's frame into the second's. */
GcvTransform gcv_rig_relative_pose (const GcvRigCamera cameras[2]);

/* The cameras have one size and look the same way, the second from the right of the first.
 * An @alpha of 0 leaves no empty border, 1 loses no pixel, and -1 prefers the tool's own choice.
 * FALSE if there is no picture that both see. */
gboolean gcv_rig_rectify (const GcvRigCamera cameras[2], gdouble alpha, GcvRectification *result);
