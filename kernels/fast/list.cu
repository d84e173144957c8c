// Turns the masks into the ordered list.
#include "common/trace.h"
#include "fast/rows.cuh"

namespace gcv::fast {
namespace {

// The last block to have read the counters clears them for the next frame.
__device__ void
clear_counters_when_done (const GcvFastWorkspace &work)
{
  const int thread = threadIdx.y * warp_size + threadIdx.x;

  __syncthreads ();
  if (!__syncthreads_or (
          thread == 0 && atomicInc (&work.counters->blocks_done, gridDim.x - 1) == gridDim.x - 1))
    return;
  for (int row = thread; row < work.rows; row += warp_size * block_rows)
    work.row_corners[row] = 0;
  work.counters->histogram[thread] = 0;
  work.counters->found = 0;
}

__global__ void
__launch_bounds__ (warp_size *block_rows)
    list_kernel (const __grid_constant__ GcvFastWorkspace work, GcvFastResults results)
{
  // Lanes take turns along the row, since the list may be across the bus, where wide writes matter.
  __shared__ guint16 columns[block_rows][warp_size * 32];
  const Row row (work);

  follow_last_kernel ();
  const unsigned found = work.counters->found;
  int listed = row.sum_before (work, work.row_corners);

  row.for_each_word (work, [&] (int first_x, const Word &word) {
    int count;
    int place = lanes_before (__popc (word.bits), count);
    for (unsigned rest = word.bits; rest != 0; rest &= rest - 1)
      columns[threadIdx.y][place++] = 32 * threadIdx.x + __ffs (rest) - 1;
    __syncwarp ();

    const guint8 *strengths = word.strengths - 32 * threadIdx.x;
    for (int i = threadIdx.x; i < count; i += warp_size) {
      const int x = columns[threadIdx.y][i];
      const GcvKeypoint point
          = gcv_fast_keypoint (&work.config, row.level, first_x + x, row.y, strengths[x]);
      reinterpret_cast<ushort4 *> (results.keypoints)[listed + i]
          = make_ushort4 (point.x, point.y, point.strength, point.level);
    }
    listed += count;
    __syncwarp ();
  });

  if (blockIdx.x == gridDim.x - 1 && threadIdx.y == block_rows - 1 && threadIdx.x == 0) {
    *results.counts = { unsigned (listed), found };
    work.counters->listed = listed;
  }
  clear_counters_when_done (work);
}

} // namespace
} // namespace gcv::fast

void
gcv_fast_launch_list (const GcvFastWorkspace *work, const GcvFastResults *results, GcvStream stream)
{
  using namespace gcv::fast;
  GCV_TRACE ("fast list");

  launch_scan_rows (*work, work->row_corners, stream);
  gcv::enqueue_early (list_kernel, { row_blocks (*work), row_block, stream }, *work, *results);
}
