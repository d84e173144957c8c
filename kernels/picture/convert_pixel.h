/* The conversions of picture.h, a pixel at a time. */
#pragma once

#include "common/for_each.h"
#include "picture/warp.h"

typedef struct {
  GcvMappedPicture from;
  gint bit_depth;
  GcvPlane gray;
} GcvGrayArgs;

GCV_INLINE void
gcv_gray_pixel (const GcvGrayArgs *args, gint x, gint y)
{
  gcv_set_gray (args->gray, args->bit_depth, x, y,
      gcv_read_gray_as (&args->from.picture, args->bit_depth, x, y));
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_gray_pixel, GcvGrayArgs)

GCV_INLINE void
gcv_warp_gray_pixel (const GcvGrayArgs *args, gint x, gint y)
{
  gcv_set_gray (
      args->gray, args->bit_depth, x, y, gcv_warped_gray (&args->from, args->bit_depth, x, y));
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_warp_gray_pixel, GcvGrayArgs)

typedef struct {
  GcvMappedPicture from;
  GcvPicture to;
} GcvCopyArgs;

GCV_INLINE void
gcv_copy_pixel (const GcvCopyArgs *args, gint x, gint y)
{
  for (gint index = 0; index < args->to.n_channels; index++) {
    if (!gcv_starts_sample (&args->to.channels[index], x, y))
      continue;
    const guint8 *from = gcv_sample_at (&args->from.picture, index, x, y);
    guint8 *to = gcv_sample_at (&args->to, index, x, y);

    to[0] = from[0];
    if (gcv_is_gray16 (&args->to))
      to[1] = from[1];
  }
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_copy_pixel, GcvCopyArgs)

GCV_INLINE void
gcv_warp_pixel (const GcvCopyArgs *args, gint x, gint y)
{
  const GcvPicture *to = &args->to;

  if (to->n_channels == 1) {
    gcv_write_gray (to, x, y, gcv_warped_gray (&args->from, args->from.picture.bit_depth, x, y));
    return;
  }
  for (gint index = 0; index < to->n_channels; index++)
    if (gcv_starts_sample (&to->channels[index], x, y))
      *gcv_sample_at (to, index, x, y) = gcv_warped_sample (&args->from, index, 8, x, y);
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_warp_pixel, GcvCopyArgs)

/* With or without a map. It is apart from the two above so as not to slow them. */
GCV_INLINE void
gcv_copy_p010_pixel (const GcvCopyArgs *args, gint x, gint y)
{
  for (gint index = 0; index < 3; index++) {
    if (!gcv_starts_sample (&args->to.channels[index], x, y))
      continue;
    guint8 *to = gcv_sample_at (&args->to, index, x, y);

    if (args->from.map) {
      gcv_write_p010 (to, gcv_warped_sample (&args->from, index, 16, x, y));
    } else {
      const guint8 *from = gcv_sample_at (&args->from.picture, index, x, y);

      to[0] = from[0];
      to[-1] = from[-1];
    }
  }
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_copy_p010_pixel, GcvCopyArgs)
