// The angle of each listed keypoint: a warp to a keypoint, a lane to a column of its patch.
#include "common/launch.cuh"
#include "common/trace.h"
#include "fast/workspace.h"

namespace gcv::fast {
namespace {

constexpr int blocks = 1024, batch = 32, warps = 8;

// The list may be across the bus, so it is read and written a batch at a time.
__global__ void
__launch_bounds__ (warp_size *warps)
    angles_kernel (const __grid_constant__ GcvFastWorkspace work, GcvFastResults results)
{
  __shared__ ushort4 keypoints[batch];
  __shared__ int moments[batch][2];
  const unsigned listed = work.counters->listed;

  for (unsigned first = blockIdx.x * batch; first < listed; first += blocks * batch) {
    const unsigned count = min (listed - first, batch);
    const bool carries = threadIdx.y == 0 && threadIdx.x < count;

    if (carries)
      keypoints[threadIdx.x]
          = reinterpret_cast<const ushort4 *> (results.keypoints)[first + threadIdx.x];
    __syncthreads ();
    for (unsigned i = threadIdx.y; i < count; i += warps) {
      int sums[2] = { 0, 0 };
      gcv_fast_add_moments (&work.config,
          { keypoints[i].x, keypoints[i].y, keypoints[i].z, keypoints[i].w },
          threadIdx.x - GCV_FAST_PATCH_RADIUS, sums);
      for (int axis = 0; axis < 2; axis++) {
        const int sum = warp_sum (sums[axis]);
        if (threadIdx.x == 0)
          moments[i][axis] = sum;
      }
    }
    __syncthreads ();
    if (carries)
      results.angles[first + threadIdx.x] = gcv_fast_angle (moments[threadIdx.x]);
  }
}

} // namespace
} // namespace gcv::fast

void
gcv_fast_launch_angles (
    const GcvFastWorkspace *work, const GcvFastResults *results, GcvStream stream)
{
  using namespace gcv::fast;
  GCV_TRACE ("fast angles");

  gcv::enqueue (angles_kernel, { blocks, dim3 (gcv::warp_size, warps), stream }, *work, *results);
}
