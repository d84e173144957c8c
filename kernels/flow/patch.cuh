// The patches of follow.h for a warp. Its lanes share the window's samples among them, and each
// takes the same step from the same sums.
#pragma once

#include "common/launch.cuh"
#include "flow/rules.h"

#define GCV_PATCH_INLINE static __device__ __forceinline__

// In shared memory.
struct GcvPatch {
  gint16 samples[GCV_PATCH_SAMPLES];
};

namespace gcv::flow {

static_assert (GCV_FLOW_MAX_WINDOW * GCV_FLOW_MAX_WINDOW <= GCV_FLOW_MAX_PRODUCTS * warp_size);

// A lane's samples of the usual window, whose loads are all under way at once.
constexpr int in_flight = 4;

// In two halves, since the total needs over 32 bits.
__device__ inline gint64
wide_sum (int value)
{
  return gint64 (warp_sum (value >> 16)) * 65536 + warp_sum (value & 0xffff);
}

// Calls visit(column, row, exists) for this lane's share of a square. Past its end, it repeats a
// sample that does exist, so that there is no branch.
template <int COUNT, typename Visit>
__device__ void
for_own_samples (int side, Visit visit)
{
  // Exact for the sides and indices here.
  const int reciprocal = (1 << 16) / side + 1;

  for (int first = 0; first < side * side; first += COUNT * warp_size)
#pragma unroll
    for (int k = 0; k < COUNT; k++) {
      const int wanted = first + k * warp_size + threadIdx.x, i = min (wanted, side * side - 1),
                row = i * reciprocal >> 16;

      visit (i - row * side, row, i == wanted);
    }
}

} // namespace gcv::flow

GCV_PATCH_INLINE void
gcv_patch_cut (GcvPatch *self, int side, const GcvLevel *level, GcvWindow window)
{
  const GcvLevel from = *level;

  __syncwarp ();
  gcv::flow::for_own_samples<gcv::flow::in_flight> (
      side + 2, [&] (int column, int row, bool exists) {
        const gint16 sample = gcv_window_sample (&from, window, column, row);
        if (exists)
          self->samples[row * (side + 2) + column] = sample;
      });
  __syncwarp ();
}

GCV_PATCH_INLINE void
gcv_patch_copy (gint16 *to, const gint16 *from, int side)
{
  __syncwarp ();
#pragma unroll 4
  for (int i = threadIdx.x; i < gcv_patch_samples (side); i += gcv::warp_size)
    to[i] = from[i];
  __syncwarp ();
}

GCV_PATCH_INLINE GcvPatchSums
gcv_patch_sum (const GcvPatch *self, int side)
{
  using namespace gcv;
  using namespace gcv::flow;
  int s = 0, x = 0, y = 0, ss = 0, sx = 0, sy = 0, xx = 0, xy = 0, yy = 0;

  for_own_samples<in_flight - 1> (side, [&] (int column, int row, bool exists) {
    const GcvPatchSample at = gcv_patch_at (self->samples, side, column, row),
                         p = exists ? at : GcvPatchSample{};

    s += p.s, x += p.x, y += p.y;
    ss += p.s * p.s, sx += p.s * p.x, sy += p.s * p.y;
    xx += p.x * p.x, xy += p.x * p.y, yy += p.y * p.y;
  });
  return { warp_sum (s), warp_sum (x), warp_sum (y), wide_sum (ss), wide_sum (sx), wide_sum (sy),
    wide_sum (xx), wide_sum (xy), wide_sum (yy) };
}

GCV_PATCH_INLINE GcvTrialSums
gcv_patch_try (const GcvPatch *self, int side, const GcvLevel *level, GcvWindow window)
{
  using namespace gcv;
  using namespace gcv::flow;
  const GcvLevel to = *level;
  int t = 0, tt = 0, ts = 0, tx = 0, ty = 0;

  for_own_samples<in_flight - 1> (side, [&] (int column, int row, bool exists) {
    const GcvPatchSample p = gcv_patch_at (self->samples, side, column, row);
    const int value = gcv_window_sample (&to, window, column, row) * exists;

    t += value, tt += value * value, ts += value * p.s, tx += value * p.x, ty += value * p.y;
  });
  return { warp_sum (t), wide_sum (tt), wide_sum (ts), wide_sum (tx), wide_sum (ty) };
}
