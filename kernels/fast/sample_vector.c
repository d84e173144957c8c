/* The pyramid and the angles, in loops for the compiler to vectorise. */
#include "common/vector.h"
#include "fast/cpu.h"
#include "fast/pyramid_pixel.h"

#define PATCH_RADIUS GCV_FAST_PATCH_RADIUS
/* The patch's side, rounded up to whole vectors. */
#define PATCH_COLUMNS 32

/* Nothing is rounded between the two directions, so their order changes no bit. */
GCV_VECTOR_INLINE void
shrink_row (
    const GcvFastLevel from, const GcvFastLevel to, gint bit_depth, const guint *sources, gint y)
{
  const guint source = gcv_shrink_source (y, to.height, from.height), down = source % 256;
  const gint upper = MIN ((gint) source / 256, from.height - 1),
             lower = MIN (upper + 1, from.height - 1);
  guint columns[GCV_MAX_SIZE + 1];

  for (gint x = 0; x < from.width; x++)
    columns[x] = (256 - down) * gcv_gray_at (from.gray, bit_depth, x, upper)
        + down * gcv_gray_at (from.gray, bit_depth, x, lower);
  columns[from.width] = columns[from.width - 1];
  for (gint x = 0; x < to.width; x++) {
    const guint left = sources[x] / 256, across = sources[x] % 256;

    gcv_set_gray (to.gray, bit_depth, x, y,
        (gint) (((256 - across) * columns[left] + across * columns[left + 1] + (1 << 15)) >> 16));
  }
}

void
GCV_VECTOR (gcv_fast_shrink_band) (gconstpointer data, gint index, gint worker)
{
  const GcvFastSearch *search = data;
  const GcvFastLevel to = search->config->levels[search->level],
                     from = search->config->levels[search->level - 1];
  guint sources[GCV_MAX_SIZE];

  for (gint x = 0; x < to.width; x++)
    sources[x] = gcv_shrink_source (x, to.width, from.width);
  for (gint y = index * GCV_FAST_BAND; y < MIN ((index + 1) * GCV_FAST_BAND, to.height); y++)
    if (search->config->params.bit_depth > 8)
      shrink_row (from, to, 16, sources, y);
    else
      shrink_row (from, to, 8, sources, y);
}

GCV_VECTOR_INLINE void
add_moments (GcvPlane gray, gint bit_depth, gint x, gint y, gint moments[2])
{
  gint totals[PATCH_COLUMNS] = { 0 }, vertical[PATCH_COLUMNS] = { 0 };

  for (gint dy = -PATCH_RADIUS; dy <= PATCH_RADIUS; dy++)
#pragma GCC unroll 1
    for (gint i = 0; i < PATCH_COLUMNS; i++) {
      const gint dx = i - PATCH_RADIUS,
                 weight = gcv_gray_at (gray, bit_depth, x + dx, y + dy)
          & -(dx * dx + dy * dy <= PATCH_RADIUS * PATCH_RADIUS);

      totals[i] += weight;
      vertical[i] += dy * weight;
    }
  for (gint i = 0; i < PATCH_COLUMNS; i++) {
    moments[0] += (i - PATCH_RADIUS) * totals[i];
    moments[1] += vertical[i];
  }
}

gfloat
GCV_VECTOR (gcv_fast_angle_of) (const GcvFastConfig *config, GcvKeypoint keypoint)
{
  const GcvFastLevel *level = &config->levels[keypoint.level];
  const gint x = gcv_fast_to_level (keypoint.x, level->width, config->width),
             y = gcv_fast_to_level (keypoint.y, level->height, config->height);
  gint moments[2] = { 0, 0 };

  if (MIN (x, y) < PATCH_RADIUS || x - PATCH_RADIUS + PATCH_COLUMNS > level->width
      || y + PATCH_RADIUS >= level->height)
    for (gint dx = -PATCH_RADIUS; dx <= PATCH_RADIUS; dx++)
      gcv_fast_add_moments (config, keypoint, dx, moments);
  else if (config->params.bit_depth > 8)
    add_moments (level->gray, 16, x, y, moments);
  else
    add_moments (level->gray, 8, x, y, moments);
  return gcv_fast_angle (moments);
}
