#include "lattice/cpu.h"

#include <string.h>

#define MAX_FEATURES GCV_LATTICE_MAX_FEATURES
#define RANGE_TASKS 64
/* In steps of the lattice, each way: a simplex's corners, their neighbours, and rounding. */
#define KEY_MARGIN 4
/* With fewer values, a pass over the vertices is over before another thread has woken. */
#define LEAST_SHARED_VALUES 65536

void
gcv_lattice_cpu_layout (GcvLatticeCpu *self, const GcvLatticeConfig *config, GcvArena *arena)
{
  const gsize records = (gsize) config->capacity + 1,
              values = records * gcv_lattice_padded_channels (config->params.batch_channels),
              tile_corners = (gsize) GCV_LATTICE_TILE_POINTS * config->n_axes;
  GcvArena scratch = { 0 };

  self->tiles_across = gcv_div_up (self->row_length, GCV_LATTICE_TILE_WIDTH);
  self->n_tiles = self->tiles_across
      * gcv_div_up (gcv_div_up (config->n_points, self->row_length), GCV_LATTICE_TILE_HEIGHT);
  self->tiles = GCV_ARENA_NEW (arena, GcvLatticeTile, self->n_tiles);
  self->corners = GCV_ARENA_NEW (arena, guint16, self->n_tiles * tile_corners);
  self->weights = GCV_ARENA_NEW (arena, gfloat, self->n_tiles * tile_corners);
  self->records = GCV_ARENA_NEW (arena, GcvLatticeRecord, records);
  self->record_vertices = GCV_ARENA_NEW (arena, guint32, records);
  self->n_records = GCV_ARENA_NEW (arena, guint32, 1);
  self->slots = GCV_ARENA_NEW (arena, guint32, config->n_slots);
  self->leaders = GCV_ARENA_NEW (arena, guint32, records);
  self->neighbours = GCV_ARENA_NEW (arena, guint32, records * 2 * config->n_axes);
  self->record_values = GCV_ARENA_NEW (arena, gfloat, values);
  self->values[0] = GCV_ARENA_NEW (arena, gfloat, values);
  self->values[1] = GCV_ARENA_NEW (arena, gfloat, values);

  GCV_ARENA_NEW (&scratch, guint16, 1 << gcv_lattice_tile_slot_bits (config));
  GCV_ARENA_NEW (&scratch, guint64, tile_corners + 1);
  self->scratch = gcv_arena_take_parts (arena, scratch.size, gcv_count_workers (self->n_tiles));
}

typedef struct {
  const GcvLatticeConfig *config;
  const gfloat *features;
  gint tasks;
  struct {
    gboolean is_valid;
    gfloat least[MAX_FEATURES], most[MAX_FEATURES];
  } parts[RANGE_TASKS];
} Ranges;

static void
find_range (gconstpointer data, gint index, gint worker)
{
  Ranges *self = (Ranges *) data;
  const gint n_features = self->config->params.n_features;
  const gsize points = self->config->n_points, first = points * index / self->tasks;

  self->parts[index].is_valid
      = GCV_FOR_ISA (gcv_isa (), gcv_lattice_find_range) (self->features + first * n_features,
          n_features, (gint) (points * (index + 1) / self->tasks - first), self->parts[index].least,
          self->parts[index].most);
}

/* The differences of consecutive coordinates, over n_axes, are whole numbers that name a vertex.
 * Each depends on two features only, so their ranges are small. They are the digits of its key. */
