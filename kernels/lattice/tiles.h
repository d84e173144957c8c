/* The CUDA lattice for pictures, which is built and used once a frame.
 *
 * The pixels of a tile share most of their vertices. So a block finds its tile's distinct vertices
 * in shared memory, splats onto them there, and leaves one record for each. Only records go through
 * the global hash table, and features and values never reach global memory. Vertices are numbered
 * in the order of their records, which keeps a blur's neighbours close together.
 *
 * Names are those of workspace.h. All sums whose order varies are in fixed point. */
#pragma once

#include "common/arena.h"
#include "lattice/guided.h"
#include "lattice/rules.h"

G_BEGIN_DECLS

#define GCV_TILE_WIDTH 32
#define GCV_TILE_HEIGHT 8
/* A corner's word has its record's number in these bits, and its weight in the rest. */
#define GCV_TILE_NUMBER_BITS 11
#define GCV_TILE_WEIGHT_ONE (G_MAXUINT32 >> GCV_TILE_NUMBER_BITS)

typedef struct __attribute__ ((aligned (16))) {
  guint64 name;
  /* The first record with this name to be entered, and the number of their vertex. */
  guint32 owner, vertex;
} GcvTileRecord;

typedef struct {
  guint32 records, vertices;
} GcvTileCounts;

typedef struct {
  /* Its capacity counts vertices. */
  GcvLatticeConfig config;
  guint64 axis_names[GCV_LATTICE_MAX_AXES];
  gint width, height, tiles_across, tiles_down;
  guint record_capacity;

  /* For each corner of each pixel, by tile: its weight, and its record counted from the tile's
   * first. */
  guint32 *corners;
  /* Each tile's first record, and how many it has. */
  guint32 *spans;
  GcvTileRecord *records;
  gfloat *record_sums;

  /* Cleared together. The bounds are the bits of each channel's greatest magnitude. A slot is 0, or
   * a record's number plus 1 under a tag of the bits left over. */
  GcvTileCounts *counts;
  guint32 *bounds;

  guint32 *slots;
  guint32 number_mask;
  /* The counts again, in pinned memory. */
  GcvTileCounts *outcome;

  /* By vertex, from 1. Number 0 stands for any that is absent. Neighbours are by axis too. */
  guint64 *vertex_names;
  guint32 *above, *below;
  gint64 *sums;
  gfloat *blurred[2];
} GcvTileWorkspace;

typedef struct _GcvTiles GcvTiles;

GcvTiles *gcv_tiles_new (gint width, gint height, const GcvLatticeParams *params, GError **error);
void gcv_tiles_free (GcvTiles *self);
/* gcv_guided_filter(). */
guint gcv_tiles_filter (GcvTiles *self, const GcvGuide *guide, const GcvGuidedValues *values,
    GcvStream stream, GError **error);

/* If either count passes its capacity, the later stages do nothing but report the counts. */
void gcv_tiles_launch_splat (const GcvTileWorkspace *work, const GcvGuide *guide,
    const GcvGuidedValues *values, GcvStream stream);
void gcv_tiles_launch_blur (const GcvTileWorkspace *work, GcvStream stream);
void gcv_tiles_launch_slice (
    const GcvTileWorkspace *work, const GcvGuidedValues *values, GcvStream stream);

GCV_INLINE gboolean
gcv_tiles_fit (const GcvTileWorkspace *work, GcvTileCounts counts)
{
  return counts.records <= work->record_capacity && counts.vertices <= work->config.capacity;
}

G_END_DECLS
