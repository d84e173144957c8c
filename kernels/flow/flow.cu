// A warp follows a point through all levels. Its lanes share the window's samples among them, and
// each takes the same step from the same sums.
#include "flow/pyramid_pixel.h"
#include "flow/rules.h"

namespace {

using gcv::warp_size;

constexpr int warps_per_block = 2;
constexpr int max_wide = GCV_FLOW_MAX_WINDOW + 2;
static_assert (GCV_FLOW_MAX_WINDOW * GCV_FLOW_MAX_WINDOW <= GCV_FLOW_MAX_PRODUCTS * warp_size);

// In two halves, since the total needs over 32 bits.
__device__ gint64
wide_sum (int value)
{
  return gint64 (gcv::warp_sum (value >> 16)) * 65536 + gcv::warp_sum (value & 0xffff);
}

// Calls @visit (column, row) for this lane's share of a square.
template <typename Visit>
__device__ void
for_own_samples (int side, Visit visit)
{
  const int columns = warp_size % side, rows = warp_size / side;
  int column = threadIdx.x % side, row = threadIdx.x / side;

#pragma unroll 4
  for (int i = threadIdx.x; i < side * side; i += warp_size) {
    visit (column, row);
    column += columns;
    row += rows + (column >= side);
    column -= column >= side ? side : 0;
  }
}

struct Sample {
  int s, x, y;
};

// @patch has a border of one sample.
__device__ Sample
read_patch (const gint16 *patch, int wide, int column, int row)
{
  const gint16 *centre = &patch[(row + 1) * wide + column + 1];

  return { *centre, centre[1] - centre[-1], centre[wide] - centre[-wide] };
}

__device__ GcvPatchSums
sum_patch (const gint16 *patch, int side)
{
  int s = 0, x = 0, y = 0, ss = 0, sx = 0, sy = 0, xx = 0, xy = 0, yy = 0;

  for_own_samples (side, [&] (int column, int row) {
    const Sample p = read_patch (patch, side + 2, column, row);

    s += p.s, x += p.x, y += p.y;
    ss += p.s * p.s, sx += p.s * p.x, sy += p.s * p.y;
    xx += p.x * p.x, xy += p.x * p.y, yy += p.y * p.y;
  });
  return { gcv::warp_sum (s), gcv::warp_sum (x), gcv::warp_sum (y), wide_sum (ss), wide_sum (sx),
    wide_sum (sy), wide_sum (xx), wide_sum (xy), wide_sum (yy) };
}

__device__ GcvTrialSums
sum_trial (const gint16 *patch, int side, const GcvLevel &level, GcvWindow window)
{
  int t = 0, tt = 0, ts = 0, tx = 0, ty = 0;

  for_own_samples (side, [&] (int column, int row) {
    const Sample p = read_patch (patch, side + 2, column, row);
    const int value = gcv_window_sample (&level, window, column, row);

    t += value, tt += value * value, ts += value * p.s, tx += value * p.x, ty += value * p.y;
  });
  return { gcv::warp_sum (t), wide_sum (tt), wide_sum (ts), wide_sum (tx), wide_sum (ty) };
}

__global__ void
follow (const __grid_constant__ GcvFlowArgs args, int count)
{
  __shared__ gint16 patches[warps_per_block][max_wide * max_wide];
  const int index = blockIdx.x * warps_per_block + threadIdx.y;
  const int side = args.window, wide = side + 2;
  gint16 *patch = patches[threadIdx.y];

  if (index >= count)
    return;

  GcvFlowPoint point = args.points[index];
  for (int level = args.from.n_levels - 1; level >= 0 && point.is_alive; level--) {
    const GcvLevel from = args.from.levels[level], to = args.to.levels[level];
    const GcvWindow window = gcv_window_around (point.from, level, wide);
    const GcvFlowPlace start = point.to;
    GcvFlowState state = GCV_FLOW_MOVING;

    for_own_samples (wide, [&] (int column, int row) {
      patch[row * wide + column] = gcv_window_sample (&from, window, column, row);
    });
    __syncwarp ();

    const GcvPatchSums sums = sum_patch (patch, side);
    for (int step = 0; step < GCV_FLOW_MAX_STEPS && state == GCV_FLOW_MOVING; step++) {
      const GcvTrialSums trial
          = sum_trial (patch, side, to, gcv_window_around (point.to, level, side));

      state = gcv_flow_step (&args, level, &sums, &trial, &point);
    }
    gcv_flow_end_level (&point, level, state, start);
    __syncwarp ();
  }
  __syncwarp ();
  if (threadIdx.x == 0)
    args.points[index] = point;
}

} // namespace

GCV_ITEM_SIGNATURE (gcv_flow_launch, GcvFlowArgs)
{
  gcv::enqueue (follow,
      { gcv::blocks_over (count, warps_per_block), dim3 (warp_size, warps_per_block), stream },
      *args, count);
  return gcv_check_launches (error);
}
