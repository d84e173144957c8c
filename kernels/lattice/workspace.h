/* The device memory of the CUDA lattice, and its stages.
 *
 * A vertex is known by a 64-bit name that is linear in its coordinates: a step along an axis adds
 * that axis's random constant. So no coordinates are stored or compared, a vertex is inserted with
 * one compare-and-swap at any dimension, and its neighbours' names are its own plus a constant.
 * Two of V vertices share a name with a chance of about V * V / 2^65.
 *
 * Vertices are numbered in an order that varies. Results do not, because splats are
 * summed in fixed point. */
#pragma once

#include "common/arena.h"
#include "lattice/rules.h"

G_BEGIN_DECLS

typedef struct {
  GcvLatticeConfig config;
  /* They sum to zero, as the steps do. */
  guint64 axis_names[GCV_LATTICE_MAX_AXES];

  /* A vertex and a weight for each corner of each point's simplex. */
  gpointer corners;
  /* Cleared together. A slot's name is 0 while it is empty. */
  GcvLatticeOutcome *outcome;
  guint64 *slot_names;
  guint32 *slot_vertices;
  guint64 *vertex_names;
  /* Two for each vertex, by axis. */
  guint32 *neighbours;

  /* Cleared together: the greatest exponent in each channel of a batch, and the splatted sums. */
  gint *exponents;
  gint64 *sums;
  /* Blur passes alternate between these. */
  gpointer blurred[2];
} GcvLatticeWorkspace;

void gcv_lattice_name_axes (guint64 *names, gint count);

/* For a workspace whose config is set. */
void gcv_lattice_workspace_layout (GcvLatticeWorkspace *work, GcvArena *arena);

gboolean gcv_lattice_launch_build (
    const GcvLatticeWorkspace *work, gconstpointer features, GcvStream stream, GError **error);
gboolean gcv_lattice_launch_filter (const GcvLatticeWorkspace *work, const GcvLatticeBatch *batch,
    GcvStream stream, GError **error);

/* The steps of a filter around its splat, for a caller that splats and slices by itself. */
gboolean gcv_lattice_clear_sums (
    const GcvLatticeWorkspace *work, gint n_channels, GcvStream stream, GError **error);
void gcv_lattice_launch_blur (
    const GcvLatticeWorkspace *work, gint n_channels, GcvLatticeFlags flags, GcvStream stream);

static inline gconstpointer
gcv_lattice_blurred (const GcvLatticeWorkspace *work)
{
  return work->blurred[(work->config.n_axes - 1) % 2];
}

G_END_DECLS
