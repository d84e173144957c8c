/* The cut under `compactness` and `temporal`. */
#include <math.h>

#include "kernels/segtree_cases.h"
#include "kernels/suites.h"

#define FRAMES 5

static guint32
label_at (const Results *results, gint x, gint y)
{
  return GCV_ROW (const guint32, results->parts[LABELS]->host, y)[x];
}

static guint
count_of (const Results *results)
{
  return ((const GcvSegtreeSummary *) results->parts[SUMMARY]->host.data)->n_regions;
}

static const GcvRegion *
region_of (const Results *results, guint32 label)
{
  return (const GcvRegion *) results->parts[REGIONS]->host.data + label;
}

static void
replace_results (Results *results, Results fresh)
{
  results_clear (results);
  *results = fresh;
}

static Case
random_reshaped_cut (GRand *random, gint most)
{
  Case c = random_cut (random, most);

  c.params.compactness = PICK (random, 0, 0, 200, between (random, 1, 1000)) / 10.0F;
  c.params.temporal = c.params.compactness == 0 || between (random, 0, 2) > 0;
  return c;
}

/* The picture moves, brightens, gains noise and a box, or gives way to another. */
static void
advance (const Case *c, Image **picture, GRand *random)
{
  const gint channels = c->params.channels, noise = PICK (random, 0, 0, 3, 20),
             gain = PICK (random, 0, 0, 2);
  const gint dx = PICK (random, 0, 1, between (random, -9, 9)),
             dy = PICK (random, 0, between (random, -9, 9));
  const gint left = between (random, 0, c->width), top = between (random, 0, c->height),
             side = PICK (random, 0, 3, 30), shade = between (random, 0, 255);
  g_autoptr (Image) last = *picture;

  *picture = draw_scene (c, between (random, 0, N_SCENES - 1), random);
  if (between (random, 0, 5) == 0)
    return;
  for (gint y = 0; y < c->height; y++)
    for (gint i = 0; i < last->width; i++) {
      const gint x = i / channels;
      const gint moved
          = image_get (last, gcv_clamp (x + dx, 0, c->width - 1) * channels + i % channels,
              gcv_clamp (y + dy, 0, c->height - 1));
      const gboolean in_box = x >= left && x < left + side && y >= top && y < top + side;

      image_set (*picture, i, y,
          gcv_clamp ((in_box ? shade : moved) + gain + between (random, -noise, noise), 0, 255));
    }
}

static void
compare_with_reference (GcvBackend backend, const Case *c, GRand *random, gint index, gint frames)
{
  g_autoptr (GcvSegtree) reference = new_tree (GCV_BACKEND_REFERENCE, c);
  g_autoptr (GcvSegtree) tuned = new_tree (backend, c);
  g_autoptr (Image) picture = draw_scene (c, index % N_SCENES, random);

  for (gint frame = 0; frame < frames; frame++) {
    g_auto (Results) expected = segment (reference, GCV_BACKEND_REFERENCE, c, picture, NULL);
    g_auto (Results) actual = segment (tuned, backend, c, picture, NULL);

    assert_results_equal (&actual, &expected, c, index, frame);
    advance (c, &picture, random);
  }
}

static void
test_random (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (200); index++) {
    g_autoptr (GRand) random = case_random (index);
    const Case c = random_reshaped_cut (random, 150);

    compare_with_reference (backend, &c, random, index, FRAMES);
  }
}

static void
test_large (GcvBackend backend)
{
  static const gint sizes[][2] = { { GCV_MAX_SIZE, 1 }, { 1, GCV_MAX_SIZE }, { 701, 503 } };

  for (gint index = 0; index < random_cases (3 * N_SCENES); index++) {
    g_autoptr (GRand) random = case_random (index);
    Case c = random_reshaped_cut (random, 1);

    c.width = sizes[index % 3][0];
    c.height = sizes[index % 3][1];
    c.params.regions = PICK (random, 2, 400, 400, 150000);
    compare_with_reference (backend, &c, random, index, 3);
  }
}

