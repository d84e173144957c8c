#include "lattice/reference.h"

#include <math.h>
#include <string.h>

void
gcv_lattice_reference_layout (
    GcvLatticeReference *self, const GcvLatticeConfig *config, GcvArena *arena)
{
  const gsize corners = (gsize) config->n_points * config->n_axes,
              vertices = (gsize) config->capacity + 1;

  self->corners = GCV_ARENA_NEW (arena, guint, corners);
  self->weights = GCV_ARENA_NEW (arena, gdouble, corners);
  self->slots = GCV_ARENA_NEW (arena, guint, config->n_slots);
  self->keys = GCV_ARENA_NEW (arena, gint, vertices * config->n_axes);
  self->neighbours = GCV_ARENA_NEW (arena, guint, vertices * config->n_axes * 2);
  self->values = GCV_ARENA_NEW (arena, gdouble, vertices * config->params.batch_channels);
  self->blurred = GCV_ARENA_NEW (arena, gdouble, vertices * config->params.batch_channels);
}

static gdouble
load (const GcvLatticeConfig *config, gconstpointer array, gsize index)
{
  return config->params.use_double ? ((const gdouble *) array)[index]
                                   : ((const gfloat *) array)[index];
}

static void
store (const GcvLatticeConfig *config, gpointer array, gsize index, gdouble value)
{
  if (config->params.use_double)
    ((gdouble *) array)[index] = value;
  else
    ((gfloat *) array)[index] = (gfloat) value;
}

/* Rounding decides the simplex of a point on a face, so positions use the lattice's own precision.
 */
static gdouble
rounded (const GcvLatticeConfig *config, gdouble value)
{
  return config->params.use_double ? value : (gfloat) value;
}

/* Onto the plane where coordinates sum to zero. */
static void
elevate (const GcvLatticeConfig *config, const gdouble *features, gdouble *position)
{
  gdouble sum = 0;

  for (gint axis = config->n_axes - 1; axis > 0; axis--) {
    const gdouble scaled
        = rounded (config, features[axis - 1] * rounded (config, config->scales[axis - 1]));

    position[axis] = rounded (config, sum - rounded (config, axis * scaled));
    sum = rounded (config, sum + scaled);
  }
  position[0] = sum;
}

/* The simplex around @position: its corner whose coordinates are multiples of n_axes, and the ranks
 * of the position's offsets from that, greatest first. */
static void
find_simplex (const GcvLatticeConfig *config, const gdouble *position, gint *origin, gint *ranks)
{
  const gint n = config->n_axes;
  gdouble offsets[GCV_LATTICE_MAX_AXES];
  gint excess = 0;

  for (gint i = 0; i < n; i++) {
    const gint nearest = (gint) rint (rounded (config, position[i] * rounded (config, 1.0 / n)));

    origin[i] = nearest * n;
    offsets[i] = rounded (config, position[i] - origin[i]);
    excess += nearest;
  }
  for (gint i = 0; i < n; i++) {
    ranks[i] = excess;
    for (gint j = 0; j < n; j++)
      ranks[i] += offsets[j] > offsets[i] || (offsets[j] == offsets[i] && j < i);

    /* Rounding each coordinate alone may have left the plane. */
    const gint wrap = ranks[i] < 0 ? n : ranks[i] >= n ? -n : 0;
    ranks[i] += wrap;
    origin[i] += wrap;
  }
}

/* The slot that holds @key's vertex, or the empty one where it belongs. */
static guint *
find_slot (const GcvLatticeReference *self, const GcvLatticeConfig *config, const gint *key)
{
  guint64 hash = 0;

  for (gint i = 0; i < config->n_axes; i++)
    hash = (hash + (guint) key[i]) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  for (gsize slot = hash >> 32;; slot++) {
    guint *vertex = &self->slots[slot & (config->n_slots - 1)];

    if (*vertex == 0
        || memcmp (self->keys + (gsize) *vertex * config->n_axes, key, config->n_axes * sizeof *key)
            == 0)
      return vertex;
  }
}

