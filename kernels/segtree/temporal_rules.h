/* How `temporal` follows the picture: the definitions that the reference and the kernels share. */
#pragma once

#include "segtree/reshape.h"

/* Each square tile finds where it was in the last frame, up to this many pixels away each way. */
#define GCV_MOTION_TILE 16
#define GCV_MOTION_RANGE 7
#define GCV_MOTION_SIDE (2 * GCV_MOTION_RANGE + 1)
#define GCV_MOTION_PATCH (GCV_MOTION_TILE + 2 * GCV_MOTION_RANGE)
/* In one frame, what a tile's lightness may change by without counting: the camera's exposure. */
#define GCV_MAX_EXPOSURE_STEP (2 * GCV_LAB_SCALE)

/* A piece has changed if its pixels' mean squared distance from their anchors is more than this,
 * plus a multiple of its variance, which stands for the noise. */
#define GCV_CHANGE_FLOOR (9 * GCV_LAB_SQUARE)
#define GCV_CHANGE_PER_VARIANCE 4

/* It then joins a region that lies under one of its pixels or, at a cost, this far from one. */
#define GCV_VOTE_PLACES 5
#define GCV_VOTE_REACH 3
#define GCV_VOTE_REACH_COST (4 * GCV_LAB_SQUARE)
/* If none is nearer than this, it is something new. */
#define GCV_VOTE_LIMIT (36 * GCV_LAB_SQUARE)

/* The pixel at a place that may be outside the picture. */
GCV_INLINE gint
gcv_clamped_pixel (const GcvSegtreeConfig *config, gint x, gint y)
{
  return gcv_clamp (y, 0, config->height - 1) * config->width + gcv_clamp (x, 0, config->width - 1);
}

/* The last tile of a row or column is matched whole, and so overlaps the one before. */
GCV_INLINE gint
gcv_motion_window (gint tile_start, gint length)
{
  return MAX (MIN (tile_start, length - GCV_MOTION_TILE), 0);
}

GCV_INLINE guint8
gcv_motion_sample (GcvMetricColor color)
{
  return (guint8) (color.c[0] / (GCV_LAB_SCALE / 2));
}

/* Shifts are numbered in raster order. */
GCV_INLINE gint
gcv_motion_dx (guint32 shift)
{
  return (gint) (shift % GCV_MOTION_SIDE) - GCV_MOTION_RANGE;
}

GCV_INLINE gint
gcv_motion_dy (guint32 shift)
{
  return (gint) (shift / GCV_MOTION_SIDE) - GCV_MOTION_RANGE;
}

/* From the sum of the samples' absolute differences: cost << 8 | shift. Rest is favoured, so that
 * noise moves nothing. */
GCV_INLINE guint32
gcv_motion_rank (guint32 differences, guint32 shift)
{
  const gint steps
      = gcv_distance (gcv_motion_dx (shift), 0) + gcv_distance (gcv_motion_dy (shift), 0);

  return (steps == 0 ? 3 * differences : 4 * differences + 400 + 16 * steps) << 8 | shift;
}

/* Brings one pixel of the last frame along. @lightening is summed over the tile's window. */
GCV_INLINE void
gcv_move_pixel (const GcvReshape *self, const GcvSegtreeConfig *config, guint32 shift,
    gint lightening, gint x, gint y)
{
  const gint dx = gcv_motion_dx (shift), dy = gcv_motion_dy (shift);
  const gint pixel = y * config->width + x, source = gcv_clamped_pixel (config, x + dx, y + dy);
  const gint step = gcv_clamp (lightening / (GCV_MOTION_TILE * GCV_MOTION_TILE),
      -GCV_MAX_EXPOSURE_STEP, GCV_MAX_EXPOSURE_STEP);
  GcvMetricColor anchor = self->history.anchors[source];

  anchor.c[0] = (guint16) gcv_clamp (anchor.c[0] + step, 0, 116 * GCV_LAB_SCALE);
  self->anchors[pixel] = anchor;
  self->labels[pixel] = self->history.labels[source];
  self->stirred[pixel] = dx != 0 || dy != 0;
}

/* What a pixel adds to its piece's change. */
GCV_INLINE gint64
gcv_pixel_change (const GcvReshape *self, guint32 pixel)
{
  const GcvMetricColor color = self->colors[pixel],
                       mean = gcv_shape_color (self->shapes[self->pieces[pixel]]);

  return (gint64) gcv_color_distance (color, self->anchors[pixel])
      - GCV_CHANGE_PER_VARIANCE * (gint64) gcv_color_distance (color, mean) - GCV_CHANGE_FLOOR;
}

/* The best region around a pixel for its piece to join, as a choice. */
GCV_INLINE guint64
gcv_pixel_vote (
    const GcvReshape *self, const GcvSegtreeConfig *config, GcvSpatialCost cost, gint x, gint y)
{
  const GcvShape piece = self->shapes[self->pieces[y * config->width + x]];
  guint64 best = GCV_NO_CHOICE;

  for (gint i = 0; i < GCV_VOTE_PLACES; i++) {
    const guint32 label = self->labels[gcv_clamped_pixel (config,
        x + GCV_VOTE_REACH * ((i == 1) - (i == 2)), y + GCV_VOTE_REACH * ((i == 3) - (i == 4)))];
    const guint64 distance = gcv_shape_distance (piece, self->history.shapes[label], cost)
        + (i > 0 ? GCV_VOTE_REACH_COST : 0);

    if (distance < (guint64) GCV_VOTE_LIMIT + cost.side / 2)
      best = MIN (best, gcv_choice ((guint32) distance, label));
  }
  return best;
}

/* Follows the vote of a piece that has changed. A new piece gets a label past the old ones. */
GCV_INLINE void
gcv_revise_pixel (const GcvReshape *self, guint32 pixel)
{
  const guint32 piece = self->pieces[pixel];

  if (self->changes[piece] <= 0)
    return;
  self->labels[pixel] = self->choices[piece] == GCV_NO_CHOICE ? *self->history.count + piece
                                                              : (guint32) self->choices[piece];
  self->anchors[pixel] = self->colors[pixel];
  self->stirred[pixel] = TRUE;
}

GCV_INLINE void
gcv_remember_pixel (const GcvReshape *self, guint32 pixel)
{
  self->history.labels[pixel] = self->labels[pixel];
  self->history.anchors[pixel] = (self->has_history ? self->anchors : self->colors)[pixel];
}

GCV_INLINE void
gcv_remember_region (const GcvReshape *self, guint32 region)
{
  const guint32 age = self->has_history && self->inherited[region] ? self->history.ages[region] : 0;

  self->history.shapes[region] = self->shapes[region];
  self->history.ages[region] = MIN (age, G_MAXUINT32 - 1) + 1;
}
