/* One level of a pyramid from the one below, by the filter 1 3 3 1 in both directions. */
#pragma once

#include "flow/pyramid.h"

typedef struct {
  GcvLevel from[GCV_MAX_PYRAMIDS], to[GCV_MAX_PYRAMIDS];
} GcvHalveArgs;

GCV_INLINE gint
gcv_halving_filter (gint a, gint b, gint c, gint d)
{
  return a + 3 * (b + c) + d;
}

GCV_INLINE guint8
gcv_halving_round (gint sum)
{
  return (guint8) ((sum + 32) >> 6);
}

/* The rows of the pyramids follow each other. */
GCV_INLINE void
gcv_halve_pixel (const GcvHalveArgs *args, gint x, gint row)
{
  const gint index = row / args->to->height, y = row % args->to->height;
  const GcvLevel *from = &args->from[index];
  gint sums[4];

  for (gint i = 0; i < 4; i++)
    sums[i] = gcv_halving_filter (gcv_level_at (from, 2 * x - 1, 2 * y - 1 + i),
        gcv_level_at (from, 2 * x, 2 * y - 1 + i), gcv_level_at (from, 2 * x + 1, 2 * y - 1 + i),
        gcv_level_at (from, 2 * x + 2, 2 * y - 1 + i));
  GCV_ROW (guint8, args->to[index].plane, y)
  [x] = gcv_halving_round (gcv_halving_filter (sums[0], sums[1], sums[2], sums[3]));
}
