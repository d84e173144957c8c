#include "fast/selection.h"

#include <string.h>

gsize
gcv_fast_most_corners (const GcvFastConfig *config)
{
  /* Suppression leaves at most one corner in any 2x2 block. */
  const gint spacing = config->params.nonmax ? 2 : 1;
  gsize corners = 0;

  for (gint i = 0; i < config->n_levels; i++)
    corners += (gsize) gcv_div_up (config->levels[i].width - 2 * GCV_FAST_RADIUS, spacing)
        * gcv_div_up (config->levels[i].height - 2 * GCV_FAST_RADIUS, spacing);
  return corners;
}

void
gcv_fast_selection_layout (GcvFastSelection *self, const GcvFastConfig *config, GcvArena *arena)
{
  const gsize corners = gcv_fast_most_corners (config);

  self->corners = GCV_ARENA_NEW (arena, GcvKeypoint, corners);
  self->by_strength = GCV_ARENA_NEW (arena, guint32, corners);
  self->kept = GCV_ARENA_NEW (arena, guint8, corners);
  self->cell_counts = GCV_ARENA_NEW (arena, gint, gcv_fast_cell_count (config));
  self->places = GCV_ARENA_NEW (arena, gint,
      gcv_fast_compares_levels (config) ? (gsize) config->levels[1].width * config->levels[1].height
                                        : 0);
}

/* Which pixel of @level lies under a corner of that level or a finer one. */
static gint
pixel_under (const GcvFastConfig *config, GcvKeypoint corner, const GcvFastLevel *level)
{
  const GcvFastLevel *own = &config->levels[corner.level];
  const gint x = gcv_fast_to_level (corner.x, own->width, config->width),
             y = gcv_fast_to_level (corner.y, own->height, config->height);

  return gcv_nearest (y, own->height, level->height) * level->width
      + gcv_nearest (x, own->width, level->width);
}

/* Of each two rivals in level @number and the one before, marks the weaker as not kept. */
static void
compare_levels (const GcvFastSelection *self, const GcvFastConfig *config, gint number, guint count)
{
  const GcvFastLevel *level = &config->levels[number];
  const gint pixels = level->width * level->height;
  const GcvKeypoint *corners = self->corners;

  memset (self->places, -1, pixels * sizeof *self->places);
  for (guint i = 0; i < count; i++)
    if (corners[i].level == number)
      self->places[pixel_under (config, corners[i], level)] = (gint) i;

  for (guint fine = 0; fine < count; fine++)
    for (gint i = 0; i < 9 && corners[fine].level == number - 1; i++) {
      /* One that wraps round a row's end is in the margin, which has no corners. */
      const gint pixel
          = pixel_under (config, corners[fine], level) + (i / 3 - 1) * level->width + i % 3 - 1;
      const gint coarse = self->places[gcv_clamp (pixel, 0, pixels - 1)];

      if (coarse >= 0)
        self->kept[corners[coarse].strength > corners[fine].strength ? fine : (guint) coarse]
            = FALSE;
    }
}

/* Returns how many corners are left. */
static guint
suppress_across_levels (const GcvFastSelection *self, const GcvFastConfig *config, guint count)
{
  guint left = 0;

  memset (self->kept, TRUE, count);
  for (gint level = 1; level < config->n_levels; level++)
    compare_levels (self, config, level, count);
  for (guint i = 0; i < count; i++)
    if (self->kept[i])
      self->corners[left++] = self->corners[i];
  return left;
}

/* Strongest first, and in list order among equals. */
static void
sort_by_strength (const GcvFastSelection *self, guint count)
{
  guint starts[GCV_FAST_MAX_STRENGTH + 2] = { 0 };

  for (guint i = 0; i < count; i++)
    starts[GCV_FAST_MAX_STRENGTH + 1 - self->corners[i].strength]++;
  for (gint rank = 1; rank <= GCV_FAST_MAX_STRENGTH; rank++)
    starts[rank] += starts[rank - 1];
  for (guint i = 0; i < count; i++)
    self->by_strength[starts[GCV_FAST_MAX_STRENGTH - self->corners[i].strength]++] = i;
}

static void
select_corners (const GcvFastSelection *self, const GcvFastConfig *config, guint count)
{
  const GcvFastParams *params = &config->params;
  gint kept = 0;

  sort_by_strength (self, count);
  memset (self->cell_counts, 0, gcv_fast_cell_count (config) * sizeof *self->cell_counts);
  for (guint rank = 0; rank < count; rank++) {
    const guint i = self->by_strength[rank];
    gboolean keep = params->max_corners == 0 || kept < params->max_corners;

    if (gcv_fast_has_cells (params)) {
      const gint size = params->cell_size,
                 cell = self->corners[i].y / size * gcv_div_up (config->width, size)
          + self->corners[i].x / size;
      keep &= self->cell_counts[cell]++ < params->max_per_cell;
    }
    self->kept[i] = keep;
    kept += keep;
  }
}

void
gcv_fast_select (const GcvFastSelection *self, const GcvFastConfig *config, guint found,
    const GcvFastResults *results)
{
  const gboolean keeps_all
      = config->params.max_corners == 0 && !gcv_fast_has_cells (&config->params);
  guint listed = 0;

  if (gcv_fast_compares_levels (config))
    found = suppress_across_levels (self, config, found);
  if (!keeps_all)
    select_corners (self, config, found);
  for (guint i = 0; i < found; i++)
    if (keeps_all || self->kept[i])
      results->keypoints[listed++] = self->corners[i];
  *results->counts = (GcvKeypointCounts){ listed, found };
}
