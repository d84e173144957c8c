#include <cub/block/block_reduce.cuh>

#include "common/device.h"
#include "common/launch.cuh"
#include "picture/summary.h"

namespace gcv::picture {
namespace {

constexpr int threads = 128;

__global__ void
__launch_bounds__ (threads) summarise_row (GcvPlane disparity, int width, GcvDisparitySummary *rows)
{
  using Reduce = cub::BlockReduce<GcvDisparitySummary, threads>;
  __shared__ typename Reduce::TempStorage storage;
  const GcvDisparitySummary own
      = gcv_summarise (GCV_ROW (const gint16, disparity, blockIdx.x), threadIdx.x, width, threads);
  const GcvDisparitySummary row = Reduce (storage).Reduce (
      own, [] (GcvDisparitySummary a, GcvDisparitySummary b) { return gcv_summary_add (a, b); });

  if (threadIdx.x == 0)
    rows[blockIdx.x] = row;
}

} // namespace
} // namespace gcv::picture

gboolean
gcv_summary_launch (GcvPlane disparity, gint width, gint height, GcvDisparitySummary *rows,
    GcvStream stream, GError **error)
{
  gcv::enqueue (gcv::picture::summarise_row, { height, gcv::picture::threads, stream }, disparity,
      width, rows);
  return gcv_check_launches (error);
}