static guint
count_connected (const Case *c, const Results *results)
{
  const gint pixels = c->width * c->height;
  g_autofree gboolean *seen = g_new0 (gboolean, pixels);
  g_autofree gint *stack = g_new (gint, pixels);
  guint count = 0;

  for (gint first = 0; first < pixels; first++) {
    gint depth = 0;

    if (seen[first])
      continue;
    count++;
    for (seen[stack[depth++] = first] = TRUE; depth > 0;) {
      const gint pixel = stack[--depth], x = pixel % c->width, y = pixel / c->width;

      for (gint i = 0; i < 4; i++) {
        const gint column = gcv_clamp (x + (i == 0) - (i == 1), 0, c->width - 1),
                   row = gcv_clamp (y + (i == 2) - (i == 3), 0, c->height - 1);

        if (!seen[row * c->width + column]
            && label_at (results, column, row) == label_at (results, x, y))
          seen[stack[depth++] = row * c->width + column] = TRUE;
      }
    }
  }
  return count;
}

static void
assert_is_a_cut (const Case *c, const Results *results, const Results *plain)
{
  const guint pixels = c->width * c->height, count = count_of (results);
  guint covered = 0;

  g_assert_cmpuint (count, <=, count_of (plain));
  if (c->params.min_size <= 1 && (c->params.level < 0 || !c->params.temporal))
    g_assert_cmpuint (count, ==, count_of (plain));
  g_assert_cmpuint (count_connected (c, results), ==, count);
  for (guint i = 0; i < count; i++) {
    g_assert_cmpuint (
        region_of (results, i)->area, >=, CLAMP ((guint) c->params.min_size, 1, pixels));
    covered += region_of (results, i)->area;
  }
  g_assert_cmpuint (covered, ==, pixels);
  assert_images_equal (results->parts[BASE_LABELS], plain->parts[BASE_LABELS], "level 0");
  assert_images_equal (results->parts[PARENTS], plain->parts[PARENTS], "parents");
}

/* Whatever the pictures do. A number's age goes on by one, or starts again. */
static void
test_cuts (void)
{
  for (gint index = 0; index < random_cases (200); index++) {
    g_autoptr (GRand) random = case_random (index);
    const Case c = random_reshaped_cut (random, 60);
    Case plain_case = c;

    plain_case.params.compactness = 0;
    plain_case.params.temporal = FALSE;
    g_autoptr (GcvSegtree) tree = new_tree (GCV_BACKEND_CPU, &c);
    g_autoptr (GcvSegtree) plain_tree = new_tree (GCV_BACKEND_CPU, &plain_case);
    g_autoptr (Image) picture = draw_scene (&c, index % N_SCENES, random);
    g_auto (Results) last = { 0 };

    for (gint frame = 0; frame < FRAMES; frame++) {
      const Results results = segment (tree, GCV_BACKEND_CPU, &c, picture, NULL);
      g_auto (Results) plain = segment (plain_tree, GCV_BACKEND_CPU, &plain_case, picture, NULL);

      assert_is_a_cut (&c, &results, &plain);
      for (guint i = 0; i < count_of (&results); i++) {
        const guint32 age = region_of (&results, i)->age;

        if (!c.params.temporal)
          g_assert_cmpuint (age, ==, 0);
        else if (age != 1)
          g_assert_true (frame > 0 && i < count_of (&last) && age == region_of (&last, i)->age + 1);
      }
      replace_results (&last, results);
      advance (&c, &picture, random);
    }
  }
}

