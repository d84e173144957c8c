/* Makes a pyramid level from the one before: bilinear, with pixel centres aligned and weights in
 * 256ths. Halving an even size gives the means of 2x2 blocks. */
#pragma once

#include "common/for_each.h"
#include "fast/rules.h"

typedef struct {
  GcvFastLevel from, to;
  gint bit_depth;
} GcvShrinkArgs;

/* In 256ths of a pixel of the larger level. */
GCV_INLINE guint
gcv_shrink_source (guint position, guint to_length, guint from_length)
{
  const guint scaled = (2 * position + 1) * from_length - to_length;

  return scaled / to_length * 128 + (scaled % to_length * 128 + to_length / 2) / to_length;
}

GCV_INLINE void
gcv_shrink_pixel (const GcvShrinkArgs *args, gint x, gint y)
{
  const guint source_x = gcv_shrink_source (x, args->to.width, args->from.width);
  const guint source_y = gcv_shrink_source (y, args->to.height, args->from.height);
  guint sum = 1 << 15;

  for (guint corner = 0; corner < 4; corner++) {
    const guint dx = corner % 2, dy = corner / 2;
    const guint weight = (dx ? source_x % 256 : 256 - source_x % 256)
        * (dy ? source_y % 256 : 256 - source_y % 256);

    sum += weight
        * gcv_gray_at (args->from.gray, args->bit_depth,
            MIN ((gint) (source_x / 256 + dx), args->from.width - 1),
            MIN ((gint) (source_y / 256 + dy), args->from.height - 1));
  }
  gcv_set_gray (args->to.gray, args->bit_depth, x, y, (gint) (sum >> 16));
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_shrink_pixel, GcvShrinkArgs)
