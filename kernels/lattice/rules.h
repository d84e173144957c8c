/* What the lattice's reference and kernels share. The mathematics is that of Adams, Baek and Davis
 * (2010), scaled as in Krähenbühl and Koltun (2011). */
#pragma once

#include <gcv/lattice.h>
#include <math.h>

#include "common/inline.h"

#define GCV_LATTICE_MAX_AXES (GCV_LATTICE_MAX_FEATURES + 1)

typedef struct {
  GcvLatticeParams params;
  gint n_points;
  /* n_features + 1: a vertex's coordinates, a simplex's corners, and the directions of blur. */
  gint n_axes;
  /* From each feature to lattice units. */
  gdouble scales[GCV_LATTICE_MAX_FEATURES];
  /* Applied at slicing. */
  gdouble gain;
  /* Vertices are numbered from 1 to `capacity`. Number 0 stands for any that is absent. */
  guint capacity, n_vertices;
  /* Of the hash table: a power of two, and at least twice the capacity. */
  gsize n_slots;
} GcvLatticeConfig;

typedef struct {
  /* Past the capacity, some number past it. */
  guint32 n_vertices;
  /* 0, or n_points less the index of the first point with a bad feature. */
  guint32 bad_point_from_end;
} GcvLatticeOutcome;

/* One pass of a filter, over neighbouring channels. */
typedef struct {
  gconstpointer input;
  gpointer output;
  gint stride, n_channels;
  GcvLatticeFlags flags;
} GcvLatticeBatch;

/* For a config whose params are set. */
GCV_INLINE void
gcv_lattice_derive_geometry (GcvLatticeConfig *config)
{
  config->n_axes = config->params.n_features + 1;
  config->gain = 1 / (1 + ldexp (1.0, -config->params.n_features));
  for (gint i = 0; i < config->params.n_features; i++)
    config->scales[i] = config->n_axes * sqrt (2.0 / 3 / ((i + 1) * (i + 2)));
}

GCV_INLINE gsize
gcv_lattice_real_size (const GcvLatticeConfig *config)
{
  return config->params.use_double ? sizeof (gdouble) : sizeof (gfloat);
}

GCV_INLINE gint
gcv_lattice_blur_axis (const GcvLatticeConfig *config, GcvLatticeFlags flags, gint pass)
{
  return flags & GCV_LATTICE_REVERSE ? config->n_axes - 1 - pass : pass;
}
