#include "sgm/reference.h"

#include <string.h>

void
gcv_sgm_reference_layout (GcvArena *arena, gpointer owner)
{
  GcvSgmReference *self = owner;
  const gsize width = self->config.width, pixels = width * self->config.height;
  const gsize count = self->config.params.num_disparities;

  self->left_census = GCV_ARENA_NEW (arena, guint64, pixels);
  self->right_census = GCV_ARENA_NEW (arena, guint64, pixels);
  self->costs = GCV_ARENA_NEW (arena, guint8, pixels * count);
  self->sums = GCV_ARENA_NEW (arena, guint16, pixels * count);
  self->path_rows = GCV_ARENA_NEW (arena, guint16, 2 * width * count);
  self->right_winners = GCV_ARENA_NEW (arena, guint16, pixels);
  self->matches = GCV_ARENA_NEW (arena, gint16, pixels);
  self->disparities = GCV_ARENA_NEW (arena, gint16, pixels);
  self->confidences = GCV_ARENA_NEW (arena, guint8, pixels);
  self->visited = GCV_ARENA_NEW (arena, guint8, pixels);
  self->patch = GCV_ARENA_NEW (arena, gint, pixels);
}

static gsize
pixel_index (const GcvSgmConfig *config, gint x, gint y)
{
  return (gsize) y * config->width + x;
}

static gsize
volume_index (const GcvSgmConfig *config, gint x, gint y)
{
  return pixel_index (config, x, y) * config->params.num_disparities;
}

/* Edge pixels repeat outwards. */
static gint
sample (const GcvSgmConfig *config, GcvPlane view, gint x, gint y)
{
  return gcv_gray_at (view, config->params.bit_depth, gcv_clamp (x, 0, config->width - 1),
      gcv_clamp (y, 0, config->height - 1));
}

static guint64
census_word (const GcvSgmConfig *config, GcvPlane view, gint x, gint y)
{
  const GcvCensus census = config->params.census;
  const gint centre = sample (config, view, x, y);
  guint64 word = 0;

  for (gint dy = -GCV_CENSUS_RADIUS_Y; dy <= GCV_CENSUS_RADIUS_Y; dy++)
    for (gint dx = -GCV_CENSUS_RADIUS_X; dx <= GCV_CENSUS_RADIUS_X; dx++) {
      if (!gcv_census_uses (census, dx, dy))
        continue;
      const gint other
          = census == GCV_CENSUS_SYMMETRIC ? sample (config, view, x - dx, y - dy) : centre;
      word = word << 1 | (sample (config, view, x + dx, y + dy) < other);
    }
  return word;
}

static void
transform_census (const GcvSgmConfig *config, GcvPlane view, guint64 *words)
{
  for (gint y = 0; y < config->height; y++)
    for (gint x = 0; x < config->width; x++)
      words[pixel_index (config, x, y)] = census_word (config, view, x, y);
}

static void
compute_costs (const GcvSgmReference *self)
{
  const GcvSgmConfig config = self->config;
  const gint outside_cost = gcv_sgm_outside_cost (config.params.census);

  for (gint y = 0; y < config.height; y++)
    for (gint x = 0; x < config.width; x++) {
      const guint64 left = self->left_census[pixel_index (&config, x, y)];
      const guint64 *right = self->right_census + pixel_index (&config, 0, y);
      guint8 *costs = self->costs + volume_index (&config, x, y);

      for (gint d = 0; d < config.params.num_disparities; d++) {
        const gint right_x = x - config.params.min_disparity - d;
        costs[d] = gcv_sgm_inside (&config, right_x, y)
            ? __builtin_popcountll (left ^ right[right_x])
            : outside_cost;
      }
    }
}

static gint
least_of (const guint16 *values, gint count)
{
  guint16 least = GCV_SGM_NO_SUM;

  for (gint i = 0; i < count; i++)
    least = MIN (least, values[i]);
  return least;
}

/* L(p,d) = C(p,d) + min(L(q,d), L(q,d±1) + P1, min L(q) + P2) - min L(q) */
static void
step_path (guint16 *path, const guint16 *before, const guint8 *costs, gint count, gint p1, gint p2)
{
  const gint least = least_of (before, count);

  for (gint d = 0; d < count; d++)
    path[d] = MIN (before[d], (guint16) (least + p2));
  for (gint d = 1; d < count; d++)
    path[d] = MIN (path[d], (guint16) (before[d - 1] + p1));
  for (gint d = 0; d < count - 1; d++)
    path[d] = MIN (path[d], (guint16) (before[d + 1] + p1));
  for (gint d = 0; d < count; d++)
    path[d] += costs[d] - least;
}

