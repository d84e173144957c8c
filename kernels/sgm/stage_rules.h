/* How the plain stages find their way around views and volumes. */
#pragma once

#include "sgm/stages.h"

GCV_INLINE gsize
gcv_sgm_pixel_index (const GcvSgmConfig *config, gint x, gint y)
{
  return (gsize) y * config->width + x;
}

GCV_INLINE gsize
gcv_sgm_volume_index (const GcvSgmConfig *config, gint x, gint y)
{
  return gcv_sgm_pixel_index (config, x, y) * config->params.num_disparities;
}

/* Edge pixels repeat outwards. */
GCV_INLINE gint
gcv_sgm_sample (const GcvSgmConfig *config, GcvPlane view, gint x, gint y)
{
  return gcv_gray_at (view, config->params.bit_depth, gcv_clamp (x, 0, config->width - 1),
      gcv_clamp (y, 0, config->height - 1));
}

GCV_INLINE gint
gcv_sgm_p2_into (const GcvSgmStep *self, gint x, gint y)
{
  const GcvSgmConfig *config = &self->config;

  if (!self->view.data)
    return config->params.p2;
  return gcv_sgm_p2 (&config->params,
      gcv_sgm_intensity_step (&config->params, gcv_sgm_sample (config, self->view, x, y),
          gcv_sgm_sample (config, self->view, x - self->dx, y - self->dy)));
}

GCV_INLINE gint
gcv_sgm_least_of (const guint16 *values, gint count)
{
  guint16 least = GCV_SGM_NO_SUM;

  for (gint i = 0; i < count; i++)
    least = MIN (least, values[i]);
  return least;
}

GCV_INLINE gint
gcv_sgm_first_least (const guint16 *values, gint count)
{
  const gint least = gcv_sgm_least_of (values, count);
  gint index = 0;

  while (values[index] != least)
    index++;
  return index;
}

GCV_INLINE gboolean
gcv_sgm_right_view_agrees (const GcvSgmStep *self, gint x, gint y, gint winner)
{
  const GcvSgmConfig *config = &self->config;
  const gint right_x = x - config->params.min_disparity - winner;

  return gcv_sgm_inside (config, right_x, y)
      && gcv_distance (self->right_winners[gcv_sgm_pixel_index (config, right_x, y)], winner) <= 1;
}

/* The least of the sums that are not the winner's or beside it. */
GCV_INLINE gint
gcv_sgm_rival (const guint16 *sums, gint count, gint winner)
{
  const gint below = gcv_sgm_least_of (sums, winner - 1);
  const gint above = gcv_sgm_least_of (sums + MIN (winner + 2, count), count - winner - 2);

  return MIN (below, above);
}
