// A warp follows a point through all levels.
#include "flow/patch.cuh"
// It needs the patch.
#include "flow/follow.h"

namespace {

constexpr int warps_per_block = 2;

__global__ void
follow (const __grid_constant__ GcvFlowArgs args, int count)
{
  __shared__ GcvPatch patches[warps_per_block];
  const int index = blockIdx.x * warps_per_block + threadIdx.y;

  if (index >= count)
    return;

  GcvFlowPoint point = args.points[index];
  gcv_flow_follow_point (&args, &patches[threadIdx.y], &point);
  __syncwarp ();
  if (threadIdx.x == 0)
    args.points[index] = point;
}

} // namespace

GCV_ITEM_SIGNATURE (gcv_flow_launch, GcvFlowArgs)
{
  gcv::enqueue (follow,
      { gcv::blocks_over (count, warps_per_block), dim3 (gcv::warp_size, warps_per_block), stream },
      *args, count);
  return gcv_check_launches (error);
}
