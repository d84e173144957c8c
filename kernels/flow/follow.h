/* Lucas-Kanade for one point, for all backends. Include a patch_*.h first, which defines GcvPatch,
 * GCV_PATCH_INLINE and these:
 *
 *   gcv_patch_cut()  samples a window, with a border of one for its gradients
 *   gcv_patch_copy() copies such samples
 *   gcv_patch_sum()  gives their sums
 *   gcv_patch_try()  gives the sums of a window of the other picture against them */
#pragma once

#include "flow/rules.h"

/* Moves @point on @level until its window in @to is like @patch. */
GCV_PATCH_INLINE void
gcv_flow_settle (const GcvFlowSearch *search, const GcvPyramid *to, gint level, GcvPatch *patch,
    GcvFlowPoint *point)
{
  const GcvFlowPlace start = point->to;
  const GcvPatchSums sums = gcv_patch_sum (patch, search->window);
  const GcvPatchShape shape = gcv_patch_shape (&sums, search);
  GcvFlowStride stride = { 0, 0, 1 };
  GcvFlowState state = shape.has_corner ? GCV_FLOW_MOVING : GCV_FLOW_LOST;

  for (gint step = 0; step < search->steps && state == GCV_FLOW_MOVING; step++) {
    const GcvTrialSums trial = gcv_patch_try (patch, search->window, &to->levels[level],
        gcv_window_around (point->to, level, search->window));

    state = gcv_flow_step (&shape, &trial, to->levels, level,
        level > 0                      ? GCV_FLOW_COARSE_STEP
            : step < search->steps - 1 ? GCV_FLOW_FINE_STEP
                                       : search->last_step,
        &stride, point);
  }
  /* A level above the first that fails only leaves the guess as it was, since finer detail may
   * still hold the point. */
  if (state == GCV_FLOW_LOST)
    point->to = start;
  if (level == 0)
    point->is_alive = state == GCV_FLOW_SETTLED;
}

GCV_PATCH_INLINE void
gcv_flow_cut (const GcvFlowSearch *search, const GcvPyramid *from, gint level, GcvFlowPlace place,
    GcvPatch *patch)
{
  gcv_patch_cut (patch, search->window, &from->levels[level],
      gcv_window_around (place, level, search->window + 2));
}

/* From level @top down to @bottom. */
GCV_PATCH_INLINE void
gcv_flow_descend (const GcvFlowSearch *search, const GcvPyramid *from, const GcvPyramid *to,
    gint top, gint bottom, GcvPatch *patch, GcvFlowPoint *point)
{
  for (gint level = top; level >= bottom; level--) {
    gcv_flow_cut (search, from, level, point->from, patch);
    gcv_flow_settle (search, to, level, patch, point);
  }
}

GCV_PATCH_INLINE void
gcv_flow_follow_point (const GcvFlowArgs *args, GcvPatch *patch, GcvFlowPoint *point)
{
  const GcvFlowSearch search = { args->window, 10, 0, GCV_FLOW_FINE_STEP };

  if (point->is_alive)
    gcv_flow_descend (&search, &args->from, &args->to, args->from.n_levels - 1, 0, patch, point);
}
