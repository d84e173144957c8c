/* The conversions of picture.h, a pixel at a time. */
#pragma once

#include "picture/for_each_pixel.h"
#include "picture/pixels.h"

typedef struct {
  GcvPicture picture;
  gint bit_depth;
  GcvPlane gray;
} GcvGrayArgs;

GCV_INLINE void
gcv_gray_pixel (const GcvGrayArgs *args, gint x, gint y)
{
  const gint gray = gcv_read_gray_as (&args->picture, args->bit_depth, x, y);

  if (args->bit_depth > 8)
    GCV_ROW (guint16, args->gray, y)[x] = gray;
  else
    GCV_ROW (guint8, args->gray, y)[x] = gray;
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
