/* The arithmetic of Lucas-Kanade that all backends share. Sums over a window are integers, so their
 * order is free. What follows from them is in floats, with each operation rounded on its own. */
#pragma once

#include <string.h>

#include <math.h>

#include "common/for_each.h"
#include "flow/flow.h"

/* Interpolated samples have this many fractional bits. */
#define GCV_FLOW_SAMPLE_BITS 4
/* The sum of this many products of two samples fits a gint. */
#define GCV_FLOW_MAX_PRODUCTS (1 << (31 - 2 * (8 + GCV_FLOW_SAMPLE_BITS)))
/* Steps no longer than these end the search: on the first level, and on those above. */
#define GCV_FLOW_FINE_STEP (GCV_FLOW_SCALE / 64)
#define GCV_FLOW_COARSE_STEP (GCV_FLOW_SCALE / 8)
/* A gradient says nothing about what lies further off. */
#define GCV_FLOW_LONGEST_STEP (2 * GCV_FLOW_SCALE)

/* A patch has a border of one sample. */
#define GCV_PATCH_SAMPLES ((GCV_FLOW_MAX_WINDOW + 2) * (GCV_FLOW_MAX_WINDOW + 2))

typedef struct {
  gint window;
  /* The most on each level. */
  gint steps;
  /* Levenberg's damping, as a share of the gradients. It holds a window that could slide along an
   * edge near its guess. */
  gfloat stiffness;
  /* The last step on the first level may be this long, if the steps run out. */
  gint last_step;
} GcvFlowSearch;

typedef struct {
  gint s, x, y;
} GcvPatchSample;

/* Over the window that is sought: its samples s, and their central differences x and y. */
typedef struct {
  gint s, x, y;
  gint64 ss, sx, sy, xx, xy, yy;
} GcvPatchSums;

/* Over the samples t of the window that is tried, and their products with the above. */
typedef struct {
  gint t;
  gint64 tt, ts, tx, ty;
} GcvTrialSums;

/* The whole pixel at the upper left of a window, and the weights of the next column and row. */
typedef struct {
  gint x, y, weight_x, weight_y;
} GcvWindow;

typedef enum {
  GCV_FLOW_MOVING,
  GCV_FLOW_SETTLED,
  GCV_FLOW_LOST,
} GcvFlowState;

GCV_INLINE gint
gcv_flow_on_level (gint place, gint level)
{
  return ((place + GCV_FLOW_SCALE / 2) >> level) - GCV_FLOW_SCALE / 2;
}

GCV_INLINE GcvWindow
gcv_window_around (GcvFlowPlace place, gint level, gint side)
{
  const gint x = gcv_flow_on_level (place.x, level), y = gcv_flow_on_level (place.y, level);
  const GcvWindow window = { (x >> GCV_FLOW_BITS) - side / 2, (y >> GCV_FLOW_BITS) - side / 2,
    x & (GCV_FLOW_SCALE - 1), y & (GCV_FLOW_SCALE - 1) };

  return window;
}

GCV_INLINE guint16
gcv_flow_mix (gint first, gint second, gint weight)
{
  return (guint16) ((GCV_FLOW_SCALE - weight) * first + weight * second);
}

/* Between two results of gcv_flow_mix(). */
GCV_INLINE gint16
gcv_flow_mix_rows (guint16 upper, guint16 lower, gint weight)
{
  const gint shift = 2 * GCV_FLOW_BITS - GCV_FLOW_SAMPLE_BITS;

  return (gint16) ((upper * (guint16) (GCV_FLOW_SCALE - weight) + lower * (guint16) weight
                       + (1 << (shift - 1)))
      >> shift);
}

GCV_INLINE gint16
gcv_window_sample (const GcvLevel *level, GcvWindow window, gint column, gint row)
{
  const gint x = window.x + column, y = window.y + row;

  return gcv_flow_mix_rows (
      gcv_flow_mix (gcv_level_at (level, x, y), gcv_level_at (level, x + 1, y), window.weight_x),
      gcv_flow_mix (
          gcv_level_at (level, x, y + 1), gcv_level_at (level, x + 1, y + 1), window.weight_x),
      window.weight_y);
}

GCV_INLINE gint
gcv_patch_samples (gint side)
{
  return (side + 2) * (side + 2);
}

#ifndef __CUDACC__
static inline void
gcv_patch_copy (gint16 *to, const gint16 *from, gint side)
{
  memcpy (to, from, gcv_patch_samples (side) * sizeof *to);
}
#endif

GCV_INLINE GcvPatchSample
gcv_patch_at (const gint16 *samples, gint side, gint column, gint row)
{
  const gint16 *centre = &samples[(row + 1) * (side + 2) + column + 1];
  const GcvPatchSample sample
      = { *centre, centre[1] - centre[-1], centre[side + 2] - centre[-side - 2] };

  return sample;
}

