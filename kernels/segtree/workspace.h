/* The device memory of the CUDA segmenter, and its stages.
 *
 * All rounds run in one cooperative kernel, so no count is read back and no launch is spent on a
 * round that is not needed. A picture's graph is implicit in the first round. After it, each warp
 * keeps the edges that are left of its own stretch of pixels, and shrinks that list in place.
 *
 * Late rounds have few regions, and would do little but wait at grid-wide barriers. So the grid
 * hands them over to a single block, with each pair of neighbours once. */
#pragma once

#include "common/arena.h"
#include "segtree/reshape.h"

G_BEGIN_DECLS

#define GCV_SEGTREE_THREADS 512

/* The most regions that one block takes over, in its shared memory. A picture's graph is planar, so
 * they have under three times as many pairs, which leave the table half empty. */
#define GCV_SEGTREE_LATE_REGIONS 2560
#define GCV_SEGTREE_PAIR_BITS 14
#define GCV_SEGTREE_PAIR_SLOTS (1 << GCV_SEGTREE_PAIR_BITS)

/* Cleared for each frame. */
typedef struct {
  GcvSegtreeSummary summary;
  /* A pixel finds its region in the cut through this many levels, and then through `cut_map`. */
  guint32 cut_depth;
  gboolean has_cut_map;
  guint32 ignored_edges;
  /* Of reshape.h: the pieces at hand, and the regions that they merge into. */
  guint32 pieces, regions;
  /* For each byte of the ranks of a partial round. */
  guint32 histograms[GCV_MERGE_RANK_BITS / 8][256];
  /* What is handed over, if anything: the regions, and a hash table of their pairs. */
  guint32 late_regions;
  guint64 pairs[GCV_SEGTREE_PAIR_SLOTS];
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
  GcvReshape reshape;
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
/* The labels and the regions' sums alone. */
void gcv_segtree_launch_labels (
    const GcvSegtreeWorkspace *work, const GcvSegtreeFrame *frame, GcvStream stream);
void gcv_segtree_launch_results (
    const GcvSegtreeWorkspace *work, const GcvSegtreeFrame *frame, GcvStream stream);

/* The stages of reshape.h. The first reads the colours and the fine level's labels. */
void gcv_reshape_launch_read (
    const GcvSegtreeWorkspace *work, const GcvPicture *picture, GcvStream stream);
void gcv_reshape_launch_pieces (const GcvSegtreeWorkspace *work, GcvPieces kind, GcvStream stream);
void gcv_reshape_launch_follow (const GcvSegtreeWorkspace *work, GcvStream stream);
void gcv_reshape_launch_merge (const GcvSegtreeWorkspace *work, GcvStream stream);
/* Relaxes the borders, keeps the history, and makes the labels the cut for a `cut_map` that is
 * they. */
void gcv_reshape_launch_finish (const GcvSegtreeWorkspace *work, GcvStream stream);

G_END_DECLS
