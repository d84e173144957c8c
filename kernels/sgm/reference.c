#include "sgm/reference.h"

#include <string.h>

#include "sgm/stage_rules.h"

void
gcv_sgm_reference_step (
    guint16 *path, const guint16 *before, const guint8 *costs, gint count, gint p1, gint p2)
{
  const gint least = gcv_sgm_least_of (before, count);

  for (gint d = 0; d < count; d++)
    path[d] = MIN (before[d], (guint16) (least + p2));
  for (gint d = 1; d < count; d++)
    path[d] = MIN (path[d], (guint16) (before[d - 1] + p1));
  for (gint d = 0; d < count - 1; d++)
    path[d] = MIN (path[d], (guint16) (before[d + 1] + p1));
  for (gint d = 0; d < count; d++)
    path[d] += costs[d] - least;
}

void
gcv_sgm_reference_path (const GcvSgmStep *self)
{
  const GcvSgmConfig *config = &self->config;
  const gint count = config->params.num_disparities, dx = self->dx, dy = self->dy;

  if (!self->adds)
    memset (self->new_sums, 0,
        gcv_sgm_volume_index (config, 0, config->height) * sizeof *self->new_sums);
  for (gint row = 0; row < config->height; row++)
    for (gint column = 0; column < config->width; column++) {
      const gint x = dx < 0 ? config->width - 1 - column : column;
      const gint y = dy < 0 ? config->height - 1 - row : row;
      const guint8 *costs = self->costs + gcv_sgm_volume_index (config, x, y);
      guint16 *sums = self->new_sums + gcv_sgm_volume_index (config, x, y);
      guint16 *path = self->path_rows + gcv_sgm_volume_index (config, x, y % 2);

      if (gcv_sgm_inside (config, x - dx, y - dy)) {
        gcv_sgm_reference_step (path,
            self->path_rows + gcv_sgm_volume_index (config, x - dx, (y - dy) % 2), costs, count,
            config->params.p1, gcv_sgm_p2_into (self, x, y));
      } else {
        for (gint d = 0; d < count; d++)
          path[d] = costs[d];
      }
      for (gint d = 0; d < count; d++)
        sums[d] += path[d];
    }
}

static gint
disparity_of (const GcvSgmStep *self, gint pixel)
{
  return GCV_ROW (
      const gint16, self->disparity, pixel / self->config.width)[pixel % self->config.width];
}

/* Lists the 4-connected patch of like disparities around @seed in self->patch; returns its size. */
static gint
flood_patch (const GcvSgmStep *self, gint seed)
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
          && disparity_of (self, next) != GCV_DISPARITY_HOLE
          && gcv_distance (disparity_of (self, next), disparity_of (self, self->patch[i]))
              <= range) {
        self->visited[next] = TRUE;
        self->patch[size++] = next;
      }
    }
  return size;
}

void
gcv_sgm_reference_speckle (const GcvSgmStep *self)
{
  const gint pixels = self->config.width * self->config.height;

  for (gint pixel = 0; pixel < pixels; pixel++)
    self->visited[pixel] = FALSE;
  for (gint seed = 0; seed < pixels; seed++) {
    if (self->visited[seed] || disparity_of (self, seed) == GCV_DISPARITY_HOLE)
      continue;
    const gint size = flood_patch (self, seed);
    if (size < self->config.params.speckle_size)
      for (gint i = 0; i < size; i++)
        gcv_sgm_write_result (self->disparity, self->confidence,
            self->patch[i] % self->config.width, self->patch[i] / self->config.width,
            GCV_DISPARITY_HOLE, 0);
  }
}
