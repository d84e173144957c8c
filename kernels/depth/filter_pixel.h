/* What the depth filter makes of one pixel. docs/cudadepthfilter.md defines it. */
#pragma once

#include <gcv/sgm.h>

#include "common/for_each.h"

/* Ramps between two surfaces are up to twice this wide. */
#define GCV_EDGE_REACH 3
/* Disparities further apart lie on different surfaces. */
#define GCV_SURFACE_STEP GCV_DISPARITY_SCALE
/* The running mean's units in a stored disparity, lest rounding stop it short. */
#define GCV_MEAN_SCALE 16
#define GCV_MAX_BRIDGED_FRAMES 3
/* Of the sum of nine differences: well above a camera's noise. */
#define GCV_MAX_STILL_CHANGE (9 * 12)

/* A mean * 256, plus in the low byte how many more frames without a match it outlives. If that is
 * negative, there is no mean. */
typedef gint32 GcvDepthMemory;

typedef struct {
  gint width, height;
  gint min_confidence, lowest_disparity, highest_disparity;
  gboolean edges, temporal, remembers;
  GcvPlane view, disparity, confidence, filtered_disparity, filtered_confidence;
  /* The last frame's view, and where this one's goes. */
  GcvPlane last_view, kept_view;
  GcvDepthMemory *memories;
} GcvDepthFilterArgs;

GCV_INLINE gint
gcv_depth_at (const GcvDepthFilterArgs *args, gint x, gint y)
{
  return x >= 0 && x < args->width && y >= 0 && y < args->height
      ? GCV_ROW (const gint16, args->disparity, y)[x]
      : GCV_DISPARITY_HOLE;
}

/* Whether a surface, continued in a straight line from @beyond through @beside, meets a pixel. The
 * rules that take values do not branch, so that loops of them become vector instructions. */
GCV_INLINE gboolean
gcv_depth_continues (gint beyond, gint beside, gint disparity)
{
  const gboolean meets = gcv_distance (2 * beside - beyond, disparity) <= GCV_SURFACE_STEP;

  return meets & (beyond != GCV_DISPARITY_HOLE);
}

/* For the middle one of five disparities along a line. */
GCV_INLINE gboolean
gcv_depth_is_on_ramp (gint first, gint before, gint disparity, gint after, gint last)
{
  const gint far = MIN (before, after), near = MAX (before, after);
  const gboolean is_between = MIN (disparity - far, near - disparity) > GCV_SURFACE_STEP,
                 continues = gcv_depth_continues (last, after, disparity)
      | gcv_depth_continues (first, before, disparity);

  return is_between & (far != GCV_DISPARITY_HOLE) & (continues == FALSE);
}

GCV_INLINE gboolean
gcv_depth_flies (const GcvDepthFilterArgs *args, gint x, gint y, gint dx, gint dy)
{
  return gcv_depth_is_on_ramp (gcv_depth_at (args, x - 2 * dx, y - 2 * dy),
      gcv_depth_at (args, x - dx, y - dy), gcv_depth_at (args, x, y),
      gcv_depth_at (args, x + dx, y + dy), gcv_depth_at (args, x + 2 * dx, y + 2 * dy));
}

GCV_INLINE gboolean
gcv_depth_view_is_still (const GcvDepthFilterArgs *args, gint x, gint y)
{
  gint change = 0;

  for (gint dy = -1; dy <= 1; dy++)
    for (gint dx = -1; dx <= 1; dx++) {
      const gint column = gcv_clamp (x + dx, 0, args->width - 1),
                 row = gcv_clamp (y + dy, 0, args->height - 1);

      change += gcv_distance (
          gcv_gray_at (args->view, 8, column, row), gcv_gray_at (args->last_view, 8, column, row));
    }
  return change <= GCV_MAX_STILL_CHANGE;
}

GCV_INLINE GcvDepthMemory
gcv_depth_update (GcvDepthMemory memory, gboolean is_still, gint disparity)
{
  const gint mean = memory >> 8, step = disparity * GCV_MEAN_SCALE - mean;
  const gboolean holds = is_still & !(memory & 0x80),
                 is_near = holds & (ABS (step) <= GCV_SURFACE_STEP * GCV_MEAN_SCALE);
  const gint bridged = (memory & ~0xff) | ((holds ? memory - 1 : -1) & 0xff),
             matched = (mean + (is_near ? step / 3 : step)) * 256 + GCV_MAX_BRIDGED_FRAMES;

  return disparity == GCV_DISPARITY_HOLE ? bridged : matched;
}

GCV_INLINE gint
gcv_depth_recall (GcvDepthMemory memory)
{
  const gint mean = memory >> 8,
             rounded = (mean + (mean < 0 ? -1 : 1) * GCV_MEAN_SCALE / 2) / GCV_MEAN_SCALE;

  return memory & 0x80 ? GCV_DISPARITY_HOLE : rounded;
}

/* Takes in this frame's @disparity, and gives the steady one. */
GCV_INLINE gint
gcv_depth_remember (const GcvDepthFilterArgs *args, gint x, gint y, gint disparity)
{
  GcvDepthMemory *place = &args->memories[(gsize) y * args->width + x];
  const GcvDepthMemory memory = gcv_depth_update (
      *place, args->remembers && gcv_depth_view_is_still (args, x, y), disparity);

  *place = memory;
  GCV_ROW (guint8, args->kept_view, y)[x] = gcv_gray_at (args->view, 8, x, y);
  return gcv_depth_recall (memory);
}

GCV_INLINE void
gcv_depth_filter_pixel (const GcvDepthFilterArgs *args, gint x, gint y)
{
  gint disparity = gcv_depth_at (args, x, y);
  gint confidence = GCV_ROW (const guint8, args->confidence, y)[x];

  if (disparity == GCV_DISPARITY_HOLE || confidence < args->min_confidence
      || (args->edges
          && (gcv_depth_flies (args, x, y, GCV_EDGE_REACH, 0)
              || gcv_depth_flies (args, x, y, 0, GCV_EDGE_REACH)))) {
    disparity = GCV_DISPARITY_HOLE;
    /* In case it is bridged. */
    confidence = 1;
  }
  if (args->temporal)
    disparity = gcv_depth_remember (args, x, y, disparity);

  /* Last, or what a point hides would be bridged as it comes too near. */
  const gboolean kept = disparity >= args->lowest_disparity && disparity <= args->highest_disparity;
  GCV_ROW (gint16, args->filtered_disparity, y)
  [x] = (gint16) (kept ? disparity : GCV_DISPARITY_HOLE);
  GCV_ROW (guint8, args->filtered_confidence, y)[x] = kept ? confidence : 0;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_depth_filter_pixel, GcvDepthFilterArgs)
