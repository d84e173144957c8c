#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "sgm/config.h"
#include "sgm/cpu.h"
#include "sgm/halve_pixel.h"
#include "sgm/stages.h"
#include "sgm/workspace.h"

typedef struct {
  gboolean (*allocate) (GcvSgm *sgm, GcvBackend backend, GError **error);
  /* Takes up a config that needs the same memory as the last. */
  gboolean (*update) (GcvSgm *sgm, GError **error);
  gboolean (*match) (const GcvSgm *sgm, const GcvSgmFrame *frame, GcvStream stream, GError **error);
} Functions;

struct _GcvSgm {
  const Functions *functions;
  GcvSgmConfig config;
  GcvArena arena;
  GcvSgmWorkspace workspace;
  GcvSgmCpu cpu;

  /* The reference chains the plain stages. */
  GcvSgmStages *stages;
  guint64 *left_census, *right_census;
  guint8 *costs;
  guint16 *sums;

  /* For the narrow search: the matcher at half size, its views and its result. */
  GcvSgm *half;
  GcvArena half_arena;
  GcvPlane half_views[2], guide;
};

static void
lay_out_volumes (GcvArena *arena, gpointer owner)
{
  GcvSgm *sgm = owner;
  const gsize pixels = (gsize) sgm->config.width * sgm->config.height,
              cells
      = gcv_sgm_is_narrow (&sgm->config.params) ? 0 : pixels * sgm->config.params.num_disparities;

  sgm->left_census = GCV_ARENA_NEW (arena, guint64, pixels);
  sgm->right_census = GCV_ARENA_NEW (arena, guint64, pixels);
  sgm->costs = GCV_ARENA_NEW (arena, guint8, cells);
  sgm->sums = GCV_ARENA_NEW (arena, guint16, cells);
}

static gboolean
reference_allocate (GcvSgm *sgm, GcvBackend backend, GError **error)
{
  sgm->stages = gcv_sgm_stages_new (
      backend, sgm->config.width, sgm->config.height, &sgm->config.params, error);
  return sgm->stages && gcv_arena_init (&sgm->arena, backend, lay_out_volumes, sgm, error);
}

static gboolean
reference_update (GcvSgm *sgm, GError **error)
{
  return gcv_sgm_stages_configure (
      sgm->stages, sgm->config.width, sgm->config.height, &sgm->config.params, error);
}

static gboolean
reference_match (const GcvSgm *sgm, const GcvSgmFrame *frame, GcvStream stream, GError **error)
{
  if (!gcv_sgm_stages_census (sgm->stages, frame->left, sgm->left_census, stream, error)
      || !gcv_sgm_stages_census (sgm->stages, frame->right, sgm->right_census, stream, error))
    return FALSE;
  if (sgm->half)
    return gcv_sgm_stages_narrow (sgm->stages, sgm->left_census, sgm->right_census, frame, error);
  return gcv_sgm_stages_costs (
             sgm->stages, sgm->left_census, sgm->right_census, sgm->costs, stream, error)
      && gcv_sgm_stages_sum (sgm->stages, sgm->costs, frame->left, sgm->sums, stream, error)
      && gcv_sgm_stages_winner (
          sgm->stages, sgm->sums, frame->disparity, frame->confidence, stream, error);
}

static const Functions reference_functions
    = { reference_allocate, reference_update, reference_match };

static gboolean
cpu_allocate (GcvSgm *sgm, GcvBackend backend, GError **error)
{
  sgm->cpu = (GcvSgmCpu){ .config = sgm->config, .isa = gcv_isa () };
  if (!gcv_arena_init (&sgm->arena, backend, gcv_sgm_cpu_layout, &sgm->cpu, error))
    return FALSE;
  gcv_sgm_cpu_prepare (&sgm->cpu);
  return TRUE;
}

static gboolean
cpu_update (GcvSgm *sgm, GError **error)
{
  sgm->cpu.config = sgm->config;
  return TRUE;
}

static gboolean
cpu_match (const GcvSgm *sgm, const GcvSgmFrame *frame, GcvStream stream, GError **error)
{
  gcv_sgm_cpu_match (&sgm->cpu, frame);
  return TRUE;
}

static const Functions cpu_functions = { cpu_allocate, cpu_update, cpu_match };

#if GCV_HAVE_CUDA
static gboolean
cuda_allocate (GcvSgm *sgm, GcvBackend backend, GError **error)
{
  sgm->workspace.config = sgm->config;
  return gcv_arena_init (&sgm->arena, backend, gcv_sgm_workspace_layout, &sgm->workspace, error);
}

static gboolean
cuda_update (GcvSgm *sgm, GError **error)
{
  sgm->workspace.config = sgm->config;
  return TRUE;
}

static gboolean
cuda_match (const GcvSgm *sgm, const GcvSgmFrame *frame, GcvStream stream, GError **error)
{
  return gcv_sgm_launch (&sgm->workspace, frame, stream, error);
}

static const Functions cuda_functions = { cuda_allocate, cuda_update, cuda_match };
#endif

static void
lay_out_half (GcvArena *arena, gpointer owner)
{
  GcvSgm *sgm = owner;
  GcvPlane *planes[] = { &sgm->half_views[0], &sgm->half_views[1], &sgm->guide };
  const GcvSgmConfig half = gcv_sgm_guide_config (&sgm->config);
  /* For any bit depth. */
  const gsize pitch = half.width * sizeof (guint16);

  for (gsize i = 0; i < G_N_ELEMENTS (planes); i++)
    *planes[i] = (GcvPlane){ gcv_arena_take (arena, pitch * half.height), pitch };
}

