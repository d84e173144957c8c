/* Finds the simplices of a tile, with a point in each lane. The floats are rounded as in
 * reference.c, so a point on a face takes the same simplex. */
#include "common/vector.h"
#include "lattice/cpu.h"

#define WIDTH GCV_LATTICE_TILE_WIDTH
#define LANES GCV_LANES_32
#define MAX_AXES GCV_LATTICE_MAX_AXES

gboolean
GCV_VECTOR (gcv_lattice_find_range) (
    const gfloat *features, gint n_features, gint points, gfloat *least, gfloat *most)
{
  /* Whole points, so that each place holds one feature. */
  const gint block = 16 * n_features;
  const gsize count = (gsize) points * n_features;
  gfloat lows[16 * GCV_LATTICE_MAX_FEATURES] = { 0 }, highs[16 * GCV_LATTICE_MAX_FEATURES] = { 0 };
  gint faults = 0;

  for (gint i = 0; i < block; i++)
    lows[i] = highs[i] = features[i % n_features];
  for (gsize first = 0; first < count; first += block)
    for (gint i = 0, length = (gint) MIN ((gsize) block, count - first); i < length; i++) {
      const gfloat feature = features[first + i];

      lows[i] = MIN (feature, lows[i]);
      highs[i] = MAX (feature, highs[i]);
      faults |= !(fabsf (feature) <= GCV_LATTICE_FEATURE_LIMIT);
    }
  for (gint i = 0; i < block; i++) {
    least[i % n_features] = i < n_features ? lows[i] : MIN (least[i % n_features], lows[i]);
    most[i % n_features] = i < n_features ? highs[i] : MAX (most[i % n_features], highs[i]);
  }
  return !faults;
}

/* For each point of a row and each axis: the first corner's coordinate over n_axes, and the rank.
 */
typedef struct {
  gint32 origins[MAX_AXES][WIDTH], ranks[MAX_AXES][WIDTH];
} Simplices;

/* @features are those of one axis after another's. Writes the weights of the points at @x. */
GCV_VECTOR_INLINE void
find_simplices (gint n, const gfloat *scales, gfloat features[][WIDTH], gint x,
    Simplices *restrict simplices, gfloat *restrict weights)
{
  GcvFloats positions[MAX_AXES], offsets[MAX_AXES], sorted[MAX_AXES] = { 0 }, sum = { 0 };
  GcvI32s origins[MAX_AXES], ranks[MAX_AXES], excess = { 0 };

  for (gint axis = n - 1; axis > 0; axis--) {
    const GcvFloats scaled = gcv_load_floats (features[axis - 1] + x) * scales[axis - 1];

    positions[axis] = sum - (gfloat) axis * scaled;
    sum += scaled;
  }
  positions[0] = sum;
  for (gint i = 0; i < n; i++) {
    const GcvFloats nearest = GCV_ROUNDED (positions[i] * (gfloat) (1.0 / n));

    origins[i] = __builtin_convertvector(nearest, GcvI32s);
    offsets[i] = positions[i] - nearest * (gfloat) n;
    excess += origins[i];
  }
  for (gint i = 0; i < n; i++)
    ranks[i] = excess + i;
  for (gint i = 0; i < n; i++)
    for (gint j = i + 1; j < n; j++) {
      const GcvI32s is_passed = offsets[j] > offsets[i];

      ranks[i] -= is_passed;
      ranks[j] += is_passed;
    }
  for (gint i = 0; i < n; i++) {
    const GcvI32s wrap = (ranks[i] >= n) - (ranks[i] < 0), rank = ranks[i] + wrap * n;
    const GcvFloats share
        = offsets[i] * (gfloat) (1.0 / n) - __builtin_convertvector(wrap, GcvFloats);

    gcv_store_i32 (simplices->origins[i] + x, origins[i] + wrap);
    gcv_store_i32 (simplices->ranks[i] + x, rank);
    for (gint place = 0; place < n; place++)
      sorted[place] = (GcvFloats) ((GcvI32s) sorted[place] | ((GcvI32s) share & (rank == place)));
  }
  gcv_store_floats (weights + x, 1 + sorted[n - 1] - sorted[0]);
  for (gint corner = 1; corner < n; corner++)
    gcv_store_floats (weights + corner * WIDTH + x, sorted[n - 1 - corner] - sorted[n - corner]);
}