/* Also: the first frame is cut as without `temporal`, and so is the first after a reset. */
static void
test_same_picture_same_labels (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (60); index++) {
    g_autoptr (GRand) random = case_random (index);
    Case c = random_reshaped_cut (random, 60);

    c.params.temporal = FALSE;
    g_autoptr (GcvSegtree) tree = new_tree (backend, &c);
    g_autoptr (Image) picture = draw_scene (&c, index % N_SCENES, random);
    g_autoptr (Image) other = draw_scene (&c, SCENE_NOISE, random);
    g_auto (Results) expected = segment (tree, backend, &c, picture, NULL);

    c.params.temporal = TRUE;
    assert_ok (gcv_segtree_configure (tree, c.width, c.height, &c.params, &error));
    Results forgotten = segment (tree, backend, &c, other, NULL);
    results_clear (&forgotten);
    gcv_segtree_reset (tree);
    for (guint frame = 1; frame <= 3; frame++) {
      assert_ok (gcv_segtree_configure (tree, c.width, c.height, &c.params, &error));
      g_auto (Results) results = segment (tree, backend, &c, picture, NULL);

      assert_images_equal (results.parts[LABELS], expected.parts[LABELS], "labels");
      for (guint i = 0; i < count_of (&results); i++)
        g_assert_cmpuint (region_of (&results, i)->age, ==, frame);
    }
  }
}

static void
test_flat_picture_gives_a_grid (GcvBackend backend)
{
  g_autoptr (GRand) random = case_random (0);
  const Case c
      = { 80, 50, { sizeof c.params, 1, GCV_SEGTREE_METRIC_REGION, -1, 40, 0, 20, FALSE } };
  g_autoptr (GcvSegtree) tree = new_tree (backend, &c);
  g_autoptr (Image) picture = draw_scene (&c, SCENE_FLAT, random);
  g_auto (Results) results = segment (tree, backend, &c, picture, NULL);

  for (gint i = 0; i < c.width * c.height; i++)
    g_assert_cmpuint (label_at (&results, i % 80, i / 80), ==, i / 800 * 8 + i % 80 / 10);
}

/* A grey mosaic seen from @pan, with a red square of 20 pixels at @box unless that is negative. */
typedef struct {
  gint pan, box, gain, noise;
} View;

static const Case mosaic
    = { 144, 96, { sizeof mosaic.params, 3, GCV_SEGTREE_METRIC_REGION, -1, 120, 0, 0, TRUE } };
#define BOX_TOP 37
#define BOX_SIDE 20

static gboolean
is_in_box (View view, gint x, gint y)
{
  return view.box >= 0 && x >= view.box && x < view.box + BOX_SIDE && y >= BOX_TOP
      && y < BOX_TOP + BOX_SIDE;
}

static Results
look (GcvSegtree *tree, GcvBackend backend, View view, GRand *random)
{
  g_autoptr (Image) picture = image_new (3 * mosaic.width, mosaic.height, 1, 0);

  for (gint y = 0; y < mosaic.height; y++)
    for (gint x = 0; x < mosaic.width; x++) {
      const gint u = x + view.pan, column = (u + y / 4) / 15, row = (y + u / 6) / 13;
      const gint gray = 40 + (column * 67 + row * 29 + column * row * 11) % 150
          + (u * u + y * u) % 7 + view.gain + between (random, -view.noise, view.noise);

      for (gint i = 0; i < 3; i++)
        image_set (picture, 3 * x + i, y, is_in_box (view, x, y) ? 230 * (i == 0) : gray);
    }
  return segment (tree, backend, &mosaic, picture, NULL);
}

/* In percent, of the pixels that both frames show. */
static gint
share_kept (const Results *before, const Results *after, gint pan)
{
  gint kept = 0;

  for (gint y = 0; y < mosaic.height; y++)
    for (gint x = pan; x < mosaic.width; x++)
      kept += label_at (before, x, y) == label_at (after, x - pan, y);
  return 100 * kept / ((mosaic.width - pan) * mosaic.height);
}