static GcvSgm *
new_matcher (GcvBackend backend, const GcvSgmConfig *config, GError **error)
{
  g_autoptr (GcvSgm) sgm = g_new0 (GcvSgm, 1);

  sgm->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  sgm->config = *config;
  return sgm->functions->allocate (sgm, backend, error) ? g_steal_pointer (&sgm) : NULL;
}

static gboolean
add_half (GcvSgm *sgm, GcvBackend backend, GError **error)
{
  const GcvSgmConfig half = gcv_sgm_guide_config (&sgm->config);

  sgm->half = new_matcher (backend, &half, error);
  return sgm->half && gcv_arena_init (&sgm->half_arena, backend, lay_out_half, sgm, error);
}

static gboolean
find_guide (const GcvSgm *sgm, const GcvSgmFrame *frame, GcvStream stream, GError **error)
{
  const GcvSgm *half = sgm->half;
  const GcvPlane *views = sgm->half_views;
  const GcvSgmHalving halving
      = { sgm->config, { frame->left, frame->right }, { views[0], views[1] } };

  return gcv_sgm_halve_pixel_everywhere (
             sgm->arena.backend, &halving, half->config.width, half->config.height, stream, error)
      && half->functions->match (
          half, &(GcvSgmFrame){ views[0], views[1], .disparity = sgm->guide }, stream, error);
}

static gboolean
update (GcvSgm *sgm, GcvSgmConfig config, GError **error)
{
  sgm->config = config;
  return sgm->functions->update (sgm, error);
}

GcvSgm *
gcv_sgm_new (
    GcvBackend backend, gint width, gint height, const GcvSgmParams *params, GError **error)
{
  GcvSgmConfig config = { .width = width, .height = height };

  if (!gcv_sgm_read_params (&config.params, params, error)
      || !gcv_check_engine (backend, width, height, error))
    return NULL;

  g_autoptr (GError) cause = NULL;
  g_autoptr (GcvSgm) sgm = new_matcher (backend, &config, &cause);

  if (sgm && (!gcv_sgm_is_narrow (&config.params) || add_half (sgm, backend, &cause)))
    return g_steal_pointer (&sgm);

  if (cause->code == GCV_ERROR_NO_MEMORY)
    gcv_fail (error, GCV_ERROR_NO_MEMORY,
        "%s to match %dx%d with %d disparities and %d paths. Scale the views down, or lower "
        "num-disparities%s%s",
        cause->message, width, height, config.params.num_disparities, config.params.paths,
        config.params.paths > 4 ? " or paths" : "",
        config.params.search == GCV_SEARCH_FULL ? ". search=pyramid takes far less" : "");
  else
    g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

GCV_DEFINE_REPLACE_ENGINE (GcvSgm, gcv_sgm_free)

/* min_disparity counts because it shifts the right view's planes into their zeroed margins. */
static gboolean
needs_same_memory (const GcvSgmConfig *a, const GcvSgmConfig *b)
{
  return a->width == b->width && a->height == b->height
      && a->params.num_disparities == b->params.num_disparities
      && a->params.min_disparity == b->params.min_disparity && a->params.census == b->params.census
      && a->params.paths == b->params.paths && a->params.search == b->params.search;
}

gboolean
gcv_sgm_configure (GcvSgm *sgm, gint width, gint height, const GcvSgmParams *params, GError **error)
{
  g_return_val_if_fail (sgm != NULL, FALSE);

  GcvSgmConfig config = { .width = width, .height = height };

  if (!gcv_sgm_read_params (&config.params, params, error))
    return FALSE;
  if (!needs_same_memory (&sgm->config, &config))
    return replace_engine (sgm, gcv_sgm_new (sgm->arena.backend, width, height, params, error));
  return update (sgm, config, error)
      && (!sgm->half || update (sgm->half, gcv_sgm_guide_config (&config), error));
}

gboolean
gcv_sgm_match (GcvSgm *sgm, GcvPlane left, GcvPlane right, GcvPlane disparity, GcvPlane confidence,
    GcvStream stream, GError **error)
{
  g_return_val_if_fail (sgm != NULL, FALSE);

  GCV_TRACE ("sgm");
  const GcvSgmFrame frame = { left, right, disparity, confidence, sgm->guide };
  const gint width = sgm->config.width,
             sample_size = gcv_sample_size (sgm->config.params.bit_depth);

  if (!gcv_check_plane ("left", left, width, sample_size, error)
      || !gcv_check_plane ("right", right, width, sample_size, error)
      || !gcv_sgm_check_results (&sgm->config, disparity, confidence, error))
    return FALSE;
  return (!sgm->half || find_guide (sgm, &frame, stream, error))
      && sgm->functions->match (sgm, &frame, stream, error);
}

static void
free_matcher (GcvSgm *sgm)
{
  if (!sgm)
    return;
  gcv_arena_clear (&sgm->half_arena);
  gcv_sgm_stages_free (sgm->stages);
  gcv_arena_clear (&sgm->arena);
  g_free (sgm);
}

void
gcv_sgm_free (GcvSgm *sgm)
{
  free_matcher (sgm ? sgm->half : NULL);
  free_matcher (sgm);
}
