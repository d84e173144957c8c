/* A disparity plane as a packed list of coloured points, in raster order. The rows' points are
 * counted first, so that the caller can make room for them. */
#pragma once

#include <float.h>
#include <string.h>

#include "picture/pixels.h"
#include "rig/camera.h"

G_BEGIN_DECLS

/* What follows a point's three floats. */
typedef enum {
  GCV_POINT_RGB = 3,
  GCV_POINT_BGRA = 4,
} GcvPointColor;

#define GCV_MAX_POINT_SIZE (3 * sizeof (gfloat) + GCV_POINT_BGRA)

typedef struct {
  GcvCamera camera;
  GcvPlane disparity;
  GcvPicture picture;
  /* Only every so many columns and rows give points. */
  gint step;
  GcvPointColor color;
  /* One for each such row: its points, and for writing those before it. */
  guint32 *counts;
  guint8 *points;
} GcvCloud;

gboolean gcv_cloud_count (
    GcvBackend backend, const GcvCloud *self, GcvStream stream, GError **error);
/* Once they are counted: readies the counts for writing, and returns their sum. */
gsize gcv_cloud_sum_counts (const GcvCloud *self);
gboolean gcv_cloud_write (
    GcvBackend backend, const GcvCloud *self, GcvStream stream, GError **error);

gboolean gcv_cloud_launch (const GcvCloud *self, gboolean writes, GcvStream stream, GError **error);

GCV_INLINE gint
gcv_cloud_rows (const GcvCloud *self)
{
  return gcv_div_up (self->picture.height, self->step);
}

GCV_INLINE gsize
gcv_cloud_point_size (const GcvCloud *self)
{
  return 3 * sizeof (gfloat) + self->color;
}

/* FALSE for a pixel with no distance, or one beyond the range of a float. */
GCV_INLINE gboolean
gcv_cloud_find_point (const GcvCloud *self, gint x, gint y, gdouble position[3])
{
  gcv_camera_position (&self->camera, x, y,
      GCV_ROW (const gint16, self->disparity, y)[x] / (gdouble) GCV_DISPARITY_SCALE, position);
  return fabs (position[0]) <= FLT_MAX && fabs (position[1]) <= FLT_MAX && position[2] <= FLT_MAX;
}

GCV_INLINE void
gcv_cloud_write_point (
    const GcvCloud *self, gint x, gint y, const gdouble position[3], guint8 *point)
{
  const gfloat coordinates[] = { (gfloat) position[0], (gfloat) position[1], (gfloat) position[2] };
  const GcvColor color = gcv_read_color (&self->picture, x, y);

  memcpy (point, coordinates, sizeof coordinates);
  point += sizeof coordinates;
  point[0] = (guint8) (self->color == GCV_POINT_RGB ? color.c[0] : color.c[2]);
  point[1] = (guint8) color.c[1];
  point[2] = (guint8) (self->color == GCV_POINT_RGB ? color.c[2] : color.c[0]);
  if (self->color == GCV_POINT_BGRA)
    point[3] = G_MAXUINT8;
}

G_END_DECLS
