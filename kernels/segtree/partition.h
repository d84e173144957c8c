/* A partition of a picture or a graph for the CPU backend, which rounds of merging make coarser.
 *
 * A round costs in proportion to the regions that are left, since their borders are a list of edges
 * that shrinks with them. The regions are dealt to bands. Those of a band have consecutive numbers,
 * and only its task writes to them. What crosses bands is little, and the caller does it between
 * the tasks, so nothing needs a lock and no result depends on the bands. */
#pragma once

#include "common/arena.h"
#include "common/isa.h"
#include "segtree/rules.h"

typedef struct {
  guint32 a, b, weight;
} GcvBorder;

/* An exit is a region that merges into one of another band. Until the caller joins the two, it is
 * numbered like a root, but after all the roots. */
typedef struct __attribute__ ((aligned (64))) {
  guint32 first, end;
  guint32 roots, exits, first_root, first_exit;
  gsize first_border;
  guint32 borders, crossings, ignored;
  guint64 merged_weight;
} GcvBand;

/* Which regions merge with the neighbours that they have chosen. */
typedef struct {
  /* Those with fewer pixels, and of no higher rank. */
  guint64 size_limit, last_rank;
  /* See gcv_is_on_the_move(). */
  gboolean is_cautious;
  guint32 round;
} GcvMergeRule;

#define GCV_MERGE_ALL ((GcvMergeRule){ G_MAXUINT64, G_MAXUINT64, FALSE, 0 })
/* Past this many, the maps are composed into one. */
#define GCV_MAX_MAPS 32

typedef struct {
  const GcvSegtreeConfig *config;
  const GcvGraph *graph;
  guint32 pixels, count;
  gint n_bands;
  GcvBand *bands;
  /* Whether the regions are still a picture's pixels, which have no sums and no list of borders. */
  gboolean is_grid;

  GcvMetricColor *colors;
  /* By region. */
  GcvColorSum *sums, *next_sums;
  GcvMetricColor *means;
  guint64 *choices;
  guint32 *links, *exits, *exit_roots;
  /* Each band has its own part of these. A crossing is the index of a border that leaves the band.
   */
  GcvBorder *borders;
  guint32 *crossings;

  /* One after the other, the maps that lead from the pixels to the regions, each from the numbers
   * of one round to those of the next. The last start is that of the free room. */
  guint32 *maps;
  gsize map_starts[GCV_MAX_MAPS + 1];
  gint n_maps;

  /* Of the round under way. */
  GcvMergeRule rule;
  guint32 next_count;
} GcvPartition;

void gcv_partition_layout (GcvPartition *self, const GcvSegtreeConfig *config, GcvArena *arena);
/* Makes each pixel or node a region. A picture's colours must be there. */
void gcv_partition_start (
    GcvPartition *self, const GcvSegtreeConfig *config, const GcvGraph *graph);

/* A round is these steps. Those before gcv_partition_advance() leave the partition as it is, so
 * they can be tried with more than one rule. */
void gcv_partition_choose (GcvPartition *self);
/* Returns how many regions merge. */
guint32 gcv_partition_link (GcvPartition *self, GcvMergeRule rule);
/* Links again, with only the @wanted lightest of those merges. */
void gcv_partition_keep_lightest (GcvPartition *self, guint32 wanted);
/* Returns each region's new number. */
const guint32 *gcv_partition_merge (GcvPartition *self);
/* Returns the summed weight of the merges. */
guint64 gcv_partition_advance (GcvPartition *self);

/* Each pixel's region; or if @is_merged, the one that it is about to have. Not between linking
 * and merging. */
void gcv_partition_write_labels (GcvPartition *self, gboolean is_merged, GcvPlane labels);

/* For a GcvPartition of pixels: the choices of a band. */
GCV_DECLARE_VECTOR_TASK (gcv_choose_among_pixels);
