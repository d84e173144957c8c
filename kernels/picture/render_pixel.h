/* The drawings of render.h, a pixel at a time. */
#pragma once

#include <gcv/sgm.h>

#include "common/for_each.h"
#include "picture/render.h"
#include "picture/warp.h"

#define GCV_HEAT_STEPS 1024

/* A disparity's place in the search range, from 0 to @steps - 1. */
GCV_INLINE gint
gcv_place_in_range (const GcvRendering *self, gint disparity, gint steps)
{
  return gcv_clamp ((disparity - self->min_disparity * GCV_DISPARITY_SCALE) * steps
          / (self->num_disparities * GCV_DISPARITY_SCALE),
      0, steps - 1);
}

/* From dark blue, far, through cyan and yellow to dark red, near. */
GCV_INLINE GcvColor
gcv_heat_at (gint place)
{
  GcvColor color;

  for (gint i = 0; i < 3; i++)
    color.c[i] = gcv_clamp (384 - gcv_distance (place, 768 - 256 * i), 0, 255);
  return color;
}

GCV_INLINE GcvColor
gcv_heat_color (const GcvRendering *self, gint disparity)
{
  return disparity == GCV_DISPARITY_HOLE
      ? gcv_color (0, 0, 0)
      : gcv_heat_at (gcv_place_in_range (self, disparity, GCV_HEAT_STEPS));
}

GCV_INLINE GcvColor
gcv_boundary_color (void)
{
  return gcv_color (255, 255, 0);
}

/* Green, yellow, red, magenta, blue, cyan, and round again. */
GCV_INLINE GcvColor
gcv_level_color (guint level)
{
  const guint hue = level % 6;

  return gcv_color (
      hue >= 1 && hue <= 3 ? 255 : 0, hue <= 1 || hue == 5 ? 255 : 0, hue >= 3 ? 255 : 0);
}

/* Multiplying by an odd number and folding down are both one-to-one, so 2^24 labels all differ. */
GCV_INLINE GcvColor
gcv_palette_color (guint32 label)
{
  const guint32 spread = (label + 1) * 0x9e3779U & 0xffffffU, bits = spread ^ spread >> 13;

  return gcv_color ((gint) (bits >> 16), (gint) (bits >> 8 & 0xff), (gint) (bits & 0xff));
}

GCV_INLINE guint32
gcv_number_at (const GcvRendering *self, gint x, gint y)
{
  return GCV_ROW (const guint32, self->values,
      MIN (y, self->target.height - 1))[MIN (x, self->target.width - 1)];
}

GCV_INLINE GcvColor
gcv_rendered_color (const GcvRendering *self, gint x, gint y)
{
  if (self->drawing == GCV_DRAW_HEATMAP)
    return gcv_heat_color (self, GCV_ROW (const gint16, self->values, y)[x]);

  if (self->drawing == GCV_DRAW_RECTIFIED) {
    const gint width = self->views->picture.width;
    return gcv_mapped_color (&self->views[x >= width], x % width, y);
  }

  const guint32 number = gcv_number_at (self, x, y);
  switch (self->drawing) {
    case GCV_DRAW_REGIONS:
      return gcv_color (
          self->regions[number].red, self->regions[number].green, self->regions[number].blue);
    case GCV_DRAW_PALETTE:
      return gcv_palette_color (number);
    case GCV_DRAW_OVERLAY:
      return number > 0 || x >= self->views->picture.width
          ? gcv_unpack_color (number & 0xffffff)
          : gcv_read_color (&self->views->picture, x, y);
    case GCV_DRAW_BOUNDARIES:
      if (gcv_number_at (self, x + 1, y) != number || gcv_number_at (self, x, y + 1) != number)
        return gcv_boundary_color ();
      return gcv_read_color (&self->views->picture, x, y);
    default:
      return number > 0 ? gcv_level_color (number - 1)
                        : gcv_read_color (&self->views->picture, x, y);
  }
}

GCV_INLINE gint
gcv_millimetres (const GcvRendering *self, gint disparity)
{
  const gdouble divisor = disparity + self->depth_offset;

  if (disparity == GCV_DISPARITY_HOLE || divisor <= 0)
    return 0;

  const gdouble rounded = self->depth_scale / divisor + 0.5;
  return rounded < G_MAXUINT16 + 1 ? (gint) rounded : 0;
}

/* As in KITTI's kit, a disparity of 0 gets the least value that is no hole. */
GCV_INLINE gint
gcv_kitti_value (gint disparity)
{
  const gint value = disparity * (256 / GCV_DISPARITY_SCALE);

  return value < 0 || value > G_MAXUINT16 ? 0 : MAX (value, 1);
}

GCV_INLINE gint
gcv_rendered_value (const GcvRendering *self, gint x, gint y)
{
  switch (self->drawing) {
    case GCV_DRAW_DISPARITY:
      return GCV_ROW (const guint16, self->values, y)[x];
    case GCV_DRAW_DISPARITY8:
      /* A hole lies below every range. */
      return gcv_place_in_range (self, GCV_ROW (const gint16, self->values, y)[x], 256);
    case GCV_DRAW_DEPTH:
      return gcv_millimetres (self, GCV_ROW (const gint16, self->values, y)[x]);
    case GCV_DRAW_KITTI:
      return gcv_kitti_value (GCV_ROW (const gint16, self->values, y)[x]);
    case GCV_DRAW_STRENGTH:
    case GCV_DRAW_LABELS:
      return (gint) gcv_number_at (self, x, y);
    default:
      return GCV_ROW (const guint8, self->values, y)[x];
  }
}

/* Chroma is that of the mean colour of the 2x2 pixels that share it. */
GCV_INLINE void
gcv_render_yuv (const GcvRendering *self, gint x, gint y)
{
  const GcvPicture *target = &self->target;

  *gcv_sample_at (target, 0, x, y)
      = gcv_matrix_row (target->yuv.to_yuv[0], gcv_rendered_color (self, x, y), target->yuv.black);
  if (!gcv_starts_sample (&target->channels[1], x, y))
    return;

  GcvColor sum = gcv_color (2, 2, 2);
  for (gint corner = 0; corner < 4; corner++) {
    const GcvColor color = gcv_rendered_color (
        self, MIN (x + corner % 2, target->width - 1), MIN (y + corner / 2, target->height - 1));
    for (gint i = 0; i < 3; i++)
      sum.c[i] += color.c[i];
  }
  for (gint i = 1; i < 3; i++)
    *gcv_sample_at (target, i, x, y) = gcv_matrix_row (
        target->yuv.to_yuv[i], gcv_color (sum.c[0] / 4, sum.c[1] / 4, sum.c[2] / 4), 128);
}

GCV_INLINE void
gcv_render_pixel (const GcvRendering *self, gint x, gint y)
{
  const GcvPicture *target = &self->target;

  if (target->model == GCV_MODEL_RGB) {
    const GcvColor color = gcv_rendered_color (self, x, y);

    for (gint i = 0; i < 3; i++)
      *gcv_sample_at (target, i, x, y) = color.c[i];
    *gcv_sample_at (target, 3, x, y) = 255;
  } else if (target->model == GCV_MODEL_YUV) {
    gcv_render_yuv (self, x, y);
  } else {
    gcv_write_gray (target, x, y, gcv_rendered_value (self, x, y));
  }
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_render_pixel, GcvRendering)
