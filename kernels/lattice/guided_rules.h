/* What a pixel gives to a guided filter, and what it makes of the result. */
#pragma once

#include <gcv/sgm.h>
#include <math.h>

#include "lattice/guided.h"
#include "picture/pixels.h"

/* A hole is filled from this filtered weight on. A pixel gives itself more than that, so none
 * becomes a hole; and the sums that it divides are well above the rounding of fixed point. */
#define GCV_MIN_FILL_WEIGHT 0.125F

typedef struct {
  GcvGuide guide;
  /* The reciprocals of the sigmas, in the units that are stored. */
  gfloat per_pixel, per_step, per_sixteenth;
} GcvFeatureRule;

static inline GcvFeatureRule
gcv_feature_rule (const GcvGuide *guide)
{
  const GcvFeatureRule rule = { *guide, 1 / guide->sigmas.space,
    1 / (guide->sigmas.color * (gfloat) ((1 << guide->picture.bit_depth) - 1)),
    guide->disparity.data ? 1 / (guide->sigma_disparity * GCV_DISPARITY_SCALE) : 0 };

  return rule;
}

/* The counts are arguments so that a kernel can make them constants. */
GCV_INLINE void
gcv_pixel_features (const GcvFeatureRule *rule, gint colors, gboolean with_disparity, gint x,
    gint y, gfloat *features)
{
  const GcvGuide *guide = &rule->guide;

  features[0] = (gfloat) x * rule->per_pixel;
  features[1] = (gfloat) y * rule->per_pixel;
  if (colors == 1) {
    /* Values past the bit depth would pass the lattice's limit on features. */
    features[2]
        = (gfloat) MIN (gcv_read_gray (&guide->picture, x, y), (1 << guide->picture.bit_depth) - 1)
        * rule->per_step;
  } else if (colors == 3) {
    const GcvColor color = gcv_read_color (&guide->picture, x, y);

    for (gint i = 0; i < 3; i++)
      features[2 + i] = (gfloat) color.c[i] * rule->per_step;
  }
  if (with_disparity)
    features[2 + colors]
        = (gfloat) GCV_ROW (const gint16, guide->disparity, y)[x] * rule->per_sixteenth;
}

/* A target pixel's colours as they are stored, and then the homogeneous channel. */
GCV_INLINE void
gcv_load_pixel_values (const GcvGuidedValues *self, gint channels, gint x, gint y, gfloat *values)
{
  const GcvPicture *picture = &self->picture;
  const gint from_x = gcv_nearest (x, self->target.width, picture->width),
             from_y = gcv_nearest (y, self->target.height, picture->height);

  if (channels == 2) {
    values[0] = (gfloat) gcv_read_gray (picture, from_x, from_y);
  } else {
    const GcvColor stored = gcv_read_stored (picture, from_x, from_y);

    for (gint i = 0; i < 3; i++)
      values[i] = (gfloat) stored.c[i];
    if (picture->has_low_bytes)
      for (gint i = 0; i < 3; i++)
        values[i] = (gfloat) gcv_read_p010 (gcv_sample_at (picture, i, from_x, from_y));
  }
  values[channels - 1] = channels == 2 && self->zero_is_hole && values[0] == 0 ? 0 : 1;
}

/* The filtered values of a pixel, with those to its right and below within reach. */
typedef struct {
  const gfloat *values;
  gint channels, row_pixels;
} GcvFiltered;

/* The mean over the pixels that share the sample at (x, y). */
GCV_INLINE gint
gcv_filtered_sample (
    const GcvPicture *target, GcvFiltered filtered, gint index, gint highest, gint x, gint y)
{
  const gint columns = MIN (1 << target->channels[index].shift_x, target->width - x);
  const gint rows = MIN (1 << target->channels[index].shift_y, target->height - y);
  gfloat sum = filtered.values[index] / filtered.values[filtered.channels - 1];

  /* A sample spans one or two pixels each way. */
  for (gint i = 1; i < columns * rows; i++) {
    const gfloat *values = filtered.values
        + ((i >> (columns - 1)) * filtered.row_pixels + (i & (columns - 1))) * filtered.channels;

    sum += values[index] / values[filtered.channels - 1];
  }
  return gcv_clamp (
      (gint) rintf (sum * (columns == 1 ? 1 : 0.5F) * (rows == 1 ? 1 : 0.5F)), 0, highest);
}

GCV_INLINE void
gcv_store_pixel_values (const GcvGuidedValues *self, GcvFiltered filtered, gint x, gint y)
{
  const GcvPicture *picture = &self->picture, *target = &self->target;

  if (filtered.channels == 2) {
    const gint highest = gcv_is_gray16 (target) ? G_MAXUINT16 : G_MAXUINT8;
    const gboolean is_hole = self->zero_is_hole && filtered.values[1] < GCV_MIN_FILL_WEIGHT;
    const gint mean = is_hole ? 0 : gcv_filtered_sample (target, filtered, 0, highest, x, y);

    gcv_write_gray (target, x, y, self->zero_is_hole && !is_hole ? MAX (mean, 1) : mean);
    return;
  }
  if (target->has_low_bytes) {
    for (gint i = 0; i < 3; i++)
      if (gcv_starts_sample (&target->channels[i], x, y))
        gcv_write_p010 (gcv_sample_at (target, i, x, y),
            gcv_filtered_sample (target, filtered, i, G_MAXUINT16, x, y));
    return;
  }
  for (gint i = 0; i < 3; i++)
    if (gcv_starts_sample (&target->channels[i], x, y))
      *gcv_sample_at (target, i, x, y)
          = gcv_filtered_sample (target, filtered, i, G_MAXUINT8, x, y);
  if (target->n_channels == 4)
    *gcv_sample_at (target, 3, x, y)
        = *gcv_sample_at (picture, 3, gcv_nearest (x, target->width, picture->width),
            gcv_nearest (y, target->height, picture->height));
}
