/* Moves a tile of the last frame with the picture, on the host. The compiler vectorises the search.
 */
#pragma once

#include <stdlib.h>

#include "segtree/temporal_rules.h"

static inline guint32
gcv_find_shift (const GcvReshape *self, const GcvSegtreeConfig *config, gint left, gint top)
{
  guint8 now[GCV_MOTION_TILE][GCV_MOTION_TILE], before[GCV_MOTION_PATCH][GCV_MOTION_PATCH];
  guint32 best = G_MAXUINT32;

  for (gint y = 0; y < GCV_MOTION_TILE; y++)
    for (gint x = 0; x < GCV_MOTION_TILE; x++)
      now[y][x] = gcv_motion_sample (self->colors[gcv_clamped_pixel (config, left + x, top + y)]);
  for (gint y = 0; y < GCV_MOTION_PATCH; y++)
    for (gint x = 0; x < GCV_MOTION_PATCH; x++)
      before[y][x] = gcv_motion_sample (self->history.anchors[gcv_clamped_pixel (
          config, left + x - GCV_MOTION_RANGE, top + y - GCV_MOTION_RANGE)]);

  for (guint32 shift = 0; shift < GCV_MOTION_SIDE * GCV_MOTION_SIDE; shift++) {
    gint differences = 0;

    for (gint y = 0; y < GCV_MOTION_TILE; y++) {
      const guint8 *row = &before[y + shift / GCV_MOTION_SIDE][shift % GCV_MOTION_SIDE];

#pragma GCC unroll 1
      for (gint x = 0; x < GCV_MOTION_TILE; x++)
        differences += abs (now[y][x] - row[x]);
    }
    best = MIN (best, gcv_motion_rank (differences, shift));
  }
  return best & 0xff;
}

static inline void
gcv_move_tile (const GcvReshape *self, const GcvSegtreeConfig *config, gint tile_x, gint tile_y)
{
  const gint left = gcv_motion_window (tile_x, config->width),
             top = gcv_motion_window (tile_y, config->height);
  const guint32 shift = gcv_find_shift (self, config, left, top);
  gint lightening = 0;

  for (gint y = top; y < top + GCV_MOTION_TILE; y++)
    for (gint x = left; x < left + GCV_MOTION_TILE; x++) {
      const gint source
          = gcv_clamped_pixel (config, x + gcv_motion_dx (shift), y + gcv_motion_dy (shift));

      lightening += self->colors[gcv_clamped_pixel (config, x, y)].c[0]
          - self->history.anchors[source].c[0];
    }
  for (gint y = tile_y; y < MIN (tile_y + GCV_MOTION_TILE, config->height); y++)
    for (gint x = tile_x; x < MIN (tile_x + GCV_MOTION_TILE, config->width); x++)
      gcv_move_pixel (self, config, shift, lightening, x, y);
}
