#include <gcv/sgm.h>

#include "common/check.h"
#include "common/device.h"
#include "sgm/reference.h"
#include "sgm/workspace.h"

/* What a gint16 of sixteenths holds. */
#define DISPARITY_LIMIT 2047
/* A path's penalty at each disparity is stored in a byte. */
#define MAX_PENALTY 255

struct _GcvSgm {
  GcvSgmConfig config;
  GcvArena arena;
  union {
    GcvSgmReference reference;
    GcvSgmWorkspace workspace;
  };
};

static const struct {
  gint p1, p2, p2_edge;
} tuned_penalties[] = {
  [GCV_CENSUS_SPARSE] = { 24, 200, 16 },
  [GCV_CENSUS_FULL] = { 48, 255, 32 },
  [GCV_CENSUS_QUADRANTS] = { 32, 255, 16 },
  [GCV_CENSUS_SYMMETRIC] = { 20, 180, 16 },
};

static gboolean
resolve_params (GcvSgmParams *params, GError **error)
{
  if (!gcv_check_range (
          "census", (gint) params->census, 0, G_N_ELEMENTS (tuned_penalties) - 1, error))
    return FALSE;
  if (params->paths != 4 && params->paths != 8)
    return gcv_fail (error, GCV_ERROR_SETTINGS, "paths is %d, but must be 4 or 8", params->paths);

  if (params->p1 == GCV_SGM_TUNED)
    params->p1 = tuned_penalties[params->census].p1;
  if (params->p2 == GCV_SGM_TUNED)
    params->p2 = tuned_penalties[params->census].p2;
  if (params->p2_edge == GCV_SGM_TUNED)
    params->p2_edge = tuned_penalties[params->census].p2_edge;

  return gcv_check_range ("bit-depth", params->bit_depth, 8, 16, error)
      && gcv_check_range (
          "num-disparities", params->num_disparities, 1, GCV_SGM_MAX_DISPARITIES, error)
      && gcv_check_range ("min-disparity", params->min_disparity, -DISPARITY_LIMIT,
          DISPARITY_LIMIT + 1 - params->num_disparities, error)
      && gcv_check_range ("p1", params->p1, 0, MAX_PENALTY, error)
      && gcv_check_range ("p2", params->p2, 0, MAX_PENALTY, error)
      && gcv_check_range ("p2-edge", params->p2_edge, 0, 255, error)
      && gcv_check_range ("uniqueness", params->uniqueness, 0, 100, error)
      && gcv_check_range ("speckle-size", params->speckle_size, 0, G_MAXINT, error)
      && gcv_check_range (
          "speckle-range", params->speckle_range, 0, GCV_SGM_MAX_DISPARITIES, error);
}

static gboolean
allocate (GcvSgm *sgm, GcvBackend backend, GError **error)
{
  if (backend == GCV_BACKEND_CPU) {
    sgm->reference.config = sgm->config;
    return gcv_arena_init (&sgm->arena, backend, gcv_sgm_reference_layout, &sgm->reference, error);
  }
  sgm->workspace.config = sgm->config;
  return gcv_arena_init (&sgm->arena, backend, gcv_sgm_workspace_layout, &sgm->workspace, error);
}

GcvSgm *
gcv_sgm_new (
    GcvBackend backend, gint width, gint height, const GcvSgmParams *params, GError **error)
{
  GcvSgmConfig config = { width, height, GCV_SGM_PARAMS_INIT };

  if (!gcv_read_params (&config.params, params, error) || !resolve_params (&config.params, error)
      || !gcv_check_engine (backend, width, height, error))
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

  const GcvSgmFrame frame = { left, right, disparity, confidence };
  const gint width = sgm->config.width,
             sample_size = gcv_sample_size (sgm->config.params.bit_depth);

  if (!gcv_check_plane ("left", left, width, sample_size, error)
      || !gcv_check_plane ("right", right, width, sample_size, error)
      || !gcv_check_plane ("disparity", disparity, width, sizeof (gint16), error)
      || (confidence.data && !gcv_check_plane ("confidence", confidence, width, 1, error)))
    return FALSE;

  if (sgm->arena.backend == GCV_BACKEND_CUDA)
    return GCV_CUDA_CALL (gcv_sgm_launch (&sgm->workspace, &frame, stream, error));
  gcv_sgm_reference_match (&sgm->reference, &frame);
  return TRUE;
}

void
gcv_sgm_free (GcvSgm *sgm)
{
  if (!sgm)
    return;
  gcv_arena_clear (&sgm->arena);
  g_free (sgm);
}
