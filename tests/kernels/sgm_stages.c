/* The single stages of SGM: chained against a model and the fused matcher, and on a caller's own
 * costs. */
#include <gcv/sgm_stages.h>

#include "kernels/sgm_model.h"
#include "kernels/suites.h"
#include "support/testing.h"

static Image *
new_volume (const Case *c, gint sample_size)
{
  return image_new (c->params.num_disparities, c->width * c->height, sample_size, 0);
}

/* The CPU's matcher is this same chain, so the two could be wrong alike. The model tells. */
static void
chain_stages (const Case *c, GcvBackend backend, gboolean path_by_path, Image *views[2],
    Image *disparity, Image *confidence, const gchar *context)
{
  g_autoptr (GcvSgmStages) stages = NULL;
  g_autoptr (Image) census_memory
      = image_new_array (NULL, 2 * sizeof (guint64) * c->width * c->height);
  g_autoptr (Image) cost_memory = new_volume (c, 1);
  g_autoptr (Image) sum_memory = new_volume (c, 2);
  guint64 *left_census = image_plane (census_memory, backend).data,
          *right_census = left_census + c->width * c->height;
  guint8 *costs = image_plane (cost_memory, backend).data;
  guint16 *sums = image_plane (sum_memory, backend).data;
  const GcvPlane left = image_plane (views[0], backend);

  assert_ok (stages = gcv_sgm_stages_new (backend, c->width, c->height, &c->params, &error));
  assert_ok (gcv_sgm_stages_census (stages, left, left_census, NULL, &error)
      && gcv_sgm_stages_census (stages, image_plane (views[1], backend), right_census, NULL, &error)
      && gcv_sgm_stages_costs (stages, left_census, right_census, costs, NULL, &error));
  for (gint i = 0; path_by_path && i < c->params.paths; i++)
    assert_ok (gcv_sgm_stages_path (stages, costs, left, path_directions[i][0],
        path_directions[i][1], i > 0, sums, NULL, &error));
  assert_ok ((path_by_path || gcv_sgm_stages_sum (stages, costs, left, sums, NULL, &error))
      && gcv_sgm_stages_winner (stages, sums, image_plane (disparity, backend),
          image_plane (confidence, backend), NULL, &error));
  image_fetch (disparity);
  image_fetch (confidence);
  image_fetch (sum_memory);

  g_autoptr (Image) expected_sums = model_sums (c, views[0], views[1]);
  assert_images_equal (sum_memory, expected_sums, context);
}

static void
test_chain_equals_fused (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (60); index++) {
    g_autoptr (GRand) random = case_random (index);
    const Case c = { between (random, 1, 90), between (random, 1, 40), random_params (random) };
    g_autofree gchar *context = describe (&c, index);
    g_autoptr (GcvSgm) fused = new_matcher (backend, &c);
    g_autoptr (Image) left = image_new (c.width, c.height, gcv_sample_size (c.params.bit_depth), 3);
    g_autoptr (Image) right = image_new (c.width, c.height, left->sample_size, 0);
    g_autoptr (Image) disparity = image_new (c.width, c.height, 2, 1);
    g_autoptr (Image) expected_disparity = image_new (c.width, c.height, 2, 1);
    g_autoptr (Image) confidence = image_new (c.width, c.height, 1, 2);
    g_autoptr (Image) expected_confidence = image_new (c.width, c.height, 1, 2);

    draw_pair (SCENE_PATCHES, random, &c.params, left, right);
    match (fused, backend, left, right, expected_disparity, expected_confidence);
    chain_stages (
        &c, backend, index % 2, (Image *[]){ left, right }, disparity, confidence, context);
    assert_images_equal (disparity, expected_disparity, context);
    assert_images_equal (confidence, expected_confidence, context);
  }
}

static void
assert_follows_recurrence (const Case *c, const Image *costs, const Image *path, gint dx, gint dy)
{
  for (gint pixel = 0; pixel < c->width * c->height; pixel++) {
    const gint x = pixel % c->width - dx, y = pixel / c->width - dy;
    const gboolean starts = x < 0 || x >= c->width || y < 0 || y >= c->height;

    for (gint d = 0; d < costs->width; d++) {
      gint best = starts ? 0 : G_MAXINT, least = best;

      for (gint from = 0; !starts && from < costs->width; from++) {
        const gint before = image_get (path, from, y * c->width + x);

        least = MIN (least, before);
        best = MIN (best,
            before
                + (from == d                  ? 0
                        : ABS (from - d) == 1 ? c->params.p1
                                              : c->params.p2));
      }
      g_assert_cmpint (image_get (path, d, pixel), ==, image_get (costs, d, pixel) + best - least);
    }
  }
}

static void
test_own_costs (GcvBackend backend)
{
  g_autoptr (GRand) random = case_random (0);
  const Case c = { 13, 9, { sizeof c.params, 8, 37, -4, .paths = 4, .p1 = 30, .p2 = 255 } };
  g_autoptr (GcvSgmStages) stages = NULL;
  g_autoptr (Image) costs = new_volume (&c, 1);
  g_autoptr (Image) path = new_volume (&c, 2);
  g_autoptr (Image) ratios = image_new (2 * c.width, c.height, 2, 2);

  for (gint i = 0; i < costs->width * costs->height; i++)
    image_set (
        costs, i % costs->width, i / costs->width, PICK (random, 0, 255, between (random, 0, 255)));
  assert_ok (stages = gcv_sgm_stages_new (backend, c.width, c.height, &c.params, &error));
  for (gint i = 0; i < 8; i++) {
    assert_ok (gcv_sgm_stages_path (stages, image_plane (costs, backend).data, (GcvPlane){ 0 },
        path_directions[i][0], path_directions[i][1], FALSE, image_plane (path, backend).data, NULL,
        &error));
    image_fetch (path);
    assert_follows_recurrence (&c, costs, path, path_directions[i][0], path_directions[i][1]);
  }
  g_assert_false (gcv_sgm_stages_path (
      stages, costs->host.data, (GcvPlane){ 0 }, 0, 0, FALSE, path->host.data, NULL, NULL));

  assert_ok (gcv_sgm_stages_winner_float (
      stages, image_plane (path, backend).data, image_plane (ratios, backend), NULL, &error));
  image_fetch (ratios);
  for (gint pixel = 0; pixel < c.width * c.height; pixel++) {
    gint winner = 0;

    for (gint d = 0; d < path->width; d++)
      winner = image_get (path, d, pixel) < image_get (path, winner, pixel) ? d : winner;
    g_assert_cmpfloat (GCV_ROW (gfloat, ratios->host, pixel / c.width)[pixel % c.width], ==,
        (gfloat) (winner - 4) / 37);
  }
}

void
add_sgm_stage_tests (void)
{
  add_for_backends ("/sgm-stages/chain-equals-fused", test_chain_equals_fused);
  add_for_backends ("/sgm-stages/own-costs", test_own_costs);
}
