#include "rig/camera.h"

gdouble
gcv_camera_get_distance (const GcvCamera *camera, gdouble disparity)
{
  return camera ? gcv_camera_distance (camera, disparity) : NAN;
}

gboolean
gcv_camera_get_position (const GcvCamera *camera, gdouble column, gdouble row, gdouble disparity,
    gdouble *x, gdouble *y, gdouble *z)
{
  g_return_val_if_fail (x && y && z, FALSE);

  gdouble position[3] = { NAN, NAN, NAN };

  if (camera)
    gcv_camera_position (camera, column, row, disparity, position);
  *x = position[0];
  *y = position[1];
  *z = position[2];
  return !isnan (*z);
}
