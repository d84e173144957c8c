/* The narrow search of pyramid_rules.h in plain C. */
#include <string.h>

#include "sgm/pyramid_rules.h"
#include "sgm/reference.h"
#include "sgm/stage_rules.h"

#define SIDE GCV_NARROW_TILE
#define COUNT GCV_NARROW_CANDIDATES

typedef struct {
  gint left, top;
  gint candidates[COUNT];
  guint16 sums[SIDE][SIDE][COUNT];
} Tile;

/* FALSE if the guide has only holes there. */
static gboolean
choose_candidates (const GcvSgmStep *self, Tile *tile)
{
  const gint range = self->config.params.num_disparities;
  gint padded[GCV_SGM_MAX_DISPARITIES + 2 * GCV_NARROW_SPREAD] = { 0 };
  gint *votes = padded + GCV_NARROW_SPREAD, keys[GCV_SGM_MAX_DISPARITIES], voters = 0, count = 0;

  for (gint voter = 0; voter < GCV_NARROW_VOTERS * GCV_NARROW_VOTERS; voter++) {
    const gint vote = gcv_sgm_vote (&self->config, self->guide, tile->left, tile->top, voter);

    if (vote != GCV_NO_GUIDE) {
      votes[vote]++;
      voters++;
    }
  }
  for (gint d = 0; d < range; d++)
    keys[d] = gcv_sgm_candidate_key (votes + d, d);
  for (gint d = 0; d < range; d++) {
    gint better = 0;

    for (gint other = 0; other < range; other++)
      better += keys[other] > keys[d];
    if (better < COUNT)
      tile->candidates[count++] = d;
  }
  return voters > 0;
}

static void
find_costs (const GcvSgmStep *self, const Tile *tile, gint x, gint y, guint8 *costs)
{
  const GcvSgmConfig *config = &self->config;

  for (gint i = 0; i < COUNT; i++) {
    const gint right_x = x - config->params.min_disparity - tile->candidates[i];

    costs[i] = gcv_sgm_inside (config, right_x, y)
        ? gcv_count_bits (self->left_census[gcv_sgm_pixel_index (config, x, y)]
            ^ self->right_census[gcv_sgm_pixel_index (config, right_x, y)])
        : gcv_sgm_outside_cost (config->params.census);
  }
}

/* Adds the path in the step's direction that enters the tile at (@x, @y). */
static void
add_path (const GcvSgmStep *self, Tile *tile, gint x, gint y)
{
  const GcvSgmConfig *config = &self->config;
  const gint dx = self->dx, dy = self->dy;
  const gint guide = gcv_sgm_guide_at (
      config, self->guide, x - dx * (GCV_NARROW_LEAD + 1), y - dy * (GCV_NARROW_LEAD + 1));
  guint16 before[COUNT], path[COUNT];
  guint8 costs[COUNT];

  for (gint i = 0; i < COUNT; i++)
    path[i] = gcv_sgm_seed (tile->candidates[i], guide);
  for (gint step = -GCV_NARROW_LEAD; step < SIDE; step++) {
    const gint at_x = x + step * dx, at_y = y + step * dy;

    if (!gcv_sgm_inside (config, at_x, at_y)) {
      memset (path, 0, sizeof path);
      continue;
    }
    memcpy (before, path, sizeof path);
    find_costs (self, tile, at_x, at_y, costs);
    gcv_sgm_reference_step (path, before, costs, COUNT, config->params.p1,
        gcv_sgm_inside (config, at_x - dx, at_y - dy) ? gcv_sgm_p2_into (self, at_x, at_y) : 0);
    for (gint i = 0; i < COUNT && step >= 0; i++)
      tile->sums[at_y - tile->top][at_x - tile->left][i] += path[i];
  }
}

static void
sum_paths (GcvSgmStep step, Tile *tile)
{
  for (gint path = 0; path < GCV_NARROW_PATHS; path++) {
    step.dx = gcv_sgm_path_dx (path);
    step.dy = gcv_sgm_path_dy (path);
    for (gint line = 0; line < SIDE; line++)
      add_path (&step, tile,
          tile->left
              + (step.dx == 0       ? line
                      : step.dx > 0 ? 0
                                    : SIDE - 1),
          tile->top
              + (step.dy == 0       ? line
                      : step.dy > 0 ? 0
                                    : SIDE - 1));
  }
}

static void
choose_match (const GcvSgmStep *self, const Tile *tile, gint x, gint y)
{
  const GcvSgmConfig *config = &self->config;
  const guint16 *sums = tile->sums[y - tile->top][x - tile->left];
  const gint place = gcv_sgm_first_least (sums, COUNT), winner = tile->candidates[place];
  const gboolean has_neighbours = place > 0 && place < COUNT - 1
      && tile->candidates[place + 1] - tile->candidates[place - 1] == 2;
  const gint fraction = has_neighbours
      ? gcv_sgm_subpixel (&config->params, sums[place - 1], sums[place], sums[place + 1])
      : 0;
  const gint right_x = x - config->params.min_disparity - winner;
  const gsize pixel = gcv_sgm_pixel_index (config, x, y);

  self->left_winners[pixel] = winner;
  self->matches[pixel] = (gint16) ((x - right_x) * GCV_DISPARITY_SCALE + fraction);
  self->confidences[pixel]
      = gcv_sgm_confidence (&config->params, sums[place], gcv_sgm_rival (sums, COUNT, place));

  if (!gcv_sgm_inside (config, right_x, y))
    return;
  /* A row's pixels come from the left, so of equal sums the first has the lowest disparity. */
  const gsize right = gcv_sgm_pixel_index (config, right_x, y);
  if (sums[place] < self->right_sums[right]) {
    self->right_sums[right] = sums[place];
    self->right_winners[right] = winner;
  }
}

void
gcv_sgm_reference_narrow (const GcvSgmStep *self)
{
  const GcvSgmConfig *config = &self->config;
  const gsize pixels = gcv_sgm_pixel_index (config, 0, config->height);

  for (gsize pixel = 0; pixel < pixels; pixel++) {
    self->confidences[pixel] = 0;
    self->right_sums[pixel] = GCV_SGM_NO_SUM;
  }
  for (gint top = 0; top < config->height; top += SIDE)
    for (gint left = 0; left < config->width; left += SIDE) {
      Tile tile = { .left = left, .top = top };

      if (!choose_candidates (self, &tile))
        continue;
      sum_paths (*self, &tile);
      for (gint y = top; y < MIN (top + SIDE, config->height); y++)
        for (gint x = left; x < MIN (left + SIDE, config->width); x++)
          choose_match (self, &tile, x, y);
    }

  for (gint y = 0; y < config->height; y++)
    for (gint x = 0; x < config->width; x++) {
      const gsize pixel = gcv_sgm_pixel_index (config, x, y);

      if (self->confidences[pixel] == 0
          || (config->params.lr_check
              && !gcv_sgm_right_view_agrees (self, x, y, self->left_winners[pixel]))) {
        self->matches[pixel] = GCV_DISPARITY_HOLE;
        self->confidences[pixel] = GCV_SGM_FILLED_CONFIDENCE;
      }
    }
}
