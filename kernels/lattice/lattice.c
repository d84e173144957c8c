#include "lattice/lattice.h"

#include "common/check.h"
#include "common/device.h"
#include "common/engine.h"
#include "common/trace.h"
#include "lattice/cpu.h"
#include "lattice/reference.h"
#include "lattice/workspace.h"

/* A photo at the usual sigmas has far fewer vertices than this share of its pixels. */
#define POINTS_PER_VERTEX 8
#define MIN_CAPACITY 1024
#define MAX_CAPACITY (1U << 30)
#define GROWTH 3

typedef struct {
  GcvArenaLayout lay_out;
  gboolean (*build) (GcvLattice *lattice, gconstpointer features, GcvLatticeOutcome *outcome,
      GcvStream stream, GError **error);
  gboolean (*filter) (
      const GcvLattice *lattice, const GcvLatticeBatch *batch, GcvStream stream, GError **error);
} Functions;

struct _GcvLattice {
  const Functions *functions;
  GcvBackend backend;
  /* Empty after a growth that failed. */
  GcvArena arena;
  /* Holds the config for all backends. */
  GcvLatticeWorkspace work;
  GcvLatticeReference reference;
  GcvLatticeCpu cpu;
};

static void
reference_lay_out (GcvArena *arena, gpointer owner)
{
  GcvLattice *lattice = owner;

  gcv_lattice_reference_layout (&lattice->reference, &lattice->work.config, arena);
}

static gboolean
reference_build (GcvLattice *lattice, gconstpointer features, GcvLatticeOutcome *outcome,
    GcvStream stream, GError **error)
{
  *outcome = gcv_lattice_reference_build (&lattice->reference, &lattice->work.config, features);
  return TRUE;
}

static gboolean
reference_filter (
    const GcvLattice *lattice, const GcvLatticeBatch *batch, GcvStream stream, GError **error)
{
  gcv_lattice_reference_filter (&lattice->reference, &lattice->work.config, batch);
  return TRUE;
}

static const Functions reference_functions
    = { reference_lay_out, reference_build, reference_filter };

static void
cpu_lay_out (GcvArena *arena, gpointer owner)
{
  GcvLattice *lattice = owner;

  gcv_lattice_cpu_layout (&lattice->cpu, &lattice->work.config, arena);
}

static gboolean
cpu_build (GcvLattice *lattice, gconstpointer features, GcvLatticeOutcome *outcome,
    GcvStream stream, GError **error)
{
  *outcome = gcv_lattice_cpu_build (&lattice->cpu, &lattice->work.config, features);
  return TRUE;
}

static gboolean
cpu_filter (
    const GcvLattice *lattice, const GcvLatticeBatch *batch, GcvStream stream, GError **error)
{
  gcv_lattice_cpu_filter (&lattice->cpu, &lattice->work.config, batch);
  return TRUE;
}

static const Functions cpu_functions = { cpu_lay_out, cpu_build, cpu_filter };

#if GCV_HAVE_CUDA
static void
cuda_lay_out (GcvArena *arena, gpointer owner)
{
  gcv_lattice_workspace_layout (&((GcvLattice *) owner)->work, arena);
}

static gboolean
cuda_build (GcvLattice *lattice, gconstpointer features, GcvLatticeOutcome *outcome,
    GcvStream stream, GError **error)
{
  return gcv_lattice_launch_build (&lattice->work, features, stream, error)
      && gcv_stream_copy (stream, outcome, lattice->work.outcome, sizeof *outcome, error)
      && gcv_stream_wait (stream, error);
}

static gboolean
cuda_filter (
    const GcvLattice *lattice, const GcvLatticeBatch *batch, GcvStream stream, GError **error)
{
  return gcv_lattice_launch_filter (&lattice->work, batch, stream, error);
}

static const Functions cuda_functions = { cuda_lay_out, cuda_build, cuda_filter };
#endif

static gboolean
reserve (GcvLattice *lattice, guint64 vertices, GError **error)
{
  GcvLatticeConfig *config = &lattice->work.config;
  g_autoptr (GError) cause = NULL;

  config->capacity
      = MIN (MIN (MAX (vertices, MIN_CAPACITY), (guint64) config->n_points * config->n_axes),
          MAX_CAPACITY);
  config->n_slots = (gsize) 1 << g_bit_storage (2 * (gulong) config->capacity - 1);
  gcv_arena_clear (&lattice->arena);
  if (gcv_arena_init (
          &lattice->arena, lattice->backend, lattice->functions->lay_out, lattice, &cause))
    return TRUE;
  gcv_arena_clear (&lattice->arena);
  return gcv_fail (error, cause->code,
      "%s for a lattice of %d points and %u vertices. Raise the sigmas, or scale the input down",
      cause->message, config->n_points, config->capacity);
}

static GcvLattice *
new_lattice (GcvBackend backend, gint n_points, gint row_length, const GcvLatticeParams *params,
    GError **error)
{
  GcvLatticeConfig config = { .params = GCV_LATTICE_PARAMS_INIT, .n_points = n_points };

  if (!gcv_read_params (&config.params, params, error)
      || !gcv_check_range (
          "n_features", config.params.n_features, 1, GCV_LATTICE_MAX_FEATURES, error)
      || !gcv_check_range ("batch_channels", config.params.batch_channels, 1, 256, error)
      || !gcv_check_range ("n_points", n_points, 1, GCV_MAX_SIZE * GCV_MAX_SIZE, error)
      || !gcv_check_engine (backend, 1, 1, error))
    return NULL;

  gcv_lattice_derive_geometry (&config);

  g_autoptr (GcvLattice) lattice = g_new0 (GcvLattice, 1);
  lattice->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  lattice->backend = backend;
  lattice->cpu.row_length = row_length;
  lattice->work.config = config;
  return reserve (lattice, n_points / POINTS_PER_VERTEX, error) ? g_steal_pointer (&lattice) : NULL;
}

