#include <gcv/camera.h>
#include <gcv/sgm.h>
#include <math.h>

gdouble
gcv_camera_get_distance (const GcvCamera *camera, gdouble disparity)
{
  if (!camera || disparity * GCV_DISPARITY_SCALE <= GCV_DISPARITY_HOLE
      || disparity + camera->disparity_offset <= 0)
    return NAN;
  return camera->focal_x * camera->baseline / (disparity + camera->disparity_offset);
}

gboolean
gcv_camera_get_position (const GcvCamera *camera, gdouble column, gdouble row, gdouble disparity,
    gdouble *x, gdouble *y, gdouble *z)
{
  g_return_val_if_fail (x && y && z, FALSE);

  *x = *y = *z = gcv_camera_get_distance (camera, disparity);
  if (!camera || isnan (*z))
    return FALSE;
  *x *= (column - camera->center_x) / camera->focal_x;
  *y *= (row - camera->center_y) / camera->focal_y;
  return TRUE;
}
