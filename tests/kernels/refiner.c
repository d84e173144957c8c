/* The refiner, through its public interface. */
#include <gcv/refiner.h>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

#define WIDTH 64
#define HEIGHT 24
/* A near object starts at this column, and matching has spread it two columns to the left. */
#define EDGE 30
#define FRINGE 2
#define FAR (5 * GCV_DISPARITY_SCALE)
#define NEAR (20 * GCV_DISPARITY_SCALE)
#define CONFIDENCE 200

static gint
matched_at (gint x, gint y)
{
  if ((x >= 10 && x < 14) || (x == 50 && y % 3 == 0))
    return GCV_DISPARITY_HOLE;
  return x < EDGE - FRINGE ? FAR : NEAR;
}

static void
test_fills_and_fits_edges (GcvBackend backend)
{
  static const gint formats[][2] = { { 1, 8 }, { 1, 12 }, { 3, 8 }, { 4, 8 } };

  for (gsize format = 0; format < G_N_ELEMENTS (formats); format++) {
    const gint channels = formats[format][0], bit_depth = formats[format][1];
    GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;
    g_autoptr (GcvRefiner) refiner = NULL;
    g_autoptr (Image) guide = image_new (WIDTH * channels, HEIGHT, gcv_sample_size (bit_depth), 1);
    g_autoptr (Image) disparity = image_new (WIDTH, HEIGHT, 2, 2);
    g_autoptr (Image) confidence = image_new (WIDTH, HEIGHT, 1, 3);
    g_autoptr (Image) refined = image_new (WIDTH, HEIGHT, 2, 4);
    g_autoptr (Image) expected = image_new (WIDTH, HEIGHT, 2, 4);
    g_autoptr (Image) refined_confidence = image_new (WIDTH, HEIGHT, 1, 5);
    g_autoptr (Image) expected_confidence = image_new (WIDTH, HEIGHT, 1, 5);

    for (gint y = 0; y < HEIGHT; y++)
      for (gint x = 0; x < WIDTH; x++) {
        const gint matched = matched_at (x, y), truth = x < EDGE ? FAR : NEAR;

        for (gint i = 0; i < channels; i++)
          image_set (guide, x * channels + i, y, (x < EDGE ? 40 : 180) << (bit_depth - 8));
        image_set (disparity, x, y, matched);
        image_set (confidence, x, y, matched == GCV_DISPARITY_HOLE ? 0 : CONFIDENCE);
        image_set (expected, x, y, truth);
        image_set (expected_confidence, x, y, matched == truth ? CONFIDENCE : 1);
      }

    params.guide_channels = channels;
    params.guide_bit_depth = bit_depth;
    params.sigma_space = 6;
    assert_ok (refiner = gcv_refiner_new (backend, WIDTH, HEIGHT, &params, &error));
    assert_ok (gcv_refiner_refine (refiner, image_plane (guide, backend),
        image_plane (disparity, backend), image_plane (confidence, backend),
        image_plane (refined, backend), image_plane (refined_confidence, backend), NULL, &error));
    image_fetch (refined);
    image_fetch (refined_confidence);
    assert_images_equal (refined, expected, "disparity");
    assert_images_equal (refined_confidence, expected_confidence, "confidence");
    g_assert_cmpuint (gcv_refiner_get_vertex_count (refiner), >, 0);
  }
}

static void
test_refusals (void)
{
  GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;
  g_autoptr (GcvRefiner) refiner = NULL;
  g_autoptr (Image) narrow = image_new (WIDTH, HEIGHT, 1, 0);
  g_autoptr (Image) wide = image_new (WIDTH, HEIGHT, 2, 0);
  const GcvPlane bytes = narrow->host, words = wide->host, none = { 0 };

  assert_ok (refiner = gcv_refiner_new (GCV_BACKEND_CPU, WIDTH, HEIGHT, &params, &error));
  assert_fails (gcv_refiner_refine (refiner, bytes, words, bytes, words, bytes, NULL, &error),
      GCV_ERROR_INPUT, "in place");
  assert_fails (gcv_refiner_refine (refiner, bytes, words, none, words, bytes, NULL, &error),
      GCV_ERROR_INPUT, "confidence plane is NULL");
  assert_fails (gcv_refiner_refine (refiner, bytes, words, bytes, bytes, bytes, NULL, &error),
      GCV_ERROR_INPUT, "refined disparity plane's pitch");

  assert_fails (gcv_refiner_new (GCV_BACKEND_CPU, 0, HEIGHT, &params, &error), GCV_ERROR_SETTINGS,
      "width is 0");
  params.guide_channels = 0;
  assert_fails (gcv_refiner_new (GCV_BACKEND_CPU, WIDTH, HEIGHT, &params, &error),
      GCV_ERROR_SETTINGS, "guide_channels is 0");
}

void
add_refiner_tests (void)
{
  add_for_backends ("/refiner/fills-and-fits-edges", test_fills_and_fits_edges);
  g_test_add_func ("/refiner/refusals", test_refusals);
}
