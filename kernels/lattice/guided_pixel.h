/* The work of guided.h around the lattice, a pixel at a time. */
#pragma once

#include <math.h>

#include "common/for_each.h"
#include "lattice/guided.h"
#include "picture/pixels.h"

typedef struct {
  GcvGuide guide;
  /* The reciprocals of the sigmas, in the units that are stored. */
  gfloat per_pixel, per_step, per_sixteenth;
  gfloat *features;
} GcvFeatureArgs;

GCV_INLINE void
gcv_feature_pixel (const GcvFeatureArgs *args, gint x, gint y)
{
  const GcvGuide *guide = &args->guide;
  gfloat *features = args->features
      + ((gsize) y * guide->picture.width + x)
          * (2 + guide->colors + (guide->disparity.data != NULL));

  features[0] = (gfloat) x * args->per_pixel;
  features[1] = (gfloat) y * args->per_pixel;
  if (guide->colors == 1) {
    features[2] = (gfloat) gcv_read_gray (&guide->picture, x, y) * args->per_step;
  } else if (guide->colors == 3) {
    const GcvColor color = gcv_read_color (&guide->picture, x, y);

    for (gint i = 0; i < 3; i++)
      features[2 + i] = (gfloat) color.c[i] * args->per_step;
  }
  if (guide->disparity.data)
    features[2 + guide->colors]
        = (gfloat) GCV_ROW (const gint16, guide->disparity, y)[x] * args->per_sixteenth;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_feature_pixel, GcvFeatureArgs)

typedef struct {
  GcvPicture picture, target;
  gint colors;
  /* For each pixel of the target, its colours as they are stored and then the homogeneous one. */
  gfloat *values;
} GcvBilateralArgs;

GCV_INLINE gfloat *
gcv_bilateral_values (const GcvBilateralArgs *args, gint x, gint y)
{
  return args->values + ((gsize) y * args->target.width + x) * (args->colors + 1);
}

GCV_INLINE void
gcv_load_value_pixel (const GcvBilateralArgs *args, gint x, gint y)
{
  const GcvPicture *picture = &args->picture;
  const gint from_x = gcv_nearest (x, args->target.width, picture->width),
             from_y = gcv_nearest (y, args->target.height, picture->height);
  gfloat *values = gcv_bilateral_values (args, x, y);

  if (args->colors == 1) {
    values[0] = (gfloat) gcv_read_gray (picture, from_x, from_y);
  } else {
    const GcvColor stored = gcv_read_stored (picture, from_x, from_y);

    for (gint i = 0; i < 3; i++)
      values[i] = (gfloat) stored.c[i];
  }
  values[args->colors] = 1;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_load_value_pixel, GcvBilateralArgs)

/* The mean over the pixels that share the sample at (x, y). */
GCV_INLINE gint
gcv_filtered_sample (const GcvBilateralArgs *args, gint index, gint x, gint y)
{
  const GcvPicture *target = &args->target;
  const gint end_x = MIN (x + (1 << target->channels[index].shift_x), target->width);
  const gint end_y = MIN (y + (1 << target->channels[index].shift_y), target->height);
  gfloat sum = 0;

  for (gint row = y; row < end_y; row++)
    for (gint column = x; column < end_x; column++)
      sum += gcv_bilateral_values (args, column, row)[index]
          / gcv_bilateral_values (args, column, row)[args->colors];
  return gcv_clamp ((gint) rintf (sum / (gfloat) ((end_x - x) * (end_y - y))), 0,
      gcv_is_gray16 (target) ? G_MAXUINT16 : G_MAXUINT8);
}

GCV_INLINE void
gcv_store_value_pixel (const GcvBilateralArgs *args, gint x, gint y)
{
  const GcvPicture *picture = &args->picture, *target = &args->target;

  if (args->colors == 1) {
    gcv_write_gray (target, x, y, gcv_filtered_sample (args, 0, x, y));
    return;
  }
  for (gint i = 0; i < 3; i++)
    if (gcv_starts_sample (&target->channels[i], x, y))
      *gcv_sample_at (target, i, x, y) = gcv_filtered_sample (args, i, x, y);
  if (target->n_channels == 4)
    *gcv_sample_at (target, 3, x, y)
        = *gcv_sample_at (picture, 3, gcv_nearest (x, target->width, picture->width),
            gcv_nearest (y, target->height, picture->height));
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_store_value_pixel, GcvBilateralArgs)
