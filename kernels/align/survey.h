/* The first look at a pair, on the top level of its pyramids.
 *
 * The left view is cut into cells, so that no one object has most of the points. Each cell's best
 * corner is sought in the right view: along the whole row, since the views may be swapped or the
 * scene too near, and some rows up and down. Lucas-Kanade then refines what was found. */
#pragma once

#include "common/for_each.h"
#include "flow/flow.h"

#define GCV_SURVEY_MAX_CELLS 400
/* Of the top level. */
#define GCV_SURVEY_MAX_WIDTH 512
/* The side of the block that is sought, and the rows searched above and below it. */
#define GCV_SURVEY_BLOCK 8
#define GCV_SURVEY_REACH 5
#define GCV_SURVEY_BAND (GCV_SURVEY_BLOCK + 2 * GCV_SURVEY_REACH)
/* The side of the square at a block's middle that must hold the corner. */
#define GCV_SURVEY_CORE 4
/* Matches this many columns from the best are the same one. */
#define GCV_SURVEY_PEAK_RADIUS 2
/* The detail of a flat picture. */
#define GCV_SURVEY_FLAT 128

/* Sums over a cell of one view. */
typedef struct {
  /* The roughness on the top level and at as many places on the first. */
  guint32 coarse, fine;
  guint32 checksum;
} GcvCellSums;

typedef struct {
  GcvCellSums views[2];
  /* The places summed in each view. If the cell touches an empty border, this and its roughness
   * are 0. */
  guint32 areas[2];
  /* Whether the right view has something like the block, be it in several places. */
  gboolean is_seen;
} GcvCell;

typedef struct {
  GcvCell cells[GCV_SURVEY_MAX_CELLS];
  GcvFlowPoint points[GCV_SURVEY_MAX_CELLS];
} GcvSurvey;

typedef struct {
  /* The first and the top level of each view, and the number of the top one. */
  GcvLevel fine[2], coarse[2];
  gint level;
  /* The top levels without their brightness. Their rows have a word to spare. */
  GcvLevel details[2];
  gint columns, rows;
  GcvSurvey *survey;
} GcvSurveyArgs;

/* The upper left corners of the blocks that a cell chooses among. */
typedef struct {
  gint x, y, width, height;
} GcvCellBounds;

GCV_INLINE GcvCellBounds
gcv_cell_bounds (const GcvSurveyArgs *args, gint index)
{
  const gint column = index % args->columns, row = index / args->columns;
  const gint width = args->coarse->width - GCV_SURVEY_BLOCK + 1;
  const gint height = args->coarse->height - GCV_SURVEY_BLOCK + 1;
  const gint x = column * width / args->columns, y = row * height / args->rows;
  const GcvCellBounds bounds
      = { x, y, (column + 1) * width / args->columns - x, (row + 1) * height / args->rows - y };

  return bounds;
}

/* A pixel less the mean around it, squeezed so that contrast matters little. The right view's rows
 * follow the left's. */
GCV_INLINE void
gcv_detail_pixel (const GcvSurveyArgs *args, gint x, gint row)
{
  const gint side = row >= args->coarse->height, y = row - side * args->coarse->height;
  const GcvLevel *level = &args->coarse[side];
  const gint knee = 8 * 6;
  gint excess = 8 * gcv_level_at (level, x, y);

  for (gint dy = -2; dy <= 2; dy += 2)
    for (gint dx = -2; dx <= 2; dx += 2)
      excess -= dx || dy ? gcv_level_at (level, x + dx, y + dy) : 0;
  GCV_ROW (guint8, args->details[side].plane, y)
  [x] = (guint8) (GCV_SURVEY_FLAT + (GCV_SURVEY_FLAT - 1) * excess / (ABS (excess) + knee));
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_detail_pixel, GcvSurveyArgs)

/* Second differences, in which shading leaves no trace. */
GCV_INLINE gint
gcv_roughness_at (const GcvLevel *level, gint x, gint y)
{
  const guint8 *pixel = GCV_ROW (const guint8, level->plane, y) + x;
  const gssize pitch = (gssize) level->plane.pitch;

  return gcv_distance (pixel[-1] + pixel[1], 2 * *pixel)
      + gcv_distance (pixel[-pitch] + pixel[pitch], 2 * *pixel);
}

