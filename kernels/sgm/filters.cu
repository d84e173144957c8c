// The left-right check and the median, which write the caller's planes.
#include "common/launch.cuh"
#include "common/trace.h"
#include "sgm/workspace.h"

namespace gcv::sgm {
namespace {

constexpr int rows_per_thread = 2;
constexpr int block_width = pixel_block.x, block_height = pixel_block.y * rows_per_thread;
constexpr int block_threads = pixel_block.x * pixel_block.y;
constexpr int patch_width = block_width + 2, patch_height = block_height + 2;
constexpr int hole = GCV_DISPARITY_HOLE;

// The disparity of a match that passes the checks, and its confidence.
__device__ short2
checked_match (const GcvSgmWorkspace &work, int x, int y)
{
  const GcvSgmParams &params = work.config.params;
  const unsigned match = work.planes[work.matches + y * work.plane_pitch + x];
  const int winner = gcv_sgm_match_winner (match), confidence = gcv_sgm_match_confidence (match);
  bool trusted = confidence > 0;

  if (params.lr_check) {
    const int right_winner
        = work.planes[work.right_winners + y * work.plane_pitch + x - winner] & 0xffffU;
    trusted &= gcv_sgm_inside (&work.config, x - params.min_disparity - winner, y)
        && gcv_distance (right_winner, winner) <= 1;
  }
  if (!trusted)
    return make_short2 (hole, GCV_SGM_FILLED_CONFIDENCE);
  return make_short2 (
      (params.min_disparity + winner) * GCV_DISPARITY_SCALE + gcv_sgm_match_fraction (match),
      confidence);
}

__device__ int
middle_of (int a, int b, int c)
{
  return max (min (a, b), min (max (a, b), c));
}

// Holes count alternately as lowest and highest, which leaves the others' lower median in the
// middle.
__device__ int
median_at (const GcvSgmConfig &config, const short2 *centre, int x, int y)
{
  int holes = 0, highest_low = INT_MIN, lowest_high = INT_MAX, middles[3];
#pragma unroll
  for (int dy = -1; dy <= 1; dy++) {
    int row[3];
#pragma unroll
    for (int dx = -1; dx <= 1; dx++) {
      const int value
          = gcv_sgm_inside (&config, x + dx, y + dy) ? centre[dy * patch_width + dx].x : centre->x;
      holes += value == hole;
      row[dx + 1] = value == hole && holes % 2 == 0 ? INT_MAX : value;
    }
    highest_low = max (highest_low, min (min (row[0], row[1]), row[2]));
    lowest_high = min (lowest_high, max (max (row[0], row[1]), row[2]));
    middles[dy + 1] = middle_of (row[0], row[1], row[2]);
  }
  return holes > 4 && centre->x == hole
      ? hole
      : middle_of (highest_low, middle_of (middles[0], middles[1], middles[2]), lowest_high);
}

__global__ void
__launch_bounds__ (block_threads) filters_kernel (
    const __grid_constant__ GcvSgmWorkspace work, GcvPlane disparity, GcvPlane confidence)
{
  __shared__ short2 patch[patch_height * patch_width];
  const GcvSgmConfig &config = work.config;
  const int block_x = blockIdx.x * block_width, block_y = blockIdx.y * block_height;

  follow_last_kernel ();
#pragma unroll
  for (int first = 0; first < patch_height * patch_width; first += block_threads) {
    const int i = first + threadIdx.y * block_width + threadIdx.x;
    const short2 match
        = checked_match (work, gcv_clamp (block_x + i % patch_width - 1, 0, config.width - 1),
            gcv_clamp (block_y + i / patch_width - 1, 0, config.height - 1));
    if (i < patch_height * patch_width)
      patch[i] = match;
  }
  __syncthreads ();

#pragma unroll
  for (int i = 0; i < rows_per_thread; i++) {
    const int row = threadIdx.y * rows_per_thread + i, x = block_x + threadIdx.x, y = block_y + row;
    if (!gcv_sgm_inside (&config, x, y))
      return;
    const short2 *centre = &patch[(row + 1) * patch_width + threadIdx.x + 1];
    const int value = config.params.median ? median_at (config, centre, x, y) : centre->x;

    gcv_sgm_write_result (disparity, confidence, x, y, value, centre->y);
  }
}

} // namespace
} // namespace gcv::sgm

void
gcv_sgm_launch_filters (const GcvSgmWorkspace *work, const GcvSgmFrame *frame, GcvStream stream)
{
  using namespace gcv::sgm;
  GCV_TRACE ("sgm filters");
  const dim3 grid
      = gcv::grid_over (work->config.width, work->config.height, dim3 (block_width, block_height));

  gcv::enqueue_early (filters_kernel, { grid, gcv::pixel_block, stream }, *work, frame->disparity,
      frame->confidence);
}
