/* The patches of follow.h in loops for the compiler to vectorise. Rows are worked on in whole
 * groups, each of which runs into the next row, and arrays are padded with zeros to whole groups.
 */
#pragma once

#include "common/vector.h"
#include "flow/rules.h"

#define GCV_PATCH_INLINE static inline
#define GCV_PATCH_GROUP 16
#define GCV_PATCH_ROOM (GCV_PATCH_SAMPLES + 6 * GCV_PATCH_GROUP)

typedef struct {
  gint16 samples[GCV_PATCH_ROOM];
  /* Without the border. */
  gint16 s[GCV_PATCH_ROOM], x[GCV_PATCH_ROOM], y[GCV_PATCH_ROOM];
} GcvPatch;

GCV_VECTOR_INLINE void
gcv_patch_sample (gint16 *restrict to, gint side, const GcvLevel *level, GcvWindow window)
{
  const gint reach = gcv_round_up (side, GCV_PATCH_GROUP) + 1,
             count = gcv_round_up (side * side, GCV_PATCH_GROUP);
  const gboolean is_inside = window.x >= 0 && window.x + reach <= level->width;
  guint16 mixed[GCV_PATCH_ROOM];
  guint8 clamped[4 * GCV_PATCH_GROUP] = { 0 };

  memset (mixed + (side + 1) * side, 0, GCV_PATCH_GROUP * sizeof *mixed);
  for (gint row = 0; row <= side; row++) {
    const guint8 *line
        = GCV_ROW (const guint8, level->plane, gcv_clamp (window.y + row, 0, level->height - 1));
    const guint8 *from = is_inside ? line + window.x : clamped;

    for (gint i = 0; !is_inside && i <= side; i++)
      clamped[i] = line[gcv_clamp (window.x + i, 0, level->width - 1)];
    for (gint first = 0; first < side; first += GCV_PATCH_GROUP)
#pragma GCC unroll 1
      for (gint i = 0; i < GCV_PATCH_GROUP; i++)
        mixed[row * side + first + i]
            = gcv_flow_mix (from[first + i], from[first + i + 1], window.weight_x);
  }
  for (gint i = 0; i < count; i++)
    to[i] = gcv_flow_mix_rows (mixed[i], mixed[i + side], window.weight_y);
  memset (to + side * side, 0, GCV_PATCH_GROUP * sizeof *to);
}

static inline void
gcv_patch_cut (GcvPatch *self, gint side, const GcvLevel *level, GcvWindow window)
{
  gcv_patch_sample (self->samples, side + 2, level, window);
}

/* Products are summed in 32 bits for as long as they fit, which is faster. */
#define GCV_FOR_EACH_RUN(first, end, count) \
  for (gint first = 0, end; ((end) = MIN ((first) + GCV_FLOW_MAX_PRODUCTS, count)) > (first); \
       (first) = (end))

static inline GcvPatchSums
gcv_patch_sum (GcvPatch *restrict self, gint side)
{
  const gint wide = side + 2, count = side * side;
  gint16 *s = self->s, *x = self->x, *y = self->y;
  GcvPatchSums sums = { 0 };

  for (gint row = 0; row < side; row++)
    for (gint first = 0; first < side; first += GCV_PATCH_GROUP) {
      const gint from = (row + 1) * wide + first + 1, to = row * side + first;

#pragma GCC unroll 1
      for (gint i = 0; i < GCV_PATCH_GROUP; i++) {
        self->s[to + i] = self->samples[from + i];
        self->x[to + i] = (gint16) (self->samples[from + i + 1] - self->samples[from + i - 1]);
        self->y[to + i]
            = (gint16) (self->samples[from + i + wide] - self->samples[from + i - wide]);
      }
    }
  for (gint i = count; i < count + GCV_PATCH_GROUP; i++)
    s[i] = x[i] = y[i] = 0;

  GCV_FOR_EACH_RUN (first, end, gcv_round_up (count, GCV_PATCH_GROUP))
  {
    gint of_s = 0, of_x = 0, of_y = 0, ss = 0, sx = 0, sy = 0, xx = 0, xy = 0, yy = 0;

    for (gint i = first; i < end; i++) {
      of_s += s[i], of_x += x[i], of_y += y[i];
      ss += s[i] * s[i], sx += s[i] * x[i], sy += s[i] * y[i];
      xx += x[i] * x[i], xy += x[i] * y[i], yy += y[i] * y[i];
    }
    sums = (GcvPatchSums){ sums.s + of_s, sums.x + of_x, sums.y + of_y, sums.ss + ss, sums.sx + sx,
      sums.sy + sy, sums.xx + xx, sums.xy + xy, sums.yy + yy };
  }
  return sums;
}

static inline GcvTrialSums
gcv_patch_try (const GcvPatch *self, gint side, const GcvLevel *level, GcvWindow window)
{
  gint16 t[GCV_PATCH_ROOM];
  GcvTrialSums sums = { 0 };

  gcv_patch_sample (t, side, level, window);
  GCV_FOR_EACH_RUN (first, end, gcv_round_up (side * side, GCV_PATCH_GROUP))
  {
    gint of_t = 0, tt = 0, ts = 0, tx = 0, ty = 0;

    for (gint i = first; i < end; i++)
      of_t += t[i], tt += t[i] * t[i], ts += t[i] * self->s[i], tx += t[i] * self->x[i],
          ty += t[i] * self->y[i];
    sums = (GcvTrialSums){ sums.t + of_t, sums.tt + tt, sums.ts + ts, sums.tx + tx, sums.ty + ty };
  }
  return sums;
}
