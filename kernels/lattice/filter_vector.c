/* Splats, blurs and slices, with a channel in each lane. */
#include "common/vector.h"
#include "lattice/cpu.h"

#define WIDTH GCV_LATTICE_TILE_WIDTH
#define MAX_CHANNELS 256

/* The channels go in groups of four or eight. Any instruction set adds them in the same order. */
#define DEFINE_STEPS(Group, size) \
  typedef gfloat Group \
      __attribute__ ((vector_size (size * sizeof (gfloat)), aligned (4), may_alias)); \
\
  GCV_VECTOR_INLINE void splat_point_##size (gint n, gint groups, const gfloat *input, \
      const guint16 *corners, const gfloat *weights, gfloat *restrict records) \
  { \
    for (gint corner = 0; corner < n; corner++) { \
      Group *record = (Group *) records + (gsize) corners[corner * WIDTH] * groups; \
      for (gint i = 0; i < groups; i++) \
        record[i] += weights[corner * WIDTH] * ((const Group *) input)[i]; \
    } \
  } \
\
  GCV_VECTOR_INLINE void slice_point_##size (gint n, gint groups, const gfloat *records, \
      const guint16 *corners, const gfloat *weights, gfloat *restrict output) \
  { \
    for (gint i = 0; i < groups; i++) { \
      Group sum = { 0 }; \
      for (gint corner = 0; corner < n; corner++) \
        sum += weights[corner * WIDTH] \
            * ((const Group *) records)[(gsize) corners[corner * WIDTH] * groups + i]; \
      ((Group *) output)[i] = sum; \
    } \
  }

DEFINE_STEPS (Four, 4)
DEFINE_STEPS (Eight, 8)

/* Calls @function (n_axes, padded channels, ...) with the usual ones as constants. */
#define CALL_WITH_SHAPE(function, work, ...) \
  G_STMT_START \
  { \
    const gint n_ = (work)->config->n_axes, \
               padded_ = gcv_lattice_padded_channels ((work)->batch.n_channels); \
    if (padded_ == 4 && n_ == 6) \
      function (6, 4, work, __VA_ARGS__); \
    else if (padded_ == 4) \
      function (n_, 4, work, __VA_ARGS__); \
    else if (n_ == 6) \
      function (6, padded_, work, __VA_ARGS__); \
    else if (n_ == 3) \
      function (3, padded_, work, __VA_ARGS__); \
    else \
      function (n_, padded_, work, __VA_ARGS__); \
  } \
  G_STMT_END

GCV_VECTOR_INLINE void
prefetch_row (const GcvLatticeWork *work, gconstpointer array, gint tile, gint y)
{
  const GcvLatticeRow row = gcv_lattice_row (work, tile, y);

  for (gint i = 0; i < row.points * work->batch.stride; i += 16)
    __builtin_prefetch ((const gfloat *) array + row.first_point * work->batch.stride + i);
}

/* The padding of a point's channels is whatever follows them, except near the array's end. */
GCV_VECTOR_INLINE void
splat_tile (gint n, gint padded, const GcvLatticeWork *work, gint index)
{
  const GcvLatticeBatch batch = work->batch;
  const GcvLatticeTile tile = work->cpu->tiles[index];
  const gsize length = (work->config->n_points - 1) * (gsize) batch.stride + batch.n_channels;
  gfloat *records = work->cpu->record_values + (gsize) tile.first_record * padded;
  gfloat copy[MAX_CHANNELS] = { 0 };

  memset (records, 0, (gsize) tile.records * padded * sizeof *records);
  for (gint y = 0; y < GCV_LATTICE_TILE_HEIGHT; y++) {
    const GcvLatticeRow row = gcv_lattice_row (work, index, y);
    const guint16 *corners = work->cpu->corners + row.first_corner;
    const gfloat *weights = work->cpu->weights + row.first_corner;

    if (padded == 4)
      prefetch_row (work, batch.input, index, y + 2);
    for (gint x = 0; x < row.points; x++) {
      const gsize first = (row.first_point + x) * batch.stride;
      const gfloat *input = (const gfloat *) batch.input + first;

      if (G_UNLIKELY (first + padded > length))
        input = memcpy (copy, input, batch.n_channels * sizeof *input);
      if (padded == 4)
        splat_point_4 (n, 1, input, corners + x, weights + x, records);
      else
        splat_point_8 (n, padded / 8, input, corners + x, weights + x, records);
    }
  }
}

