#include "sgm/stages.h"

#include "common/arena.h"
#include "common/check.h"
#include "common/trace.h"
#include "sgm/config.h"
#include "sgm/reference.h"
#include "sgm/stage_pixel.h"

struct _GcvSgmStages {
  GcvArena arena;
  /* With only the config and the scratch memory set. */
  GcvSgmStep blank;
};

#define EVERYWHERE(name, stages, step, stream, error) \
  gcv_sgm_##name##_pixel_everywhere ( \
      (stages)->arena.backend, step, (step)->config.width, (step)->config.height, stream, error)

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvSgmStep *step = owner;
  const gsize width = step->config.width, pixels = width * step->config.height;
  const gboolean on_host = !gcv_backend_is_on_device (arena->backend);

  step->path_rows = GCV_ARENA_NEW (
      arena, guint16, on_host ? 2 * width * step->config.params.num_disparities : 0);
  step->right_winners = GCV_ARENA_NEW (arena, guint16, pixels);
  step->matches = GCV_ARENA_NEW (arena, gint16, pixels);
  step->confidences = GCV_ARENA_NEW (arena, guint8, pixels);
  step->visited = GCV_ARENA_NEW (arena, guint8, on_host ? pixels : 0);
  step->patch = GCV_ARENA_NEW (arena, gint, pixels);
  step->patch_sizes = GCV_ARENA_NEW (arena, gint, on_host ? 0 : pixels);
}

GcvSgmStages *
gcv_sgm_stages_new (
    GcvBackend backend, gint width, gint height, const GcvSgmParams *params, GError **error)
{
  g_autoptr (GcvSgmStages) stages = g_new0 (GcvSgmStages, 1);

  if (!gcv_sgm_config_init (&stages->blank.config, backend, width, height, params, error)
      || !gcv_arena_init (&stages->arena, backend, lay_out, &stages->blank, error))
    return NULL;
  return g_steal_pointer (&stages);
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
      && EVERYWHERE (census, stages, &step, stream, error);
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
      && EVERYWHERE (cost, stages, &step, stream, error);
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

  if (gcv_backend_is_on_device (stages->arena.backend))
    return GCV_CUDA_CALL (gcv_sgm_launch_one_path (&step, stream, error));
  gcv_sgm_reference_path (&step);
  return TRUE;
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
      || (step.config.params.lr_check && !EVERYWHERE (right_winner, stages, &step, stream, error))
      || !EVERYWHERE (match, stages, &step, stream, error)
      || !EVERYWHERE (result, stages, &step, stream, error))
    return FALSE;
  if (step.config.params.speckle_size <= 1)
    return TRUE;

  if (gcv_backend_is_on_device (stages->arena.backend))
    return GCV_CUDA_CALL (gcv_sgm_launch_step_speckle (&step, stream, error));
  gcv_sgm_reference_speckle (&step);
  return TRUE;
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
      && EVERYWHERE (ratio, stages, &step, stream, error);
}
