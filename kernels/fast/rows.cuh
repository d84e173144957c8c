// Walking the corner masks, for kernels that give each row a warp.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "common/launch.cuh"
#include "fast/workspace.h"

namespace gcv::fast {

constexpr int block_rows = 8;
constexpr dim3 row_block (warp_size, block_rows);

inline int
row_blocks (const GcvFastWorkspace &work)
{
  return MAX (gcv_div_up (work.rows, block_rows), 1);
}

// Up to this many rows, each block adds up those before it, which spares a launch but takes
// quadratic time.
constexpr int most_unscanned_rows = 2 * GCV_MAX_SIZE;

// Prepares `per_row` for Row::sum_before(), which alone may read it afterwards.
void launch_scan_rows (const GcvFastWorkspace &work, int *per_row, GcvStream stream);

// 32 pixels of a row.
struct Word {
  unsigned *place;
  unsigned bits;
  const guint8 *strengths;

  // Calls visit(bit, strength) for each corner, from the left.
  template <typename Visit> __device__ void for_each (Visit visit) const
  {
    for (unsigned rest = bits; rest != 0; rest &= rest - 1)
      visit (__ffs (rest) - 1, strengths[__ffs (rest) - 1]);
  }

  __device__ int count_of (int wanted) const
  {
    int count = 0;
    for_each ([&] (int, int strength) { count += strength == wanted; });
    return count;
  }
};

__device__ inline Word
word_at (const GcvFastMask &mask, int word, int y)
{
  const int index = y * mask.row_words + word;
  return { mask.mask + index, word < mask.row_words ? mask.mask[index] : 0,
    mask.strengths + 32 * index };
}

// This warp's row. Past the last one, it has no words.
struct Row {
  int number, level = 0, y, words;

  __device__ explicit Row (const GcvFastWorkspace &work)
      : number (blockIdx.x * block_rows + threadIdx.y)
  {
    while (level + 1 < work.config.n_levels && number >= work.masks[level + 1].first_row)
      level++;
    y = number - work.masks[level].first_row;
    words = number < work.rows ? work.masks[level].row_words : 0;
  }

  // Calls visit(x, word) in all lanes together, with consecutive words of which the first is at x.
  template <typename Visit>
  __device__ void for_each_word (const GcvFastWorkspace &work, Visit visit) const
  {
    for (int first = 0; first < words; first += warp_size)
      visit (32 * first, word_at (work.masks[level], first + threadIdx.x, y));
  }

  // The sum of `per_row` over the rows before this one. The whole block must call it.
  __device__ int sum_before (const GcvFastWorkspace &work, const int *per_row) const
  {
    if (work.rows > most_unscanned_rows)
      return number > 0 ? per_row[min (number, work.rows) - 1] : 0;

    using Reduce = cub::BlockReduce<int, warp_size, cub::BLOCK_REDUCE_WARP_REDUCTIONS, block_rows>;
    __shared__ typename Reduce::TempStorage storage;
    __shared__ int before_block;
    const int first_row = blockIdx.x * block_rows, near_row = first_row + threadIdx.x;
    const int near = near_row < min (number, work.rows) ? per_row[near_row] : 0;
    int far = 0;

    for (int row = threadIdx.y * warp_size + threadIdx.x; row < first_row;
         row += warp_size * block_rows)
      far += per_row[row];
    far = Reduce (storage).Sum (far);
    if (threadIdx.x == 0 && threadIdx.y == 0)
      before_block = far;
    __syncthreads ();
    return before_block + warp_sum (near);
  }
};

// Returns the sum of `count` over the lanes before this one, and over all in `total`.
__device__ inline int
lanes_before (int count, int &total)
{
  __shared__ typename cub::WarpScan<int>::TempStorage storage[block_rows];
  int before;
  cub::WarpScan<int> (storage[threadIdx.y]).ExclusiveSum (count, before, total);
  return before;
}

} // namespace gcv::fast