gboolean
gcv_lattice_cpu_plan_keys (
    GcvLatticeCpu *self, const GcvLatticeConfig *config, gconstpointer features)
{
  Ranges ranges = { .config = config,
    .features = features,
    .tasks = MIN (gcv_div_up (config->n_points, 8 * GCV_LATTICE_TILE_POINTS), RANGE_TASKS) };
  gdouble span = 0, keys = 1;
  guint64 place = 1;

  if (config->params.use_double)
    return FALSE;
  gcv_run_tasks (find_range, &ranges, ranges.tasks);
  self->axis_steps[0] = 0;
  for (gint i = 0; i < config->params.n_features; i++) {
    const gdouble last_span = span;
    gfloat least = G_MAXFLOAT, most = -G_MAXFLOAT;

    for (gint part = 0; part < ranges.tasks; part++) {
      if (!ranges.parts[part].is_valid)
        return FALSE;
      least = MIN (least, ranges.parts[part].least[i]);
      most = MAX (most, ranges.parts[part].most[i]);
    }
    span = ((gdouble) most - least) * config->scales[i];

    const guint64 digits
        = (guint64) (((i + 2) * span + i * last_span) / config->n_axes) + 2 * KEY_MARGIN;
    self->axis_steps[i] += place;
    self->axis_steps[i + 1] = -place;
    place *= digits;
    keys *= (gdouble) digits;
  }
  return keys < 0x1p63;
}

/* The slot of @key's list, or the empty one where it belongs. */
static inline guint32 *
find_slot (const GcvLatticeCpu *self, guint64 key, guint32 *first)
{
  const guint32 mask = (1U << self->slot_bits) - 1;

  for (guint32 slot = gcv_lattice_slot (key, self->slot_bits);; slot = (slot + 1) & mask) {
    *first = __atomic_load_n (&self->slots[slot], __ATOMIC_ACQUIRE);
    if (*first == 0 || self->records[*first].key == key)
      return &self->slots[slot];
  }
}

/* If another thread changes a link first, this starts again. Tiles come nearly in order, so a
 * record mostly goes to the front. */