static void
add_path (const GcvSgmReference *self, GcvPlane left, gint dx, gint dy)
{
  const GcvSgmConfig *config = &self->config;
  const GcvSgmParams *params = &config->params;
  const gint count = params->num_disparities;

  for (gint row = 0; row < config->height; row++)
    for (gint column = 0; column < config->width; column++) {
      const gint x = dx < 0 ? config->width - 1 - column : column;
      const gint y = dy < 0 ? config->height - 1 - row : row;
      const guint8 *costs = self->costs + volume_index (config, x, y);
      guint16 *sums = self->sums + volume_index (config, x, y);
      guint16 *path = self->path_rows + volume_index (config, x, y % 2);

      if (gcv_sgm_inside (config, x - dx, y - dy)) {
        const gint step = gcv_sgm_intensity_step (
            params, sample (config, left, x, y), sample (config, left, x - dx, y - dy));
        step_path (path, self->path_rows + volume_index (config, x - dx, (y - dy) % 2), costs,
            count, params->p1, gcv_sgm_p2 (params, step));
      } else {
        for (gint d = 0; d < count; d++)
          path[d] = costs[d];
      }
      for (gint d = 0; d < count; d++)
        sums[d] += path[d];
    }
}

/* Each right pixel's winner, among the left pixels that could match it. */
static void
find_right_winners (const GcvSgmReference *self)
{
  const GcvSgmConfig config = self->config;

  for (gint y = 0; y < config.height; y++)
    for (gint right_x = 0; right_x < config.width; right_x++) {
      gint least = GCV_SGM_NO_SUM, winner = 0;

      for (gint d = 0; d < config.params.num_disparities; d++) {
        const gint x = right_x + config.params.min_disparity + d;
        if (gcv_sgm_inside (&config, x, y)
            && self->sums[volume_index (&config, x, y) + d] < least) {
          least = self->sums[volume_index (&config, x, y) + d];
          winner = d;
        }
      }
      self->right_winners[pixel_index (&config, right_x, y)] = winner;
    }
}

static gboolean
right_view_agrees (const GcvSgmReference *self, gint x, gint y, gint winner)
{
  const GcvSgmConfig *config = &self->config;
  const gint right_x = x - config->params.min_disparity - winner;

  return gcv_sgm_inside (config, right_x, y)
      && gcv_distance (self->right_winners[pixel_index (config, right_x, y)], winner) <= 1;
}

static void
choose_match (const GcvSgmReference *self, gint x, gint y)
{
  const GcvSgmConfig *config = &self->config;
  const GcvSgmParams *params = &config->params;
  const gint count = params->num_disparities;
  const guint16 *sums = self->sums + volume_index (config, x, y);
  const gint best = least_of (sums, count);
  gint winner = 0;

  while (sums[winner] != best)
    winner++;

  const gint rival_below = least_of (sums, winner - 1);
  const gint rival_above = least_of (sums + MIN (winner + 2, count), count - winner - 2);
  const gint confidence = gcv_sgm_confidence (params, best, MIN (rival_below, rival_above));
  const gint fraction = gcv_sgm_subpixel (params, winner > 0 ? sums[winner - 1] : GCV_SGM_NO_SUM,
      best, winner < count - 1 ? sums[winner + 1] : GCV_SGM_NO_SUM);
  const gboolean trusted
      = confidence > 0 && (!params->lr_check || right_view_agrees (self, x, y, winner));

  self->confidences[pixel_index (config, x, y)] = trusted ? confidence : GCV_SGM_FILLED_CONFIDENCE;
  self->matches[pixel_index (config, x, y)]
      = (gint16) (trusted ? (params->min_disparity + winner) * GCV_DISPARITY_SCALE + fraction
                          : GCV_DISPARITY_HOLE);
}

/* The lower median of the matches in the 3x3 window. A hole stays one unless matches are the
 * majority. A neighbour outside the frame counts as the centre. */