/* Adds the middle of the block at (x, y). */
GCV_INLINE void
gcv_cell_sums_add (GcvCellSums *sums, const GcvSurveyArgs *args, gint side, gint x, gint y)
{
  x += GCV_SURVEY_BLOCK / 2;
  y += GCV_SURVEY_BLOCK / 2;

  const guint32 coarse = gcv_roughness_at (&args->coarse[side], x, y);
  const guint32 fine = gcv_roughness_at (&args->fine[side], x << args->level, y << args->level);
  const guint32 pixel = GCV_ROW (const guint8, args->coarse[side].plane, y)[x];

  sums->coarse += coarse;
  sums->fine += fine;
  sums->checksum += (pixel << 20 ^ coarse << 10 ^ fine) * (2 * (x + 1021 * y) + 1);
}

/* Every other block in both directions is a candidate. */
GCV_INLINE gint
gcv_cell_count_candidates (GcvCellBounds cell)
{
  return gcv_div_up (cell.width, 2) * gcv_div_up (cell.height, 2);
}

GCV_INLINE GcvFlowPlace
gcv_cell_candidate (GcvCellBounds cell, gint index)
{
  const gint columns = gcv_div_up (cell.width, 2);
  const GcvFlowPlace block = { cell.x + 2 * (index % columns), cell.y + 2 * (index / columns) };

  return block;
}

#define GCV_CANDIDATE_BITS 12

/* The least of these keys is the cell's best corner. Its low bits are @index. */
GCV_INLINE guint32
gcv_candidate_key (const GcvSurveyArgs *args, GcvCellBounds cell, gint index)
{
  const GcvFlowPlace block = gcv_cell_candidate (cell, index);
  const gint margin = (GCV_SURVEY_BLOCK - GCV_SURVEY_CORE) / 2;
  const gssize pitch = (gssize) args->coarse->plane.pitch;
  gint xx = 0, xy = 0, yy = 0;

  for (gint row = 0; row < GCV_SURVEY_CORE; row++)
    for (gint column = 0; column < GCV_SURVEY_CORE; column++) {
      const guint8 *pixel = GCV_ROW (const guint8, args->coarse->plane, block.y + margin + row)
          + block.x + margin + column;
      const gint dx = pixel[1] - pixel[-1], dy = pixel[pitch] - pixel[-pitch];

      xx += dx * dx;
      xy += dx * dy;
      yy += dy * dy;
    }

  /* About the lesser eigenvalue, and under 2^20. */
  const guint32 strength = (guint32) (((gint64) xx * yy - (gint64) xy * xy) / (xx + yy + 1));
  return ~strength << GCV_CANDIDATE_BITS | (guint32) index;
}

#define GCV_MATCH_ROW_BITS 4
#define GCV_MATCH_COST_SHIFT (GCV_MATCH_ROW_BITS + 9)

/* The least of these keys is the best match. @cost is the sum of absolute differences from the
 * right block at @x, and at @row of the band. */
GCV_INLINE guint32
gcv_match_key (guint32 cost, gint x, gint row)
{
  return cost << GCV_MATCH_COST_SHIFT | x << GCV_MATCH_ROW_BITS | row;
}

GCV_INLINE gint
gcv_match_column (guint32 key)
{
  return (gint) (key % (1 << GCV_MATCH_COST_SHIFT) >> GCV_MATCH_ROW_BITS);
}

GCV_INLINE gboolean
gcv_match_is_rival (guint32 key, guint32 best)
{
  return gcv_distance (gcv_match_column (key), gcv_match_column (best)) > GCV_SURVEY_PEAK_RADIUS;
}

/* A row of the right view's band around the @block. Outside the picture, the edge is repeated. */
GCV_INLINE const guint8 *
gcv_band_row (const GcvSurveyArgs *args, GcvFlowPlace block, gint row)
{
  return GCV_ROW (const guint8, args->details[1].plane,
      gcv_clamp (block.y - GCV_SURVEY_REACH + row, 0, args->coarse->height - 1));
}