static void
add_point (const GcvLatticeReference *self, const GcvLatticeConfig *config, gsize point,
    const gdouble *features, guint32 *n_vertices)
{
  const gint n = config->n_axes;
  gdouble position[GCV_LATTICE_MAX_AXES], *weights = self->weights + point * n;
  gint origin[GCV_LATTICE_MAX_AXES], ranks[GCV_LATTICE_MAX_AXES], key[GCV_LATTICE_MAX_AXES];

  elevate (config, features, position);
  find_simplex (config, position, origin, ranks);

  for (gint corner = 0; corner < n; corner++)
    weights[corner] = corner == 0;
  for (gint i = 0; i < n; i++) {
    weights[n - 1 - ranks[i]] += (position[i] - origin[i]) / n;
    weights[(n - ranks[i]) % n] -= (position[i] - origin[i]) / n;
  }

  for (gint corner = 0; corner < n; corner++) {
    for (gint i = 0; i < n; i++)
      key[i] = origin[i] + corner - (ranks[i] >= n - corner ? n : 0);

    guint *vertex = find_slot (self, config, key);
    if (*vertex == 0) {
      if (++*n_vertices > config->capacity)
        return;
      *vertex = *n_vertices;
      memcpy (self->keys + (gsize) *vertex * n, key, n * sizeof *key);
    }
    self->corners[point * n + corner] = *vertex;
  }
}

static void
link_neighbours (const GcvLatticeReference *self, const GcvLatticeConfig *config, gsize vertex)
{
  const gint n = config->n_axes;
  gint key[GCV_LATTICE_MAX_AXES];

  for (gint link = 0; link < 2 * n; link++) {
    for (gint i = 0; i < n; i++)
      key[i] = self->keys[vertex * n + i] + (link % 2 ? 1 : -1) * (i == link / 2 ? 1 - n : 1);
    self->neighbours[vertex * 2 * n + link] = *find_slot (self, config, key);
  }
}

GcvLatticeOutcome
gcv_lattice_reference_build (
    const GcvLatticeReference *self, const GcvLatticeConfig *config, gconstpointer features)
{
  const gint n_features = config->params.n_features;
  GcvLatticeOutcome outcome = { 0 };

  memset (self->slots, 0, config->n_slots * sizeof *self->slots);
  for (gint point = 0; point < config->n_points; point++) {
    gdouble own[GCV_LATTICE_MAX_FEATURES] = { 0 };

    for (gint i = 0; i < n_features; i++) {
      own[i] = load (config, features, (gsize) point * n_features + i);
      if (!(fabs (own[i]) <= GCV_LATTICE_FEATURE_LIMIT))
        return (GcvLatticeOutcome){ .bad_point_from_end = config->n_points - point };
    }
    add_point (self, config, point, own, &outcome.n_vertices);
    if (outcome.n_vertices > config->capacity)
      return outcome;
  }
  for (gsize vertex = 1; vertex <= outcome.n_vertices; vertex++)
    link_neighbours (self, config, vertex);
  return outcome;
}

void
gcv_lattice_reference_filter (
    const GcvLatticeReference *self, const GcvLatticeConfig *config, const GcvLatticeBatch *batch)
{
  const gsize n = config->n_axes, channels = batch->n_channels, points = config->n_points;
  gdouble *values = self->values, *blurred = self->blurred;

  memset (values, 0, (config->n_vertices + 1) * channels * sizeof *values);
  memset (blurred, 0, channels * sizeof *blurred);
  for (gsize point = 0; point < points; point++)
    for (gsize corner = point * n; corner < (point + 1) * n; corner++)
      for (gsize c = 0; c < channels; c++)
        values[self->corners[corner] * channels + c]
            += self->weights[corner] * load (config, batch->input, point * batch->stride + c);

  for (gint pass = 0; pass < config->n_axes; pass++) {
    for (gsize vertex = 1; vertex <= config->n_vertices; vertex++) {
      const guint *sides = self->neighbours
          + 2 * (vertex * n + gcv_lattice_blur_axis (config, batch->flags, pass));

      for (gsize c = 0; c < channels; c++)
        blurred[vertex * channels + c] = values[vertex * channels + c]
            + (values[sides[0] * channels + c] + values[sides[1] * channels + c]) / 2;
    }
    gdouble *spare = values;
    values = blurred;
    blurred = spare;
  }

  for (gsize point = 0; point < points; point++)
    for (gsize c = 0; c < channels; c++) {
      const gsize index = point * batch->stride + c;
      gdouble sum = 0;

      for (gsize corner = point * n; corner < (point + 1) * n; corner++)
        sum += self->weights[corner] * values[self->corners[corner] * channels + c];
      store (config, batch->output, index,
          config->gain * sum
              + (batch->flags & GCV_LATTICE_ADD ? load (config, batch->output, index) : 0));
    }
}
