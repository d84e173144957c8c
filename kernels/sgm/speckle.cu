// Removes small patches of like disparity, by union-find: first within each block in shared
// memory, then across block borders. A patch that is already large within its block joins the one
// set `large`, which keeps the global trees few and shallow.
#include "common/launch.cuh"
#include "common/trace.h"
#include "sgm/workspace.h"

namespace gcv::sgm {
namespace {

constexpr int block_width = warp_size, block_height = 16;
constexpr int block_pixels = block_width * block_height;
// Less than any pixel's number, so it is the root of whatever joins it. Holes are in it too.
constexpr int large = -1;

__device__ int
find_root (const volatile int *parents, int node)
{
  while (node != large) {
    const int parent = parents[node];
    if (parent == node)
      break;
    node = parent;
  }
  return node;
}

__device__ void
unite (int *parents, int a, int b)
{
  while ((a = find_root (parents, a)) != (b = find_root (parents, b))) {
    const int higher = max (a, b);
    b = min (a, b);
    // If another thread has just given `higher` a parent, that one is left to unite.
    a = atomicMin (&parents[higher], b);
    if (a == higher)
      break;
  }
}

__device__ bool
alike (const GcvSgmParams &params, int a, int b)
{
  return a != GCV_DISPARITY_HOLE && b != GCV_DISPARITY_HOLE
      && gcv_distance (a, b) <= params.speckle_range * GCV_DISPARITY_SCALE;
}

__device__ int
disparity_at (const GcvSgmConfig &config, GcvPlane disparity, int x, int y)
{
  return gcv_sgm_inside (&config, x, y) ? GCV_ROW (gint16, disparity, y)[x] : GCV_DISPARITY_HOLE;
}

__global__ void
__launch_bounds__ (block_pixels)
    trace_blocks (const __grid_constant__ GcvSgmWorkspace work, GcvPlane disparity)
{
  __shared__ int parents[block_pixels], sizes[block_pixels];
  follow_last_kernel ();
  const GcvSgmConfig &config = work.config;
  const int x = thread_x (), y = thread_y (), lane = threadIdx.x,
            node = threadIdx.y * block_width + lane;
  const int here = disparity_at (config, disparity, x, y);
  const int above
      = threadIdx.y > 0 ? disparity_at (config, disparity, x, y - 1) : GCV_DISPARITY_HOLE;

  // A warp is a row, and finds its runs by vote.
  const unsigned joins_left
      = __ballot_sync (all_lanes, alike (config.params, here, __shfl_up_sync (all_lanes, here, 1)))
      & ~1U;
  const unsigned above_joins_left = __ballot_sync (
      all_lanes, alike (config.params, above, __shfl_up_sync (all_lanes, above, 1)));
  const unsigned joins_above = __ballot_sync (all_lanes, alike (config.params, here, above));
  const int run_start = 31 - __clz (~joins_left & (all_lanes >> (31 - lane)));
  const bool ends_run = ((joins_left >> 1 >> lane) & 1) == 0;

  parents[node] = node - lane + run_start;
  sizes[node] = 0;
  __syncthreads ();

  // Two runs need uniting only at the first pixel where they touch.
  if ((joins_above & ~(joins_above << 1 & joins_left & above_joins_left)) >> lane & 1)
    unite (parents, node, node - block_width);
  __syncthreads ();

  const int root = find_root (parents, node);
  if (ends_run)
    atomicAdd (&sizes[root], lane - run_start + 1);
  __syncthreads ();

  if (x >= config.width || y >= config.height)
    return;
  const int pixel = y * config.width + x;
  const int root_pixel
      = pixel + (root / block_width - int (threadIdx.y)) * config.width + root % block_width - lane;
  const bool small = here != GCV_DISPARITY_HOLE && sizes[root] < config.params.speckle_size;
  work.patch_parents[pixel] = small ? root_pixel : large;
  work.patch_sizes[pixel] = small && root == node ? sizes[root] : 0;
}

// A thread for each pixel on a block's top and left border.
__global__ void
join_blocks (const __grid_constant__ GcvSgmWorkspace work, GcvPlane disparity)
{
  const GcvSgmConfig &config = work.config;
  const bool top = threadIdx.x < block_width;
  const int x = blockIdx.x * block_width + (top ? threadIdx.x : 0);
  const int y = blockIdx.y * block_height + (top ? 0 : threadIdx.x - block_width);
  const int other_x = top ? x : x - 1, other_y = top ? y - 1 : y;

  follow_last_kernel ();
  if (alike (config.params, disparity_at (config, disparity, x, y),
          disparity_at (config, disparity, other_x, other_y)))
    unite (work.patch_parents, y * config.width + x, other_y * config.width + other_x);
}

__global__ void
total_sizes (const __grid_constant__ GcvSgmWorkspace work)
{
  const int pixel = thread_x ();

  follow_last_kernel ();
  if (pixel >= work.config.width * work.config.height || work.patch_sizes[pixel] == 0)
    return;

  const int root = find_root (work.patch_parents, pixel);
  if (root != pixel && root != large)
    atomicAdd (&work.patch_sizes[root], work.patch_sizes[pixel]);
}

__global__ void
erase_small (const __grid_constant__ GcvSgmWorkspace work, GcvPlane disparity, GcvPlane confidence)
{
  const int x = thread_x (), y = thread_y ();

  follow_last_kernel ();
  if (x >= work.config.width || y >= work.config.height)
    return;

  const int root = find_root (work.patch_parents, y * work.config.width + x);
  if (root == large || work.patch_sizes[root] >= work.config.params.speckle_size)
    return;
  gcv_sgm_write_result (disparity, confidence, x, y, GCV_DISPARITY_HOLE, 0);
}

} // namespace
} // namespace gcv::sgm

void
gcv_sgm_launch_speckle (const GcvSgmWorkspace *work, const GcvSgmFrame *frame, GcvStream stream)
{
  using namespace gcv;
  GCV_TRACE ("sgm speckle");
  using namespace gcv::sgm;
  const int width = work->config.width, height = work->config.height;
  const dim3 block (block_width, block_height), blocks = grid_over (width, height, block);

  enqueue_early (trace_blocks, { blocks, block, stream }, *work, frame->disparity);
  enqueue_early (
      join_blocks, { blocks, block_width + block_height, stream }, *work, frame->disparity);
  enqueue_early (
      total_sizes, { gcv_div_up (width * height, block_pixels), block_pixels, stream }, *work);
  enqueue_early (erase_small, { grid_over (width, height), pixel_block, stream }, *work,
      frame->disparity, frame->confidence);
}
