/* The conversions of picture.h, a pixel at a time. */
#pragma once

#include "common/for_each.h"
#include "picture/pixels.h"

typedef struct {
  GcvPicture picture;
  gint bit_depth;
  GcvPlane gray;
} GcvGrayArgs;

GCV_INLINE void
gcv_gray_pixel (const GcvGrayArgs *args, gint x, gint y)
{
  gcv_set_gray (
      args->gray, args->bit_depth, x, y, gcv_read_gray_as (&args->picture, args->bit_depth, x, y));
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_gray_pixel, GcvGrayArgs)

typedef struct {
  GcvPicture from, to;
} GcvCopyArgs;

GCV_INLINE void
gcv_copy_pixel (const GcvCopyArgs *args, gint x, gint y)
{
  for (gint index = 0; index < args->to.n_channels; index++) {
    if (!gcv_starts_sample (&args->to.channels[index], x, y))
      continue;
    const guint8 *from = gcv_sample_at (&args->from, index, x, y);
    guint8 *to = gcv_sample_at (&args->to, index, x, y);

    to[0] = from[0];
    if (gcv_is_gray16 (&args->to))
      to[1] = from[1];
  }
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_copy_pixel, GcvCopyArgs)
