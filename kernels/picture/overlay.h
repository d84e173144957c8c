/* Lines in a plane of marks, for GCV_DRAW_OVERLAY. */
#pragma once

#include "common/for_each.h"

/* From one pixel to another, which may lie outside the plane. */
typedef struct {
  gint16 x0, y0, x1, y1;
  /* A layer from 1 up, above a packed colour. The greatest wins where lines meet. */
  guint32 mark;
  /* How many pixels it reaches to either side. */
  gint radius;
} GcvLine;

typedef struct {
  const GcvLine *lines;
  /* Of guint32. */
  GcvPlane marks;
  gint width, height;
} GcvOverlay;

GCV_INLINE void
gcv_overlay_clear (const GcvOverlay *self, gint x, gint y)
{
  GCV_ROW (guint32, self->marks, y)[x] = 0;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_overlay_clear, GcvOverlay)

GCV_INLINE void
gcv_overlay_draw (const GcvOverlay *self, gint index)
{
  const GcvLine line = self->lines[index];
  const gint dx = line.x1 - line.x0, dy = line.y1 - line.y0,
             length = MAX (MAX (ABS (dx), ABS (dy)), 1);

  for (gint step = 0; step <= length; step++) {
    const gint x = line.x0 + (2 * step * dx + (dx < 0 ? -length : length)) / (2 * length),
               y = line.y0 + (2 * step * dy + (dy < 0 ? -length : length)) / (2 * length);

    for (gint row = MAX (y - line.radius, 0); row <= MIN (y + line.radius, self->height - 1); row++)
      for (gint column = MAX (x - line.radius, 0); column <= MIN (x + line.radius, self->width - 1);
           column++)
        gcv_raise (&GCV_ROW (guint32, self->marks, row)[column], line.mark);
  }
}

GCV_DEFINE_FOR_EACH_ITEM (gcv_overlay_draw, GcvOverlay)
