// Census words of both views, and each path's P2 from the left view's edges.
#include "common/launch.cuh"
#include "common/trace.h"
#include "sgm/workspace.h"

namespace gcv::sgm {
namespace {

// A thread takes a column of pixels, whose windows share most of their loads.
constexpr int rows_per_thread = 4;
constexpr int block_width = pixel_block.x, block_height = pixel_block.y * rows_per_thread;
constexpr int block_threads = pixel_block.x * pixel_block.y;
constexpr int radius_x = GCV_CENSUS_RADIUS_X, radius_y = GCV_CENSUS_RADIUS_Y;
constexpr int patch_width = block_width + 2 * radius_x, patch_height = block_height + 2 * radius_y;

__device__ int
sobel (const int *centre)
{
  const auto across
      = [&] (int dy) { return centre[dy * patch_width + 1] - centre[dy * patch_width - 1]; };
  return across (-1) + 2 * across (0) + across (1);
}

template <GcvCensus CENSUS>
__device__ uint2
census_words (const int *centre, int bit_depth)
{
  uint2 words = { 0, 0 };
  int bits_left = gcv_census_bits (CENSUS);
#pragma unroll
  for (int dy = -radius_y; dy <= radius_y; dy++)
#pragma unroll
    for (int dx = -radius_x; dx <= radius_x; dx++) {
      if (!gcv_census_uses (CENSUS, dx, dy))
        continue;
      const int offset = dy * patch_width + dx;
      unsigned &word = --bits_left >= 32 ? words.y : words.x;
      // Shifts in the difference's sign.
      word = __funnelshift_l (
          centre[offset] - centre[CENSUS == GCV_CENSUS_SYMMETRIC ? -offset : 0], word, 1);
    }
  if (CENSUS == GCV_CENSUS_GRADIENT)
    words.x = words.x << GCV_GRADIENT_BITS | gcv_gradient_code (sobel (centre), bit_depth);
  return words;
}

// P2 of four paths into pixel (x, y).
template <int FIRST_PATH>
__device__ unsigned
p2_word (const GcvSgmConfig &config, const guint8 *p2_by_step, const int *centre, int x, int y)
{
  unsigned word = 0;
#pragma unroll
  for (int i = 0; i < 4; i++) {
    const int dx = gcv_sgm_path_dx (FIRST_PATH + i), dy = gcv_sgm_path_dy (FIRST_PATH + i);
    if (gcv_sgm_inside (&config, x - dx, y - dy))
      word |= unsigned (p2_by_step[gcv_sgm_intensity_step (
                  &config.params, *centre, centre[-dy * patch_width - dx])])
          << 8 * i;
  }
  return word;
}

template <GcvCensus CENSUS>
__global__ void
__launch_bounds__ (block_threads)
    census_kernel (const __grid_constant__ GcvSgmWorkspace work, GcvPlane left, GcvPlane right)
{
  __shared__ int patch[patch_height * patch_width];
  __shared__ guint8 p2_by_step[block_threads];
  static_assert (block_threads == 256, "a thread per intensity step");

  const GcvSgmConfig &config = work.config;
  const bool is_left = blockIdx.z == 0;
  const GcvPlane view = is_left ? left : right;
  const int thread = threadIdx.y * block_width + threadIdx.x;
  const int block_x = blockIdx.x * block_width, block_y = blockIdx.y * block_height;

#pragma unroll
  for (int first = 0; first < patch_height * patch_width; first += block_threads) {
    const int i = first + thread;
    const int sample = gcv_gray_at (view, config.params.bit_depth,
        gcv_clamp (block_x + i % patch_width - radius_x, 0, config.width - 1),
        gcv_clamp (block_y + i / patch_width - radius_y, 0, config.height - 1));
    if (i < patch_height * patch_width)
      patch[i] = sample;
  }
  p2_by_step[thread] = gcv_sgm_p2 (&config.params, thread);
  __syncthreads ();

  const int x = block_x + threadIdx.x;
  const int column = is_left ? x : x + config.params.min_disparity;
  // No left pixel has a right pixel outside these columns as a candidate.
  if (x >= config.width || column >= config.width || column <= -config.params.num_disparities)
    return;

  const int first_row = threadIdx.y * rows_per_thread;
  const int *centres = &patch[(first_row + radius_y) * patch_width + threadIdx.x + radius_x];
  uint2 words[rows_per_thread];
#pragma unroll
  for (int row = 0; row < rows_per_thread; row++)
    words[row] = census_words<CENSUS> (centres + row * patch_width, config.params.bit_depth);

#pragma unroll
  for (int row = 0; row < rows_per_thread; row++) {
    const int y = block_y + first_row + row;
    if (y >= config.height)
      break;
    unsigned *pixel = work.planes + (y * work.plane_pitch + column);
    unsigned *census = pixel + (is_left ? work.left_census : work.right_census);

    census[0] = words[row].x;
    if (gcv_census_bits (CENSUS) > 32)
      census[work.plane_size] = words[row].y;
    if (!is_left) {
      pixel[work.right_winners] = ~0U;
      continue;
    }
    pixel[work.p2] = p2_word<0> (config, p2_by_step, centres + row * patch_width, x, y);
    if (config.params.paths > 4)
      pixel[work.p2 + work.plane_size]
          = p2_word<4> (config, p2_by_step, centres + row * patch_width, x, y);
  }
}

} // namespace
} // namespace gcv::sgm

void
gcv_sgm_launch_census (const GcvSgmWorkspace *work, const GcvSgmFrame *frame, GcvStream stream)
{
  using namespace gcv::sgm;
  GCV_TRACE ("sgm census");
  constexpr decltype (&census_kernel<GCV_CENSUS_SPARSE>) kernels[]
      = { census_kernel<GCV_CENSUS_SPARSE>, census_kernel<GCV_CENSUS_FULL>,
          census_kernel<GCV_CENSUS_QUADRANTS>, census_kernel<GCV_CENSUS_SYMMETRIC>,
          census_kernel<GCV_CENSUS_GRADIENT> };
  dim3 grid
      = gcv::grid_over (work->config.width, work->config.height, dim3 (block_width, block_height));

  grid.z = 2;
  gcv::enqueue (kernels[work->config.params.census], { grid, gcv::pixel_block, stream }, *work,
      frame->left, frame->right);
}
