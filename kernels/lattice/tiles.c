#include "lattice/tiles.h"

#include "common/check.h"
#include "common/device.h"
#include "lattice/workspace.h"

/* Room for a photo at the usual sigmas. */
#define PIXELS_PER_RECORD 2
#define PIXELS_PER_VERTEX 8
/* Many searches are for absent neighbours, and those are long in a crowded table. */
#define SLOTS_PER_RECORD 2

struct _GcvTiles {
  /* Empty after a growth that failed. */
  GcvArena arena;
  GcvTileWorkspace work;
};

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvTileWorkspace *work = owner;
  const GcvLatticeConfig *config = &work->config;
  const gsize tiles = (gsize) work->tiles_across * work->tiles_down,
              vertices = config->capacity + 1;
  const gsize channels = config->params.batch_channels;

  work->corners
      = GCV_ARENA_NEW (arena, guint32, tiles * GCV_TILE_WIDTH * GCV_TILE_HEIGHT * config->n_axes);
  work->spans = GCV_ARENA_NEW (arena, guint32, 2 * tiles);
  work->records = GCV_ARENA_NEW (arena, GcvTileRecord, work->record_capacity);
  work->record_sums = GCV_ARENA_NEW (arena, gfloat, work->record_capacity * channels);
  work->counts = GCV_ARENA_NEW (arena, GcvTileCounts, 1);
  work->bounds = GCV_ARENA_NEW (arena, guint32, channels);
  work->slots = GCV_ARENA_NEW (arena, guint32, config->n_slots);
  work->vertex_names = GCV_ARENA_NEW (arena, guint64, vertices);
  work->above = GCV_ARENA_NEW (arena, guint32, vertices * config->n_axes);
  work->below = GCV_ARENA_NEW (arena, guint32, vertices * config->n_axes);
  work->sums = GCV_ARENA_NEW (arena, gint64, vertices * channels);
  for (gint i = 0; i < 2; i++)
    work->blurred[i] = GCV_ARENA_NEW (arena, gfloat, vertices * channels);
}

/* With some to spare, for the frames that follow. */
static guint
grown (guint capacity, guint count)
{
  return count <= capacity ? capacity : count + count / 4 + 1024;
}

static gboolean
reserve (GcvTiles *self, GcvTileCounts counts, GError **error)
{
  GcvTileWorkspace *work = &self->work;
  g_autoptr (GError) cause = NULL;

  work->record_capacity = grown (work->record_capacity, counts.records);
  work->config.capacity = grown (work->config.capacity, counts.vertices);
  work->config.n_slots = work->record_capacity * SLOTS_PER_RECORD;
  work->number_mask = (1U << g_bit_storage (work->record_capacity)) - 1;
  gcv_arena_clear (&self->arena);
  if (gcv_arena_init (&self->arena, GCV_BACKEND_CUDA, lay_out, work, &cause))
    return TRUE;

  gcv_arena_clear (&self->arena);
  work->record_capacity = work->config.capacity = 0;
  return gcv_fail (error, cause->code,
      "%s for the lattice of %dx%d pixels. Raise the sigmas, or scale the input down",
      cause->message, work->width, work->height);
}

static gboolean
reserve_usual (GcvTiles *self, GError **error)
{
  const guint pixels = self->work.config.n_points;

  return reserve (self,
      (GcvTileCounts){ pixels / PIXELS_PER_RECORD + 1, pixels / PIXELS_PER_VERTEX + 1 }, error);
}

GcvTiles *
gcv_tiles_new (gint width, gint height, const GcvLatticeParams *params, GError **error)
{
  GcvTiles *self = g_new0 (GcvTiles, 1);
  GcvTileWorkspace *work = &self->work;

  *work = (GcvTileWorkspace){ .config = { .params = *params, .n_points = width * height },
    .width = width,
    .height = height,
    .tiles_across = gcv_div_up (width, GCV_TILE_WIDTH),
    .tiles_down = gcv_div_up (height, GCV_TILE_HEIGHT),
    .outcome = gcv_pinned_alloc (sizeof *work->outcome, error) };
  gcv_lattice_derive_geometry (&work->config);
  gcv_lattice_name_axes (work->axis_names, work->config.n_axes);
  if (!work->outcome || !reserve_usual (self, error))
    g_clear_pointer (&self, gcv_tiles_free);
  return self;
}

void
gcv_tiles_free (GcvTiles *self)
{
  g_clear_pointer (&self->work.outcome, gcv_pinned_free);
  gcv_arena_clear (&self->arena);
  g_free (self);
}

static gboolean
try_filter (const GcvTileWorkspace *work, const GcvGuide *guide, const GcvGuidedValues *values,
    GcvStream stream, GError **error)
{
  if (!gcv_stream_zero (stream, work->counts,
          (guint8 *) (work->slots + work->config.n_slots) - (guint8 *) work->counts, error))
    return FALSE;
  gcv_tiles_launch_splat (work, guide, values, stream);
  gcv_tiles_launch_blur (work, stream);
  gcv_tiles_launch_slice (work, values, stream);
  return gcv_check_launches (error) && gcv_stream_wait (stream, error);
}

guint
gcv_tiles_filter (GcvTiles *self, const GcvGuide *guide, const GcvGuidedValues *values,
    GcvStream stream, GError **error)
{
  const GcvTileWorkspace *work = &self->work;
  gboolean has_memory = self->arena.data || reserve_usual (self, error);

  while (has_memory && try_filter (work, guide, values, stream, error)) {
    if (gcv_tiles_fit (work, *work->outcome))
      return work->outcome->vertices;
    has_memory = reserve (self, *work->outcome, error);
  }
  return 0;
}
