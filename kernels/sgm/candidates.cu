// Chooses the candidates of the narrow search, with a warp for each tile.
#include "common/launch.cuh"
#include "sgm/pyramid_rules.h"
#include "sgm/workspace.h"

namespace gcv::sgm {
namespace {

constexpr int lane_keys = GCV_SGM_MAX_DISPARITIES / warp_size;

// The least of the keys that make candidates, found a bit at a time.
__device__ int
find_cutoff (const int (&keys)[lane_keys])
{
  int cutoff = 0;

  for (int bit = 1 << (GCV_NARROW_KEY_BITS - 1); bit > 0; bit >>= 1) {
    int count = 0;
#pragma unroll
    for (const int key : keys)
      count += key >= cutoff + bit;
    cutoff += warp_sum (count) >= GCV_NARROW_CANDIDATES ? bit : 0;
  }
  return cutoff;
}

__global__ void
__launch_bounds__ (warp_size)
    candidates_kernel (const __grid_constant__ GcvSgmWorkspace work, GcvPlane guide)
{
  constexpr int places = GCV_SGM_MAX_DISPARITIES + 2 * GCV_NARROW_SPREAD,
                voters = GCV_NARROW_VOTERS * GCV_NARROW_VOTERS;
  __shared__ int padded[places];
  int *votes = padded + GCV_NARROW_SPREAD;
  const int lane = threadIdx.x;
  GcvSgmCandidates &candidates = work.candidates[blockIdx.y * gridDim.x + blockIdx.x];
  int own_votes[voters / warp_size], keys[lane_keys];
  bool has_guide = false;

  static_assert (voters % warp_size == 0);
  for (int i = lane; i < places; i += warp_size)
    padded[i] = 0;
  __syncwarp ();
  follow_last_kernel ();
#pragma unroll
  for (int i = 0; i < voters / warp_size; i++)
    own_votes[i] = gcv_sgm_vote (&work.config, guide, blockIdx.x * GCV_NARROW_TILE,
        blockIdx.y * GCV_NARROW_TILE, i * warp_size + lane);
#pragma unroll
  for (const int vote : own_votes)
    if (vote != GCV_NO_GUIDE) {
      atomicAdd (&votes[vote], 1);
      has_guide = true;
    }
  __syncwarp ();

#pragma unroll
  for (int i = 0; i < lane_keys; i++) {
    const int d = i * warp_size + lane;
    keys[i] = d < work.config.params.num_disparities ? gcv_sgm_candidate_key (votes + d, d) : -1;
  }

  const int cutoff = find_cutoff (keys);
  int count = 0;
#pragma unroll
  for (int i = 0; i < lane_keys; i++) {
    const unsigned chosen = __ballot_sync (all_lanes, keys[i] >= cutoff);

    if (keys[i] >= cutoff)
      candidates.disparities[count + __popc (chosen & ((1U << lane) - 1))] = i * warp_size + lane;
    count += __popc (chosen);
  }
  has_guide = __any_sync (all_lanes, has_guide);
  if (lane == 0)
    candidates.has_guide = has_guide;
}

} // namespace
} // namespace gcv::sgm

void
gcv_sgm_launch_candidates (const GcvSgmWorkspace *work, GcvPlane guide, GcvStream stream)
{
  using namespace gcv;

  enqueue_early (sgm::candidates_kernel,
      { grid_over (
            work->config.width, work->config.height, dim3 (GCV_NARROW_TILE, GCV_NARROW_TILE)),
          warp_size, stream },
      *work, guide);
}
