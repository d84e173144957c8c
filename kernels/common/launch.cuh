// Grid arithmetic for kernels that give each pixel a thread.
#pragma once

#include "common/inline.h"

namespace gcv {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffffU;
constexpr dim3 pixel_block (32, 8);

inline dim3
grid_over (int width, int height, dim3 tile = pixel_block)
{
  return dim3 (gcv_div_up (width, tile.x), gcv_div_up (height, tile.y));
}

__device__ inline int
thread_x ()
{
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int
thread_y ()
{
  return blockIdx.y * blockDim.y + threadIdx.y;
}

} // namespace gcv
