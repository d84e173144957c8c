/* gcv_rectifier_mask(), a pixel at a time. */
#pragma once

#include <gcv/sgm.h>

#include "common/for_each.h"
#include "picture/warp.h"

typedef struct {
  const GcvMapEntry *left, *right;
  gint width;
  GcvPlane disparity, confidence;
} GcvMaskArgs;

GCV_INLINE void
gcv_mask_pixel (const GcvMaskArgs *args, gint x, gint y)
{
  gint16 *disparity = &GCV_ROW (gint16, args->disparity, y)[x];
  const gint right_x = gcv_clamp (x - *disparity / GCV_DISPARITY_SCALE, 0, args->width - 1);

  if (args->left[y * args->width + x].x == GCV_MAP_OUTSIDE
      || args->right[y * args->width + right_x].x == GCV_MAP_OUTSIDE) {
    *disparity = GCV_DISPARITY_HOLE;
    if (args->confidence.data)
      GCV_ROW (guint8, args->confidence, y)[x] = 0;
  }
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_mask_pixel, GcvMaskArgs)