static void
enter_record (const GcvLatticeCpu *self, guint32 number)
{
  GcvLatticeRecord *record = &self->records[number];
  guint32 *link, next;

  do {
    for (link = find_slot (self, record->key, &next);
         next > 0 && self->records[next].tile > record->tile;
         next = __atomic_load_n (link, __ATOMIC_ACQUIRE))
      link = &self->records[next].next;
    __atomic_store_n (&record->next, next, __ATOMIC_RELAXED);
  } while (!__atomic_compare_exchange_n (
      link, &next, number, FALSE, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
}

static void
enter_records (gconstpointer data, gint index, gint worker)
{
  const GcvLatticeCpu self = *((const GcvLatticeWork *) data)->cpu;
  const GcvLatticeTile tile = self.tiles[index];

  for (guint32 i = tile.first_record; i < tile.first_record + tile.records; i++)
    __builtin_prefetch (&self.slots[gcv_lattice_slot (self.records[i].key, self.slot_bits)]);
  for (guint32 i = tile.first_record; i < tile.first_record + tile.records; i++)
    enter_record (&self, i);
}

/* A record that follows another is marked, so the unmarked ones are the leaders. */
static void
mark_followers (gconstpointer data, gint index, gint worker)
{
  const GcvLatticeCpu *self = ((const GcvLatticeWork *) data)->cpu;
  const GcvLatticeTile tile = self->tiles[index];

  for (guint32 i = tile.first_record; i < tile.first_record + tile.records; i++)
    if (self->records[i].next > 0)
      self->record_vertices[self->records[i].next] = G_MAXUINT32;
}

static void
list_leaders (gconstpointer data, gint index, gint worker)
{
  const GcvLatticeCpu *self = ((const GcvLatticeWork *) data)->cpu;
  GcvLatticeTile *tile = &self->tiles[index];
  guint32 *leaders = (guint32 *) self->record_values + tile->first_record, count = 0;

  for (guint32 i = tile->first_record; i < tile->first_record + tile->records; i++) {
    leaders[count] = i;
    count += self->record_vertices[i] == 0;
  }
  tile->vertices = count;
}

static void
number_vertices (gconstpointer data, gint index, gint worker)
{
  const GcvLatticeWork *work = data;
  const GcvLatticeCpu *self = work->cpu;
  const GcvLatticeTile tile = self->tiles[index];

  memcpy (self->leaders + tile.first_vertex, (guint32 *) self->record_values + tile.first_record,
      tile.vertices * sizeof *self->leaders);
  for (guint32 vertex = tile.first_vertex; vertex < tile.first_vertex + tile.vertices; vertex++)
    for (guint32 record = self->leaders[vertex]; record > 0; record = self->records[record].next)
      self->record_vertices[record] = vertex;
  for (gint axis = 0; axis < work->config->n_axes; axis++)
    memset (gcv_lattice_neighbours (work, axis, tile.first_vertex), 0,
        tile.vertices * 2 * sizeof (guint32));
}

/* A vertex looks for one neighbour on each axis, and becomes that one's other. */
static void
link_vertices (gconstpointer data, gint index, gint worker)
{
  const GcvLatticeWork *work = data;
  const GcvLatticeCpu self = *work->cpu;
  const guint32 first = self.tiles[index].first_vertex, end = first + self.tiles[index].vertices;

  for (gint axis = 0; axis < work->config->n_axes; axis++) {
    guint32 *neighbours = gcv_lattice_neighbours (work, axis, 0), found;

    for (guint32 vertex = first; vertex < end; vertex++)
      __builtin_prefetch (&self.slots[gcv_lattice_slot (
          self.records[self.leaders[vertex]].key + self.axis_steps[axis], self.slot_bits)]);
    for (gsize vertex = first; vertex < end; vertex++) {
      find_slot (&self, self.records[self.leaders[vertex]].key + self.axis_steps[axis], &found);
      if (found == 0)
        continue;
      neighbours[2 * vertex] = self.record_vertices[found];
      neighbours[2 * (gsize) self.record_vertices[found] + 1] = vertex;
    }
  }
}

GcvLatticeOutcome
gcv_lattice_cpu_build (GcvLatticeCpu *self, const GcvLatticeConfig *config, const gfloat *features)
{
  const GcvLatticeWork work = { .cpu = self, .config = config, .features = features };
  guint32 vertices = 0;

  *self->n_records = 0;
  gcv_run_tasks (GCV_FOR_ISA (gcv_isa (), gcv_lattice_make_records), &work, self->n_tiles);
  if (*self->n_records > config->capacity)
    return (GcvLatticeOutcome){ .n_vertices = *self->n_records };

  self->slot_bits = (gint) g_bit_storage (2 * (gulong) *self->n_records - 1);
  memset (self->slots, 0, sizeof *self->slots << self->slot_bits);
  gcv_run_tasks (enter_records, &work, self->n_tiles);
  gcv_run_tasks (mark_followers, &work, self->n_tiles);
  gcv_run_tasks (list_leaders, &work, self->n_tiles);
  for (gint i = 0; i < self->n_tiles; vertices += self->tiles[i++].vertices)
    self->tiles[i].first_vertex = vertices + 1;
  gcv_run_tasks (number_vertices, &work, self->n_tiles);
  gcv_run_tasks (link_vertices, &work, self->n_tiles);
  return (GcvLatticeOutcome){ .n_vertices = vertices };
}

static void
for_each_vertex (const GcvLatticeWork *work, GcvTask task)
{
  if ((gsize) work->config->n_vertices * work->batch.n_channels >= LEAST_SHARED_VALUES)
    gcv_run_tasks (task, work, work->cpu->n_tiles);
  else
    for (gint i = 0; i < work->cpu->n_tiles; i++)
      task (work, i, 0);
}

void
gcv_lattice_cpu_filter (
    const GcvLatticeCpu *self, const GcvLatticeConfig *config, const GcvLatticeBatch *batch)
{
  GcvLatticeWork work = { .cpu = self, .config = config, .batch = *batch };
  const GcvIsa isa = gcv_isa ();

  /* Vertex 0 stands for any that is absent. */
  for (gint i = 0; i < 2; i++)
    memset (self->values[i], 0, gcv_lattice_padded_channels (batch->n_channels) * sizeof (gfloat));
  gcv_run_tasks (GCV_FOR_ISA (isa, gcv_lattice_splat), &work, self->n_tiles);
  for_each_vertex (&work, GCV_FOR_ISA (isa, gcv_lattice_gather));
  for (; work.pass < config->n_axes; work.pass++)
    for_each_vertex (&work, GCV_FOR_ISA (isa, gcv_lattice_blur));
  gcv_run_tasks (GCV_FOR_ISA (isa, gcv_lattice_slice), &work, self->n_tiles);
}
