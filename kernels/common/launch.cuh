// Launches, and grid and warp arithmetic.
#pragma once

#include <initializer_list>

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
  bool cooperative = false, early = false;
};

// Does nothing from a failure until gcv_check_launches() has reported it. The driver can run out of
// memory as it loads a kernel, and the next would then follow indices that were never written.
template <typename... Parameters, typename... Arguments>
void
enqueue (void (*kernel) (Parameters...), const Launch &launch, const Arguments &...arguments)
{
  cudaLaunchAttribute attribute = {};
  if (launch.cooperative) {
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = 1;
  } else {
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
  }
  const cudaLaunchConfig_t config = { launch.grid, launch.block, launch.shared_bytes, launch.stream,
    &attribute, launch.cooperative || launch.early ? 1U : 0U };

  if (cudaPeekAtLastError () == cudaSuccess)
    (void) cudaLaunchKernelEx (&config, kernel, arguments...);
}

// From Hopper on, a kernel can be launched while the last one runs, which hides the microseconds
// between them. It must call this before it touches global memory.
__device__ inline void
follow_last_kernel ()
{
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// For such a kernel. Whether it waits depends on the code that the driver picks from this build.
template <typename... Parameters, typename... Arguments>
static void
enqueue_early (void (*kernel) (Parameters...), Launch launch, const Arguments &...arguments)
{
  int device = 0, major = 0;

  (void) cudaGetDevice (&device);
  (void) cudaDeviceGetAttribute (&major, cudaDevAttrComputeCapabilityMajor, device);
  for (const int built : { __CUDA_ARCH_LIST__ })
    launch.early |= built >= 900 && built / 100 <= major;
  enqueue (kernel, launch, arguments...);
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

// Over each LANES neighbouring lanes.
template <int LANES>
__device__ unsigned
group_min (unsigned value)
{
  if constexpr (LANES == warp_size) {
    value = warp_min (value);
  } else {
#pragma unroll
    for (int distance = LANES / 2; distance > 0; distance /= 2)
      value = min (value, __shfl_xor_sync (all_lanes, value, distance));
  }
  return value;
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
