/* Makes a pyramid level from the one before: bilinear, with pixel centres aligned and weights in
 * 256ths. Halving an even size gives the means of 2x2 blocks. */
#pragma once

#include "fast/rules.h"

/* In 256ths of a pixel of the larger level. */
GCV_INLINE guint
gcv_shrink_source (guint position, guint to_length, guint from_length)
{
  const guint scaled = (2 * position + 1) * from_length - to_length;

  return scaled / to_length * 128 + (scaled % to_length * 128 + to_length / 2) / to_length;
}

/* At a position in 256ths of a pixel. */
GCV_INLINE gint
gcv_shrink_sample (const GcvFastLevel *from, gint bit_depth, guint source_x, guint source_y)
{
  guint sum = 1 << 15;

  for (guint corner = 0; corner < 4; corner++) {
    const guint dx = corner % 2, dy = corner / 2;
    const guint weight = (dx ? source_x % 256 : 256 - source_x % 256)
        * (dy ? source_y % 256 : 256 - source_y % 256);

    sum += weight
        * gcv_gray_at (from->gray, bit_depth, MIN ((gint) (source_x / 256 + dx), from->width - 1),
            MIN ((gint) (source_y / 256 + dy), from->height - 1));
  }
  return (gint) (sum >> 16);
}
