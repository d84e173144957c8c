#include "sgm/workspace.h"

#include "common/device.h"

#define WARP 32
/* With up to this many rows and columns for each multiprocessor, the paths wait more than they
 * work, and more warps for the columns pay for loading each tile twice. */
#define SPLIT_LINES 12

static void
lay_out_planes (GcvArena *arena, GcvSgmWorkspace *work)
{
  /* Diagonal tiles reach one tile past either end of a row. */
  const gint margin = WARP * work->lane_disparities + WARP;

  work->plane_pitch = gcv_round_up (margin + (work->tiles + 1) * GCV_SGM_TILE, WARP);
  work->plane_size = work->plane_pitch * work->config.height;
  work->left_census = margin;
  work->right_census = work->left_census + work->census_words * work->plane_size;
  work->p2 = work->right_census + work->census_words * work->plane_size;
  work->right_winners = work->p2 + work->config.params.paths / 4 * work->plane_size;
  work->matches = gcv_sgm_is_narrow (&work->config.params) ? work->right_winners + work->plane_size
                                                           : work->p2;
  work->planes = GCV_ARENA_NEW (
      arena, guint32, MAX (work->right_winners, work->matches) - margin + work->plane_size);
}

static void
lay_out_narrow (GcvArena *arena, GcvSgmWorkspace *work)
{
  const gint width = work->config.width, height = work->config.height;

  work->candidates = GCV_ARENA_NEW (arena, GcvSgmCandidates,
      (gsize) gcv_div_up (width, GCV_NARROW_TILE) * gcv_div_up (height, GCV_NARROW_TILE));
  work->patch_parents = GCV_ARENA_NEW (arena, gint, (gsize) width * height);
  work->patch_sizes = GCV_ARENA_NEW (arena, gint, (gsize) width * height);
}

void
gcv_sgm_workspace_layout (GcvArena *arena, gpointer owner)
{
  GcvSgmWorkspace *work = owner;
  const GcvSgmParams *params = &work->config.params;
  const gsize height = work->config.height;

  work->lane_disparities = 2;
  while (WARP * work->lane_disparities < params->num_disparities)
    work->lane_disparities *= 2;
  work->census_words = gcv_div_up (gcv_census_bits (params->census), 32);
  work->tiles = gcv_div_up (work->config.width, GCV_SGM_TILE);
  work->left_tiles = work->tiles / 2;
  lay_out_planes (arena, work);
  if (gcv_sgm_is_narrow (params)) {
    lay_out_narrow (arena, work);
    return;
  }
  /* With two disparities in a lane, half a tile is too small a store. */
  work->column_warps = work->lane_disparities > 2
          && work->config.width + work->config.height
              <= SPLIT_LINES * gcv_device_count_multiprocessors ()
      ? 2
      : 1;

  work->pixel_bytes = gcv_round_up (params->num_disparities, 16);
  work->row_bytes = (gsize) work->tiles * GCV_SGM_TILE * work->pixel_bytes;
  work->volume_bytes = work->row_bytes * height;
  work->volumes = GCV_ARENA_NEW (arena, guint8, work->volume_bytes * (params->paths - 1));
  work->midpoints = GCV_ARENA_NEW (arena, guint32, height * WARP * work->lane_disparities);

  work->patch_parents = (gint *) work->volumes;
  work->patch_sizes = (gint *) (work->volumes ? work->volumes + work->volume_bytes : NULL);
}

gboolean
gcv_sgm_launch (
    const GcvSgmWorkspace *work, const GcvSgmFrame *frame, GcvStream stream, GError **error)
{
  gcv_sgm_launch_census (work, frame, stream);
  if (gcv_sgm_is_narrow (&work->config.params)) {
    gcv_sgm_launch_narrow (work, frame->guide, stream);
  } else {
    gcv_sgm_launch_paths (work, stream);
    gcv_sgm_launch_winner (work, stream);
  }
  gcv_sgm_launch_filters (work, frame, stream);
  if (work->config.params.speckle_size > 1)
    gcv_sgm_launch_speckle (work, frame, stream);
  return gcv_check_launches (error);
}
