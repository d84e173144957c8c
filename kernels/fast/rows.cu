// Running totals over the rows of a deep pyramid.
#include <cub/block/block_scan.cuh>

#include "fast/rows.cuh"

namespace gcv::fast {
namespace {

constexpr int threads = 512, thread_rows = 8;

__global__ void
__launch_bounds__ (threads) scan_rows (int *per_row, int rows)
{
  using Scan = cub::BlockScan<int, threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  int passed = 0;

  for (int first = 0; first < rows; first += threads * thread_rows) {
    const int row = first + threadIdx.x * thread_rows;
    int counts[thread_rows], total;

    for (int i = 0; i < thread_rows; i++)
      counts[i] = row + i < rows ? per_row[row + i] : 0;
    Scan (storage).InclusiveSum (counts, counts, total);
    for (int i = 0; i < thread_rows; i++)
      if (row + i < rows)
        per_row[row + i] = passed + counts[i];
    passed += total;
    __syncthreads ();
  }
}

} // namespace

void
launch_scan_rows (const GcvFastWorkspace &work, int *per_row, GcvStream stream)
{
  if (work.rows > most_unscanned_rows)
    enqueue (scan_rows, { 1, threads, stream }, per_row, work.rows);
}

} // namespace gcv::fast
