#include "segtree/workspace.h"

#include "common/device.h"
#include "common/trace.h"

#define WARP 32

void
gcv_segtree_workspace_layout (GcvSegtreeWorkspace *work, GcvArena *arena)
{
  const GcvSegtreeParams *params = &work->config.params;
  const gint pixels = work->config.width * work->config.height,
             warps = work->blocks * GCV_SEGTREE_THREADS / WARP;
  const gboolean by_edge = params->metric == GCV_SEGTREE_METRIC_EDGE,
                 has_min_size = params->min_size > 1;

  work->warp_pixels = gcv_round_up (
      gcv_div_up (work->config.is_graph ? work->config.max_edges / 2 + 1 : pixels, warps), WARP);
  const gsize edges = MAX ((gsize) 2 * warps * work->warp_pixels, GCV_SEGTREE_PAIR_SLOTS);

  work->state = GCV_ARENA_NEW (arena, GcvSegtreeState, 1);
  work->block_roots = GCV_ARENA_NEW (arena, guint32, work->blocks);
  work->colors = GCV_ARENA_NEW (arena, GcvMetricColor, pixels);
  work->choices = GCV_ARENA_NEW (arena, guint64, pixels);
  work->links = GCV_ARENA_NEW (arena, guint32, pixels);
  work->root_numbers = GCV_ARENA_NEW (arena, guint32, pixels);
  /* A full round at least halves the regions. */
  for (gint i = 0; i < 2; i++)
    work->sums[i] = GCV_ARENA_NEW (arena, GcvColorSum,
        has_min_size  ? pixels
            : by_edge ? 0
                      : (pixels / 2 >> i) + 1);
  work->edge_ends = GCV_ARENA_NEW (arena, guint32, 2 * edges);
  work->edge_weights = GCV_ARENA_NEW (arena, guint32, by_edge ? edges : 0);
  /* Components that are finished stay in every later level. */
  work->parents = GCV_ARENA_NEW (
      arena, guint32, (gsize) pixels * (work->config.is_graph ? g_bit_storage (pixels) + 1 : 2));
  work->cut_map = GCV_ARENA_NEW (arena, guint32, pixels);
  work->spare_map = GCV_ARENA_NEW (arena, guint32, has_min_size ? pixels : 0);
  work->region_sums = GCV_ARENA_NEW (arena, GcvRegionSum, work->config.capacity);
  work->reshape
      = (GcvReshape){ .colors = work->colors, .choices = work->choices, .links = work->links };
  if (gcv_reshapes (params))
    gcv_reshape_layout (&work->reshape, &work->config, arena);
}

/* Follows gcv_reshape_reference_run(). */
static void
launch_reshape (const GcvSegtreeWorkspace *work, const GcvPicture *picture, GcvStream stream)
{
  GCV_TRACE ("segtree reshape");
  const GcvSegtreeFrame plain_cut
      = { .results.labels = { work->reshape.labels, work->config.width * sizeof (guint32) } };

  gcv_reshape_launch_read (work, picture, stream);
  if (work->config.params.compactness > 0 || work->reshape.has_history) {
    gcv_reshape_launch_pieces (work, GCV_PIECES_FINE, stream);
    if (work->reshape.has_history) {
      gcv_reshape_launch_follow (work, stream);
      gcv_reshape_launch_pieces (work, GCV_PIECES_PARTS, stream);
      gcv_reshape_launch_pieces (work, GCV_PIECES_MORE_PARTS, stream);
    }
    gcv_reshape_launch_merge (work, stream);
  } else {
    gcv_segtree_launch_labels (work, &plain_cut, stream);
  }
  gcv_reshape_launch_finish (work, stream);
}

gboolean
gcv_segtree_launch (
    const GcvSegtreeWorkspace *work, const GcvSegtreeFrame *frame, GcvStream stream, GError **error)
{
  if (!gcv_stream_zero (stream, work->state, sizeof *work->state, error)
      || (frame->results.regions
          && !gcv_stream_zero (
              stream, work->region_sums, work->config.capacity * sizeof *work->region_sums, error)))
    return FALSE;

  gcv_segtree_launch_rounds (work, frame, TRUE, stream);
  if (work->config.params.min_size > 1)
    gcv_segtree_launch_rounds (work, frame, FALSE, stream);

  GcvSegtreeWorkspace finished = *work;
  if (gcv_reshapes (&work->config.params)) {
    launch_reshape (work, &frame->picture, stream);
    finished.cut_map = work->reshape.labels;
  }
  gcv_segtree_launch_results (&finished, frame, stream);
  return gcv_check_launches (error);
}
