#include <gcv/fast.h>

#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "fast/cpu.h"
#include "fast/reference.h"
#include "fast/workspace.h"

G_STATIC_ASSERT (sizeof (GcvKeypoint) == 8);

typedef struct {
  void (*lay_out) (GcvFast *fast, GcvArena *arena);
  gboolean (*detect) (
      const GcvFast *fast, const GcvFastResults *results, GcvStream stream, GError **error);
} Functions;

struct _GcvFast {
  const Functions *functions;
  GcvArena arena;
  /* Holds the config for all backends. */
  GcvFastWorkspace work;
  GcvFastSelection selection;
  /* For the reference. */
  gint16 *strengths;
};

static void
reference_lay_out (GcvFast *fast, GcvArena *arena)
{
  const GcvFastConfig *config = &fast->work.config;

  gcv_fast_selection_layout (&fast->selection, config, arena);
  fast->strengths = GCV_ARENA_NEW (arena, gint16, (gsize) config->width * config->height);
}

static gboolean
reference_detect (
    const GcvFast *fast, const GcvFastResults *results, GcvStream stream, GError **error)
{
  gcv_fast_reference_detect (&fast->selection, fast->strengths, &fast->work.config, results);
  return TRUE;
}

static const Functions reference_functions = { reference_lay_out, reference_detect };

static void
cpu_lay_out (GcvFast *fast, GcvArena *arena)
{
  gcv_fast_selection_layout (&fast->selection, &fast->work.config, arena);
}

static gboolean
cpu_detect (const GcvFast *fast, const GcvFastResults *results, GcvStream stream, GError **error)
{
  gcv_fast_cpu_detect (&fast->selection, &fast->work.config, results);
  return TRUE;
}

static const Functions cpu_functions = { cpu_lay_out, cpu_detect };

#if GCV_HAVE_CUDA
static void
cuda_lay_out (GcvFast *fast, GcvArena *arena)
{
  gcv_fast_workspace_layout (&fast->work, arena);
}

static gboolean
cuda_detect (const GcvFast *fast, const GcvFastResults *results, GcvStream stream, GError **error)
{
  return gcv_fast_launch (&fast->work, results, stream, error);
}

static const Functions cuda_functions = { cuda_lay_out, cuda_detect };
#endif

static gboolean
read_params (GcvFastParams *params, const GcvFastParams *callers, GError **error)
{
  *params = (GcvFastParams) GCV_FAST_PARAMS_INIT;
  return gcv_read_params (params, callers, error)
      && gcv_check_real ("scale-factor", params->scale_factor, 1.01, 4, error)
      && gcv_check_range ("bit-depth", params->bit_depth, 8, 16, error)
      && gcv_check_range ("threshold", params->threshold, 0, 255, error)
      && gcv_check_range ("arc-length", params->arc_length, 9, 12, error)
      && gcv_check_range ("max-corners", params->max_corners, 0, G_MAXINT, error)
      && gcv_check_range ("cell-size", params->cell_size, 0, GCV_MAX_SIZE, error)
      && gcv_check_range ("max-per-cell", params->max_per_cell, 0, G_MAXINT, error)
      && gcv_check_range ("levels", params->levels, 1, GCV_FAST_MAX_LEVELS, error);
}

static void
plan_levels (GcvFastConfig *config)
{
  gdouble scale = 1;

  for (; config->n_levels < config->params.levels; config->n_levels++) {
    const GcvFastLevel level = { .width = (gint) lround (config->width / scale),
      .height = (gint) lround (config->height / scale) };

    if (MIN (level.width, level.height) <= 2 * GCV_FAST_RADIUS)
      break;
    config->levels[config->n_levels] = level;
    scale *= config->params.scale_factor;
  }
}

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvFast *fast = owner;
  GcvFastConfig *config = &fast->work.config;

  for (gint i = 1; i < config->n_levels; i++) {
    GcvFastLevel *level = &config->levels[i];

    level->gray.pitch
        = gcv_round_up (level->width * gcv_sample_size (config->params.bit_depth), 32);
    level->gray.data = gcv_arena_take (arena, level->gray.pitch * level->height);
  }
  fast->functions->lay_out (fast, arena);
}

GcvFast *
gcv_fast_new (
    GcvBackend backend, gint width, gint height, const GcvFastParams *params, GError **error)
{
  GcvFastConfig config = { .width = width, .height = height };

  if (!read_params (&config.params, params, error)
      || !gcv_check_engine (backend, width, height, error))
    return NULL;
  plan_levels (&config);

  g_autoptr (GcvFast) fast = g_new0 (GcvFast, 1);
  fast->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  fast->work.config = config;
  return gcv_arena_init (&fast->arena, backend, lay_out, fast, error) ? g_steal_pointer (&fast)
                                                                      : NULL;
}

GCV_DEFINE_REPLACE_ENGINE (GcvFast, gcv_fast_free)

static gboolean
needs_same_memory (const GcvFastConfig *a, const GcvFastConfig *b)
{
  return a->width == b->width && a->height == b->height
      && gcv_sample_size (a->params.bit_depth) == gcv_sample_size (b->params.bit_depth)
      && a->params.levels == b->params.levels && a->params.scale_factor == b->params.scale_factor
      && a->params.nonmax == b->params.nonmax && a->params.nonmax_levels == b->params.nonmax_levels
      && gcv_fast_cell_count (a) == gcv_fast_cell_count (b);
}

gboolean
gcv_fast_configure (
    GcvFast *fast, gint width, gint height, const GcvFastParams *params, GError **error)
{
  g_return_val_if_fail (fast != NULL, FALSE);

  GcvFastConfig config = { .width = width, .height = height };

  if (!read_params (&config.params, params, error))
    return FALSE;
  if (!needs_same_memory (&fast->work.config, &config))
    return replace_engine (fast, gcv_fast_new (fast->arena.backend, width, height, params, error));
  fast->work.config.params = config.params;
  return TRUE;
}

gsize
gcv_fast_get_capacity (const GcvFast *fast)
{
  g_return_val_if_fail (fast != NULL, 0);

  const GcvFastConfig *config = &fast->work.config;
  gsize capacity = gcv_fast_most_corners (config);

  if (gcv_fast_has_cells (&config->params))
    capacity = MIN (capacity, gcv_fast_cell_count (config) * config->params.max_per_cell);
  if (config->params.max_corners > 0)
    capacity = MIN (capacity, (gsize) config->params.max_corners);
  /* So that callers need not tell an empty array from a failed allocation. */
  return MAX (capacity, 1);
}

gboolean
gcv_fast_detect (GcvFast *fast, GcvPlane gray, GcvKeypoint *keypoints, gfloat *angles,
    GcvKeypointCounts *counts, GcvStream stream, GError **error)
{
  g_return_val_if_fail (fast != NULL, FALSE);

  GCV_TRACE ("fast");
  GcvFastConfig *config = &fast->work.config;
  const GcvFastResults results = { keypoints, angles, counts };

  if (!gcv_check_plane (
          "grey", gray, config->width, gcv_sample_size (config->params.bit_depth), error)
      || !gcv_check_array ("keypoints", keypoints, sizeof *keypoints, error)
      || !gcv_check_array ("counts", counts, sizeof (guint32), error)
      || (config->params.orientation && !gcv_check_array ("angles", angles, sizeof *angles, error)))
    return FALSE;

  config->levels[0].gray = gray;
  return fast->functions->detect (fast, &results, stream, error);
}

void
gcv_fast_free (GcvFast *fast)
{
  if (!fast)
    return;
  gcv_arena_clear (&fast->arena);
  g_free (fast);
}
