/* The lattice in plain C: the oracle for the other backends. */
#pragma once

#include "common/arena.h"
#include "lattice/rules.h"

G_BEGIN_DECLS

typedef struct {
  /* For each corner of each point's simplex. */
  guint *corners;
  gdouble *weights;
  /* A hash table of vertex numbers, and each vertex's coordinates and two neighbours per axis. */
  guint *slots;
  gint *keys;
  guint *neighbours;
  gdouble *values, *blurred;
} GcvLatticeReference;

void gcv_lattice_reference_layout (
    GcvLatticeReference *self, const GcvLatticeConfig *config, GcvArena *arena);
GcvLatticeOutcome gcv_lattice_reference_build (
    const GcvLatticeReference *self, const GcvLatticeConfig *config, gconstpointer features);
void gcv_lattice_reference_filter (
    const GcvLatticeReference *self, const GcvLatticeConfig *config, const GcvLatticeBatch *batch);

G_END_DECLS
