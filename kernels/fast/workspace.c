#include "fast/workspace.h"

#include "common/device.h"

/* Goes by the number of cells, since their size can change without a new layout. */
static GcvFastStrips
lay_out_strips (const GcvFastConfig *config, GcvArena *arena)
{
  const gsize cells = gcv_fast_cell_count (config);
  GcvFastStrips strips = { 0 };

  if (cells > 0)
    strips.per_level
        = gcv_div_up (config->width * config->height / (gint) cells, GCV_FAST_STRIP_PIXELS);
  if (strips.per_level > 1) {
    const gsize count = cells * config->n_levels * strips.per_level;

    strips.histograms = GCV_ARENA_NEW (arena, guint32, cells * GCV_FAST_BINS);
    strips.ties = GCV_ARENA_NEW (arena, gint, count);
    strips.cutoffs = GCV_ARENA_NEW (arena, GcvFastCutoff, count);
  }
  return strips;
}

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
    work->masks[i].detected = gcv_fast_compares_levels (&work->config)
        ? GCV_ARENA_NEW (arena, guint32, pixels / 32)
        : work->masks[i].mask;
    work->masks[i].strengths = GCV_ARENA_NEW (arena, guint8, pixels);
    work->rows += level->height;
    work->tiles += tiles_across * gcv_div_up (level->height, GCV_FAST_TILE_HEIGHT);
  }
  work->counters = GCV_ARENA_NEW (arena, GcvFastCounters, 1);
  work->row_corners = GCV_ARENA_NEW (arena, gint, work->rows);
  work->row_ties = GCV_ARENA_NEW (arena, gint, work->rows);
  work->strips = lay_out_strips (&work->config, arena);
}

gboolean
gcv_fast_launch (
    const GcvFastWorkspace *work, const GcvFastResults *results, GcvStream stream, GError **error)
{
  const GcvFastParams *params = &work->config.params;

  if (work->tiles > 0) {
    gcv_fast_launch_pyramid (work, stream);
    gcv_fast_launch_detect (work, stream);
    if (gcv_fast_compares_levels (&work->config))
      gcv_fast_launch_compare_levels (work, stream);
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
