#include "sgm/stages.h"

#include "common/arena.h"
#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "sgm/config.h"
#include "sgm/pyramid_rules.h"
#include "sgm/reference.h"
#include "sgm/stage_pixel.h"

GCV_PIXEL_FUNCTION (PixelFunction, GcvSgmStep);
typedef gboolean (*FrameFunction) (const GcvSgmStep *step, GcvStream stream, GError **error);

typedef struct {
  /* Takes what only this implementation needs. */
  void (*lay_out) (GcvSgmStep *step, GcvArena *arena);
  PixelFunction census, cost, right_winner, match, result, ratio;
  FrameFunction path, speckle;
} Functions;

struct _GcvSgmStages {
  const Functions *functions;
  GcvArena arena;
  /* With only the config and the scratch memory set. */
  GcvSgmStep blank;
};

static void
reference_lay_out (GcvSgmStep *step, GcvArena *arena)
{
  const gsize width = step->config.width;

  step->path_rows = GCV_ARENA_NEW (arena, guint16, 2 * width * step->config.params.num_disparities);
  step->visited = GCV_ARENA_NEW (arena, guint8, width * step->config.height);

  const gsize winners = gcv_sgm_is_narrow (&step->config.params) ? width * step->config.height : 0;
  step->left_winners = GCV_ARENA_NEW (arena, guint16, winners);
  step->right_sums = GCV_ARENA_NEW (arena, guint16, winners);
}

static gboolean
reference_path (const GcvSgmStep *step, GcvStream stream, GError **error)
{
  gcv_sgm_reference_path (step);
  return TRUE;
}

static gboolean
reference_speckle (const GcvSgmStep *step, GcvStream stream, GError **error)
{
  gcv_sgm_reference_speckle (step);
  return TRUE;
}

static const Functions reference_functions = {
  .lay_out = reference_lay_out,
  .census = gcv_sgm_census_pixel_loop,
  .cost = gcv_sgm_cost_pixel_loop,
  .right_winner = gcv_sgm_right_winner_pixel_loop,
  .match = gcv_sgm_match_pixel_loop,
  .result = gcv_sgm_result_pixel_loop,
  .ratio = gcv_sgm_ratio_pixel_loop,
  .path = reference_path,
  .speckle = reference_speckle,
};

static const Functions cpu_functions = {
  .lay_out = reference_lay_out,
  .census = gcv_sgm_census_pixel_threads,
  .cost = gcv_sgm_cost_pixel_threads,
  .right_winner = gcv_sgm_right_winner_pixel_threads,
  .match = gcv_sgm_match_pixel_threads,
  .result = gcv_sgm_result_pixel_threads,
  .ratio = gcv_sgm_ratio_pixel_threads,
  .path = reference_path,
  .speckle = reference_speckle,
};

#if GCV_HAVE_CUDA
static void
cuda_lay_out (GcvSgmStep *step, GcvArena *arena)
{
  step->patch_sizes = GCV_ARENA_NEW (arena, gint, (gsize) step->config.width * step->config.height);
}

static const Functions cuda_functions = {
  .lay_out = cuda_lay_out,
  .census = gcv_sgm_census_pixel_launch,
  .cost = gcv_sgm_cost_pixel_launch,
  .right_winner = gcv_sgm_right_winner_pixel_launch,
  .match = gcv_sgm_match_pixel_launch,
  .result = gcv_sgm_result_pixel_launch,
  .ratio = gcv_sgm_ratio_pixel_launch,
  .path = gcv_sgm_launch_one_path,
  .speckle = gcv_sgm_launch_step_speckle,
};
#endif

static gboolean
for_each_pixel (PixelFunction function, const GcvSgmStep *step, GcvStream stream, GError **error)
{
  return function (step, step->config.width, step->config.height, stream, error);
}

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvSgmStages *stages = owner;
  GcvSgmStep *step = &stages->blank;
  const gsize pixels = (gsize) step->config.width * step->config.height;

  step->right_winners = GCV_ARENA_NEW (arena, guint16, pixels);
  step->matches = GCV_ARENA_NEW (arena, gint16, pixels);
  step->confidences = GCV_ARENA_NEW (arena, guint8, pixels);
  step->patch = GCV_ARENA_NEW (arena, gint, pixels);
  stages->functions->lay_out (step, arena);
}

GcvSgmStages *
gcv_sgm_stages_new (
    GcvBackend backend, gint width, gint height, const GcvSgmParams *params, GError **error)
{
  g_autoptr (GcvSgmStages) stages = g_new0 (GcvSgmStages, 1);

  stages->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  stages->blank.config = (GcvSgmConfig){ .width = width, .height = height };
  if (!gcv_sgm_read_params (&stages->blank.config.params, params, error)
      || !gcv_check_engine (backend, width, height, error)
      || !gcv_arena_init (&stages->arena, backend, lay_out, stages, error))
    return NULL;
  return g_steal_pointer (&stages);
}

GCV_DEFINE_REPLACE_ENGINE (GcvSgmStages, gcv_sgm_stages_free)

gboolean
gcv_sgm_stages_configure (
    GcvSgmStages *stages, gint width, gint height, const GcvSgmParams *params, GError **error)
{
  g_return_val_if_fail (stages != NULL, FALSE);

  GcvSgmConfig *config = &stages->blank.config;
  GcvSgmParams next;

  if (!gcv_sgm_read_params (&next, params, error))
    return FALSE;
  if (width != config->width || height != config->height
      || next.num_disparities != config->params.num_disparities)
    return replace_engine (
        stages, gcv_sgm_stages_new (stages->arena.backend, width, height, params, error));
  config->params = next;
  return TRUE;
}

