/* The steps of planes.c for the CPU backend, with a node or a pixel in each lane.
 *
 * Nodes are kept as one array for each field, inside a margin of nodes that have no weight. */
#pragma once

#include "common/arena.h"
#include "common/for_each_row.h"
#include "refiner/planes_pixel.h"

/* The fit's window, and at the right a vector that starts at the last node. That is also the room
 * of a vector that ends at the next row's first. */
#define GCV_NODE_MARGIN (GCV_FIT_RADIUS * GCV_FIT_TAP_NODES)
#define GCV_NODE_SLACK (GCV_MAX_VECTOR_SIZE / 4)

typedef struct {
  gint32 *disparities, *slopes_x, *slopes_y, *supports;
} GcvPlaneArrays;

typedef struct {
  /* For its frame, its counts and its gaps. */
  GcvPlanesArgs args;
  gint pitch;
  /* A match is a disparity * 65536 plus its weight. The margin's colour is unlike any pixel's. */
  gint32 *colors, *matches;
  GcvPlaneArrays fitted, filled, settled;
} GcvPlanesCpu;

/* With a fourth byte, which alone halves a weight as often as it can be. */
#define GCV_MARGIN_COLOR (-(1 << 24))

static inline gsize
gcv_node_index (const GcvPlanesCpu *self, gint column, gint row)
{
  return (gsize) (row + GCV_NODE_MARGIN) * self->pitch + column + GCV_NODE_MARGIN;
}

/* Takes all but what the args hold, and fills the margin once the memory is there. */
void gcv_planes_cpu_layout (GcvPlanesCpu *self, GcvArena *arena);
void gcv_planes_cpu_refine (const GcvPlanesCpu *self);

/* For a GcvPlanesCpu. The first is given 32 rows of pixels as one. */
GCV_DECLARE_VECTOR_ROW (gcv_gaps_mark_row);
GCV_DECLARE_VECTOR_ROW (gcv_planes_sample_row);
GCV_DECLARE_VECTOR_TASK (gcv_planes_fit_row);
GCV_DECLARE_VECTOR_TASK (gcv_planes_fill_row);
GCV_DECLARE_VECTOR_TASK (gcv_planes_settle_row);
GCV_DECLARE_VECTOR_TASK (gcv_planes_pick_row);
