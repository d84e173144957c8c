/* The arithmetic of Lucas-Kanade that all backends share. Sums over a window are integers, so their
 * order is free. What follows from them is in floats, with each operation rounded on its own. */
#pragma once

#include <math.h>

#include "common/for_each.h"
#include "flow/flow.h"

/* Interpolated samples have this many fractional bits. */
#define GCV_FLOW_SAMPLE_BITS 4
/* The sum of this many products of two samples fits a gint. */
#define GCV_FLOW_MAX_PRODUCTS (1 << (31 - 2 * (8 + GCV_FLOW_SAMPLE_BITS)))
#define GCV_FLOW_MAX_STEPS 10
/* Steps no longer than these end the search: on the first level, and on those above. */
#define GCV_FLOW_FINE_STEP (GCV_FLOW_SCALE / 64)
#define GCV_FLOW_COARSE_STEP (GCV_FLOW_SCALE / 8)
/* A gradient says nothing about what lies further off. */
#define GCV_FLOW_LONGEST_STEP (2 * GCV_FLOW_SCALE)

/* Over the window that is sought: its samples s, and their central differences x and y. */
typedef struct {
  gint64 s, x, y, ss, sx, sy, xx, xy, yy;
} GcvPatchSums;

/* Over the samples t of the window that is tried, and their products with the above. */
typedef struct {
  gint64 t, tt, ts, tx, ty;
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
gcv_covariance (gint count, gint64 sum_of_products, gint64 first_sum, gint64 second_sum)
{
  return (gfloat) (count * sum_of_products - first_sum * second_sum);
}

GCV_INLINE gint
gcv_flow_round_step (gfloat step)
{
  return (gint) rintf (CLAMP (step, -GCV_FLOW_LONGEST_STEP, GCV_FLOW_LONGEST_STEP));
}

/* Moves @point by one Gauss-Newton step on @level. */
GCV_INLINE GcvFlowState
gcv_flow_step (const GcvFlowArgs *args, gint level, const GcvPatchSums *p, const GcvTrialSums *t,
    GcvFlowPoint *point)
{
  const gint n = args->window * args->window;
  const gfloat xx
      = gcv_covariance (n, p->xx, p->x, p->x),
      xy = gcv_covariance (n, p->xy, p->x, p->y), yy = gcv_covariance (n, p->yy, p->y, p->y),
      ss = gcv_covariance (n, p->ss, p->s, p->s), tt = gcv_covariance (n, t->tt, t->t, t->t);
  const gfloat determinant = gcv_product (xx, yy) - gcv_product (xy, xy);

  /* The last is a straight edge, along which the window could slide. */
  if (ss <= 0 || tt <= 0 || determinant <= gcv_product (xx + yy, xx + yy) / 1024)
    return GCV_FLOW_LOST;

  const gfloat gain = sqrtf (ss / tt);
  const gfloat error_x = gcv_covariance (n, p->sx, p->s, p->x)
      - gcv_product (gain, gcv_covariance (n, t->tx, t->t, p->x));
  const gfloat error_y = gcv_covariance (n, p->sy, p->s, p->y)
      - gcv_product (gain, gcv_covariance (n, t->ty, t->t, p->y));
  /* A central difference is twice the gradient. */
  const gfloat unit = 2 * GCV_FLOW_SCALE / determinant;
  const gint step_x = gcv_flow_round_step (
      gcv_product (unit, gcv_product (yy, error_x) - gcv_product (xy, error_y)));
  const gint step_y = gcv_flow_round_step (
      gcv_product (unit, gcv_product (xx, error_y) - gcv_product (xy, error_x)));
  const GcvFlowPlace to
      = { point->to.x + step_x * (1 << level), point->to.y + step_y * (1 << level) };

  if (to.x < 0 || to.x > (args->to.levels->width - 1) * GCV_FLOW_SCALE || to.y < 0
      || to.y > (args->to.levels->height - 1) * GCV_FLOW_SCALE)
    return GCV_FLOW_LOST;
  point->to = to;
  if (MAX (ABS (step_x), ABS (step_y)) > (level > 0 ? GCV_FLOW_COARSE_STEP : GCV_FLOW_FINE_STEP))
    return GCV_FLOW_MOVING;

  point->correlation = gcv_product (gain, gcv_covariance (n, t->ts, t->t, p->s)) / ss;
  const gfloat noise = gcv_product (MAX (1 - point->correlation, 0), ss) / determinant;
  point->variance_x = gcv_product (gcv_product (noise, yy), 8.0F / (gfloat) n);
  point->variance_y = gcv_product (gcv_product (noise, xx), 8.0F / (gfloat) n);
  return GCV_FLOW_SETTLED;
}

/* Ends a level that began at @start. One above the first that fails only leaves the guess as it
 * was, since finer detail may still hold the point. */
GCV_INLINE void
gcv_flow_end_level (GcvFlowPoint *point, gint level, GcvFlowState state, GcvFlowPlace start)
{
  if (state == GCV_FLOW_LOST)
    point->to = start;
  if (level == 0)
    point->is_alive = state == GCV_FLOW_SETTLED;
}

G_BEGIN_DECLS

GCV_ITEM_SIGNATURE (gcv_flow_launch, GcvFlowArgs);

G_END_DECLS
