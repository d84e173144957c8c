#include "support/shot.h"

#include <math.h>

Shot
shot_new (gint width, gint height, guint32 scene)
{
  return (Shot){ width, height, 8, scene, .disparity = 6, .contrast = { 110, 100 },
    .brightness = 120, .noise = 2 };
}

/* From -1 to 1. */
static gdouble
hash (guint32 x, guint32 y, guint32 seed)
{
  guint32 bits = x * 0x9e3779b1U + y * 0x85ebca77U + seed * 0xc2b2ae3dU;

  bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
  bits = (bits ^ bits >> 13) * 0x297a2d39U;
  return (bits >> 8) / (gdouble) (1 << 23) - 1;
}

static gdouble
blend (gdouble a, gdouble b, gdouble t)
{
  return a + (b - a) * t * t * (3 - 2 * t);
}

static gdouble
smooth_noise (gdouble x, gdouble y, guint32 seed)
{
  const gdouble origin = 10000;
  const guint32 column = (guint32) (x + origin), row = (guint32) (y + origin);
  const gdouble across = x + origin - column;

  return blend (blend (hash (column, row, seed), hash (column + 1, row, seed), across),
      blend (hash (column, row + 1, seed), hash (column + 1, row + 1, seed), across),
      y + origin - row);
}

/* Fine and coarse detail. Like a real scene, it is calm in places. */
static gdouble
texture (gdouble x, gdouble y, guint32 seed)
{
  const gdouble strength = 0.5 + smooth_noise (x / 37, y / 37, 3 * seed);

  return CLAMP (strength, 0.1, 1) / 2
      * (smooth_noise (x / 2.7, y / 2.7, 3 * seed + 1)
          + smooth_noise (x / 7.3, y / 7.3, 3 * seed + 2));
}

void
find_source (const GcvCorrection *c, gint width, gint height, gdouble *x, gdouble *y)
{
  const gdouble u = *x - (width - 1) / 2.0, v = *y - (height - 1) / 2.0;

  *x += c->scale * u - c->roll * v;
  *y += c->shift + c->roll * u + (c->scale + c->keystone_x * u + c->keystone_y * v) * v;
}

/* From a pixel of the right view to the same point in the left one. */
static void
find_in_left (const Shot *shot, gdouble *x, gdouble *y)
{
  const gdouble seen_x = *x, seen_y = *y;

  for (gint round = 0; round < 2; round++) {
    gdouble source_x = *x, source_y = *y;

    find_source (&shot->error, shot->width, shot->height, &source_x, &source_y);
    *x += seen_x - source_x;
    *y += seen_y - source_y;
  }
  *x += shot->disparity + 10 * *y / shot->height;
}

static gdouble
look (const Shot *shot, gint side, gdouble x, gdouble y)
{
  if (side == 1)
    find_in_left (shot, &x, &y);

  const gdouble mover_y = y - side * shot->mover_rows;
  if (MAX (fabs (2 * x / shot->width - 1), fabs (2 * mover_y / shot->height - 1))
      < shot->mover_size)
    return texture (x, mover_y, ~shot->scene);
  return texture (x + shot->pan_x, y + shot->pan_y, shot->scene);
}

/* The right view's outline is the left one's, some rows lower. */
static gboolean
is_in_border (const Shot *shot, gint side, gint x, gint y)
{
  const gdouble u = 2.0 * (x + 7 * side) / shot->width - 1,
                v = 2.0 * (y - 3 * side) / shot->height - 1;

  return shot->border > 0
      && (fabs (u) > 1 - shot->border * (2 - v * v) || fabs (v) > 1 - shot->border * (2 - u * u));
}

Image *
shot_render (const Shot *shot, gint side, gint padding)
{
  Image *view = image_new (shot->width, shot->height, shot->bit_depth > 8 ? 2 : 1, padding);

  for (gint y = 0; y < shot->height; y++)
    for (gint x = 0; x < shot->width; x++) {
      const gdouble gray = shot->brightness + shot->contrast[side] * look (shot, side, x, y)
          + shot->noise * hash (x, y, 1000003 * (2 * shot->frame + side + 1));
      const gint sample = (gint) (CLAMP (gray, 0, 255) * (1 << (shot->bit_depth - 8)) + 0.5);

      image_set (view, x, y, is_in_border (shot, side, x, y) ? 0 : sample);
    }
  return view;
}

GcvCorrection
random_rig_error (GRand *random)
{
  GcvCorrection error = { 0 };

  error.shift = g_rand_double_range (random, -4, 4);
  error.roll = g_rand_double_range (random, -0.3, 0.3) * G_PI / 180;
  error.scale = g_rand_double_range (random, -0.005, 0.005);
  return error;
}

gdouble
rows_between (const GcvCorrection *a, const GcvCorrection *b, gint width, gint height)
{
  gdouble most = 0;

  for (gint row = 1; row < 10; row += 4)
    for (gint column = 1; column < 10; column += 4) {
      gdouble x[2], y[2];

      x[0] = x[1] = width * column / 10.0;
      y[0] = y[1] = height * row / 10.0;
      find_source (a, width, height, &x[0], &y[0]);
      find_source (b, width, height, &x[1], &y[1]);
      most = MAX (most, fabs (y[0] - y[1]));
    }
  return most;
}
