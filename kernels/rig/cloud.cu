// The stages of cloud.h, with a block for each row.
#include <cub/block/block_scan.cuh>

#include "common/device.h"
#include "common/launch.cuh"
#include "rig/cloud.h"

namespace gcv::rig {
namespace {

constexpr int threads = 256;

__global__ void
__launch_bounds__ (threads) count_row (const __grid_constant__ GcvCloud cloud)
{
  double position[3];
  unsigned count = 0;

  for (int first = 0; first < cloud.picture.width; first += threads * cloud.step) {
    const int x = first + threadIdx.x * cloud.step;
    count += __syncthreads_count (x < cloud.picture.width
        && gcv_cloud_find_point (&cloud, x, blockIdx.x * cloud.step, position));
  }
  if (threadIdx.x == 0)
    cloud.counts[blockIdx.x] = count;
}

// Points have any alignment, so they are put together in shared memory and leave as a run of bytes.
__global__ void
__launch_bounds__ (threads) write_row (const __grid_constant__ GcvCloud cloud)
{
  using Scan = cub::BlockScan<int, threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  __shared__ guint8 staged[threads * GCV_MAX_POINT_SIZE];
  __shared__ size_t points_before;
  const int y = blockIdx.x * cloud.step, size = gcv_cloud_point_size (&cloud);

  // The counts may be across the bus.
  if (threadIdx.x == 0)
    points_before = cloud.counts[blockIdx.x];
  __syncthreads ();

  guint8 *points = cloud.points + points_before * size;
  for (int first = 0; first < cloud.picture.width; first += threads * cloud.step) {
    const int x = first + threadIdx.x * cloud.step;
    double position[3];
    const bool exists = x < cloud.picture.width && gcv_cloud_find_point (&cloud, x, y, position);
    int place, count;

    Scan (storage).ExclusiveSum (exists, place, count);
    if (exists)
      gcv_cloud_write_point (&cloud, x, y, position, &staged[place * size]);
    __syncthreads ();
    for (int i = threadIdx.x; i < count * size; i += threads)
      points[i] = staged[i];
    points += count * size;
    __syncthreads ();
  }
}

} // namespace
} // namespace gcv::rig

gboolean
gcv_cloud_launch (const GcvCloud *self, gboolean writes, GcvStream stream, GError **error)
{
  using namespace gcv::rig;

  gcv::enqueue (writes ? write_row : count_row, { gcv_cloud_rows (self), threads, stream }, *self);
  return gcv_check_launches (error);
}
