/* The plain stages that treat each pixel alone, for all backends. */
#pragma once

#include "common/for_each.h"
#include "sgm/stage_rules.h"

GCV_INLINE gint
gcv_sgm_sobel (const GcvSgmConfig *config, GcvPlane view, gint x, gint y)
{
  gint gradient = 0;

  for (gint dy = -1; dy <= 1; dy++)
    gradient += (dy == 0 ? 2 : 1)
        * (gcv_sgm_sample (config, view, x + 1, y + dy)
            - gcv_sgm_sample (config, view, x - 1, y + dy));
  return gradient;
}

GCV_INLINE guint64
gcv_sgm_census_word (const GcvSgmConfig *config, GcvPlane view, gint x, gint y)
{
  const GcvCensus census = config->params.census;
  const gint centre = gcv_sgm_sample (config, view, x, y);
  guint64 word = 0;

  for (gint dy = -GCV_CENSUS_RADIUS_Y; dy <= GCV_CENSUS_RADIUS_Y; dy++)
    for (gint dx = -GCV_CENSUS_RADIUS_X; dx <= GCV_CENSUS_RADIUS_X; dx++) {
      if (!gcv_census_uses (census, dx, dy))
        continue;
      const gint other
          = census == GCV_CENSUS_SYMMETRIC ? gcv_sgm_sample (config, view, x - dx, y - dy) : centre;
      word = word << 1 | (gcv_sgm_sample (config, view, x + dx, y + dy) < other);
    }
  if (census == GCV_CENSUS_GRADIENT)
    word = word << GCV_GRADIENT_BITS
        | gcv_gradient_code (gcv_sgm_sobel (config, view, x, y), config->params.bit_depth);
  return word;
}

GCV_INLINE void
gcv_sgm_census_pixel (const GcvSgmStep *self, gint x, gint y)
{
  self->census[gcv_sgm_pixel_index (&self->config, x, y)]
      = gcv_sgm_census_word (&self->config, self->view, x, y);
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_sgm_census_pixel, GcvSgmStep)

GCV_INLINE void
gcv_sgm_cost_pixel (const GcvSgmStep *self, gint x, gint y)
{
  const GcvSgmConfig config = self->config;
  const gint outside_cost = gcv_sgm_outside_cost (config.params.census);
  const guint64 left = self->left_census[gcv_sgm_pixel_index (&config, x, y)];
  const guint64 *right = self->right_census + gcv_sgm_pixel_index (&config, 0, y);
  guint8 *costs = self->new_costs + gcv_sgm_volume_index (&config, x, y);

  for (gint d = 0; d < config.params.num_disparities; d++) {
    const gint right_x = x - config.params.min_disparity - d;
    costs[d] = gcv_sgm_inside (&config, right_x, y) ? gcv_count_bits (left ^ right[right_x])
                                                    : outside_cost;
  }
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_sgm_cost_pixel, GcvSgmStep)

GCV_INLINE void
gcv_sgm_ratio_pixel (const GcvSgmStep *self, gint x, gint y)
{
  const GcvSgmParams *params = &self->config.params;
  const gint winner = gcv_sgm_first_least (
      self->sums + gcv_sgm_volume_index (&self->config, x, y), params->num_disparities);

  GCV_ROW (gfloat, self->disparity, y)
  [x] = (gfloat) (params->min_disparity + winner) / (gfloat) params->num_disparities;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_sgm_ratio_pixel, GcvSgmStep)

/* A right pixel's winner, among the left pixels that could match it. */
GCV_INLINE void
gcv_sgm_right_winner_pixel (const GcvSgmStep *self, gint right_x, gint y)
{
  const GcvSgmConfig config = self->config;
  gint least = GCV_SGM_NO_SUM, winner = 0;

  for (gint d = 0; d < config.params.num_disparities; d++) {
    const gint x = right_x + config.params.min_disparity + d;
    if (gcv_sgm_inside (&config, x, y)
        && self->sums[gcv_sgm_volume_index (&config, x, y) + d] < least) {
      least = self->sums[gcv_sgm_volume_index (&config, x, y) + d];
      winner = d;
    }
  }
  self->right_winners[gcv_sgm_pixel_index (&config, right_x, y)] = winner;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_sgm_right_winner_pixel, GcvSgmStep)

GCV_INLINE void
gcv_sgm_match_pixel (const GcvSgmStep *self, gint x, gint y)
{
  const GcvSgmConfig *config = &self->config;
  const GcvSgmParams *params = &config->params;
  const gint count = params->num_disparities;
  const guint16 *sums = self->sums + gcv_sgm_volume_index (config, x, y);
  const gint winner = gcv_sgm_first_least (sums, count), best = sums[winner];
  const gint confidence = gcv_sgm_confidence (params, best, gcv_sgm_rival (sums, count, winner));
  const gint fraction = gcv_sgm_subpixel (params, winner > 0 ? sums[winner - 1] : GCV_SGM_NO_SUM,
      best, winner < count - 1 ? sums[winner + 1] : GCV_SGM_NO_SUM);
  const gboolean trusted
      = confidence > 0 && (!params->lr_check || gcv_sgm_right_view_agrees (self, x, y, winner));

  self->confidences[gcv_sgm_pixel_index (config, x, y)]
      = trusted ? confidence : GCV_SGM_FILLED_CONFIDENCE;
  self->matches[gcv_sgm_pixel_index (config, x, y)]
      = (gint16) (trusted ? (params->min_disparity + winner) * GCV_DISPARITY_SCALE + fraction
                          : GCV_DISPARITY_HOLE);
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_sgm_match_pixel, GcvSgmStep)

/* The lower median of the matches in the 3x3 window. A hole stays one unless matches are the
 * majority. A neighbour outside the frame counts as the centre. */
GCV_INLINE gint16
gcv_sgm_median_at (const GcvSgmStep *self, gint x, gint y)
{
  const GcvSgmConfig *config = &self->config;
  gint16 sorted[9];
  gint count = 0;

  for (gint i = 0; i < 9; i++) {
    const gint nx = x + i % 3 - 1, ny = y + i / 3 - 1;
    const gint16 value
        = self->matches[gcv_sgm_inside (config, nx, ny) ? gcv_sgm_pixel_index (config, nx, ny)
                                                        : gcv_sgm_pixel_index (config, x, y)];

    if (value == GCV_DISPARITY_HOLE)
      continue;
    gint place = count++;
    for (; place > 0 && sorted[place - 1] > value; place--)
      sorted[place] = sorted[place - 1];
    sorted[place] = value;
  }
  if (count < 5 && self->matches[gcv_sgm_pixel_index (config, x, y)] == GCV_DISPARITY_HOLE)
    return GCV_DISPARITY_HOLE;
  return sorted[(count - 1) / 2];
}

GCV_INLINE void
gcv_sgm_result_pixel (const GcvSgmStep *self, gint x, gint y)
{
  const gsize i = gcv_sgm_pixel_index (&self->config, x, y);
  const gint disparity
      = self->config.params.median ? gcv_sgm_median_at (self, x, y) : self->matches[i];

  gcv_sgm_write_result (self->disparity, self->confidence, x, y, disparity, self->confidences[i]);
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_sgm_result_pixel, GcvSgmStep)