/* The pixel of the first level at the middle of a block. */
GCV_INLINE gint
gcv_block_middle (const GcvSurveyArgs *args, gint corner, gint length)
{
  return gcv_clamp ((corner + GCV_SURVEY_BLOCK / 2) * (1 << args->level), 0, length - 1)
      * GCV_FLOW_SCALE;
}

/* Whether some pixels from (x, y) to a point on the picture's edge are all black. */
GCV_INLINE gboolean
gcv_is_black_up_to (const GcvLevel *level, gint x, gint y, gint edge_x, gint edge_y)
{
  const gint steps = 5;
  gint gray = 0;

  for (gint i = 0; i <= steps; i++)
    gray |= gcv_level_at (level, x + (edge_x - x) * i / steps, y + (edge_y - y) * i / steps);
  return gray == 0;
}

/* Whether any of the @blocks comes near the black that rectification leaves around a view. Its
 * outline has corners too, but those are not the scene's. */
GCV_INLINE gboolean
gcv_touches_border (const GcvSurveyArgs *args, gint side, GcvCellBounds blocks)
{
  const GcvLevel *level = &args->fine[side];
  const gint margin = 2, far = GCV_SURVEY_BLOCK + 2 * margin - 1, scale = 1 << args->level;
  gboolean touches = FALSE;

  for (gint corner = 0; corner < 4; corner++) {
    const gint x = (blocks.x - margin + corner % 2 * (blocks.width + far)) * scale;
    const gint y = (blocks.y - margin + corner / 2 * (blocks.height + far)) * scale;

    touches |= gcv_level_at (level, x, y) == 0
        && (gcv_is_black_up_to (level, x, y, 2 * x < level->width ? 0 : level->width, y)
            || gcv_is_black_up_to (level, x, y, x, 2 * y < level->height ? 0 : level->height));
  }
  return touches;
}

GCV_INLINE void
gcv_survey_conclude_view (const GcvSurveyArgs *args, gint index, gint side, GcvCellSums sums)
{
  const GcvCellBounds bounds = gcv_cell_bounds (args, index);
  const gboolean is_empty = gcv_touches_border (args, side, bounds);
  const GcvCellSums no_detail = { 0, 0, sums.checksum };
  GcvCell *cell = &args->survey->cells[index];

  cell->views[side] = is_empty ? no_detail : sums;
  cell->areas[side] = is_empty ? 0 : bounds.width * bounds.height;
}

/* Writes the point of cell @index. @flat_cost is that of its block against a flat one. */
GCV_INLINE void
gcv_survey_conclude (const GcvSurveyArgs *args, gint index, GcvFlowPlace block, guint32 flat_cost,
    guint32 best, guint32 rival)
{
  const gint width = args->fine->width, height = args->fine->height;
  const guint32 cost = best >> GCV_MATCH_COST_SHIFT;
  const GcvCellBounds from = { block.x, block.y, 1, 1 };
  const GcvCellBounds to = { gcv_match_column (best),
    block.y - GCV_SURVEY_REACH + (gint) (best % (1 << GCV_MATCH_ROW_BITS)), 1, 1 };
  const gboolean is_clear = cost < flat_cost && 10 * cost < 9 * (rival >> GCV_MATCH_COST_SHIFT);
  const GcvFlowPoint point = { { gcv_block_middle (args, from.x, width),
                                   gcv_block_middle (args, from.y, height) },
    { gcv_block_middle (args, to.x, width), gcv_block_middle (args, to.y, height) },
    is_clear && !gcv_touches_border (args, 0, from) && !gcv_touches_border (args, 1, to), 0, 0, 0 };

  args->survey->cells[index].is_seen = 5 * cost < 2 * flat_cost;
  args->survey->points[index] = point;
}

G_BEGIN_DECLS

/* For each cell, once the details are there. */
GCV_ITEM_SIGNATURE (gcv_survey_launch, GcvSurveyArgs);
GCV_ITEM_SIGNATURE (gcv_survey_reference, GcvSurveyArgs);
GCV_ITEM_SIGNATURE (gcv_survey_on_threads, GcvSurveyArgs);

G_END_DECLS
