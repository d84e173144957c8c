// One step along a path, for a warp, or a part of one, whose lanes each hold N consecutive
// disparities.
#pragma once

#include <type_traits>

#include "sgm/packed.cuh"
#include "sgm/workspace.h"

namespace gcv::sgm {

// The cost of a disparity past the range or a pixel past the row: more than any real L + P2.
constexpr unsigned padding_cost = 1024;

// Warps work alone, each a row of its block. The shuffle tells the compiler that all lanes agree.
__device__ inline int
warp_in_block ()
{
  return __shfl_sync (all_lanes, threadIdx.y, 0);
}

__device__ inline int
lane ()
{
  __builtin_assume (threadIdx.x < warp_size);
  return threadIdx.x;
}

// A value for each of a lane's N disparities. pairs[r] holds numbers r and r + N/2, so that most
// disparities find both their neighbours in whole registers.
template <int N> struct Costs {
  static constexpr int count = N / 2;
  Pair pairs[count];

  // The penalties of a pixel, as a lane stores them in a volume.
  struct alignas (N) Bytes {
    std::conditional_t<N == 2, unsigned short, unsigned> words[(N + 3) / 4];
  };

  __device__ Bytes narrow () const
  {
    Bytes bytes;
    if constexpr (N == 2) {
      bytes.words[0] = __byte_perm (pairs[0], 0, 0x4420);
    } else {
#pragma unroll
      for (int r = 0; r < count; r += 2)
        bytes.words[r / 2] = pairs[r] + (pairs[r + 1] << 8);
    }
    return bytes;
  }

  __device__ void add (const Bytes &bytes)
  {
    if constexpr (N == 2) {
      pairs[0] += __byte_perm (bytes.words[0], 0, 0x4140);
    } else {
#pragma unroll
      for (int r = 0; r < count; r += 2) {
        pairs[r] += bytes.words[r / 2] & 0x00ff00ffU;
        pairs[r + 1] += __byte_perm (bytes.words[r / 2], 0, 0x4341);
      }
    }
  }
};

// In the volumes of the straight paths, a lane's penalties for neighbouring pixels of a tile lie
// together, to move as one vector. Diagonal tiles start at any column, so theirs lie by pixel.
template <int N> constexpr int group_pixels = N == 2 ? 4 : N == 16 ? 1 : 2;

template <int N> struct alignas (group_pixels<N> *N) Group {
  typename Costs<N>::Bytes pixels[group_pixels<N>];
};

template <int N, int LANES = warp_size> class Path {
public:
  // L at the last pixel.
  Costs<N> costs = {};

  __device__ explicit Path (int p1)
      : p1_ (both (p1)), p1_from_below_ (p1_ + (lane () % LANES == 0 ? padding_cost : 0)),
        p1_from_above_ (p1_ + (lane () % LANES == LANES - 1 ? padding_cost << 16 : 0))
  {
  }

  // Moves on to a pixel with these matching costs, and returns its penalties L - C.
  __device__ Costs<N> step (const Costs<N> &matching, Pair p2)
  {
    constexpr int last = Costs<N>::count - 1;
    const Pair *before = costs.pairs;
    const Pair below_first
        = __byte_perm (__shfl_up_sync (all_lanes, before[last], 1), before[last], 0x5432);
    const Pair above_last
        = __byte_perm (before[0], __shfl_down_sync (all_lanes, before[0], 1), 0x5432);

    Pair least = before[0];
#pragma unroll
    for (int r = 1; r <= last; r++)
      least = min_pair (least, before[r]);
    least = group_min<LANES> (fold_pair (least));

    Costs<N> penalties;
#pragma unroll
    for (int r = 0; r <= last; r++) {
      Pair best = before[r];
      if (r > 0 && r < last) {
        best = add_min_pair (min_pair (before[r - 1], before[r + 1]), p1_, best);
      } else {
        best = r == 0 ? add_min_pair (below_first, p1_from_below_, best)
                      : add_min_pair (before[r - 1], p1_, best);
        best = r == last ? add_min_pair (above_last, p1_from_above_, best)
                         : add_min_pair (before[r + 1], p1_, best);
      }
      penalties.pairs[r] = min_pair (best - least, p2);
    }
#pragma unroll
    for (int r = 0; r <= last; r++)
      costs.pairs[r] = penalties.pairs[r] + matching.pairs[r];
    return penalties;
  }

private:
  // The last two price out the neighbours that the ends of the range do not have.
  Pair p1_, p1_from_below_, p1_from_above_;
};

// Where this lane leaves a horizontal path, 0 or 1, at the middle of row y.
template <int N>
__device__ Costs<N> &
midpoint (const GcvSgmWorkspace &work, int path, int y)
{
  return reinterpret_cast<Costs<N> *> (work.midpoints)[(2 * y + path) * warp_size + lane ()];
}

} // namespace gcv::sgm