typedef struct {
  /* Places in `keys`, from 1. */
  guint16 *slots;
  guint64 *keys;
  gint bits;
  guint32 count;
} Table;

GCV_VECTOR_INLINE guint16
look_up (Table *table, guint64 key)
{
  for (guint32 slot = gcv_lattice_slot (key, table->bits);;
       slot = (slot + 1) & ((1U << table->bits) - 1)) {
    const guint16 place = table->slots[slot];

    if (G_UNLIKELY (place == 0)) {
      table->keys[++table->count] = key;
      table->slots[slot] = (guint16) table->count;
      return (guint16) (table->count - 1);
    }
    if (G_LIKELY (table->keys[place] == key))
      return place - 1;
  }
}

/* Each corner is a step back from the last, along the axis of the highest rank that is left. */
GCV_VECTOR_INLINE void
find_corners (gint n, const guint64 *axis_steps, const Simplices *simplices, gint points,
    Table *table, guint16 *restrict corners)
{
  for (gint x = 0; x < points; x++) {
    guint64 key = 0, steps[MAX_AXES];

    for (gint i = 0; i < n; i++) {
      key += (guint64) simplices->origins[i][x] * axis_steps[i];
      steps[simplices->ranks[i][x]] = axis_steps[i];
    }
    for (gint corner = 0; corner < n; key -= steps[n - ++corner])
      corners[corner * WIDTH + x] = look_up (table, key);
  }
}

GCV_VECTOR_INLINE void
search_tile (gint n, const GcvLatticeWork *work, gint tile, Table *shared)
{
  gfloat scales[MAX_AXES], features[MAX_AXES][WIDTH] = { 0 };
  guint64 axis_steps[MAX_AXES];
  Table table = *shared;
  Simplices simplices;

  memcpy (axis_steps, work->cpu->axis_steps, sizeof axis_steps);
  for (gint i = 0; i < n - 1; i++)
    scales[i] = (gfloat) work->config->scales[i];
  for (gint y = 0; y < GCV_LATTICE_TILE_HEIGHT; y++) {
    const GcvLatticeRow row = gcv_lattice_row (work, tile, y),
                        ahead = gcv_lattice_row (work, tile, y + 2);

    for (gint i = 0; i < ahead.points * (n - 1); i += 16)
      __builtin_prefetch (work->features + ahead.first_point * (n - 1) + i);
    for (gint x = 0; x < row.points; x++)
      for (gint i = 0; i < n - 1; i++)
        features[i][x] = work->features[(row.first_point + x) * (n - 1) + i];
    for (gint x = 0; x < row.points; x += LANES)
      find_simplices (n, scales, features, x, &simplices, work->cpu->weights + row.first_corner);
    find_corners (
        n, axis_steps, &simplices, row.points, &table, work->cpu->corners + row.first_corner);
  }
  *shared = table;
}

void
GCV_VECTOR (gcv_lattice_make_records) (gconstpointer data, gint index, gint worker)
{
  const GcvLatticeWork *work = data;
  const GcvLatticeCpu *cpu = work->cpu;
  const gint n = work->config->n_axes, bits = gcv_lattice_tile_slot_bits (work->config);
  GcvArena scratch = gcv_arena_part (&cpu->scratch, worker);
  Table table = { .slots = GCV_ARENA_NEW (&scratch, guint16, 1 << bits), .bits = bits };

  table.keys = GCV_ARENA_NEW (&scratch, guint64, 0);
  memset (table.slots, 0, sizeof *table.slots << bits);
  /* A picture's position, with a grey or a colour. */
  if (n == 4)
    search_tile (4, work, index, &table);
  else if (n == 6)
    search_tile (6, work, index, &table);
  else
    search_tile (n, work, index, &table);

  const guint32 before = __atomic_fetch_add (cpu->n_records, table.count, __ATOMIC_RELAXED);
  cpu->tiles[index] = (GcvLatticeTile){ .first_record = before + 1, .records = table.count };
  for (guint32 i = 1; i <= table.count && before + table.count <= work->config->capacity; i++) {
    cpu->records[before + i] = (GcvLatticeRecord){ table.keys[i], 0, index };
    cpu->record_vertices[before + i] = 0;
  }
}
