// Makes the levels of the pyramid. The divisions that place a pixel in the larger level cost more
// than sampling it, so a thread takes several pixels of a column, and a warp shares their rows.
#include "common/launch.cuh"
#include "common/trace.h"
#include "fast/pyramid_pixel.h"
#include "fast/workspace.h"

namespace gcv::fast {
namespace {

constexpr int warps = 4, thread_rows = 8;

template <int BIT_DEPTH>
__global__ void
__launch_bounds__ (warp_size *warps) shrink_kernel (
    const __grid_constant__ GcvFastLevel from, const __grid_constant__ GcvFastLevel to)
{
  const int x = thread_x (), top = thread_y () * thread_rows;
  const unsigned source_x = gcv_shrink_source (min (x, to.width - 1), to.width, from.width);
  const unsigned lanes_source_y
      = gcv_shrink_source (min (top + int (threadIdx.x), to.height - 1), to.height, from.height);
  int grays[thread_rows];

  // All loads come before the first store, so that they overlap.
#pragma unroll
  for (int i = 0; i < thread_rows; i++)
    grays[i] = gcv_shrink_sample (
        &from, BIT_DEPTH, source_x, __shfl_sync (all_lanes, lanes_source_y, i));
#pragma unroll
  for (int i = 0; i < thread_rows; i++)
    if (x < to.width && top + i < to.height)
      gcv_set_gray (to.gray, BIT_DEPTH, x, top + i, grays[i]);
}

} // namespace
} // namespace gcv::fast

void
gcv_fast_launch_pyramid (const GcvFastWorkspace *work, GcvStream stream)
{
  using namespace gcv::fast;
  GCV_TRACE ("fast pyramid");
  const GcvFastLevel *levels = work->config.levels;
  const auto kernel = work->config.params.bit_depth > 8 ? shrink_kernel<16> : shrink_kernel<8>;
  const dim3 block (gcv::warp_size, warps), tile (gcv::warp_size, warps * thread_rows);

  for (int i = 1; i < work->config.n_levels; i++)
    gcv::enqueue (kernel,
        { gcv::grid_over (levels[i].width, levels[i].height, tile), block, stream }, levels[i - 1],
        levels[i]);
}
