/* A guide's features as the array that the general lattice takes. */
#pragma once

#include "common/for_each.h"
#include "lattice/guided_rules.h"

typedef struct {
  GcvFeatureRule rule;
  gfloat *features;
} GcvFeatureArgs;

GCV_INLINE void
gcv_feature_pixel (const GcvFeatureArgs *args, gint x, gint y)
{
  const GcvGuide *guide = &args->rule.guide;
  const gboolean with_disparity = guide->disparity.data != NULL;

  gcv_pixel_features (&args->rule, guide->colors, with_disparity, x, y,
      args->features
          + ((gsize) y * guide->picture.width + x) * (2 + guide->colors + with_disparity));
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_feature_pixel, GcvFeatureArgs)
