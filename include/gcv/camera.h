/* From disparities to metres. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/**
 * GcvCamera:
 * @focal_x: the focal length, in columns
 * @focal_y: the focal length, in rows
 * @center_x: the column of the optical axis; pixel centres lie at whole numbers
 * @center_y: its row
 * @baseline: in metres
 * @disparity_offset: the right view's @center_x less the left's
 *
 * The left camera of a rectified pair. Callers may fill one in: its layout is final.
 */
typedef struct {
  gdouble focal_x, focal_y;
  gdouble center_x, center_y;
  gdouble baseline;
  gdouble disparity_offset;
} GcvCamera;

/**
 * gcv_camera_get_distance:
 * @camera: (nullable): the camera
 * @disparity: in pixels
 *
 * Returns: Z in metres; NaN without @camera, and for a hole or a point at or beyond infinity
 */
GCV_API gdouble gcv_camera_get_distance (const GcvCamera *camera, gdouble disparity);

/**
 * gcv_camera_get_position:
 * @camera: (nullable): the camera
 * @column: of a pixel in the left view
 * @row: its row
 * @disparity: its disparity, in pixels
 * @x: (out): metres to the right
 * @y: (out): metres down
 * @z: (out): metres ahead
 *
 * Returns: whether the point has a distance. If not, its coordinates are NaN.
 */
GCV_API gboolean gcv_camera_get_position (const GcvCamera *camera, gdouble column, gdouble row,
    gdouble disparity, gdouble *x, gdouble *y, gdouble *z);

G_END_DECLS
