// Keeps the strongest corners of each cell, or of the frame. Strengths are bytes, so no sort is
// needed: the weakest strength to keep is found by counting, and its ties are kept in list order.
#include <cub/block/block_scan.cuh>

#include "common/trace.h"
#include "fast/rows.cuh"

namespace gcv::fast {
namespace {

// Keep every corner above `strength`, and the first `ties` of those at it.
struct Cutoff {
  int strength, ties;
};

__device__ void
cull_word (const Word &word, Cutoff cutoff, int ties_before, int *row_corners)
{
  unsigned dropped = 0;
  word.for_each ([&] (int bit, int strength) {
    if (strength < cutoff.strength || (strength == cutoff.strength && ties_before++ >= cutoff.ties))
      dropped |= 1U << bit;
  });
  // Cells share words.
  if (dropped != 0) {
    atomicAnd (word.place, ~dropped);
    atomicSub (row_corners, __popc (dropped));
  }
}

// Calls visit(word, row) in all threads together, with the block's cell in list order.
template <typename Visit>
__device__ void
for_each_cell_word (const GcvFastWorkspace &work, Visit visit)
{
  const GcvFastConfig &config = work.config;
  const int size = config.params.cell_size;

  for (int number = 0; number < config.n_levels; number++) {
    const GcvFastLevel &level = config.levels[number];
    const auto column = [&] (int cell) {
      return gcv_fast_to_level (min (cell * size, config.width), level.width, config.width);
    };
    const auto row = [&] (int cell) {
      return gcv_fast_to_level (min (cell * size, config.height), level.height, config.height);
    };
    const int left = column (blockIdx.x), right = column (blockIdx.x + 1), top = row (blockIdx.y);
    const int across = gcv_div_up (right, 32) - left / 32,
              words = across * (row (blockIdx.y + 1) - top);

    for (int first = 0; first < words; first += blockDim.x) {
      const int i = first + threadIdx.x, x = (left / 32 + i % across) * 32, y = top + i / across;
      Word word = {};
      if (i < words) {
        word = word_at (work.masks[number], x / 32, y);
        word.bits &= (~0U << max (left - x, 0)) & (~0U >> max (x + 32 - right, 0));
      }
      visit (word, work.masks[number].first_row + y);
    }
  }
}

constexpr int bins = GCV_FAST_MAX_STRENGTH + 2;

// From a histogram of strengths, by a block of THREADS.
template <int THREADS, int ROWS>
__device__ Cutoff
find_cutoff (const unsigned *histogram, int wanted)
{
  using Scan = cub::BlockScan<int, THREADS / ROWS, cub::BLOCK_SCAN_WARP_SCANS, ROWS>;
  constexpr int each = bins / THREADS;
  __shared__ typename Scan::TempStorage storage;
  __shared__ Cutoff cutoff;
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

template <int THREADS>
__global__ void
__launch_bounds__ (THREADS) cull_cells (const __grid_constant__ GcvFastWorkspace work)
{
  using Scan = cub::BlockScan<int, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  __shared__ unsigned histogram[bins];

  for (int bin = threadIdx.x; bin < bins; bin += THREADS)
    histogram[bin] = 0;
  __syncthreads ();
  for_each_cell_word (work, [&] (const Word &word, int) {
    word.for_each ([&] (int, int strength) { atomicAdd (&histogram[strength], 1); });
  });
  __syncthreads ();

  const Cutoff cutoff = find_cutoff<THREADS, 1> (histogram, work.config.params.max_per_cell);
  int ties_passed = 0;
  for_each_cell_word (work, [&] (const Word &word, int row) {
    int before, ties;
    Scan (storage).ExclusiveSum (word.count_of (cutoff.strength), before, ties);
    cull_word (word, cutoff, ties_passed + before, &work.row_corners[row]);
    ties_passed += ties;
    __syncthreads ();
  });
}

__global__ void
count_strengths (const __grid_constant__ GcvFastWorkspace work)
{
  static_assert (bins == warp_size * block_rows, "a thread per bin");
  __shared__ unsigned histogram[bins];
  const int bin = threadIdx.y * warp_size + threadIdx.x;

  histogram[bin] = 0;
  __syncthreads ();
  Row (work).for_each_word (work, [&] (int, const Word &word) {
    word.for_each ([&] (int, int strength) { atomicAdd (&histogram[strength], 1); });
  });
  __syncthreads ();
  if (histogram[bin] > 0)
    atomicAdd (&work.counters->histogram[bin], histogram[bin]);
}

__device__ Cutoff
frame_cutoff (const GcvFastWorkspace &work)
{
  return find_cutoff<bins, block_rows> (work.counters->histogram, work.config.params.max_corners);
}

__global__ void
count_ties (const __grid_constant__ GcvFastWorkspace work)
{
  const Row row (work);
  const Cutoff cutoff = frame_cutoff (work);
  int ties = 0;

  row.for_each_word (
      work, [&] (int, const Word &word) { ties += word.count_of (cutoff.strength); });
  ties = warp_sum (ties);
  if (threadIdx.x == 0 && row.number < work.rows)
    work.row_ties[row.number] = ties;
}

__global__ void
cull_frame (const __grid_constant__ GcvFastWorkspace work)
{
  const Row row (work);
  const Cutoff cutoff = frame_cutoff (work);
  int ties_passed = row.sum_before (work, work.row_ties);

  row.for_each_word (work, [&] (int, const Word &word) {
    int ties;
    const int before = lanes_before (word.count_of (cutoff.strength), ties);
    cull_word (word, cutoff, ties_passed + before, &work.row_corners[row.number]);
    ties_passed += ties;
  });
}

} // namespace
} // namespace gcv::fast

void
gcv_fast_launch_cull_cells (const GcvFastWorkspace *work, GcvStream stream)
{
  using namespace gcv::fast;
  GCV_TRACE ("fast cull cells");
  const int size = work->config.params.cell_size;
  const dim3 cells = gcv::grid_over (work->config.width, work->config.height, dim3 (size, size));

  if (size <= 64)
    gcv::enqueue (cull_cells<64>, { cells, 64, stream }, *work);
  else
    gcv::enqueue (cull_cells<256>, { cells, 256, stream }, *work);
}

void
gcv_fast_launch_cull_frame (const GcvFastWorkspace *work, GcvStream stream)
{
  using namespace gcv::fast;
  GCV_TRACE ("fast cull frame");

  for (const auto kernel : { count_strengths, count_ties, cull_frame })
    gcv::enqueue (kernel, { row_blocks (*work), row_block, stream }, *work);
}
