/* The per-pixel definitions of SGM, shared by the reference and the kernels. */
#pragma once

#include <gcv/sgm.h>

#include "common/inline.h"

#define GCV_SGM_MAX_DISPARITIES 512
/* What a gint16 of sixteenths holds. */
#define GCV_DISPARITY_LIMIT 2047
#define GCV_CENSUS_RADIUS_X 4
#define GCV_CENSUS_RADIUS_Y 3
/* The low bits of a word of GCV_CENSUS_GRADIENT. */
#define GCV_GRADIENT_BITS 10
/* The sum of a disparity that is not in the range. */
#define GCV_SGM_NO_SUM G_MAXUINT16
/* The confidence of a rejected match that the median replaces. */
#define GCV_SGM_FILLED_CONFIDENCE 1

typedef struct {
  gint width, height;
  /* Checked, and with no GCV_SGM_TUNED left. */
  GcvSgmParams params;
} GcvSgmConfig;

typedef struct {
  GcvPlane left, right, disparity, confidence;
  /* For the narrow search. */
  GcvPlane guide;
} GcvSgmFrame;

GCV_INLINE gboolean
gcv_sgm_inside (const GcvSgmConfig *config, gint x, gint y)
{
  return (guint) x < (guint) config->width && (guint) y < (guint) config->height;
}

/* Paths 0 to 3 run right, left, down and up; 4 to 7 run diagonally. */
GCV_INLINE gint
gcv_sgm_path_dx (gint path)
{
  return path == 2 || path == 3 ? 0 : 1 - 2 * (path % 2);
}

GCV_INLINE gint
gcv_sgm_path_dy (gint path)
{
  if (path < 2)
    return 0;
  return path == 2 || path == 4 || path == 5 ? 1 : -1;
}

/* Whether the neighbour at (dx, dy) gives a bit. The bit is set if the neighbour is darker than the
 * centre or, for the symmetric census, than the opposite neighbour. */
GCV_INLINE gboolean
gcv_census_uses (GcvCensus census, gint dx, gint dy)
{
  switch (census) {
    case GCV_CENSUS_SPARSE:
      return (dx != 0 || dy != 0) && (dx + dy) % 2 == 0;
    case GCV_CENSUS_FULL:
      return dx != 0 || dy != 0;
    case GCV_CENSUS_QUADRANTS:
      return dx != 0 && dy != 0;
    case GCV_CENSUS_GRADIENT:
      return (dx != 0 || dy != 0) && (dx + dy) % 2 == 0 && dx != -3 && dx != 3;
    default:
      return dy < 0 || (dy == 0 && dx < 0);
  }
}

GCV_INLINE gint
gcv_census_bits (GcvCensus census)
{
  switch (census) {
    case GCV_CENSUS_SPARSE:
      return 30;
    case GCV_CENSUS_FULL:
      return 62;
    case GCV_CENSUS_QUADRANTS:
      return 48;
    case GCV_CENSUS_GRADIENT:
      return 22 + GCV_GRADIENT_BITS;
    default:
      return 31;
  }
}

/* A thermometer code of a pixel's horizontal Sobel gradient: the bits in which two codes differ
 * count the thresholds between the gradients. So the matcher needs no second kind of cost. */
GCV_INLINE guint32
gcv_gradient_code (gint gradient, gint bit_depth)
{
  const gint thresholds[GCV_GRADIENT_BITS] = { -39, -19, -9, -4, -1, 2, 5, 10, 20, 40 };
  const gint steps = gradient < 0 ? -(-gradient >> (bit_depth - 8)) : gradient >> (bit_depth - 8);
  guint32 code = 0;

  for (gint i = 0; i < GCV_GRADIENT_BITS; i++)
    code = code << 1 | (guint32) (steps - thresholds[i]) >> 31;
  return code;
}

/* A little under a random match's cost, so that surfaces carry on into the unseen margin. */
GCV_INLINE gint
gcv_sgm_outside_cost (GcvCensus census)
{
  return gcv_census_bits (census) * 2 / 5;
}

/* The difference of two samples in 8-bit steps. */
GCV_INLINE gint
gcv_sgm_intensity_step (const GcvSgmParams *params, gint a, gint b)
{
  return MIN (gcv_distance (a, b) >> (params->bit_depth - 8), 255);
}

GCV_INLINE gint
gcv_sgm_p2 (const GcvSgmParams *params, gint intensity_step)
{
  if (params->p2_edge == 0)
    return params->p2;

  const gint lowered = params->p2 * params->p2_edge / (params->p2_edge + intensity_step);
  return MAX (lowered, MIN (params->p1, params->p2));
}

/* 0 for a winner that is not unique, else 1 to 255. @rival is the least sum further than one
 * disparity from the winner. */
GCV_INLINE gint
gcv_sgm_confidence (const GcvSgmParams *params, guint best, guint rival)
{
  if (rival == GCV_SGM_NO_SUM)
    return 255;
  if (rival * (100 - params->uniqueness) < best * 100)
    return 0;
  return (gint) (1 + 254 * (rival - best) / MAX (rival, 1U));
}

/* Sixteenths from the winner to the tip of the V through its sum and its neighbours'. The winner is
 * the first least sum, so @below is greater than @best. */
GCV_INLINE gint
gcv_sgm_subpixel (const GcvSgmParams *params, guint below, guint best, guint above)
{
  if (!params->subpixel || below == GCV_SGM_NO_SUM || above == GCV_SGM_NO_SUM)
    return 0;

  const guint slope = MAX (MAX (below, above) - best, 1U);
  const gint offset
      = (gint) ((GCV_DISPARITY_SCALE * gcv_distance ((gint) below, (gint) above) + slope)
          / (2 * slope));
  return below > above ? offset : -offset;
}

/* @confidences may have no data. */
GCV_INLINE void
gcv_sgm_write_result (
    GcvPlane disparities, GcvPlane confidences, gint x, gint y, gint disparity, gint confidence)
{
  GCV_ROW (gint16, disparities, y)[x] = (gint16) disparity;
  if (confidences.data)
    gcv_set_gray (confidences, 8, x, y, disparity == GCV_DISPARITY_HOLE ? 0 : confidence);
}
