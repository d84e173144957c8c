/* The device memory of the CUDA detector, and its stages.
 *
 * Corners are bits in a mask until the last stage lists them, so that the order of the list never
 * depends on which block ran first. Selection clears bits. The levels' rows are numbered through,
 * which makes row order the order of the list. */
#pragma once

#include "common/arena.h"
#include "fast/rules.h"

G_BEGIN_DECLS

#define GCV_FAST_TILE_WIDTH 128
#define GCV_FAST_TILE_HEIGHT 28
#define GCV_FAST_BINS (GCV_FAST_MAX_STRENGTH + 2)
/* A cell with more pixels than this is shared among blocks. */
#define GCV_FAST_STRIP_PIXELS 16384

typedef struct {
  /* Numbered through the levels. */
  gint first_row, first_tile;
  gint row_words;
  /* A bit for each pixel, and a strength for each set bit. */
  guint32 *mask;
  guint8 *strengths;
  /* The mask as the detector writes it. It is `mask` itself unless the levels are compared. */
  guint32 *detected;
} GcvFastMask;

/* All but `listed` are zero between frames. */
typedef struct {
  guint32 histogram[GCV_FAST_BINS];
  guint32 found, blocks_done, listed;
} GcvFastCounters;

/* Keep every corner above `strength`, and the first `ties` of those at it. */
typedef struct {
  gint strength, ties;
} GcvFastCutoff;

/* Large cells are cut into strips of whole rows, numbered through the levels in list order. */
typedef struct {
  /* Of one cell. The arrays exist only if this is over 1. */
  gint per_level;
  /* One for each cell, zero between frames. */
  guint32 *histograms;
  /* For each strip of each cell: its corners at the cell's cutoff, and its share of that cutoff. */
  gint *ties;
  GcvFastCutoff *cutoffs;
} GcvFastStrips;

typedef struct {
  GcvFastConfig config;
  GcvFastMask masks[GCV_FAST_MAX_LEVELS];
  gint rows, tiles;
  GcvFastCounters *counters;
  /* The set bits in each row, zero between frames; and those of the weakest strength to be kept. */
  gint *row_corners, *row_ties;
  GcvFastStrips strips;
} GcvFastWorkspace;

/* For a workspace whose config is set. */
void gcv_fast_workspace_layout (GcvFastWorkspace *work, GcvArena *arena);

gboolean gcv_fast_launch (
    const GcvFastWorkspace *work, const GcvFastResults *results, GcvStream stream, GError **error);

void gcv_fast_launch_pyramid (const GcvFastWorkspace *work, GcvStream stream);
void gcv_fast_launch_detect (const GcvFastWorkspace *work, GcvStream stream);
void gcv_fast_launch_compare_levels (const GcvFastWorkspace *work, GcvStream stream);
void gcv_fast_launch_cull_cells (const GcvFastWorkspace *work, GcvStream stream);
void gcv_fast_launch_cull_frame (const GcvFastWorkspace *work, GcvStream stream);
void gcv_fast_launch_list (
    const GcvFastWorkspace *work, const GcvFastResults *results, GcvStream stream);
void gcv_fast_launch_angles (
    const GcvFastWorkspace *work, const GcvFastResults *results, GcvStream stream);

G_END_DECLS
