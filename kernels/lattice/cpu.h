/* The lattice for the CPU backend, in floats.
 *
 * The points are cut into tiles. A tile finds its own vertices in a table that stays in the cache,
 * and makes a *record* of each. Only records go to the shared table. A tile splats into its
 * records, and a vertex adds its records up in the order of their tiles, so threads change no bit.
 *
 * A vertex is known by one 64-bit key, which is linear in its coordinates: a step along an axis
 * adds that axis's number. The numbers are chosen for the range of each frame's features. */
#pragma once

#include "common/arena.h"
#include "common/isa.h"
#include "lattice/rules.h"

/* A tile's corners can be numbered in 16 bits. */
#define GCV_LATTICE_TILE_WIDTH 64
#define GCV_LATTICE_TILE_HEIGHT 48
#define GCV_LATTICE_TILE_POINTS (GCV_LATTICE_TILE_WIDTH * GCV_LATTICE_TILE_HEIGHT)

typedef struct {
  guint32 first_record, records, first_vertex, vertices;
} GcvLatticeTile;

/* Records are numbered from 1. Those of one vertex are a list, with the last tile's first. */
typedef struct {
  guint64 key;
  guint32 next, tile;
} GcvLatticeRecord;

typedef struct {
  /* The points are in rows of this length. The last may be shorter. */
  gint row_length;
  gint tiles_across, n_tiles;
  guint64 axis_steps[GCV_LATTICE_MAX_AXES];

  GcvLatticeTile *tiles;
  /* By tile, row, corner and column. A corner is one of the tile's records. */
  guint16 *corners;
  gfloat *weights;

  GcvLatticeRecord *records;
  guint32 *record_vertices, *n_records;
  /* The first record of each list. Only 1 << slot_bits are in use. */
  guint32 *slots;
  gint slot_bits;
  /* By vertex: its first record; and by axis and vertex: its two neighbours. */
  guint32 *leaders, *neighbours;
  /* By record and by vertex, with the channels rounded up. */
  gfloat *record_values, *values[2];

  /* For each thread: a tile's table, and the keys in it. */
  GcvArenaParts scratch;
} GcvLatticeCpu;

/* What the tasks are given. */
typedef struct {
  const GcvLatticeCpu *cpu;
  const GcvLatticeConfig *config;
  const gfloat *features;
  GcvLatticeBatch batch;
  /* Of the blur. */
  gint pass;
} GcvLatticeWork;

/* `row_length` must be set. */
void gcv_lattice_cpu_layout (GcvLatticeCpu *self, const GcvLatticeConfig *config, GcvArena *arena);
/* Before each build. FALSE for doubles, for bad features, and for ranges that outgrow a key. */
gboolean gcv_lattice_cpu_plan_keys (
    GcvLatticeCpu *self, const GcvLatticeConfig *config, gconstpointer features);
/* The capacity must hold the records, of which there are more than vertices. */
GcvLatticeOutcome gcv_lattice_cpu_build (
    GcvLatticeCpu *self, const GcvLatticeConfig *config, const gfloat *features);
void gcv_lattice_cpu_filter (
    const GcvLatticeCpu *self, const GcvLatticeConfig *config, const GcvLatticeBatch *batch);

/* One row of a tile. It has no points past the end. */
typedef struct {
  gsize first_point, first_corner;
  gint points;
} GcvLatticeRow;

static inline GcvLatticeRow
gcv_lattice_row (const GcvLatticeWork *work, gint tile, gint row)
{
  const GcvLatticeCpu *cpu = work->cpu;
  const gint x = tile % cpu->tiles_across * GCV_LATTICE_TILE_WIDTH,
             y = tile / cpu->tiles_across * GCV_LATTICE_TILE_HEIGHT + row;
  const gint first = y * cpu->row_length + x;
  const gsize rows_before = (gsize) tile * GCV_LATTICE_TILE_HEIGHT + row;

  return (GcvLatticeRow){ first, rows_before * work->config->n_axes * GCV_LATTICE_TILE_WIDTH,
    gcv_clamp (
        MIN (cpu->row_length - x, work->config->n_points - first), 0, GCV_LATTICE_TILE_WIDTH) };
}

static inline guint32 *
gcv_lattice_neighbours (const GcvLatticeWork *work, gint axis, guint32 vertex)
{
  return work->cpu->neighbours + 2 * (axis * ((gsize) work->config->capacity + 1) + vertex);
}

static inline guint32
gcv_lattice_slot (guint64 key, gint bits)
{
  return (guint32) (key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> (64 - bits));
}

/* A tile's table is at most three quarters full. */
static inline gint
gcv_lattice_tile_slot_bits (const GcvLatticeConfig *config)
{
  return (gint) g_bit_storage (GCV_LATTICE_TILE_POINTS * config->n_axes * 4 / 3 - 1);
}

/* To whole vectors of 4 or 8. */
static inline gint
gcv_lattice_padded_channels (gint channels)
{
  return channels <= 4 ? 4 : gcv_round_up (channels, 8);
}

/* The @least and the @most of each feature over some points. Returns whether all are in bounds. */
GCV_DECLARE_VECTOR (gboolean, gcv_lattice_find_range,
    (const gfloat *features, gint n_features, gint points, gfloat *least, gfloat *most));
/* For a GcvLatticeWork and a tile. The vertices of a tile are those whose leaders it has. */
GCV_DECLARE_VECTOR_TASK (gcv_lattice_make_records);
GCV_DECLARE_VECTOR_TASK (gcv_lattice_splat);
GCV_DECLARE_VECTOR_TASK (gcv_lattice_gather);
GCV_DECLARE_VECTOR_TASK (gcv_lattice_blur);
GCV_DECLARE_VECTOR_TASK (gcv_lattice_slice);
