#include "segtree/reshape.h"

void
gcv_reshape_layout (GcvReshape *self, const GcvSegtreeConfig *config, GcvArena *arena)
{
  const gsize pixels = (gsize) config->width * config->height, regions = config->capacity;

  self->labels = GCV_ARENA_NEW (arena, guint32, pixels);
  self->pieces = GCV_ARENA_NEW (arena, guint32, pixels);
  self->sums = GCV_ARENA_NEW (arena, GcvShapeSum, pixels);
  self->shapes = GCV_ARENA_NEW (arena, GcvShape, pixels);
  self->numbers = GCV_ARENA_NEW (arena, guint32, pixels);
  self->losses = GCV_ARENA_NEW (arena, guint32, regions);
  self->inherited = GCV_ARENA_NEW (arena, guint32, regions);
  self->free_numbers = GCV_ARENA_NEW (arena, guint32, regions);
  if (!config->params.temporal)
    return;

  self->history.count = GCV_ARENA_NEW (arena, guint32, 1);
  self->history.labels = GCV_ARENA_NEW (arena, guint32, pixels);
  self->history.anchors = GCV_ARENA_NEW (arena, GcvMetricColor, pixels);
  self->history.shapes = GCV_ARENA_NEW (arena, GcvShape, regions);
  self->history.ages = GCV_ARENA_NEW (arena, guint32, regions);
  self->anchors = GCV_ARENA_NEW (arena, GcvMetricColor, pixels);
  self->stirred = GCV_ARENA_NEW (arena, guint8, pixels);
  self->changes = GCV_ARENA_NEW (arena, gint64, pixels);
  self->heirs = GCV_ARENA_NEW (arena, guint64, regions);
}
