/* The steps of lattice.c around its lattices, a pixel at a time. */
#pragma once

#include <math.h>

#include "common/for_each.h"
#include "refiner/frame.h"

/* Surfaces are sought at these distances, which span the fringe of a 9x7 window. */
#define GCV_REFINER_NEAR 3
#define GCV_REFINER_FAR 7
/* A step this large is a depth edge. */
#define GCV_REFINER_EDGE (2 * GCV_DISPARITY_SCALE)
/* By how much the mean must favour another surface. */
#define GCV_REFINER_MARGIN 5

typedef struct {
  GcvRefinerFrame frame;
  GcvPlane filled;
  /* For each pixel, a weight and the weighted disparity. */
  gfloat *values;
} GcvRefinerArgs;

GCV_INLINE gint
gcv_refiner_at (const GcvRefinerArgs *args, GcvPlane plane, gint x, gint y)
{
  return GCV_ROW (const gint16, plane,
      gcv_clamp (y, 0, args->frame.height - 1))[gcv_clamp (x, 0, args->frame.width - 1)];
}

/* The first pixel of a run of holes fills all of it. */
GCV_INLINE void
gcv_refiner_fill (const GcvRefinerArgs *args, gint x, gint y)
{
  const gint16 *row = GCV_ROW (const gint16, args->frame.before.disparity, y);
  gint16 *filled = GCV_ROW (gint16, args->filled, y);
  gint end = x;

  if (row[x] != GCV_DISPARITY_HOLE)
    filled[x] = row[x];
  if (row[x] != GCV_DISPARITY_HOLE || (x > 0 && row[x - 1] == GCV_DISPARITY_HOLE))
    return;
  while (end < args->frame.width && row[end] == GCV_DISPARITY_HOLE)
    end++;

  const gint farther
      = MIN (x > 0 ? row[x - 1] : G_MAXINT, end < args->frame.width ? row[end] : G_MAXINT);
  for (; x < end; x++)
    filled[x]
        = (gint16) (farther == G_MAXINT ? args->frame.params.min_disparity * GCV_DISPARITY_SCALE
                                        : farther);
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_refiner_fill, GcvRefinerArgs)

/* Widens @range to the four pixels at @distance. */
GCV_INLINE void
gcv_refiner_look_around (const GcvRefinerArgs *args, gint x, gint y, gint distance, gint range[2])
{
  for (gint side = 0; side < 4; side++) {
    const gint offset = side % 2 ? distance : -distance;
    const gint disparity
        = gcv_refiner_at (args, args->filled, side < 2 ? x + offset : x, side < 2 ? y : y + offset);

    range[0] = MIN (range[0], disparity);
    range[1] = MAX (range[1], disparity);
  }
}

GCV_INLINE void
gcv_refiner_weigh (const GcvRefinerArgs *args, gint x, gint y, gint disparity, gfloat share)
{
  gfloat *values = args->values + 2 * ((gsize) y * args->frame.width + x);

  /* Holes keep a little weight, so that every mean exists. */
  values[0] = share * (gfloat) (gcv_refiner_confidence_at (&args->frame, x, y) + 3);
  values[1] = values[0] * (gfloat) disparity;
}

GCV_INLINE gint
gcv_refiner_mean (const GcvRefinerArgs *args, gint x, gint y)
{
  const gfloat *values = args->values + 2 * ((gsize) y * args->frame.width + x);

  return (gint) rintf (values[1] / values[0]);
}

/* The near side of a depth edge may be fringe, and has half a vote. */
GCV_INLINE void
gcv_refiner_cast_vote (const GcvRefinerArgs *args, gint x, gint y)
{
  const gint own = gcv_refiner_at (args, args->filled, x, y);
  gint range[2] = { own, own };

  gcv_refiner_look_around (args, x, y, GCV_REFINER_NEAR, range);
  gcv_refiner_weigh (args, x, y, own, own - range[0] > GCV_REFINER_EDGE ? 0.5F : 1);
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_refiner_cast_vote, GcvRefinerArgs)

GCV_INLINE void
gcv_refiner_choose_surface (const GcvRefinerArgs *args, gint x, gint y)
{
  const gint own = gcv_refiner_at (args, args->filled, x, y), mean = gcv_refiner_mean (args, x, y);
  gint range[2] = { own, own };

  gcv_refiner_look_around (args, x, y, GCV_REFINER_NEAR, range);
  gcv_refiner_look_around (args, x, y, GCV_REFINER_FAR, range);

  const gint nearer_end = mean - range[0] < range[1] - mean ? range[0] : range[1];
  const gboolean moves
      = gcv_distance (mean, own) > MIN (mean - range[0], range[1] - mean) + GCV_REFINER_MARGIN;
  const gint chosen = moves ? nearer_end : own;

  GCV_ROW (gint16, args->frame.after.disparity, y)[x] = (gint16) chosen;
  gcv_refiner_weigh (args, x, y, chosen, 1);
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_refiner_choose_surface, GcvRefinerArgs)

GCV_INLINE void
gcv_refiner_finish (const GcvRefinerArgs *args, gint x, gint y)
{
  gcv_refiner_write (&args->frame, x, y, gcv_refiner_mean (args, x, y));
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_refiner_finish, GcvRefinerArgs)
