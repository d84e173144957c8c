/* The segmentation tree: CUDA against the reference, and what every cut must satisfy. */
#include <gcv/segtree.h>
#include <gcv/sgm.h>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

typedef enum {
  SCENE_NOISE,
  SCENE_BLOCKS,
  SCENE_FLAT,
  SCENE_RAMP,
  SCENE_CHECKERBOARD,
  N_SCENES
} Scene;
enum { SUMMARY, LABELS, BASE_LABELS, PARENTS, REGIONS, N_RESULTS };

typedef struct {
  gint width, height;
  GcvSegtreeParams params;
} Case;

/* Each result is held in an image of 16-bit samples. */
typedef struct {
  Image *parts[N_RESULTS];
} Results;

static void
results_clear (Results *results)
{
  for (gint i = 0; i < N_RESULTS; i++)
    image_free (results->parts[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Results, results_clear)

static Image *
draw (const Case *c, Scene scene, GRand *random)
{
  const gint channels = c->params.channels;
  Image *picture = image_new (c->width * channels, c->height, 1, between (random, 0, 5));

  for (gint y = 0; y < c->height; y++)
    for (gint i = 0; i < picture->width; i++) {
      const gint x = i / channels;
      const gint values[N_SCENES] = { between (random, 0, 255),
        (x / 9 * 37 + y / 7 * 91 + i % channels * 50) % 250 + between (random, 0, 2), 99,
        (x * x / c->width + y) * 255 / (c->width + c->height), (x + y) % 2 * 255 };
      image_set (picture, i, y, values[scene]);
    }
  return picture;
}

static Case
random_case (GRand *random, gint most)
{
  Case c = { PICK (random, 1, between (random, 1, 8), between (random, 1, most),
                 between (random, 1, most)),
    PICK (random, 1, between (random, 1, 8), between (random, 1, most), between (random, 1, most)),
    GCV_SEGTREE_PARAMS_INIT };

  c.params.channels = PICK (random, 1, 3, 4);
  c.params.metric = between (random, 0, 1);
  c.params.level = PICK (random, -1, -1, -1, between (random, 0, 4), 31);
  c.params.regions
      = PICK (random, 1, 400, between (random, 1, 30), between (random, 1, c.width * c.height + 2));
  c.params.min_size = PICK (random, 0, 0, 0, 2, between (random, 1, 60), between (random, 1, 5000));
  return c;
}

static GcvSegtree *
new_tree (GcvBackend backend, const Case *c)
{
  GcvSegtree *tree = NULL;

  assert_ok (tree = gcv_segtree_new (backend, c->width, c->height, &c->params, &error));
  return tree;
}

static Results
segment (GcvSegtree *tree, GcvBackend backend, const Case *c, Image *picture, Image *disparity)
{
  const Results held = { {
      image_new (sizeof (GcvSegtreeSummary) / 2, 1, 2, 0),
      image_new (2 * c->width, c->height, 2, 2),
      image_new (2 * c->width, c->height, 2, 0),
      image_new (2 * c->width * c->height, 1, 2, 2),
      image_new ((gint) (gcv_segtree_get_capacity (tree) * sizeof (GcvRegion) / 2), 1, 2, 2),
  } };
  const GcvSegtreeResults results = { sizeof results,
    image_plane (held.parts[SUMMARY], backend).data, image_plane (held.parts[LABELS], backend),
    image_plane (held.parts[BASE_LABELS], backend), image_plane (held.parts[PARENTS], backend).data,
    image_plane (held.parts[REGIONS], backend).data };

  assert_ok (gcv_segtree_segment (tree, image_plane (picture, backend),
      disparity ? image_plane (disparity, backend) : (GcvPlane){ 0 }, &results, NULL, &error));
  for (gint i = 0; i < N_RESULTS; i++)
    image_fetch (held.parts[i]);
  return held;
}

static void
compare_backends (const Case *c, Scene scene, GRand *random, gint index)
{
  g_autoptr (GcvSegtree) reference = new_tree (GCV_BACKEND_CPU, c);
  g_autoptr (GcvSegtree) tuned = new_tree (GCV_BACKEND_CUDA, c);
  g_autoptr (Image) disparity = image_new (c->width, c->height, 2, 1);

  for (gint i = 0; i < c->width * c->height; i++)
    image_set (disparity, i % c->width, i / c->width,
        PICK (random, GCV_DISPARITY_HOLE, between (random, -32752, 32752)));
  for (gint frame = 0; frame < 2; frame++) {
    g_autoptr (Image) picture = draw (c, frame == 0 ? SCENE_BLOCKS : scene, random);
    g_auto (Results) expected
        = segment (reference, GCV_BACKEND_CPU, c, picture, frame == 0 ? NULL : disparity);
    g_auto (Results) actual
        = segment (tuned, GCV_BACKEND_CUDA, c, picture, frame == 0 ? NULL : disparity);

    for (gint i = 0; i < N_RESULTS; i++) {
      g_autofree gchar *context = g_strdup_printf (
          "case %d, frame %d, result %d: %dx%d scene=%d metric=%d level=%d regions=%d min-size=%d",
          index, frame, i, c->width, c->height, scene, c->params.metric, c->params.level,
          c->params.regions, c->params.min_size);
      assert_images_equal (actual.parts[i], expected.parts[i], context);
    }
  }
}

static void
test_cuda_random (void)
{
  if (!require_gpu ())
    return;
  for (gint index = 0; index < random_cases (300); index++) {
    g_autoptr (GRand) random = case_random (index);
    const Case c = random_case (random, 200);

    compare_backends (&c, index % N_SCENES, random, index);
  }
}

static void
test_cuda_large (void)
{
  static const gint sizes[][2] = { { GCV_MAX_SIZE, 1 }, { 1, GCV_MAX_SIZE }, { 901, 603 } };

  if (!require_gpu ())
    return;
  for (gint index = 0; index < random_cases (2 * 3 * N_SCENES); index++) {
    g_autoptr (GRand) random = case_random (index);
    Case c = { sizes[index % 3][0], sizes[index % 3][1], GCV_SEGTREE_PARAMS_INIT };

    c.params.metric = index % 2;
    c.params.min_size = PICK (random, 0, 0, 30);
    compare_backends (&c, index % N_SCENES, random, index);
  }
}

static void
test_cuts (void)
{
  for (gint index = 0; index < 1000; index++) {
    g_autoptr (GRand) random = case_random (index);
    const Case c = random_case (random, 70);
    const guint pixels = c.width * c.height;
    g_autoptr (Image) picture = draw (&c, index % N_SCENES, random);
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
    const Case c = { 5, 1, { sizeof c.params, 1, GCV_SEGTREE_METRIC_EDGE, -1, regions, 0 } };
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
  g_test_add_func ("/segtree/cuda/random", test_cuda_random);
  g_test_add_func ("/segtree/cuda/large", test_cuda_large);
}
