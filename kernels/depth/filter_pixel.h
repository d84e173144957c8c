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

typedef struct {
  gint32 mean : 24;
  /* How many more frames without a match it outlives. If negative, there is no mean. */
  gint32 life : 8;
} GcvDepthMemory;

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

/* Whether the surface that lies along (@dx, @dy), continued in a straight line, meets the pixel. */
GCV_INLINE gboolean
gcv_depth_continues (const GcvDepthFilterArgs *args, gint x, gint y, gint dx, gint dy)
{
  const gint beyond = gcv_depth_at (args, x + 2 * dx, y + 2 * dy);
  const gint continued = 2 * gcv_depth_at (args, x + dx, y + dy) - beyond;

  return beyond != GCV_DISPARITY_HOLE
      && gcv_distance (continued, gcv_depth_at (args, x, y)) <= GCV_SURFACE_STEP;
}

GCV_INLINE gboolean
gcv_depth_flies (const GcvDepthFilterArgs *args, gint x, gint y, gint dx, gint dy)
{
  const gint disparity = gcv_depth_at (args, x, y);
  const gint before = gcv_depth_at (args, x - dx, y - dy),
             after = gcv_depth_at (args, x + dx, y + dy);
  const gint far = MIN (before, after), near = MAX (before, after);

  return far != GCV_DISPARITY_HOLE && disparity - far > GCV_SURFACE_STEP
      && near - disparity > GCV_SURFACE_STEP && !gcv_depth_continues (args, x, y, dx, dy)
      && !gcv_depth_continues (args, x, y, -dx, -dy);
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

/* Takes in this frame's @disparity, and gives the steady one. */
GCV_INLINE gint
gcv_depth_remember (const GcvDepthFilterArgs *args, gint x, gint y, gint disparity)
{
  GcvDepthMemory *place = &args->memories[(gsize) y * args->width + x];
  GcvDepthMemory memory = *place;
  const gboolean holds
      = args->remembers && memory.life >= 0 && gcv_depth_view_is_still (args, x, y);

  if (disparity == GCV_DISPARITY_HOLE) {
    memory.life = holds ? memory.life - 1 : -1;
  } else {
    const gint step = disparity * GCV_MEAN_SCALE - memory.mean;

    memory.mean += holds && ABS (step) <= GCV_SURFACE_STEP * GCV_MEAN_SCALE ? step * 2 / 5 : step;
    memory.life = GCV_MAX_BRIDGED_FRAMES;
  }
  *place = memory;
  GCV_ROW (guint8, args->kept_view, y)[x] = gcv_gray_at (args->view, 8, x, y);
  if (memory.life < 0)
    return GCV_DISPARITY_HOLE;
  return (memory.mean + (memory.mean < 0 ? -1 : 1) * GCV_MEAN_SCALE / 2) / GCV_MEAN_SCALE;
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
