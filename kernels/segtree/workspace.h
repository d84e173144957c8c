/* The device memory of the CUDA segmenter, and its stages.
 *
 * All rounds run in one cooperative kernel, so no count is read back and no launch is spent on a
 * round that is not needed. A picture's graph is implicit in the first round. After it, each warp
 * keeps the edges that are left of its own stretch of pixels, and shrinks that list in place. */
#pragma once

#include "common/arena.h"
#include "segtree/rules.h"

G_BEGIN_DECLS

#define GCV_SEGTREE_THREADS 512

/* Cleared for each frame. */
typedef struct {
  GcvSegtreeSummary summary;
  /* A pixel finds its region in the cut through this many levels, and then through `cut_map`. */
  guint32 cut_depth;
  gboolean has_cut_map;
  guint32 ignored_edges;
  /* For each byte of the ranks of a partial round. */
  guint32 histograms[GCV_MERGE_RANK_BITS / 8][256];
} GcvSegtreeState;

typedef struct {
  GcvSegtreeConfig config;
  /* As many as the device runs at once, and the pixels whose edges each of their warps keeps. */
  gint blocks, warp_pixels;
  GcvSegtreeState *state;
  guint32 *block_roots;

  /* By region of the round at hand. */
  GcvMetricColor *colors;
  guint64 *choices;
  guint32 *links, *root_numbers;
  GcvColorSum *sums[2];

  /* Each edge's two regions, and for the edge metric its weight. */
  guint32 *edge_ends, *edge_weights;

  /* Level 0's labels, and then each level's parents. */
  guint32 *parents;
  guint32 *cut_map, *spare_map;
  GcvRegionSum *region_sums;
} GcvSegtreeWorkspace;

/* For a workspace whose config and blocks are set. */
void gcv_segtree_workspace_layout (GcvSegtreeWorkspace *work, GcvArena *arena);

/* The blocks of the rounds' kernel that fit on the device, or 0 with @error set. */
gint gcv_segtree_resident_blocks (GError **error);

gboolean gcv_segtree_launch (const GcvSegtreeWorkspace *work, const GcvSegtreeFrame *frame,
    GcvStream stream, GError **error);

/* The hierarchy and, without a minimum size, the cut. Or else, from the pixels again, the cut
 * alone. */
void gcv_segtree_launch_rounds (const GcvSegtreeWorkspace *work, const GcvSegtreeFrame *frame,
    gboolean hierarchy, GcvStream stream);
void gcv_segtree_launch_results (
    const GcvSegtreeWorkspace *work, const GcvSegtreeFrame *frame, GcvStream stream);

G_END_DECLS