/* A product that is never fused with a sum. */
GCV_INLINE gfloat
gcv_product (gfloat a, gfloat b)
{
#ifdef __CUDA_ARCH__
  return __fmul_rn (a, b);
#else
  return a * b;
#endif
}

/* Times the square of @count. */
GCV_INLINE gfloat
gcv_covariance (gint count, gint64 sum_of_products, gint first_sum, gint second_sum)
{
  return (gfloat) (count * sum_of_products - (gint64) first_sum * second_sum);
}

GCV_INLINE gint
gcv_flow_round_step (gfloat step)
{
  return (gint) rintf (CLAMP (step, -GCV_FLOW_LONGEST_STEP, GCV_FLOW_LONGEST_STEP));
}

/* What the steps need of a patch: its count of samples, their sums, and their covariances. */
typedef struct {
  gint n, s, x, y;
  gfloat ss, sx, sy, xx, xy, yy, determinant;
  gboolean has_corner;
} GcvPatchShape;

GCV_INLINE GcvPatchShape
gcv_patch_shape (const GcvPatchSums *p, const GcvFlowSearch *search)
{
  const gint n = search->window * search->window;
  const gfloat ss = gcv_covariance (n, p->ss, p->s, p->s),
               across = gcv_covariance (n, p->xx, p->x, p->x),
               xy = gcv_covariance (n, p->xy, p->x, p->y),
               down = gcv_covariance (n, p->yy, p->y, p->y);
  const gfloat stiffness = gcv_product (across + down, search->stiffness), xx = across + stiffness,
               yy = down + stiffness;
  const gfloat determinant = gcv_product (xx, yy) - gcv_product (xy, xy);
  /* A window could slide along a straight edge. */
  const GcvPatchShape shape = { n, p->s, p->x, p->y, ss, gcv_covariance (n, p->sx, p->s, p->x),
    gcv_covariance (n, p->sy, p->s, p->y), xx, xy, yy, determinant,
    ss > 0 && determinant > gcv_product (xx + yy, xx + yy) / 1024 };

  return shape;
}

/* The last step on a level, and the share of a whole one that the next takes. */
typedef struct {
  gint x, y;
  gfloat share;
} GcvFlowStride;

/* Moves @point by one Gauss-Newton step on @level, within a picture of the size of @base. A
 * @short_step settles it. */
GCV_INLINE GcvFlowState
gcv_flow_step (const GcvPatchShape *p, const GcvTrialSums *t, const GcvLevel *base, gint level,
    gint short_step, GcvFlowStride *stride, GcvFlowPoint *point)
{
  const gint n = p->n;
  const gfloat ss = p->ss, xx = p->xx, xy = p->xy, yy = p->yy, determinant = p->determinant,
               tt = gcv_covariance (n, t->tt, t->t, t->t);

  if (tt <= 0)
    return GCV_FLOW_LOST;

  const gfloat gain = sqrtf (ss / tt);
  const gfloat error_x = p->sx - gcv_product (gain, gcv_covariance (n, t->tx, t->t, p->x));
  const gfloat error_y = p->sy - gcv_product (gain, gcv_covariance (n, t->ty, t->t, p->y));
  /* A central difference is twice the gradient. */
  const gfloat unit = 2 * GCV_FLOW_SCALE / determinant;
  const gfloat full_x = gcv_product (unit, gcv_product (yy, error_x) - gcv_product (xy, error_y)),
               full_y = gcv_product (unit, gcv_product (xx, error_y) - gcv_product (xy, error_x));

  /* Differences understate the gradient of fine detail, where whole steps would swing to and fro.
   */
  if (gcv_product (full_x, (gfloat) stride->x) + gcv_product (full_y, (gfloat) stride->y) < 0)
    stride->share /= 2;

  const gint step_x = stride->x = gcv_flow_round_step (full_x * stride->share),
             step_y = stride->y = gcv_flow_round_step (full_y * stride->share);
  const GcvFlowPlace to
      = { point->to.x + step_x * (1 << level), point->to.y + step_y * (1 << level) };

  if (to.x < 0 || to.x > (base->width - 1) * GCV_FLOW_SCALE || to.y < 0
      || to.y > (base->height - 1) * GCV_FLOW_SCALE)
    return GCV_FLOW_LOST;
  point->to = to;
  if (MAX (ABS (step_x), ABS (step_y)) > short_step)
    return GCV_FLOW_MOVING;
  if (level > 0)
    return GCV_FLOW_SETTLED;

  point->correlation = gcv_product (gain, gcv_covariance (n, t->ts, t->t, p->s)) / ss;
  const gfloat noise = gcv_product (MAX (1 - point->correlation, 0), ss) / determinant;
  point->variance_x = gcv_product (gcv_product (noise, yy), 8.0F / (gfloat) n);
  point->variance_y = gcv_product (gcv_product (noise, xx), 8.0F / (gfloat) n);
  return GCV_FLOW_SETTLED;
}

G_BEGIN_DECLS

GCV_ITEM_SIGNATURE (gcv_flow_launch, GcvFlowArgs);

G_END_DECLS
