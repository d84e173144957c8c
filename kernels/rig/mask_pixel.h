/* gcv_rectifier_mask(), a pixel at a time. */
#pragma once

#include <gcv/sgm.h>

#include "common/for_each.h"
#include "rig/correction.h"

typedef struct {
  const GcvMapEntry *left, *right;
  /* Of the right view, after its map. It has the size too. */
  GcvFixedCorrection correction;
  GcvPlane disparity, confidence;
} GcvMaskArgs;

GCV_INLINE void
gcv_mask_pixel (const GcvMaskArgs *args, gint x, gint y)
{
  const gint width = args->correction.width, height = args->correction.height;
  gint16 *disparity = &GCV_ROW (gint16, args->disparity, y)[x];
  const gint matched = gcv_clamp (x - *disparity / GCV_DISPARITY_SCALE, 0, width - 1);
  const GcvMapEntry offset = gcv_correction_offset (&args->correction, 2 * matched, y, 0);
  const gint right_x = gcv_clamp (matched + offset.x, 0, width - 1);
  const gint right_y = gcv_clamp (y + offset.y, 0, height - 1);

  if (args->left[y * width + x].x == GCV_MAP_OUTSIDE
      || args->right[right_y * width + right_x].x == GCV_MAP_OUTSIDE) {
    *disparity = GCV_DISPARITY_HOLE;
    if (args->confidence.data)
      GCV_ROW (guint8, args->confidence, y)[x] = 0;
  }
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_mask_pixel, GcvMaskArgs)