static gint16
median_at (const GcvSgmReference *self, gint x, gint y)
{
  const GcvSgmConfig *config = &self->config;
  gint16 sorted[9];
  gint count = 0;

  for (gint i = 0; i < 9; i++) {
    const gint nx = x + i % 3 - 1, ny = y + i / 3 - 1;
    const gint16 value
        = self->matches[gcv_sgm_inside (config, nx, ny) ? pixel_index (config, nx, ny)
                                                        : pixel_index (config, x, y)];

    if (value == GCV_DISPARITY_HOLE)
      continue;
    gint place = count++;
    for (; place > 0 && sorted[place - 1] > value; place--)
      sorted[place] = sorted[place - 1];
    sorted[place] = value;
  }
  if (count < 5 && self->matches[pixel_index (config, x, y)] == GCV_DISPARITY_HOLE)
    return GCV_DISPARITY_HOLE;
  return sorted[(count - 1) / 2];
}

/* Lists the 4-connected patch of like disparities around @seed in self->patch; returns its size. */
static gint
flood_patch (const GcvSgmReference *self, gint seed)
{
  const GcvSgmConfig *config = &self->config;
  const gint range = config->params.speckle_range * GCV_DISPARITY_SCALE;
  gint size = 1;

  self->patch[0] = seed;
  self->visited[seed] = TRUE;
  for (gint i = 0; i < size; i++)
    for (gint side = 0; side < 4; side++) {
      const gint x = self->patch[i] % config->width + gcv_sgm_path_dx (side);
      const gint y = self->patch[i] / config->width + gcv_sgm_path_dy (side);
      const gint next = y * config->width + x;

      if (gcv_sgm_inside (config, x, y) && !self->visited[next]
          && self->disparities[next] != GCV_DISPARITY_HOLE
          && gcv_distance (self->disparities[next], self->disparities[self->patch[i]]) <= range) {
        self->visited[next] = TRUE;
        self->patch[size++] = next;
      }
    }
  return size;
}

static void
remove_speckles (const GcvSgmReference *self)
{
  const gint pixels = self->config.width * self->config.height;

  for (gint pixel = 0; pixel < pixels; pixel++)
    self->visited[pixel] = FALSE;
  for (gint seed = 0; seed < pixels; seed++) {
    if (self->visited[seed] || self->disparities[seed] == GCV_DISPARITY_HOLE)
      continue;
    const gint size = flood_patch (self, seed);
    if (size < self->config.params.speckle_size)
      for (gint i = 0; i < size; i++)
        self->disparities[self->patch[i]] = GCV_DISPARITY_HOLE;
  }
}

static void
write_results (const GcvSgmReference *self, const GcvSgmFrame *frame)
{
  for (gint y = 0; y < self->config.height; y++)
    for (gint x = 0; x < self->config.width; x++) {
      const gsize i = pixel_index (&self->config, x, y);

      GCV_ROW (gint16, frame->disparity, y)[x] = self->disparities[i];
      if (frame->confidence.data)
        GCV_ROW (guint8, frame->confidence, y)
      [x] = self->disparities[i] == GCV_DISPARITY_HOLE ? 0 : self->confidences[i];
    }
}

void
gcv_sgm_reference_match (const GcvSgmReference *self, const GcvSgmFrame *frame)
{
  const GcvSgmConfig *config = &self->config;
  const GcvSgmParams *params = &config->params;

  transform_census (config, frame->left, self->left_census);
  transform_census (config, frame->right, self->right_census);
  compute_costs (self);

  memset (self->sums, 0, volume_index (config, 0, config->height) * sizeof *self->sums);
  for (gint path = 0; path < params->paths; path++)
    add_path (self, frame->left, gcv_sgm_path_dx (path), gcv_sgm_path_dy (path));

  if (params->lr_check)
    find_right_winners (self);
  for (gint y = 0; y < config->height; y++)
    for (gint x = 0; x < config->width; x++)
      choose_match (self, x, y);

  for (gint y = 0; y < config->height; y++)
    for (gint x = 0; x < config->width; x++) {
      const gsize i = pixel_index (config, x, y);
      self->disparities[i] = (gint16) (params->median ? median_at (self, x, y) : self->matches[i]);
    }
  if (params->speckle_size > 1)
    remove_speckles (self);
  write_results (self, frame);
}