GcvLattice *
gcv_lattice_new (GcvBackend backend, gint n_points, const GcvLatticeParams *params, GError **error)
{
  return new_lattice (backend, n_points, GCV_LATTICE_TILE_WIDTH, params, error);
}

GcvLattice *
gcv_lattice_new_for_picture (
    GcvBackend backend, gint width, gint height, const GcvLatticeParams *params, GError **error)
{
  return new_lattice (backend, width * height, width, params, error);
}

/* The CPU backend leaves to the reference the features that it has no keys for. */
static gboolean
suit_features (GcvLattice *lattice, gconstpointer features, GError **error)
{
  const GcvLatticeConfig *config = &lattice->work.config;
  const Functions *before = lattice->functions;

  if (lattice->backend == GCV_BACKEND_CPU)
    lattice->functions = gcv_lattice_cpu_plan_keys (&lattice->cpu, config, features)
        ? &cpu_functions
        : &reference_functions;
  return (lattice->arena.data && lattice->functions == before)
      || reserve (lattice,
          lattice->arena.data ? config->capacity : (guint) config->n_points / POINTS_PER_VERTEX,
          error);
}

GCV_DEFINE_REPLACE_ENGINE (GcvLattice, gcv_lattice_free)

gboolean
gcv_lattice_configure (
    GcvLattice *lattice, gint n_points, const GcvLatticeParams *params, GError **error)
{
  g_return_val_if_fail (lattice != NULL, FALSE);

  const GcvLatticeConfig *config = &lattice->work.config;
  GcvLatticeParams next = GCV_LATTICE_PARAMS_INIT;

  if (!gcv_read_params (&next, params, error))
    return FALSE;
  if (n_points == config->n_points && next.n_features == config->params.n_features
      && next.batch_channels == config->params.batch_channels
      && next.use_double == config->params.use_double)
    return TRUE;
  return replace_engine (lattice, gcv_lattice_new (lattice->backend, n_points, params, error));
}

gboolean
gcv_lattice_build (GcvLattice *lattice, gconstpointer features, GcvStream stream, GError **error)
{
  g_return_val_if_fail (lattice != NULL, FALSE);

  GCV_TRACE ("lattice build");
  GcvLatticeConfig *config = &lattice->work.config;
  GcvLatticeOutcome outcome = { 0 };

  config->n_vertices = 0;
  if (!gcv_check_array ("features", features, gcv_lattice_real_size (config), error)
      || !suit_features (lattice, features, error))
    return FALSE;

  while (lattice->functions->build (lattice, features, &outcome, stream, error)) {
    if (outcome.bad_point_from_end > 0)
      return gcv_fail (error, GCV_ERROR_INPUT,
          "Point %u has a feature that is not finite, or is past ±%d sigmas",
          config->n_points - outcome.bad_point_from_end, GCV_LATTICE_FEATURE_LIMIT);
    if (outcome.n_vertices <= config->capacity) {
      config->n_vertices = outcome.n_vertices;
      return TRUE;
    }
    if (config->capacity == MAX_CAPACITY)
      return gcv_fail (error, GCV_ERROR_NO_MEMORY,
          "Out of memory: the lattice has over %u vertices. Raise the sigmas, or scale the input "
          "down",
          MAX_CAPACITY);
    if (!reserve (lattice, (guint64) config->capacity * GROWTH, error))
      return FALSE;
  }
  return FALSE;
}

const GcvLatticeWorkspace *
gcv_lattice_get_workspace (const GcvLattice *lattice)
{
  return &lattice->work;
}

guint
gcv_lattice_get_vertex_count (const GcvLattice *lattice)
{
  g_return_val_if_fail (lattice != NULL, 0);
  return lattice->work.config.n_vertices;
}

gboolean
gcv_lattice_filter (GcvLattice *lattice, gconstpointer input, gpointer output, gint n_channels,
    GcvLatticeFlags flags, GcvStream stream, GError **error)
{
  g_return_val_if_fail (lattice != NULL, FALSE);

  GCV_TRACE ("lattice filter");
  const GcvLatticeConfig *config = &lattice->work.config;
  const gsize size = gcv_lattice_real_size (config);

  if (config->n_vertices == 0)
    return gcv_fail (
        error, GCV_ERROR_INPUT, "The lattice is not built: gcv_lattice_build() must succeed first");
  if (!gcv_check_range ("n_channels", n_channels, 1, 1 << 20, error)
      || !gcv_check_array ("input", input, size, error)
      || !gcv_check_array ("output", output, size, error))
    return FALSE;

  for (gint first = 0; first < n_channels; first += config->params.batch_channels) {
    const GcvLatticeBatch batch
        = { (const guint8 *) input + first * size, (guint8 *) output + first * size, n_channels,
            MIN (n_channels - first, config->params.batch_channels), flags };

    if (!lattice->functions->filter (lattice, &batch, stream, error))
      return FALSE;
  }
  return TRUE;
}

void
gcv_lattice_free (GcvLattice *lattice)
{
  if (!lattice)
    return;
  gcv_arena_clear (&lattice->arena);
  g_free (lattice);
}
