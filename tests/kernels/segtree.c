/* The segmentation tree: each backend against the reference, and what every cut must satisfy. */
#include <gcv/sgm.h>

#include "kernels/segtree_cases.h"
#include "kernels/suites.h"

static void
compare_with_reference (GcvBackend backend, const Case *c, Scene scene, GRand *random, gint index)
{
  g_autoptr (GcvSegtree) reference = new_tree (GCV_BACKEND_REFERENCE, c);
  g_autoptr (GcvSegtree) tuned = new_tree (backend, c);
  g_autoptr (Image) disparity = image_new (c->width, c->height, 2, 1);

  for (gint i = 0; i < c->width * c->height; i++)
    image_set (disparity, i % c->width, i / c->width,
        PICK (random, GCV_DISPARITY_HOLE, between (random, -32752, 32752)));
  for (gint frame = 0; frame < 2; frame++) {
    g_autoptr (Image) picture = draw_scene (c, frame == 0 ? SCENE_BLOCKS : scene, random);
    g_auto (Results) expected
        = segment (reference, GCV_BACKEND_REFERENCE, c, picture, frame == 0 ? NULL : disparity);
    g_auto (Results) actual = segment (tuned, backend, c, picture, frame == 0 ? NULL : disparity);

    assert_results_equal (&actual, &expected, c, index, frame);
  }
}

static void
test_random (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (300); index++) {
    g_autoptr (GRand) random = case_random (index);
    const Case c = random_cut (random, 200);

    compare_with_reference (backend, &c, index % N_SCENES, random, index);
  }
}

static void
test_large (GcvBackend backend)
{
  static const gint sizes[][2] = { { GCV_MAX_SIZE, 1 }, { 1, GCV_MAX_SIZE }, { 901, 603 } };

  for (gint index = 0; index < random_cases (2 * 3 * N_SCENES); index++) {
    g_autoptr (GRand) random = case_random (index);
    Case c = { sizes[index % 3][0], sizes[index % 3][1], GCV_SEGTREE_PARAMS_INIT };

    c.params.metric = index % 2;
    c.params.min_size = PICK (random, 0, 0, 30);
    compare_with_reference (backend, &c, index % N_SCENES, random, index);
  }
}

static void
test_cuts (void)
{
  for (gint index = 0; index < 1000; index++) {
    g_autoptr (GRand) random = case_random (index);
    const Case c = random_cut (random, 70);
    const guint pixels = c.width * c.height;
    g_autoptr (Image) picture = draw_scene (&c, index % N_SCENES, random);
    g_autoptr (GcvSegtree) tree = new_tree (GCV_BACKEND_CPU, &c);
    g_auto (Results) results = segment (tree, GCV_BACKEND_CPU, &c, picture, NULL);
    const GcvSegtreeSummary *summary = results.parts[SUMMARY]->host.data;
    const GcvRegion *regions = results.parts[REGIONS]->host.data;
    const guint asked = c.params.level < 0
        ? MIN ((guint) c.params.regions, pixels)
        : summary->level_regions[MIN ((guint) c.params.level, summary->n_levels - 1)];
    guint covered = 0;

    g_assert_cmpuint (summary->level_regions[summary->n_levels - 1], ==, 1);
    g_assert_cmpuint (summary->n_regions, <=, asked);
    if (c.params.min_size <= 1
        || (c.params.level < 0 && (guint64) asked * c.params.min_size * 10 <= pixels))
      g_assert_cmpuint (summary->n_regions, ==, asked);
    for (guint i = 0; i < summary->n_regions; i++) {
      g_assert_cmpuint (regions[i].area, >=, CLAMP ((guint) c.params.min_size, 1, pixels));
      covered += regions[i].area;
    }
    g_assert_cmpuint (covered, ==, pixels);
  }
}

/* The first round has three merges, across steps of 1, 2 and 3. */
static void
test_lightest_merges_come_first (void)
{
  static const guint8 row[] = { 10, 12, 50, 51, 54 };
  static const guint32 expected[][5] = { { 0, 0, 0, 0, 0 }, { 0, 0, 1, 1, 1 }, { 0, 0, 1, 1, 2 },
    { 0, 1, 2, 2, 3 }, { 0, 1, 2, 3, 4 } };
  g_autoptr (Image) picture = image_new (5, 1, 1, 0);

  for (gint x = 0; x < 5; x++)
    image_set (picture, x, 0, row[x]);
  for (gint regions = 1; regions <= 5; regions++) {
    const Case c
        = { 5, 1, { sizeof c.params, 1, GCV_SEGTREE_METRIC_EDGE, -1, regions, 0, 0, FALSE } };
    g_autoptr (GcvSegtree) tree = new_tree (GCV_BACKEND_CPU, &c);
    g_auto (Results) results = segment (tree, GCV_BACKEND_CPU, &c, picture, NULL);

    g_assert_cmpmem (results.parts[LABELS]->host.data, sizeof *expected, expected[regions - 1],
        sizeof *expected);
  }
}

void
add_segtree_tests (void)
{
  g_test_add_func ("/segtree/cuts", test_cuts);
  g_test_add_func ("/segtree/lightest-merges-come-first", test_lightest_merges_come_first);
  add_for_variants ("/segtree/random", test_random);
  add_for_variants ("/segtree/large", test_large);
}
