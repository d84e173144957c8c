/* Both views at half size, for the guide of pyramid_rules.h. */
#pragma once

#include "common/for_each.h"
#include "sgm/rules.h"

typedef struct {
  GcvSgmConfig config;
  GcvPlane from[2], to[2];
} GcvSgmHalving;

GCV_INLINE void
gcv_sgm_halve_pixel (const GcvSgmHalving *self, gint x, gint y)
{
  const gint depth = self->config.params.bit_depth, right = MIN (2 * x + 1, self->config.width - 1),
             bottom = MIN (2 * y + 1, self->config.height - 1);

  for (gint i = 0; i < 2; i++) {
    const GcvPlane from = self->from[i];
    const gint sum = gcv_gray_at (from, depth, 2 * x, 2 * y)
        + gcv_gray_at (from, depth, right, 2 * y) + gcv_gray_at (from, depth, 2 * x, bottom)
        + gcv_gray_at (from, depth, right, bottom);

    gcv_set_gray (self->to[i], depth, x, y, (sum + 2) >> 2);
  }
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_sgm_halve_pixel, GcvSgmHalving)
