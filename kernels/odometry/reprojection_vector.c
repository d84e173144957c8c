/* reprojection.h in loops for the compiler to vectorise. */
#include "odometry/reprojection.h"

#include "common/vector.h"

GCV_VECTOR_INLINE void
reproject (const GcvMotionTrial trial, GcvMatchGroup *restrict groups, gint count,
    gboolean linearises, GcvMatchSums *restrict sums)
{
  for (gint i = 0; i < count; i++)
#pragma GCC unroll 1
    for (gint lane = 0; lane < GCV_MATCH_LANES; lane++)
      gcv_reproject_match (&trial, &groups[i], lane, linearises, sums);
}

void
GCV_VECTOR (gcv_reproject) (const GcvMotionTrial *trial, GcvMatchGroup *restrict groups, gint count,
    gboolean linearises, GcvMatchSums *restrict sums)
{
  if (linearises)
    reproject (*trial, groups, count, TRUE, sums);
  else
    reproject (*trial, groups, count, FALSE, sums);
}