void
GCV_VECTOR (gcv_lattice_splat) (gconstpointer data, gint index, gint worker)
{
  CALL_WITH_SHAPE (splat_tile, (const GcvLatticeWork *) data, index);
}

void
GCV_VECTOR (gcv_lattice_gather) (gconstpointer data, gint index, gint worker)
{
  const GcvLatticeWork *work = data;
  const GcvLatticeCpu cpu = *work->cpu;
  const gsize groups = gcv_lattice_padded_channels (work->batch.n_channels) / 4,
              first = cpu.tiles[index].first_vertex, end = first + cpu.tiles[index].vertices;
  const Four *records = (const Four *) cpu.record_values;
  Four *values = (Four *) cpu.values[0];

  memset (values + first * groups, 0, (end - first) * groups * sizeof *values);
  for (gsize vertex = first; vertex < end; vertex++)
    for (guint32 record = cpu.leaders[vertex]; record > 0; record = cpu.records[record].next)
      for (gsize i = 0; i < groups; i++)
        values[vertex * groups + i] += records[record * groups + i];
}

void
GCV_VECTOR (gcv_lattice_blur) (gconstpointer data, gint index, gint worker)
{
  const GcvLatticeWork *work = data;
  const GcvLatticeCpu *cpu = work->cpu;
  const gsize groups = gcv_lattice_padded_channels (work->batch.n_channels) / 4,
              first = cpu->tiles[index].first_vertex, end = first + cpu->tiles[index].vertices;
  const guint32 *neighbours = gcv_lattice_neighbours (
      work, gcv_lattice_blur_axis (work->config, work->batch.flags, work->pass), 0);
  const Four *from = (const Four *) cpu->values[work->pass % 2];
  Four *to = (Four *) cpu->values[(work->pass + 1) % 2];

  for (gsize vertex = first; vertex < end; vertex++) {
    const Four *one = from + neighbours[2 * vertex] * groups,
               *other = from + neighbours[2 * vertex + 1] * groups;

    for (gsize i = 0; i < groups; i++)
      to[vertex * groups + i] = from[vertex * groups + i] + (one[i] + other[i]) * 0.5F;
  }
}

/* The records take their vertices' values back, so that the tile reads only its own. */
GCV_VECTOR_INLINE void
slice_tile (gint n, gint padded, const GcvLatticeWork *work, gint index)
{
  const GcvLatticeCpu *cpu = work->cpu;
  const GcvLatticeBatch batch = work->batch;
  const GcvLatticeTile tile = cpu->tiles[index];
  const gsize groups = padded / 4;
  const gfloat gain = (gfloat) work->config->gain;
  const Four *values = (const Four *) cpu->values[n % 2];
  const guint32 *vertices = cpu->record_vertices + tile.first_record;
  gfloat *records = cpu->record_values + (gsize) tile.first_record * padded,
         sums[MAX_CHANNELS] = { 0 };
  /* Then the padding of one point's channels falls on those of the next ones, which come later. */
  const gint overlap = batch.stride == batch.n_channels && !(batch.flags & GCV_LATTICE_ADD)
      ? gcv_div_up (padded, batch.stride) - 1
      : WIDTH;

  for (gsize record = 0; record < tile.records; record++)
    for (gsize i = 0; i < groups; i++)
      ((Four *) records)[record * groups + i] = gain * values[vertices[record] * groups + i];
  for (gint y = 0; y < GCV_LATTICE_TILE_HEIGHT; y++) {
    const GcvLatticeRow row = gcv_lattice_row (work, index, y);
    const guint16 *corners = cpu->corners + row.first_corner;
    const gfloat *weights = cpu->weights + row.first_corner;

    if (padded == 4)
      prefetch_row (work, batch.output, index, y + 2);
    for (gint x = 0; x < row.points; x++) {
      gfloat *output = (gfloat *) batch.output + (row.first_point + x) * batch.stride,
             *to = x + overlap < row.points ? output : sums;

      if (padded == 4)
        slice_point_4 (n, 1, records, corners + x, weights + x, to);
      else
        slice_point_8 (n, padded / 8, records, corners + x, weights + x, to);
      for (gint c = 0; to == sums && c < batch.n_channels; c++)
        output[c] = batch.flags & GCV_LATTICE_ADD ? output[c] + sums[c] : sums[c];
    }
  }
}

void
GCV_VECTOR (gcv_lattice_slice) (gconstpointer data, gint index, gint worker)
{
  CALL_WITH_SHAPE (slice_tile, (const GcvLatticeWork *) data, index);
}
