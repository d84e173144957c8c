// Two 16-bit costs in a register. Costs stay under 0x7c00, so that plain 32-bit sums never carry
// from one into the other and their bits order like those of finite half-precision floats.
#pragma once

#include <cuda_fp16.h>

#include "common/launch.cuh"

namespace gcv::sgm {

using Pair = unsigned;

__device__ inline Pair
both (unsigned value)
{
  return value * 0x10001U;
}

__device__ inline __half2
as_halves (Pair pair)
{
  return __halves2half2 (__ushort_as_half (pair & 0xffffU), __ushort_as_half (pair >> 16));
}

__device__ inline Pair
min_pair (Pair a, Pair b)
{
#if __CUDA_ARCH__ >= 900
  return __vminu2 (a, b);
#elif __CUDA_ARCH__ >= 800
  const __half2_raw least = __hmin2 (as_halves (a), as_halves (b));
  return least.x | (unsigned) least.y << 16;
#else
  const unsigned a_is_less = __hlt2_mask (as_halves (a), as_halves (b));
  return (a & a_is_less) | (b & ~a_is_less);
#endif
}

// min(a + b, c)
__device__ inline Pair
add_min_pair (Pair a, Pair b, Pair c)
{
#if __CUDA_ARCH__ >= 900
  return __viaddmin_u16x2 (a, b, c);
#else
  return min_pair (a + b, c);
#endif
}

// The lesser half, in both halves.
__device__ inline Pair
fold_pair (Pair pair)
{
  return min_pair (pair, __byte_perm (pair, 0, 0x1032));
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

} // namespace gcv::sgm
