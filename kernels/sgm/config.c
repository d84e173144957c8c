#include "sgm/config.h"

#include "common/check.h"

/* A path's penalty at each disparity is stored in a byte. */
#define MAX_PENALTY 255

static const struct {
  gint p1, p2, p2_edge;
} tuned_penalties[] = {
  [GCV_CENSUS_SPARSE] = { 24, 200, 16 },
  [GCV_CENSUS_FULL] = { 48, 255, 32 },
  [GCV_CENSUS_QUADRANTS] = { 32, 255, 16 },
  [GCV_CENSUS_SYMMETRIC] = { 20, 180, 16 },
  [GCV_CENSUS_GRADIENT] = { 18, 90, 24 },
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

  return gcv_check_range ("search", (gint) params->search, 0, GCV_SEARCH_PYRAMID, error)
      && gcv_check_range ("bit-depth", params->bit_depth, 8, 16, error)
      && gcv_check_range (
          "num-disparities", params->num_disparities, 1, GCV_SGM_MAX_DISPARITIES, error)
      && gcv_check_range ("min-disparity", params->min_disparity, -GCV_DISPARITY_LIMIT,
          GCV_DISPARITY_LIMIT + 1 - params->num_disparities, error)
      && gcv_check_range ("p1", params->p1, 0, MAX_PENALTY, error)
      && gcv_check_range ("p2", params->p2, 0, MAX_PENALTY, error)
      && gcv_check_range ("p2-edge", params->p2_edge, 0, 255, error)
      && gcv_check_range ("uniqueness", params->uniqueness, 0, 100, error)
      && gcv_check_range ("speckle-size", params->speckle_size, 0, G_MAXINT, error)
      && gcv_check_range (
          "speckle-range", params->speckle_range, 0, GCV_SGM_MAX_DISPARITIES, error);
}

gboolean
gcv_sgm_read_params (GcvSgmParams *params, const GcvSgmParams *callers, GError **error)
{
  *params = (GcvSgmParams) GCV_SGM_PARAMS_INIT;
  return gcv_read_params (params, callers, error) && resolve_params (params, error);
}

gboolean
gcv_sgm_check_results (
    const GcvSgmConfig *config, GcvPlane disparity, GcvPlane confidence, GError **error)
{
  return gcv_check_plane ("disparity", disparity, config->width, sizeof (gint16), error)
      && (!confidence.data || gcv_check_plane ("confidence", confidence, config->width, 1, error));
}
