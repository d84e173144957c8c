/* From a row's winners to its matches. */
#pragma once

#include "common/vector.h"
#include "sgm/cpu.h"

/* Above every sum, and an OR with it gives itself. */
#define NO_SUM G_MAXINT16

/* Vectors divide only floats. The whole part is exact for a @dividend under 2^24. */
GCV_VECTOR_INLINE gint
divide (gint dividend, gint divisor)
{
  return (gint) ((gfloat) dividend / (gfloat) MAX (divisor, 1));
}

/* gcv_sgm_confidence() and gcv_sgm_subpixel() without branches, for the compiler to vectorise. */
static inline void
judge_pixels (const GcvSgmConfig config, const GcvSgmScratch scratch, gint16 *restrict matches,
    guint8 *restrict confidences)
{
  const GcvSgmParams *params = &config.params;
  const gint last = config.width - 1;

  for (gint x = 0; x <= last && params->lr_check; x++) {
    const gint winner = scratch.winners[x];

    confidences[x] = gcv_sgm_inside (&config, x - params->min_disparity - winner, 0)
        & (gcv_distance (scratch.right_winners[last - x + winner], last - x) <= 1);
  }
  for (gint x = 0; x <= last; x++) {
    const gint best = scratch.bests[x], rival = scratch.rivals[x], below = scratch.belows[x],
               above = scratch.aboves[x], slope = MAX (below, above) - best;
    const gint margin = 1 + divide (254 * (rival - best), rival),
               offset
        = divide (GCV_DISPARITY_SCALE * gcv_distance (below, above) + slope, 2 * slope)
        & -((params->subpixel != FALSE) & (MAX (below, above) != NO_SUM));
    const gint confidence = rival == NO_SUM ? G_MAXUINT8 : margin,
               match = (params->min_disparity + scratch.winners[x]) * GCV_DISPARITY_SCALE
        + (below > above ? offset : -offset);
    const gboolean is_trusted = ((params->lr_check == FALSE) | confidences[x])
        & ((rival == NO_SUM) | (rival * (100 - params->uniqueness) >= best * 100));

    confidences[x] = is_trusted ? confidence : GCV_SGM_FILLED_CONFIDENCE;
    matches[x] = (gint16) (is_trusted ? match : GCV_DISPARITY_HOLE);
  }
}

static inline void
judge_winners (const GcvSgmCpu *cpu, const GcvSgmScratch scratch, gint y)
{
  judge_pixels (cpu->config, scratch, gcv_sgm_cpu_matches (cpu, y),
      cpu->confidences + (gsize) y * cpu->pitch);
}
