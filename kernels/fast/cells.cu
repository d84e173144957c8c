// Keeps the strongest corners of each cell. So that the time hardly depends on the cells' size, a
// small cell gets a thread, a medium one a block, and a large one a block for each of its strips.
#include "common/trace.h"
#include "fast/cutoff.cuh"

namespace gcv::fast {
namespace {

// The largest sides of a cell for one thread, and for a narrow block.
constexpr int thread_cell_size = 15, narrow_cell_size = 64;
constexpr int narrow_block = 64, wide_block = 256;
static_assert (wide_block == bins, "a thread per bin");

template <int THREADS> using Scan = cub::BlockScan<int, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;

// The pixels of a level from `first` up to `end`, along one axis.
struct Span {
  int first, end;
};

__device__ Span
cell_span (int cell, int size, int level_length, int frame_length)
{
  return { gcv_fast_to_level (cell * size, level_length, frame_length),
    gcv_fast_to_level (min ((cell + 1) * size, frame_length), level_length, frame_length) };
}

__device__ Span
cell_columns (const GcvFastConfig &config, int level, int cell_x)
{
  return cell_span (cell_x, config.params.cell_size, config.levels[level].width, config.width);
}

__device__ Span
cell_rows (const GcvFastConfig &config, int level, int cell_y)
{
  return cell_span (cell_y, config.params.cell_size, config.levels[level].height, config.height);
}

// Without the corners outside `columns`.
__device__ Word
word_within (const GcvFastMask &mask, Span columns, int index, int y)
{
  Word word = word_at (mask, index, y);
  word.bits &= (~0U << max (columns.first - 32 * index, 0))
      & (~0U >> max (32 * index + 32 - columns.end, 0));
  return word;
}

// Calls visit(word) in this thread alone, in list order.
template <typename Visit>
__device__ void
for_each_word_alone (const GcvFastWorkspace &work, int cell_x, int cell_y, Visit visit)
{
  for (int level = 0; level < work.config.n_levels; level++) {
    const Span rows = cell_rows (work.config, level, cell_y);
    if (rows.first == rows.end)
      continue;
    const Span columns = cell_columns (work.config, level, cell_x);
#pragma unroll 1
    for (int y = rows.first; y < rows.end; y++)
#pragma unroll 1
      for (int index = columns.first / 32; 32 * index < columns.end; index++)
        visit (word_within (work.masks[level], columns, index, y));
  }
}

// A thread has no room for a histogram, so it finds the cutoff by bisection. It leaves
// `row_corners` to count_rows(), since all the threads of a row would contend for one counter.
__global__ void
__launch_bounds__ (wide_block) cull_small_cells (const __grid_constant__ GcvFastWorkspace work)
{
  const GcvFastParams &params = work.config.params;
  const int cell_x = thread_x (), cell_y = blockIdx.y, wanted = params.max_per_cell;
  if (cell_x * params.cell_size >= work.config.width)
    return;

  int corners = 0, low = GCV_FAST_MAX_STRENGTH, high = 0;
  for_each_word_alone (work, cell_x, cell_y, [&] (const Word &word) {
    word.for_each ([&] (int, int strength) {
      corners++;
      low = min (low, strength);
      high = max (high, strength);
    });
  });
  if (corners <= wanted)
    return;

  // At least `wanted` corners reach `low`, and fewer, namely `stronger`, are above `high`.
  int stronger = 0;
  if (wanted == 1)
    low = high;
  while (low < high) {
    const int middle = (low + high + 1) / 2;
    int reaching = 0;
    for_each_word_alone (work, cell_x, cell_y, [&] (const Word &word) {
      word.for_each ([&] (int, int strength) { reaching += strength >= middle; });
    });
    if (reaching >= wanted) {
      low = middle;
    } else {
      high = middle - 1;
      stronger = reaching;
    }
  }

  int ties_passed = 0;
  for_each_word_alone (work, cell_x, cell_y, [&] (const Word &word) {
    drop_weak (word, { low, wanted - stronger }, ties_passed);
  });
}

__global__ void
count_rows (const __grid_constant__ GcvFastWorkspace work)
{
  const Row row (work);
  int corners = 0;

  row.for_each_word (work, [&] (int, const Word &word) { corners += __popc (word.bits); });
  corners = warp_sum (corners);
  if (threadIdx.x == 0 && row.number < work.rows)
    work.row_corners[row.number] = corners;
}

// Calls visit(word, row) in all threads together, in list order.
template <typename Visit>
__device__ void
for_each_word_together (const GcvFastMask &mask, Span columns, Span rows, Visit visit)
{
  const int across = gcv_div_up (columns.end, 32) - columns.first / 32,
            words = across * (rows.end - rows.first);

  for (int first = 0; first < words; first += blockDim.x) {
    const int i = first + threadIdx.x, y = rows.first + i / across;
    visit (i < words ? word_within (mask, columns, columns.first / 32 + i % across, y) : Word{},
        mask.first_row + y);
  }
}

// The block's cell, in a grid of (columns, rows).
struct Cell {
  template <typename Visit>
  __device__ static void for_each_word (const GcvFastWorkspace &work, Visit visit)
  {
    for (int level = 0; level < work.config.n_levels; level++)
      for_each_word_together (work.masks[level], cell_columns (work.config, level, blockIdx.x),
          cell_rows (work.config, level, blockIdx.y), visit);
  }
};

// The block's strip, in a grid of (strips of a cell, columns, rows).
struct Strip {
  __device__ static int cell () { return blockIdx.z * gridDim.y + blockIdx.y; }
  __device__ static int number () { return cell () * gridDim.x + blockIdx.x; }

