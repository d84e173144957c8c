/* The CRF on a soft mask, through its public interface. */
#include <gcv/crf.h>
#include <math.h>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

#define WIDTH 45
#define HEIGHT 31

static Image *
random_bytes (GRand *random, gint width, gint height)
{
  Image *image = image_new (width, height, 1, between (random, 0, 3));

  for (gint i = 0; i < width * height; i++)
    image_set (image, i % width, i / width, PICK (random, 0, 255, between (random, 0, 255)));
  return image;
}

static gdouble
tent (gint position, gint length, gint mask_position, gint mask_length)
{
  const gdouble centre = CLAMP ((position + 0.5) * mask_length / length - 0.5, 0, mask_length - 1);

  return MAX (1 - fabs (centre - mask_position), 0);
}

static gdouble
probability_at (const Image *mask, gdouble confidence, gint x, gint y)
{
  gdouble sum = 0;

  for (gint row = 0; row < mask->height; row++)
    for (gint column = 0; tent (y, HEIGHT, row, mask->height) > 0 && column < mask->width; column++)
      sum += image_get (mask, column, row) * tent (x, WIDTH, column, mask->width)
          * tent (y, HEIGHT, row, mask->height);
  return 1 - confidence + (2 * confidence - 1) * sum / 255;
}

/* A mask is a way to give the scores of two classes. */
static void
test_equals_scores (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (16); index++) {
    g_autoptr (GRand) random = case_random (index);
    g_autoptr (Image) guide = random_bytes (random, 3 * WIDTH, HEIGHT);
    g_autoptr (Image) values
        = random_bytes (random, PICK (random, 1, WIDTH, between (random, 2, 99)),
            PICK (random, 1, HEIGHT, between (random, 2, 99)));
    g_autoptr (Image) scores = image_new_array (NULL, sizeof (gfloat) * 2 * WIDTH * HEIGHT);
    g_autoptr (Image) refined = image_new (WIDTH, HEIGHT, 1, 2);
    const GcvMask mask = { sizeof mask, image_plane (values, backend), values->width,
      values->height, PICK (random, 70, 95, 100) / 100.0 };
    GcvCrfParams params = GCV_CRF_PARAMS_INIT;
    g_autoptr (GcvCrf) crf = NULL;
    gfloat (*expected)[2] = scores->host.data;

    for (gint i = 0; i < WIDTH * HEIGHT; i++) {
      const gdouble inside = probability_at (values, mask.confidence, i % WIDTH, i / WIDTH);

      expected[i][0] = (gfloat) log (MAX (1 - inside, 0));
      expected[i][1] = (gfloat) log (inside);
    }
    /* Weak terms leave the result between 0 and 255, where it says most. */
    params.iterations = index % 4;
    params.smoothness_weight = params.appearance_weight = 0.7F;

    const GcvPlane picture = image_plane (guide, backend);
    gfloat *in_place = image_plane (scores, backend).data;
    assert_ok (crf = gcv_crf_new (backend, WIDTH, HEIGHT, &params, &error));
    assert_ok (gcv_crf_infer (crf, picture, in_place, in_place, (GcvPlane){ 0 }, NULL, &error));
    assert_ok (
        gcv_crf_refine_mask (crf, picture, &mask, image_plane (refined, backend), NULL, &error));
    image_fetch (scores);
    image_fetch (refined);
    for (gint i = 0; i < WIDTH * HEIGHT; i++)
      g_assert_cmpfloat_with_epsilon (
          image_get (refined, i % WIDTH, i / WIDTH), 255 * expected[i][1], 0.6);
  }
}

static void
test_refusals (void)
{
  g_autoptr (Image) image = image_new (3 * WIDTH, HEIGHT, 1, 0);
  const GcvPlane plane = image->host;
  const struct {
    GcvMask mask;
    gint classes;
    GcvError code;
    const gchar *words;
  } cases[] = {
    { { sizeof (GcvMask), plane, 5, 5, 1 }, 3, GCV_ERROR_SETTINGS, "must be 2 for a mask" },
    { { 0, plane, 5, 5, 1 }, 2, GCV_ERROR_SETTINGS, "struct_size" },
    { { sizeof (GcvMask), plane, 5, 0, 1 }, 2, GCV_ERROR_SETTINGS, "height is 0" },
    { { sizeof (GcvMask), plane, 5, 5, 0 }, 2, GCV_ERROR_SETTINGS, "confidence is 0" },
    { { sizeof (GcvMask), plane, 999, 5, 1 }, 2, GCV_ERROR_INPUT, "mask plane's pitch" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GcvCrfParams params = GCV_CRF_PARAMS_INIT;
    g_autoptr (GcvCrf) crf = NULL;

    params.classes = cases[i].classes;
    assert_ok (crf = gcv_crf_new (GCV_BACKEND_CPU, WIDTH, HEIGHT, &params, &error));
    assert_fails (gcv_crf_refine_mask (crf, plane, &cases[i].mask, plane, NULL, &error),
        cases[i].code, cases[i].words);
  }
}

void
add_mask_tests (void)
{
  add_for_variants ("/mask/equals-scores", test_equals_scores);
  g_test_add_func ("/mask/refusals", test_refusals);
}
