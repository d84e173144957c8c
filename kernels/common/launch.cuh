// Launches, and grid and warp arithmetic.
#pragma once

#include "common/inline.h"

namespace gcv {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffffU;
constexpr dim3 pixel_block (32, 8);
constexpr int item_block = 256;

inline dim3
grid_over (int width, int height, dim3 tile = pixel_block)
{
  return dim3 (gcv_div_up (width, tile.x), gcv_div_up (height, tile.y));
}

inline int
blocks_over (gint64 count, int block = item_block)
{
  return int (MAX ((count + block - 1) / block, 1));
}

struct Launch {
  dim3 grid, block;
  cudaStream_t stream;
  size_t shared_bytes = 0;
  bool cooperative = false;
};

// Does nothing from a failure until gcv_check_launches() has reported it. The driver can run out of
// memory as it loads a kernel, and the next would then follow indices that were never written.
template <typename... Parameters, typename... Arguments>
void
enqueue (void (*kernel) (Parameters...), const Launch &launch, const Arguments &...arguments)
{
  cudaLaunchAttribute cooperation = {};
  cooperation.id = cudaLaunchAttributeCooperative;
  cooperation.val.cooperative = 1;
  const cudaLaunchConfig_t config = { launch.grid, launch.block, launch.shared_bytes, launch.stream,
    &cooperation, launch.cooperative ? 1U : 0U };

  if (cudaPeekAtLastError () == cudaSuccess)
    (void) cudaLaunchKernelEx (&config, kernel, arguments...);
}

__device__ inline int
warp_sum (int value)
{
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync (all_lanes, value);
#else
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync (all_lanes, value, distance);
  return value;
#endif
}

__device__ inline unsigned
warp_min (unsigned value)
{
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync (all_lanes, value);
#else
#pragma unroll
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    value = min (value, __shfl_xor_sync (all_lanes, value, distance));
  return value;
#endif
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
