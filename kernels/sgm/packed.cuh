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

// As one multiply-add, which the compiler would split into two operations on a busier pipe.
__device__ inline Pair
make_pair (unsigned low, unsigned high)
{
  Pair pair;
  asm("mad.lo.u32 %0, %1, 0x10000, %2;" : "=r"(pair) : "r"(high), "r"(low));
  return pair;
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

} // namespace gcv::sgm
