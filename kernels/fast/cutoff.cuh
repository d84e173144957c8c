// Keeping the strongest corners. Strengths are bytes, so no sort is needed: the weakest strength to
// keep is found by counting, and its ties are kept in list order.
#pragma once

#include <cub/block/block_scan.cuh>

#include "fast/rows.cuh"

namespace gcv::fast {

// Returns how many corners it drops, and adds the word's ties to `ties_before`.
__device__ inline int
drop_weak (const Word &word, GcvFastCutoff cutoff, int &ties_before)
{
  unsigned dropped = 0;
  word.for_each ([&] (int bit, int strength) {
    if (strength < cutoff.strength || (strength == cutoff.strength && ties_before++ >= cutoff.ties))
      dropped |= 1U << bit;
  });
  // Cells share words.
  if (dropped != 0)
    atomicAnd (word.place, ~dropped);
  return __popc (dropped);
}

__device__ inline void
cull_word (const Word &word, GcvFastCutoff cutoff, int ties_before, int *row_corners)
{
  if (const int dropped = drop_weak (word, cutoff, ties_before); dropped > 0)
    atomicSub (row_corners, dropped);
}

constexpr int bins = GCV_FAST_BINS;

// From a histogram of strengths, by a block of THREADS.
template <int THREADS, int ROWS>
__device__ GcvFastCutoff
find_cutoff (const unsigned *histogram, int wanted)
{
  using Scan = cub::BlockScan<int, THREADS / ROWS, cub::BLOCK_SCAN_WARP_SCANS, ROWS>;
  constexpr int each = bins / THREADS;
  __shared__ typename Scan::TempStorage storage;
  __shared__ GcvFastCutoff cutoff;
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  int counts[each], stronger[each];

  for (int i = 0; i < each; i++)
    counts[i] = histogram[bins - 1 - (thread * each + i)];
  Scan (storage).ExclusiveSum (counts, stronger);
  for (int i = 0; i < each; i++) {
    const int strength = bins - 1 - (thread * each + i);
    if (stronger[i] < wanted && (stronger[i] + counts[i] >= wanted || strength == 0))
      cutoff = { strength, wanted - stronger[i] };
  }
  __syncthreads ();
  return cutoff;
}

} // namespace gcv::fast
