#include "kernels/sgm_model.h"

const gint path_directions[8][2]
    = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 }, { -1, 1 }, { 1, -1 }, { -1, -1 } };

static const struct {
  gint bits, p1, p2, p2_edge;
} censuses[] = {
  [GCV_CENSUS_SPARSE] = { 30, 24, 200, 16 },
  [GCV_CENSUS_FULL] = { 62, 48, 255, 32 },
  [GCV_CENSUS_QUADRANTS] = { 48, 32, 255, 16 },
  [GCV_CENSUS_SYMMETRIC] = { 31, 20, 180, 16 },
  [GCV_CENSUS_GRADIENT] = { 32, 18, 90, 24 },
};

static gint
sample (const Image *view, gint x, gint y)
{
  return image_get (view, CLAMP (x, 0, view->width - 1), CLAMP (y, 0, view->height - 1));
}

/* These bits take the places of the window's second and eighth columns. */
static guint64
gradient_bits (const Image *view, gint bit_depth, gint x, gint y)
{
  static const gint thresholds[] = { 2, 5, 10, 20, 40 };
  const gint gradient = sample (view, x + 1, y - 1) + 2 * sample (view, x + 1, y)
      + sample (view, x + 1, y + 1) - sample (view, x - 1, y - 1) - 2 * sample (view, x - 1, y)
      - sample (view, x - 1, y + 1);
  guint64 word = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (thresholds); i++)
    if (ABS (gradient) >= thresholds[i] << (bit_depth - 8))
      word |= (guint64) 1 << (9 * i + (gradient < 0 ? 1 : 7));
  return word;
}

/* Each of the 9x7 window's comparisons has the bit of its place there. */
static guint64
census_at (const GcvSgmParams *params, const Image *view, gint x, gint y)
{
  const GcvCensus census = params->census;
  guint64 word = census == GCV_CENSUS_GRADIENT ? gradient_bits (view, params->bit_depth, x, y) : 0;

  for (gint i = 0; i < (census == GCV_CENSUS_SYMMETRIC ? 31 : 63); i++) {
    const gint dx = i % 9 - 4, dy = i / 9 - 3;
    const gint other
        = census == GCV_CENSUS_SYMMETRIC ? sample (view, x - dx, y - dy) : sample (view, x, y);

    if ((census != GCV_CENSUS_SPARSE || (dx + dy) % 2 == 0)
        && (census != GCV_CENSUS_QUADRANTS || dx * dy != 0)
        && (census != GCV_CENSUS_GRADIENT || ((dx + dy) % 2 == 0 && ABS (dx) != 3)))
      word |= (guint64) (sample (view, x + dx, y + dy) < other) << i;
  }
  return word;
}

static gint *
matching_costs (const Case *c, const Image *left, const Image *right)
{
  const GcvSgmParams *params = &c->params;
  const gint count = params->num_disparities;
  g_autofree guint64 *right_words = g_new (guint64, c->width);
  gint *costs = g_new (gint, (gsize) c->width * c->height * count);

  for (gint y = 0; y < c->height; y++) {
    for (gint x = 0; x < c->width; x++)
      right_words[x] = census_at (params, right, x, y);
    for (gint x = 0; x < c->width; x++) {
      const guint64 word = census_at (params, left, x, y);

      for (gint d = 0; d < count; d++) {
        const gint right_x = x - params->min_disparity - d;

        costs[(y * c->width + x) * count + d] = right_x >= 0 && right_x < c->width
            ? __builtin_popcountll (word ^ right_words[right_x])
            : censuses[params->census].bits * 2 / 5;
      }
    }
  }
  return costs;
}

static gint
or_tuned (gint value, gint tuned)
{
  return value == GCV_SGM_TUNED ? tuned : value;
}

/* Turns a pixel's matching costs into its path costs. */
static void
advance (const GcvSgmParams *params, gint *costs, const gint *before, gint intensity_step)
{
  const gint count = params->num_disparities,
             p1 = or_tuned (params->p1, censuses[params->census].p1);
  const gint edge = or_tuned (params->p2_edge, censuses[params->census].p2_edge);
  gint p2 = or_tuned (params->p2, censuses[params->census].p2), least = G_MAXINT;

  if (edge > 0)
    p2 = MAX (p2 * edge / (edge + intensity_step), MIN (p1, p2));
  for (gint d = 0; d < count; d++)
    least = MIN (least, before[d]);
  for (gint d = 0; d < count; d++) {
    const gint neighbour = MIN (before[MAX (d - 1, 0)], before[MIN (d + 1, count - 1)]);

    costs[d] += MIN (MIN (before[d], neighbour + p1), least + p2) - least;
  }
}

Image *
model_sums (const Case *c, const Image *left, const Image *right)
{
  const gint count = c->params.num_disparities, pixels = c->width * c->height;
  g_autofree gint *costs = matching_costs (c, left, right);
  Image *sums = image_new (count, pixels, 2, 0);

  for (gint path = 0; path < c->params.paths; path++) {
    const gint dx = path_directions[path][0], dy = path_directions[path][1];
    const gboolean forwards = dy > 0 || (dy == 0 && dx > 0);
    g_autofree gint *volume = g_memdup2 (costs, sizeof *costs * pixels * count);

    for (gint i = 0; i < pixels; i++) {
      const gint pixel = forwards ? i : pixels - 1 - i;
      const gint x = pixel % c->width - dx, y = pixel / c->width - dy;

      if (x >= 0 && x < c->width && y >= 0 && y < c->height)
        advance (&c->params, volume + pixel * count, volume + (y * c->width + x) * count,
            ABS (image_get (left, x, y) - image_get (left, x + dx, y + dy))
                >> (c->params.bit_depth - 8));
      for (gint d = 0; d < count; d++)
        image_set (sums, d, pixel,
            volume[pixel * count + d] + (path > 0 ? image_get (sums, d, pixel) : 0));
    }
  }
  return sums;
}
