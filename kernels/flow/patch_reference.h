/* The patches of follow.h in plain C. */
#pragma once

#include "flow/rules.h"

#define GCV_PATCH_INLINE static inline

typedef struct {
  gint16 samples[GCV_PATCH_SAMPLES];
} GcvPatch;

static inline void
gcv_patch_cut (GcvPatch *self, gint side, const GcvLevel *level, GcvWindow window)
{
  for (gint i = 0; i < gcv_patch_samples (side); i++)
    self->samples[i] = gcv_window_sample (level, window, i % (side + 2), i / (side + 2));
}

static inline GcvPatchSums
gcv_patch_sum (const GcvPatch *self, gint side)
{
  GcvPatchSums sums = { 0 };

  for (gint i = 0; i < side * side; i++) {
    const GcvPatchSample p = gcv_patch_at (self->samples, side, i % side, i / side);

    sums = (GcvPatchSums){ sums.s + p.s, sums.x + p.x, sums.y + p.y, sums.ss + p.s * p.s,
      sums.sx + p.s * p.x, sums.sy + p.s * p.y, sums.xx + p.x * p.x, sums.xy + p.x * p.y,
      sums.yy + p.y * p.y };
  }
  return sums;
}

static inline GcvTrialSums
gcv_patch_try (const GcvPatch *self, gint side, const GcvLevel *level, GcvWindow window)
{
  GcvTrialSums sums = { 0 };

  for (gint i = 0; i < side * side; i++) {
    const GcvPatchSample p = gcv_patch_at (self->samples, side, i % side, i / side);
    const gint t = gcv_window_sample (level, window, i % side, i / side);

    sums = (GcvTrialSums){ sums.t + t, sums.tt + t * t, sums.ts + t * p.s, sums.tx + t * p.x,
      sums.ty + t * p.y };
  }
  return sums;
}
