#include "segtree/temporal_reference.h"

#include "segtree/motion.h"

void
gcv_temporal_reference_follow (
    const GcvReshape *self, const GcvSegtreeConfig *config, guint32 pieces, GcvSpatialCost cost)
{
  const gint width = config->width, pixels = width * config->height;

  for (gint y = 0; y < config->height; y += GCV_MOTION_TILE)
    for (gint x = 0; x < width; x += GCV_MOTION_TILE)
      gcv_move_tile (self, config, x, y);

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
