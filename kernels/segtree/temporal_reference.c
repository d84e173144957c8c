#include "segtree/temporal_reference.h"

#include <stdlib.h>

#include "segtree/temporal_rules.h"

#define TILE GCV_MOTION_TILE
#define PATCH GCV_MOTION_PATCH

static guint32
find_shift (const GcvReshape *self, const GcvSegtreeConfig *config, gint left, gint top)
{
  guint8 now[TILE][TILE], before[PATCH][PATCH];
  guint32 best = G_MAXUINT32;

  for (gint y = 0; y < TILE; y++)
    for (gint x = 0; x < TILE; x++)
      now[y][x] = gcv_motion_sample (self->colors[gcv_clamped_pixel (config, left + x, top + y)]);
  for (gint y = 0; y < PATCH; y++)
    for (gint x = 0; x < PATCH; x++)
      before[y][x] = gcv_motion_sample (self->history.anchors[gcv_clamped_pixel (
          config, left + x - GCV_MOTION_RANGE, top + y - GCV_MOTION_RANGE)]);

  for (guint32 shift = 0; shift < GCV_MOTION_SIDE * GCV_MOTION_SIDE; shift++) {
    gint differences = 0;

    for (gint y = 0; y < TILE; y++) {
      const guint8 *row = &before[y + shift / GCV_MOTION_SIDE][shift % GCV_MOTION_SIDE];

      for (gint x = 0; x < TILE; x++)
        differences += abs (now[y][x] - row[x]);
    }
    best = MIN (best, gcv_motion_rank (differences, shift));
  }
  return best & 0xff;
}

static void
move_tile (const GcvReshape *self, const GcvSegtreeConfig *config, gint tile_x, gint tile_y)
{
  const gint left = gcv_motion_window (tile_x, config->width),
             top = gcv_motion_window (tile_y, config->height);
  const guint32 shift = find_shift (self, config, left, top);
  gint lightening = 0;

  for (gint y = top; y < top + TILE; y++)
    for (gint x = left; x < left + TILE; x++) {
      const gint source
          = gcv_clamped_pixel (config, x + gcv_motion_dx (shift), y + gcv_motion_dy (shift));

      lightening += self->colors[gcv_clamped_pixel (config, x, y)].c[0]
          - self->history.anchors[source].c[0];
    }
  for (gint y = tile_y; y < MIN (tile_y + TILE, config->height); y++)
    for (gint x = tile_x; x < MIN (tile_x + TILE, config->width); x++)
      gcv_move_pixel (self, config, shift, lightening, x, y);
}

void
gcv_temporal_reference_follow (
    const GcvReshape *self, const GcvSegtreeConfig *config, guint32 pieces, GcvSpatialCost cost)
{
  const gint width = config->width, pixels = width * config->height;

  for (gint y = 0; y < config->height; y += TILE)
    for (gint x = 0; x < width; x += TILE)
      move_tile (self, config, x, y);

  memset (self->changes, 0, pieces * sizeof *self->changes);
  for (gint i = 0; i < pixels; i++)
    self->changes[self->pieces[i]] += gcv_pixel_change (self, i);

  memset (self->choices, 0xff, pieces * sizeof *self->choices);
  for (gint i = 0; i < pixels; i++)
    if (self->changes[self->pieces[i]] > 0) {
      const guint64 vote = gcv_pixel_vote (self, config, cost, i % width, i / width);

      self->choices[self->pieces[i]] = MIN (self->choices[self->pieces[i]], vote);
    }
  for (gint i = 0; i < pixels; i++)
    gcv_revise_pixel (self, i);
}

void
gcv_temporal_reference_remember (
    const GcvReshape *self, const GcvSegtreeConfig *config, guint32 regions)
{
  for (gint i = 0; i < config->width * config->height; i++)
    gcv_remember_pixel (self, i);
  for (guint32 region = 0; region < regions; region++)
    gcv_remember_region (self, region);
  *self->history.count = regions;
}