static void
test_numbers_stay (GcvBackend backend)
{
  /* By how much each frame differs from the last. */
  static const View steps[]
      = { { .noise = 3 }, { .gain = 3 }, { .pan = 1 }, { .pan = 6, .noise = 2 } };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (steps); i++) {
    g_autoptr (GRand) random = case_random (0);
    const View step = steps[i / 2];
    Case c = mosaic;

    c.params.compactness = i % 2 ? 10 : 0;
    g_autoptr (GcvSegtree) tree = new_tree (backend, &c);
    g_auto (Results) last = { 0 };

    for (gint frame = 0; frame < 8; frame++) {
      const Results results = look (
          tree, backend, (View){ frame * step.pan, -1, frame * step.gain, step.noise }, random);

      if (frame > 0)
        g_assert_cmpint (share_kept (&last, &results, step.pan), >=, step.pan > 0 ? 85 : 97);
      replace_results (&last, results);
    }
  }
}

/* Regions shrink under the minimum as they leave the picture, and others must take their place. */
static void
test_count_recovers (GcvBackend backend)
{
  g_autoptr (GRand) random = case_random (0);
  Case c = mosaic;
  guint total = 0;

  c.params.regions = 20;
  c.params.min_size = 60;
  g_autoptr (GcvSegtree) tree = new_tree (backend, &c);
  for (gint frame = 0; frame < 60; frame++) {
    g_auto (Results) results = look (tree, backend, (View){ 3 * frame, -1, 0, 2 }, random);

    total += frame >= 40 ? count_of (&results) : 0;
  }
  g_assert_cmpuint (total / 20, >=, c.params.regions - 1);
}

/* The regions of the square hold nothing else, and have been there for @age frames. */
static void
assert_box_is_outlined (const Results *results, View view, guint age)
{
  for (gint i = 0; i < mosaic.width * mosaic.height; i++) {
    const gint x = i % mosaic.width, y = i / mosaic.width;
    const GcvRegion *region = region_of (results, label_at (results, x, y));

    g_assert_cmpint (region->red == 230 && region->green == 0, ==, is_in_box (view, x, y));
    if (is_in_box (view, x, y))
      g_assert_cmpuint (region->age, ==, age);
  }
}

/* A square appears, moves, and is gone again, each in the very frame. */
static void
test_follows_an_object (GcvBackend backend)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GcvSegtree) tree = new_tree (backend, &mosaic);
  g_auto (Results) empty = look (tree, backend, (View){ .box = -1 }, random);
  View view = { .box = 21 };
  g_auto (Results) last = look (tree, backend, view, random);

  assert_box_is_outlined (&last, view, 1);
  g_assert_cmpint (share_kept (&empty, &last, 0), >=, 85);
  for (guint age = 2; age < 12; age++) {
    view.box += 3;
    replace_results (&last, look (tree, backend, view, random));
    assert_box_is_outlined (&last, view, age);
  }

  g_auto (Results) gone = look (tree, backend, (View){ .box = -1 }, random);
  for (guint i = 0; i < count_of (&last); i++)
    if (region_of (&last, i)->green == 0)
      g_assert_cmpuint (region_of (&gone, i)->age, ==, 1);
}

static void
test_refusals (void)
{
  GcvSegtreeParams params = GCV_SEGTREE_PARAMS_INIT;

  params.temporal = TRUE;
  assert_fails (gcv_segtree_new_for_graph (GCV_BACKEND_CPU, 5, 5, &params, &error),
      GCV_ERROR_SETTINGS, "need a picture");
  params.compactness = NAN;
  assert_fails (gcv_segtree_new (GCV_BACKEND_CPU, 5, 5, &params, &error), GCV_ERROR_SETTINGS,
      "compactness is nan");
}

void
add_reshape_tests (void)
{
  g_test_add_func ("/reshape/cuts", test_cuts);
  add_for_backends ("/reshape/same-picture-same-labels", test_same_picture_same_labels);
  add_for_backends ("/reshape/flat-picture-gives-a-grid", test_flat_picture_gives_a_grid);
  add_for_backends ("/reshape/numbers-stay", test_numbers_stay);
  add_for_backends ("/reshape/count-recovers", test_count_recovers);
  add_for_backends ("/reshape/follows-an-object", test_follows_an_object);
  g_test_add_func ("/reshape/refusals", test_refusals);
  add_for_variants ("/reshape/random", test_random);
  add_for_variants ("/reshape/large", test_large);
}
