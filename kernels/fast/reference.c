#include "fast/reference.h"

#include "fast/pyramid_pixel.h"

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
find_corners (
    GcvKeypoint *corners, gint16 *strengths, const GcvFastConfig *config, gint number, guint count)
{
  const GcvFastLevel *level = &config->levels[number];

  for (gint y = 0; y < level->height; y++)
    for (gint x = 0; x < level->width; x++)
      strengths[y * level->width + x] = (gint16) (has_whole_ring (level, x, y)
              ? gcv_fast_strength_at (&config->params, level, x, y)
              : -1);

  for (gint y = 0; y < level->height; y++)
    for (gint x = 0; x < level->width; x++) {
      const gint16 *strength = &strengths[y * level->width + x];

      if (*strength >= 0 && (!config->params.nonmax || beats_neighbours (strength, level->width)))
        corners[count++] = gcv_fast_keypoint (config, number, x, y, *strength);
    }
  return count;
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
gcv_fast_reference_detect (const GcvFastSelection *selection, gint16 *strengths,
    const GcvFastConfig *config, const GcvFastResults *results)
{
  guint found = 0;

  for (gint level = 1; level < config->n_levels; level++)
    shrink (&config->levels[level - 1], &config->levels[level], config->params.bit_depth);
  for (gint level = 0; level < config->n_levels; level++)
    found = find_corners (selection->corners, strengths, config, level, found);
  gcv_fast_select (selection, config, found, results);
  for (guint i = 0; i < results->counts->listed && config->params.orientation; i++)
    results->angles[i] = angle_of (config, results->keypoints[i]);
}
