#include "fast/reference.h"

#include <string.h>

#include "fast/pyramid_pixel.h"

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
gcv_fast_reference_layout (GcvFastReference *self, const GcvFastConfig *config, GcvArena *arena)
{
  const gsize corners = gcv_fast_most_corners (config);

  self->strengths = GCV_ARENA_NEW (arena, gint16, (gsize) config->width * config->height);
  self->corners = GCV_ARENA_NEW (arena, GcvKeypoint, corners);
  self->by_strength = GCV_ARENA_NEW (arena, guint32, corners);
  self->kept = GCV_ARENA_NEW (arena, guint8, corners);
  self->cell_counts = GCV_ARENA_NEW (arena, gint, gcv_fast_cell_count (config));
}

static void
shrink (const GcvFastLevel *from, const GcvFastLevel *to, gint bit_depth)
{
  for (gint y = 0; y < to->height; y++)
    for (gint x = 0; x < to->width; x++)
      gcv_set_gray (to->gray, bit_depth, x, y,
          gcv_shrink_sample (from, bit_depth, gcv_shrink_source (x, to->width, from->width),
              gcv_shrink_source (y, to->height, from->height)));
}

static gboolean
has_whole_ring (const GcvFastLevel *level, gint x, gint y)
{
  return x >= GCV_FAST_RADIUS && x < level->width - GCV_FAST_RADIUS && y >= GCV_FAST_RADIUS
      && y < level->height - GCV_FAST_RADIUS;
}

static gint
strength_at (const GcvFastParams *params, const GcvFastLevel *level, gint x, gint y)
{
  const gint centre = gcv_gray_at (level->gray, params->bit_depth, x, y);
  gint differences[2 * GCV_FAST_RING], contrast = 0;

  for (gint i = 0; i < GCV_FAST_RING; i++)
    differences[i] = differences[i + GCV_FAST_RING]
        = gcv_gray_at (
              level->gray, params->bit_depth, x + gcv_fast_ring_dx (i), y + gcv_fast_ring_dy (i))
        - centre;

  for (gint first = 0; first < GCV_FAST_RING; first++) {
    gint brighter_by = G_MAXINT, darker_by = G_MAXINT;

    for (gint i = first; i < first + params->arc_length; i++) {
      brighter_by = MIN (brighter_by, differences[i]);
      darker_by = MIN (darker_by, -differences[i]);
    }
    contrast = MAX (contrast, MAX (brighter_by, darker_by));
  }

  const gint strength = gcv_fast_strength (params, contrast);
  return strength >= params->threshold ? strength : -1;
}

/* A pixel that is no corner counts as strength 0, as in OpenCV. */
static gboolean
beats_neighbours (const gint16 *centre, gint width)
{
  for (gint i = 0; i < 9; i++)
    if (i != 4 && *centre <= MAX (centre[(i / 3 - 1) * width + i % 3 - 1], 0))
      return FALSE;
  return TRUE;
}

/* Appends a level's corners to the @count that there are, and returns the new count. */
static guint
find_corners (const GcvFastReference *self, const GcvFastConfig *config, gint number, guint count)
{
  const GcvFastLevel *level = &config->levels[number];

  for (gint y = 0; y < level->height; y++)
    for (gint x = 0; x < level->width; x++)
      self->strengths[y * level->width + x]
          = (gint16) (has_whole_ring (level, x, y) ? strength_at (&config->params, level, x, y)
                                                   : -1);

  for (gint y = 0; y < level->height; y++)
    for (gint x = 0; x < level->width; x++) {
      const gint16 *strength = &self->strengths[y * level->width + x];

      if (*strength >= 0 && (!config->params.nonmax || beats_neighbours (strength, level->width)))
        self->corners[count++] = gcv_fast_keypoint (config, number, x, y, *strength);
    }
  return count;
}

/* Strongest first, and in list order among equals. */
static void
sort_by_strength (const GcvFastReference *self, guint count)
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
select_corners (const GcvFastReference *self, const GcvFastConfig *config, guint count)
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

static gfloat
angle_of (const GcvFastConfig *config, GcvKeypoint keypoint)
{
  gint moments[2] = { 0, 0 };

  for (gint dx = -GCV_FAST_PATCH_RADIUS; dx <= GCV_FAST_PATCH_RADIUS; dx++)
    gcv_fast_add_moments (config, keypoint, dx, moments);
  return gcv_fast_angle (moments);
}

void
gcv_fast_reference_detect (
    const GcvFastReference *self, const GcvFastConfig *config, const GcvFastResults *results)
{
  guint found = 0, listed = 0;

  for (gint level = 1; level < config->n_levels; level++)
    shrink (&config->levels[level - 1], &config->levels[level], config->params.bit_depth);
  for (gint level = 0; level < config->n_levels; level++)
    found = find_corners (self, config, level, found);
  select_corners (self, config, found);

  for (guint i = 0; i < found; i++) {
    if (!self->kept[i])
      continue;
    if (config->params.orientation)
      results->angles[listed] = angle_of (config, self->corners[i]);
    results->keypoints[listed++] = self->corners[i];
  }
  *results->counts = (GcvKeypointCounts){ listed, found };
}