void
gcv_sgm_stages_free (GcvSgmStages *stages)
{
  if (!stages)
    return;
  gcv_arena_clear (&stages->arena);
  g_free (stages);
}

static gboolean
check_view (const GcvSgmStep *step, GError **error)
{
  return gcv_check_plane ("view", step->view, step->config.width,
      gcv_sample_size (step->config.params.bit_depth), error);
}

gboolean
gcv_sgm_stages_census (
    GcvSgmStages *stages, GcvPlane view, guint64 *words, GcvStream stream, GError **error)
{
  g_return_val_if_fail (stages != NULL, FALSE);

  GCV_TRACE ("sgm stage census");
  GcvSgmStep step = stages->blank;
  step.view = view;
  step.census = words;
  return check_view (&step, error) && gcv_check_array ("census", words, sizeof *words, error)
      && for_each_pixel (stages->functions->census, &step, stream, error);
}

gboolean
gcv_sgm_stages_costs (GcvSgmStages *stages, const guint64 *left, const guint64 *right,
    guint8 *costs, GcvStream stream, GError **error)
{
  g_return_val_if_fail (stages != NULL, FALSE);

  GCV_TRACE ("sgm stage costs");
  GcvSgmStep step = stages->blank;
  step.left_census = left;
  step.right_census = right;
  step.new_costs = costs;
  return gcv_check_array ("left census", left, sizeof *left, error)
      && gcv_check_array ("right census", right, sizeof *right, error)
      && gcv_check_array ("costs", costs, sizeof *costs, error)
      && for_each_pixel (stages->functions->cost, &step, stream, error);
}

gboolean
gcv_sgm_stages_path (GcvSgmStages *stages, const guint8 *costs, GcvPlane left, gint dx, gint dy,
    gboolean add, guint16 *path, GcvStream stream, GError **error)
{
  g_return_val_if_fail (stages != NULL, FALSE);

  GCV_TRACE ("sgm stage path");
  GcvSgmStep step = stages->blank;
  step.costs = costs;
  step.view = left;
  step.dx = dx;
  step.dy = dy;
  step.adds = add;
  step.new_sums = path;
  if (!gcv_check_range ("dx", dx, -1, 1, error) || !gcv_check_range ("dy", dy, -1, 1, error)
      || !gcv_check_array ("costs", costs, sizeof *costs, error)
      || !gcv_check_array ("path", path, sizeof *path, error)
      || (left.data && !check_view (&step, error)))
    return FALSE;
  if (dx == 0 && dy == 0)
    return gcv_fail (error, GCV_ERROR_SETTINGS, "dx and dy are both 0, which is no direction");
  return stages->functions->path (&step, stream, error);
}

gboolean
gcv_sgm_stages_sum (GcvSgmStages *stages, const guint8 *costs, GcvPlane left, guint16 *sums,
    GcvStream stream, GError **error)
{
  g_return_val_if_fail (stages != NULL, FALSE);

  for (gint path = 0; path < stages->blank.config.params.paths; path++)
    if (!gcv_sgm_stages_path (stages, costs, left, gcv_sgm_path_dx (path), gcv_sgm_path_dy (path),
            path > 0, sums, stream, error))
      return FALSE;
  return TRUE;
}

static gboolean
filter_matches (
    const Functions *functions, const GcvSgmStep *step, GcvStream stream, GError **error)
{
  return for_each_pixel (functions->result, step, stream, error)
      && (step->config.params.speckle_size <= 1 || functions->speckle (step, stream, error));
}

gboolean
gcv_sgm_stages_narrow (GcvSgmStages *stages, const guint64 *left, const guint64 *right,
    const GcvSgmFrame *frame, GError **error)
{
  GcvSgmStep step = stages->blank;

  step.left_census = left;
  step.right_census = right;
  step.view = frame->left;
  step.guide = frame->guide;
  step.disparity = frame->disparity;
  step.confidence = frame->confidence;
  gcv_sgm_reference_narrow (&step);
  return filter_matches (stages->functions, &step, NULL, error);
}

gboolean
gcv_sgm_stages_winner (GcvSgmStages *stages, const guint16 *sums, GcvPlane disparity,
    GcvPlane confidence, GcvStream stream, GError **error)
{
  g_return_val_if_fail (stages != NULL, FALSE);

  GCV_TRACE ("sgm stage winner");
  GcvSgmStep step = stages->blank;
  step.sums = sums;
  step.disparity = disparity;
  step.confidence = confidence;
  if (!gcv_check_array ("sums", sums, sizeof *sums, error)
      || !gcv_sgm_check_results (&step.config, disparity, confidence, error)
      || (step.config.params.lr_check
          && !for_each_pixel (stages->functions->right_winner, &step, stream, error))
      || !for_each_pixel (stages->functions->match, &step, stream, error))
    return FALSE;
  return filter_matches (stages->functions, &step, stream, error);
}

gboolean
gcv_sgm_stages_winner_float (
    GcvSgmStages *stages, const guint16 *sums, GcvPlane ratios, GcvStream stream, GError **error)
{
  g_return_val_if_fail (stages != NULL, FALSE);

  GCV_TRACE ("sgm stage winner float");
  GcvSgmStep step = stages->blank;
  step.sums = sums;
  step.disparity = ratios;
  return gcv_check_array ("sums", sums, sizeof *sums, error)
      && gcv_check_plane ("ratios", ratios, step.config.width, sizeof (gfloat), error)
      && for_each_pixel (stages->functions->ratio, &step, stream, error);
}
