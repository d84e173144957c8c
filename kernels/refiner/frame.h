/* What both methods of refinement work on. Disparities are in sixteenths of a pixel. */
#pragma once

#include <gcv/refiner.h>

#include "common/inline.h"
#include "picture/picture.h"

typedef struct {
  GcvPlane disparity, confidence;
} GcvDisparityMap;

typedef struct {
  gint width, height;
  GcvRefinerParams params;
  GcvPicture guide;
  GcvDisparityMap before, after;
} GcvRefinerFrame;

GCV_INLINE gint
gcv_refiner_match_at (const GcvRefinerFrame *frame, gint x, gint y)
{
  return GCV_ROW (const gint16, frame->before.disparity, y)[x];
}

GCV_INLINE gint
gcv_refiner_confidence_at (const GcvRefinerFrame *frame, gint x, gint y)
{
  return GCV_ROW (const guint8, frame->before.confidence, y)[x];
}

/* A pixel that was filled or moved has the least confidence. */
GCV_INLINE void
gcv_refiner_write (const GcvRefinerFrame *frame, gint x, gint y, gint disparity)
{
  const gint old = gcv_refiner_match_at (frame, x, y);
  const gboolean confirmed
      = old != GCV_DISPARITY_HOLE && gcv_distance (disparity, old) <= GCV_DISPARITY_SCALE;
  const gint confidence = confirmed ? gcv_refiner_confidence_at (frame, x, y) : 1;

  GCV_ROW (gint16, frame->after.disparity, y)[x] = (gint16) disparity;
  gcv_set_gray (frame->after.confidence, 8, x, y, disparity == GCV_DISPARITY_HOLE ? 0 : confidence);
}
