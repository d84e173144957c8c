// Keeps the strongest corners of the frame.
#include "common/trace.h"
#include "fast/cutoff.cuh"

namespace gcv::fast {
namespace {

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

__device__ GcvFastCutoff
frame_cutoff (const GcvFastWorkspace &work)
{
  return find_cutoff<bins, block_rows> (work.counters->histogram, work.config.params.max_corners);
}

__global__ void
count_ties (const __grid_constant__ GcvFastWorkspace work)
{
  const Row row (work);
  const GcvFastCutoff cutoff = frame_cutoff (work);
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
  const GcvFastCutoff cutoff = frame_cutoff (work);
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
gcv_fast_launch_cull_frame (const GcvFastWorkspace *work, GcvStream stream)
{
  using namespace gcv::fast;
  GCV_TRACE ("fast cull frame");
  const gcv::Launch over_rows = { row_blocks (*work), row_block, stream };

  gcv::enqueue (count_strengths, over_rows, *work);
  gcv::enqueue (count_ties, over_rows, *work);
  launch_scan_rows (*work, work->row_ties, stream);
  gcv::enqueue (cull_frame, over_rows, *work);
}
