/* The work of keypoints.h, a keypoint at a time. */
#pragma once

#include "common/for_each.h"
#include "fast/rules.h"
#include "picture/keypoints.h"

typedef struct {
  GcvKeypointList list;
  GcvPlane plane;
  gboolean rings;
  gint16 *values;
} GcvKeypointArgs;

GCV_INLINE void
gcv_raise_mark (const GcvKeypointArgs *args, gint x, gint y, guint32 value)
{
  guint32 *mark = &GCV_ROW (guint32, args->plane,
      gcv_clamp (y, 0, args->list.height - 1))[gcv_clamp (x, 0, args->list.width - 1)];

  gcv_raise (mark, value);
}

GCV_INLINE void
gcv_clear_mark (const GcvKeypointArgs *args, gint x, gint y)
{
  GCV_ROW (guint32, args->plane, y)[x] = 0;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_clear_mark, GcvKeypointArgs)

GCV_INLINE void
gcv_mark_keypoint (const GcvKeypointArgs *args, gint index)
{
  const GcvKeypoint point = args->list.keypoints[index];

  if (!args->rings) {
    gcv_raise_mark (args, point.x, point.y, point.strength);
    return;
  }
  for (gint i = 0; i < GCV_FAST_RING; i++)
    gcv_raise_mark (
        args, point.x + gcv_fast_ring_dx (i), point.y + gcv_fast_ring_dy (i), point.level + 1);
}

GCV_DEFINE_FOR_EACH_ITEM (gcv_mark_keypoint, GcvKeypointArgs)

GCV_INLINE void
gcv_sample_keypoint (const GcvKeypointArgs *args, gint index)
{
  args->values[index] = GCV_ROW (
      const gint16, args->plane, args->list.keypoints[index].y)[args->list.keypoints[index].x];
}

GCV_DEFINE_FOR_EACH_ITEM (gcv_sample_keypoint, GcvKeypointArgs)
