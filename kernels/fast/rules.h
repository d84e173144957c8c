/* The definitions of FAST that the reference and the kernels share. */
#pragma once

#include <gcv/fast.h>
#include <math.h>

#include "common/inline.h"

#define GCV_FAST_RADIUS 3
#define GCV_FAST_RING 16
#define GCV_FAST_MAX_STRENGTH 254
/* Of the disc whose intensity centroid gives the angle, as in ORB. */
#define GCV_FAST_PATCH_RADIUS 15

typedef struct {
  gint width, height;
  /* Level 0 is the caller's. */
  GcvPlane gray;
} GcvFastLevel;

typedef struct {
  gint width, height;
  GcvFastParams params;
  /* Those large enough to hold a corner. */
  gint n_levels;
  GcvFastLevel levels[GCV_FAST_MAX_LEVELS];
} GcvFastConfig;

typedef struct {
  GcvKeypoint *keypoints;
  gfloat *angles;
  GcvKeypointCounts *counts;
} GcvFastResults;

/* Pixel @index of the circle, clockwise from the top: 0 1 2 3 3 3 2 1 0 -1 ... */
GCV_INLINE gint
gcv_fast_ring_dx (gint index)
{
  const gint offset = MIN (MIN (index % 8, 8 - index % 8), GCV_FAST_RADIUS);

  return index % GCV_FAST_RING < 8 ? offset : -offset;
}

GCV_INLINE gint
gcv_fast_ring_dy (gint index)
{
  return -gcv_fast_ring_dx (index + 4);
}

/* The largest threshold that an arc of this least @contrast passes, or -1 if none. */
GCV_INLINE gint
gcv_fast_strength (const GcvFastParams *params, gint contrast)
{
  return contrast <= 0 ? -1
                       : MIN ((contrast - 1) >> (params->bit_depth - 8), GCV_FAST_MAX_STRENGTH);
}

/* -1 where there is no corner. The pixel has a whole ring. */
GCV_INLINE gint
gcv_fast_strength_at (const GcvFastParams *params, const GcvFastLevel *level, gint x, gint y)
{
  const gint centre = gcv_gray_at (level->gray, params->bit_depth, x, y);
  gint differences[2 * GCV_FAST_RING], contrast = 0;

  for (gint i = 0; i < GCV_FAST_RING; i++)
    differences[i] = differences[i + GCV_FAST_RING]
        = gcv_gray_at (
              level->gray, params->bit_depth, x + gcv_fast_ring_dx (i), y + gcv_fast_ring_dy (i))
        - centre;

  for (gint first = 0; first < GCV_FAST_RING; first++) {
    gint brighter_by = G_MAXINT, darker_by = G_MAXINT;

    for (gint i = first; i < first + params->arc_length; i++) {
      brighter_by = MIN (brighter_by, differences[i]);
      darker_by = MIN (darker_by, -differences[i]);
    }
    contrast = MAX (contrast, MAX (brighter_by, darker_by));
  }

  const gint strength = gcv_fast_strength (params, contrast);
  return strength >= params->threshold ? strength : -1;
}

GCV_INLINE gboolean
gcv_fast_has_cells (const GcvFastParams *params)
{
  return params->cell_size > 0 && params->max_per_cell > 0;
}

GCV_INLINE gboolean
gcv_fast_compares_levels (const GcvFastConfig *config)
{
  return config->params.nonmax_levels && config->n_levels > 1;
}

GCV_INLINE gsize
gcv_fast_cell_count (const GcvFastConfig *config)
{
  const gint size = config->params.cell_size;

  return gcv_fast_has_cells (&config->params)
      ? (gsize) gcv_div_up (config->width, size) * gcv_div_up (config->height, size)
      : 0;
}

/* A level's first pixel that gcv_nearest() puts at or after @position. */
GCV_INLINE gint
gcv_fast_to_level (gint position, gint level_length, gint frame_length)
{
  return (2 * level_length * position + frame_length - 1) / (2 * frame_length);
}

GCV_INLINE GcvKeypoint
gcv_fast_keypoint (const GcvFastConfig *config, gint level, gint x, gint y, gint strength)
{
  const GcvKeypoint keypoint = {
    (guint16) gcv_nearest (x, config->levels[level].width, config->width),
    (guint16) gcv_nearest (y, config->levels[level].height, config->height),
    (guint16) strength,
    (guint16) level,
  };
  return keypoint;
}

/* Adds one column of the patch around @keypoint to its first moments. Edge pixels repeat outwards.
 */
GCV_INLINE void
gcv_fast_add_moments (const GcvFastConfig *config, GcvKeypoint keypoint, gint dx, gint moments[2])
{
  const GcvFastLevel *level = &config->levels[keypoint.level];
  const gint x = gcv_clamp (
      gcv_fast_to_level (keypoint.x, level->width, config->width) + dx, 0, level->width - 1);
  const gint y = gcv_fast_to_level (keypoint.y, level->height, config->height);

  for (gint dy = -GCV_FAST_PATCH_RADIUS; dy <= GCV_FAST_PATCH_RADIUS; dy++) {
    const gint gray = gcv_gray_at (
        level->gray, config->params.bit_depth, x, gcv_clamp (y + dy, 0, level->height - 1));
    const gint weight
        = dx * dx + dy * dy <= GCV_FAST_PATCH_RADIUS * GCV_FAST_PATCH_RADIUS ? gray : 0;

    moments[0] += dx * weight;
    moments[1] += dy * weight;
  }
}

GCV_INLINE gfloat
gcv_fast_angle (const gint moments[2])
{
  const gdouble degrees = atan2 ((gdouble) moments[1], (gdouble) moments[0]) * (180 / G_PI);
  const gfloat angle = (gfloat) (degrees < 0 ? degrees + 360 : degrees);

  return angle < 360 ? angle : 0;
}
