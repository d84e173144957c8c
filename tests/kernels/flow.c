/* The point tracker and its pyramids. */
#include "flow/flow.h"

#include <math.h>

#include "kernels/suites.h"
#include "support/shot.h"
#include "support/testing.h"

/* A pyramid whose levels are images, so that the host can read them. */
typedef struct {
  Image *images[GCV_MAX_PYRAMID_LEVELS];
  GcvPyramid pyramid;
} Levels;

static void
clear_levels (Levels *levels)
{
  for (gint i = 1; i < levels->pyramid.n_levels; i++)
    image_free (levels->images[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Levels, clear_levels)

static Levels
build_levels (GcvBackend backend, Image *picture, gint count)
{
  Levels levels = { { picture }, { .n_levels = count } };

  for (gint i = 0, width = picture->width, height = picture->height; i < count;
       i++, width = (width + 1) / 2, height = (height + 1) / 2) {
    if (i > 0)
      levels.images[i] = image_new (width, height, 1, i % 3);
    levels.pyramid.levels[i] = (GcvLevel){ image_plane (levels.images[i], backend), width, height };
  }
  assert_ok (gcv_pyramids_build (backend, &levels.pyramid, 1, NULL, &error));
  return levels;
}

static gint
halved (const Image *below, gint x, gint y)
{
  static const gint weights[] = { 1, 3, 3, 1 };
  gint sum = 0;

  for (gint row = 0; row < 4; row++)
    for (gint column = 0; column < 4; column++)
      sum += weights[row] * weights[column]
          * image_get (below, CLAMP (2 * x - 1 + column, 0, below->width - 1),
              CLAMP (2 * y - 1 + row, 0, below->height - 1));
  return (sum + 32) / 64;
}

/* Noise, or black and white, which gives the greatest sums. */
static Image *
new_noise (GRand *random, gint width, gint height)
{
  Image *image = image_new (width, height, 1, between (random, 0, 5));
  const gint grain = PICK (random, 0, 1, 2);

  for (gint y = 0; y < height; y++)
    for (gint x = 0; x < width; x++)
      image_set (
          image, x, y, grain ? 255 * ((x / grain + y / grain) % 2) : between (random, 0, 255));
  return image;
}

static void
test_pyramid (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (40); index++) {
    g_autoptr (GRand) random = case_random (index);
    const gint width = between (random, 1, 90), height = between (random, 1, 50);
    g_autoptr (Image) picture = new_noise (random, width, height);
    g_auto (Levels) levels = build_levels (backend, picture, GCV_MAX_PYRAMID_LEVELS);

    for (gint i = 1; i < GCV_MAX_PYRAMID_LEVELS; i++) {
      image_fetch (levels.images[i]);
      for (gint y = 0; y < levels.images[i]->height; y++)
        for (gint x = 0; x < levels.images[i]->width; x++)
          g_assert_cmpint (
              image_get (levels.images[i], x, y), ==, halved (levels.images[i - 1], x, y));
    }
  }
}

/* Returns the points afterwards. */
static Image *
follow (GcvBackend backend, Image *from, Image *to, gint n_levels, gint window,
    const GcvFlowPoint *points, gint count)
{
  g_auto (Levels) first = build_levels (backend, from, n_levels);
  g_auto (Levels) second = build_levels (backend, to, n_levels);
  Image *result = image_new_array (points, count * sizeof *points);
  const GcvFlowArgs args
      = { first.pyramid, second.pyramid, window, image_plane (result, backend).data };

  assert_ok (gcv_flow_follow (backend, &args, count, NULL, &error));
  image_fetch (result);
  return result;
}

static void
scatter (GRand *random, const Image *picture, gint margin, GcvFlowPoint *points, gint count)
{
  for (gint i = 0; i < count; i++) {
    const gint least = margin * GCV_FLOW_SCALE;
    const gint x = between (random, least, (picture->width - 1) * GCV_FLOW_SCALE - least);
    const gint y = between (random, least, (picture->height - 1) * GCV_FLOW_SCALE - least);

    points[i] = (GcvFlowPoint){ { x, y }, { x, y }, .is_alive = TRUE };
  }
}

static void
test_finds_a_motion (GcvBackend backend)
{
  GcvFlowPoint points[50];
  const gint count = G_N_ELEMENTS (points);

  for (gint index = 0; index < random_cases (8); index++) {
    g_autoptr (GRand) random = case_random (index);
    Shot shot = shot_new (200, 160, g_rand_int (random));
    g_autoptr (Image) before = shot_render (&shot, 0, 0);
    gint near = 0;

    shot.frame++;
    shot.pan_x = g_rand_double_range (random, -6, 6);
    shot.pan_y = g_rand_double_range (random, -6, 6);
    shot.contrast[0] *= 0.7;
    shot.brightness += 30;
    g_autoptr (Image) after = shot_render (&shot, 0, 3);
    scatter (random, before, 20, points, count);

    g_autoptr (Image) result = follow (backend, before, after, 3, 15, points, count);
    for (const GcvFlowPoint *p = result->host.data, *end = p + count; p < end; p++)
      near += p->is_alive && p->correlation > 0.9
          && hypot ((p->from.x - p->to.x) / (gdouble) GCV_FLOW_SCALE - shot.pan_x,
                 (p->from.y - p->to.y) / (gdouble) GCV_FLOW_SCALE - shot.pan_y)
              < 0.2;
    g_assert_cmpint (near, >=, count * 3 / 4);
  }
}

static void
test_needs_a_corner (GcvBackend backend)
{
  g_autoptr (Image) picture = image_new (64, 64, 1, 0);
  /* A bright quarter: its corner, its edge, its inside, and a point that is not to be followed. */
  GcvFlowPoint points[]
      = { { .from = { 32, 32 }, .is_alive = TRUE }, { .from = { 32, 50 }, .is_alive = TRUE },
          { .from = { 50, 50 }, .is_alive = TRUE }, { .from = { 32, 32 } } };

  for (gint i = 0; i < 64 * 64; i++)
    image_set (picture, i % 64, i / 64, i % 64 >= 32 && i / 64 >= 32 ? 200 : 20);
  for (GcvFlowPoint *p = points; p < points + 4; p++)
    p->to = p->from = (GcvFlowPlace){ p->from.x * GCV_FLOW_SCALE, p->from.y * GCV_FLOW_SCALE };

  g_autoptr (Image) result = follow (backend, picture, picture, 2, 9, points, 4);
  for (gint i = 0; i < 4; i++)
    g_assert_cmpint (((const GcvFlowPoint *) result->host.data)[i].is_alive, ==, i == 0);
}

static void
test_equals_reference (GcvBackend backend)
{
  GcvFlowPoint points[33];

  for (gint index = 0; index < random_cases (60); index++) {
    g_autoptr (GRand) random = case_random (index);
    const gint width = between (random, 1, 120), height = between (random, 1, 90);
    const gint count = between (random, 1, G_N_ELEMENTS (points)), levels = between (random, 1, 5);
    const gint window = 2 * between (random, 1, GCV_FLOW_MAX_WINDOW / 2) + 1;
    Shot shot = shot_new (width, height, index);
    g_autofree gchar *context = g_strdup_printf ("case %d", index);

    shot.disparity = -5;
    g_autoptr (Image) from
        = index % 4 ? shot_render (&shot, 0, 1) : new_noise (random, width, height);
    g_autoptr (Image) to
        = index % 4 ? shot_render (&shot, 1, 2) : new_noise (random, width, height);
    scatter (random, from, 0, points, count);

    g_autoptr (Image) actual = follow (backend, from, to, levels, window, points, count);
    g_autoptr (Image) expected
        = follow (GCV_BACKEND_REFERENCE, from, to, levels, window, points, count);
    assert_images_equal (actual, expected, context);
  }
}

void
add_flow_tests (void)
{
  add_for_variants ("/flow/pyramid", test_pyramid);
  add_for_backends ("/flow/finds-a-motion", test_finds_a_motion);
  add_for_backends ("/flow/needs-a-corner", test_needs_a_corner);
  add_for_variants ("/flow/equals-reference", test_equals_reference);
}
