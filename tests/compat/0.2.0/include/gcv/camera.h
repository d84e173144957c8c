#pragma once
#include <gcv/types.h>
G_BEGIN_DECLS
typedef struct {
  gdouble focal_x, focal_y;
  gdouble center_x, center_y;
  gdouble baseline;
  gdouble disparity_offset;
} GcvCamera;
GCV_API gdouble gcv_camera_get_distance (const GcvCamera *camera, gdouble disparity);
GCV_API gboolean gcv_camera_get_position (const GcvCamera *camera, gdouble column, gdouble row,
    gdouble disparity, gdouble *x, gdouble *y, gdouble *z);
G_END_DECLS
