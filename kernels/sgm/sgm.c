#include <gcv/sgm_stages.h>

#include "common/check.h"
#include "common/device.h"
#include "common/trace.h"
#include "sgm/config.h"
#include "sgm/workspace.h"

struct _GcvSgm {
  GcvSgmConfig config;
  GcvArena arena;
  GcvSgmWorkspace workspace;

  /* The CPU chains the plain stages. */
  GcvSgmStages *stages;
  guint64 *left_census, *right_census;
  guint8 *costs;
  guint16 *sums;
};

static void
lay_out_volumes (GcvArena *arena, gpointer owner)
{
  GcvSgm *sgm = owner;
  const gsize pixels = (gsize) sgm->config.width * sgm->config.height;

  sgm->left_census = GCV_ARENA_NEW (arena, guint64, pixels);
  sgm->right_census = GCV_ARENA_NEW (arena, guint64, pixels);
  sgm->costs = GCV_ARENA_NEW (arena, guint8, pixels * sgm->config.params.num_disparities);
  sgm->sums = GCV_ARENA_NEW (arena, guint16, pixels * sgm->config.params.num_disparities);
}

static gboolean
allocate (GcvSgm *sgm, GcvBackend backend, GError **error)
{
  if (!gcv_backend_is_on_device (backend)) {
    sgm->stages = gcv_sgm_stages_new (
        backend, sgm->config.width, sgm->config.height, &sgm->config.params, error);
    return sgm->stages && gcv_arena_init (&sgm->arena, backend, lay_out_volumes, sgm, error);
  }
  sgm->workspace.config = sgm->config;
  return gcv_arena_init (&sgm->arena, backend, gcv_sgm_workspace_layout, &sgm->workspace, error);
}

GcvSgm *
gcv_sgm_new (
    GcvBackend backend, gint width, gint height, const GcvSgmParams *params, GError **error)
{
  GcvSgmConfig config;

  if (!gcv_sgm_config_init (&config, backend, width, height, params, error))
    return NULL;

  g_autoptr (GcvSgm) sgm = g_new0 (GcvSgm, 1);
  g_autoptr (GError) cause = NULL;

  sgm->config = config;
  if (allocate (sgm, backend, &cause))
    return g_steal_pointer (&sgm);

  if (cause->code == GCV_ERROR_NO_MEMORY)
    gcv_fail (error, GCV_ERROR_NO_MEMORY,
        "%s to match %dx%d with %d disparities and %d paths. Scale the views down, or lower "
        "num-disparities%s",
        cause->message, width, height, config.params.num_disparities, config.params.paths,
        config.params.paths > 4 ? " or paths" : "");
  else
    g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

gboolean
gcv_sgm_match (GcvSgm *sgm, GcvPlane left, GcvPlane right, GcvPlane disparity, GcvPlane confidence,
    GcvStream stream, GError **error)
{
  g_return_val_if_fail (sgm != NULL, FALSE);

  GCV_TRACE ("sgm");
  const GcvSgmFrame frame = { left, right, disparity, confidence };
  const gint width = sgm->config.width,
             sample_size = gcv_sample_size (sgm->config.params.bit_depth);

  if (!gcv_check_plane ("left", left, width, sample_size, error)
      || !gcv_check_plane ("right", right, width, sample_size, error)
      || !gcv_sgm_check_results (&sgm->config, disparity, confidence, error))
    return FALSE;

  if (gcv_backend_is_on_device (sgm->arena.backend))
    return GCV_CUDA_CALL (gcv_sgm_launch (&sgm->workspace, &frame, stream, error));
  return gcv_sgm_stages_census (sgm->stages, left, sgm->left_census, stream, error)
      && gcv_sgm_stages_census (sgm->stages, right, sgm->right_census, stream, error)
      && gcv_sgm_stages_costs (
          sgm->stages, sgm->left_census, sgm->right_census, sgm->costs, stream, error)
      && gcv_sgm_stages_sum (sgm->stages, sgm->costs, left, sgm->sums, stream, error)
      && gcv_sgm_stages_winner (sgm->stages, sgm->sums, disparity, confidence, stream, error);
}

void
gcv_sgm_free (GcvSgm *sgm)
{
  if (!sgm)
    return;
  gcv_sgm_stages_free (sgm->stages);
  gcv_arena_clear (&sgm->arena);
  g_free (sgm);
}
