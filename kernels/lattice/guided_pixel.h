/* A guide's features and a picture's values, as the arrays that the general lattice takes. */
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

typedef struct {
  GcvGuidedValues values;
  gint channels;
  gfloat *array;
} GcvValueArgs;

GCV_INLINE gfloat *
gcv_values_of_pixel (const GcvValueArgs *args, gint x, gint y)
{
  return args->array + ((gsize) y * args->values.target.width + x) * args->channels;
}

GCV_INLINE void
gcv_load_values_pixel (const GcvValueArgs *args, gint x, gint y)
{
  gcv_load_pixel_values (&args->values, args->channels, x, y, gcv_values_of_pixel (args, x, y));
}

GCV_INLINE void
gcv_store_values_pixel (const GcvValueArgs *args, gint x, gint y)
{
  const GcvFiltered filtered
      = { gcv_values_of_pixel (args, x, y), args->channels, args->values.target.width };

  gcv_store_pixel_values (&args->values, filtered, x, y);
}

/* CUDA filters pictures in tiles instead. */
#ifndef __CUDACC__
GCV_DEFINE_FOR_EACH_PIXEL (gcv_load_values_pixel, GcvValueArgs)
GCV_DEFINE_FOR_EACH_PIXEL (gcv_store_values_pixel, GcvValueArgs)
#endif
