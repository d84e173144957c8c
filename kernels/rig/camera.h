/* The functions of <gcv/camera.h>, for kernels too. No product is added to, so none is fused and
 * every backend gives the same bits. */
#pragma once

#include <gcv/camera.h>
#include <gcv/sgm.h>
#include <math.h>

#include "common/inline.h"

GCV_INLINE gdouble
gcv_camera_distance (const GcvCamera *camera, gdouble disparity)
{
  if (disparity * GCV_DISPARITY_SCALE <= GCV_DISPARITY_HOLE
      || disparity + camera->disparity_offset <= 0)
    return NAN;
  return camera->focal_x * camera->baseline / (disparity + camera->disparity_offset);
}

GCV_INLINE void
gcv_camera_position (
    const GcvCamera *camera, gdouble column, gdouble row, gdouble disparity, gdouble position[3])
{
  position[2] = gcv_camera_distance (camera, disparity);
  position[0] = position[2] * ((column - camera->center_x) / camera->focal_x);
  position[1] = position[2] * ((row - camera->center_y) / camera->focal_y);
}
