#include "fast/workspace.h"

#include "common/device.h"

void
gcv_fast_workspace_layout (GcvFastWorkspace *work, GcvArena *arena)
{
  work->rows = work->tiles = 0;
  for (gint i = 0; i < work->config.n_levels; i++) {
    const GcvFastLevel *level = &work->config.levels[i];
    const gint tiles_across = gcv_div_up (level->width, GCV_FAST_TILE_WIDTH);
    const gsize pixels = (gsize) tiles_across * GCV_FAST_TILE_WIDTH * level->height;

    work->masks[i] = (GcvFastMask){ .first_row = work->rows,
      .first_tile = work->tiles,
      .row_words = tiles_across * GCV_FAST_TILE_WIDTH / 32 };
    work->masks[i].mask = GCV_ARENA_NEW (arena, guint32, pixels / 32);
    work->masks[i].strengths = GCV_ARENA_NEW (arena, guint8, pixels);
    work->rows += level->height;
    work->tiles += tiles_across * gcv_div_up (level->height, GCV_FAST_TILE_HEIGHT);
  }
  work->counters = GCV_ARENA_NEW (arena, GcvFastCounters, 1);
  work->row_corners = GCV_ARENA_NEW (arena, gint, work->rows);
  work->row_ties = GCV_ARENA_NEW (arena, gint, work->rows);
}

gboolean
gcv_fast_launch (
    const GcvFastWorkspace *work, const GcvFastResults *results, GcvStream stream, GError **error)
{
  const GcvFastParams *params = &work->config.params;

  if (work->tiles > 0) {
    gcv_fast_launch_detect (work, stream);
    if (gcv_fast_has_cells (params))
      gcv_fast_launch_cull_cells (work, stream);
    if (params->max_corners > 0)
      gcv_fast_launch_cull_frame (work, stream);
  }
  gcv_fast_launch_list (work, results, stream);
  if (params->orientation)
    gcv_fast_launch_angles (work, results, stream);
  return gcv_check_launches (error);
}