  template <typename Visit>
  __device__ static void for_each_word (const GcvFastWorkspace &work, Visit visit)
  {
    const int parts = work.strips.per_level, level = blockIdx.x / parts, part = blockIdx.x % parts;
    const Span rows = cell_rows (work.config, level, blockIdx.z);
    const auto top = [&] (int of) { return rows.first + (rows.end - rows.first) * of / parts; };

    for_each_word_together (work.masks[level], cell_columns (work.config, level, blockIdx.y),
        { top (part), top (part + 1) }, visit);
  }
};

// Returns the histogram of the block's Cell or Strip, in shared memory.
template <typename Region, int THREADS>
__device__ const unsigned *
count_strengths (const GcvFastWorkspace &work)
{
  __shared__ unsigned histogram[bins];

  for (int bin = threadIdx.x; bin < bins; bin += THREADS)
    histogram[bin] = 0;
  __syncthreads ();
  Region::for_each_word (work, [&] (const Word &word, int) {
    word.for_each ([&] (int, int strength) { atomicAdd (&histogram[strength], 1); });
  });
  __syncthreads ();
  return histogram;
}

template <typename Region, int THREADS>
__device__ void
cull_region (const GcvFastWorkspace &work, GcvFastCutoff cutoff)
{
  __shared__ typename Scan<THREADS>::TempStorage storage;
  int ties_passed = 0;

  Region::for_each_word (work, [&] (const Word &word, int row) {
    int before, ties;
    Scan<THREADS> (storage).ExclusiveSum (word.count_of (cutoff.strength), before, ties);
    cull_word (word, cutoff, ties_passed + before, &work.row_corners[row]);
    ties_passed += ties;
    __syncthreads ();
  });
}

template <int THREADS>
__global__ void
__launch_bounds__ (THREADS) cull_cells (const __grid_constant__ GcvFastWorkspace work)
{
  const unsigned *histogram = count_strengths<Cell, THREADS> (work);

  cull_region<Cell, THREADS> (
      work, find_cutoff<THREADS, 1> (histogram, work.config.params.max_per_cell));
}

__device__ unsigned *
cell_histogram (const GcvFastWorkspace &work)
{
  return &work.strips.histograms[Strip::cell () * bins];
}

__device__ GcvFastCutoff
cell_cutoff (const GcvFastWorkspace &work)
{
  return find_cutoff<wide_block, 1> (cell_histogram (work), work.config.params.max_per_cell);
}

__global__ void
__launch_bounds__ (wide_block) count_strip_strengths (const __grid_constant__ GcvFastWorkspace work)
{
  if (const unsigned count = count_strengths<Strip, wide_block> (work)[threadIdx.x]; count > 0)
    atomicAdd (&cell_histogram (work)[threadIdx.x], count);
}

__global__ void
__launch_bounds__ (wide_block) count_strip_ties (const __grid_constant__ GcvFastWorkspace work)
{
  using Reduce = cub::BlockReduce<int, wide_block>;
  __shared__ typename Reduce::TempStorage storage;
  const int strength = cell_cutoff (work).strength;
  int ties = 0;

  Strip::for_each_word (work, [&] (const Word &word, int) { ties += word.count_of (strength); });
  ties = Reduce (storage).Sum (ties);
  if (threadIdx.x == 0)
    work.strips.ties[Strip::number ()] = ties;
}

// Gives each strip the ties that those before it leave. The grid is (1, columns, rows).
__global__ void
__launch_bounds__ (wide_block) share_ties (const __grid_constant__ GcvFastWorkspace work)
{
  __shared__ typename Scan<wide_block>::TempStorage storage;
  const int strips = work.config.n_levels * work.strips.per_level,
            end = (Strip::cell () + 1) * strips;
  GcvFastCutoff cutoff = cell_cutoff (work);

  cell_histogram (work)[threadIdx.x] = 0;
  for (int first = end - strips; first < end; first += wide_block) {
    const int strip = first + threadIdx.x;
    int before, ties;
    Scan<wide_block> (storage).ExclusiveSum (
        strip < end ? work.strips.ties[strip] : 0, before, ties);
    if (strip < end)
      work.strips.cutoffs[strip] = { cutoff.strength, cutoff.ties - before };
    cutoff.ties -= ties;
    __syncthreads ();
  }
}

__global__ void
__launch_bounds__ (wide_block) cull_strips (const __grid_constant__ GcvFastWorkspace work)
{
  cull_region<Strip, wide_block> (work, work.strips.cutoffs[Strip::number ()]);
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

  if (work->strips.per_level > 1) {
    const dim3 strips (work->config.n_levels * work->strips.per_level, cells.x, cells.y);

    gcv::enqueue (count_strip_strengths, { strips, wide_block, stream }, *work);
    gcv::enqueue (count_strip_ties, { strips, wide_block, stream }, *work);
    gcv::enqueue (share_ties, { dim3 (1, cells.x, cells.y), wide_block, stream }, *work);
    gcv::enqueue (cull_strips, { strips, wide_block, stream }, *work);
  } else if (size > narrow_cell_size) {
    gcv::enqueue (cull_cells<wide_block>, { cells, wide_block, stream }, *work);
  } else if (size > thread_cell_size) {
    gcv::enqueue (cull_cells<narrow_block>, { cells, narrow_block, stream }, *work);
  } else {
    const dim3 blocks = gcv::grid_over (cells.x, cells.y, dim3 (wide_block, 1));

    gcv::enqueue (cull_small_cells, { blocks, wide_block, stream }, *work);
    gcv::enqueue (count_rows, { row_blocks (*work), row_block, stream }, *work);
  }
}
