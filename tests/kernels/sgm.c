/* The SGM engine: its contract, and each backend against the reference. */
#include "kernels/sgm_cases.h"
#include "kernels/suites.h"
#include "support/testing.h"

/* Two frames go through one matcher, so that anything left over from the first would show. */
static void
compare_with_reference (GcvBackend backend, const Case *c, GRand *random, gint index)
{
  g_autofree gchar *context = describe (c, index);
  g_autoptr (GcvSgm) reference = new_matcher (GCV_BACKEND_REFERENCE, c);
  g_autoptr (GcvSgm) tuned = new_matcher (backend, c);
  const gint sample_size = gcv_sample_size (c->params.bit_depth),
             padding = PICK (random, 0, between (random, 1, 70));

  for (gint frame = 0; frame < 2; frame++) {
    g_autoptr (Image) left = image_new (c->width, c->height, sample_size, padding);
    g_autoptr (Image) right = image_new (c->width, c->height, sample_size, between (random, 0, 9));
    g_autoptr (Image) disparity = image_new (c->width, c->height, 2, padding);
    g_autoptr (Image) expected_disparity = image_new (c->width, c->height, 2, padding);
    g_autoptr (Image) confidence = image_new (c->width, c->height, 1, padding);
    g_autoptr (Image) expected_confidence = image_new (c->width, c->height, 1, padding);
    const gboolean with_confidence = frame == 1 || g_rand_boolean (random);

    draw_pair (frame == 1 ? SCENE_PATCHES : between (random, 0, N_SCENES - 1), random, &c->params,
        left, right);
    match (reference, GCV_BACKEND_REFERENCE, left, right, expected_disparity,
        with_confidence ? expected_confidence : NULL);
    match (tuned, backend, left, right, disparity, with_confidence ? confidence : NULL);
    assert_images_equal (disparity, expected_disparity, context);
    assert_images_equal (confidence, expected_confidence, context);
  }
}

static void
test_random (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (400); index++) {
    g_autoptr (GRand) random = case_random (index);
    Case c = { .params = random_params (random) };

    c.width = PICK (
        random, between (random, 1, 12), between (random, 1, 100), between (random, 100, 700));
    c.height = PICK (random, between (random, 1, 4), between (random, 1, 40),
        between (random, 1, c.width > 200 ? 40 : 90));
    compare_with_reference (backend, &c, random, index);
  }
}

static void
test_random_pyramid (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (160); index++) {
    g_autoptr (GRand) random = case_random (index);
    Case c = { .params = random_params (random) };

    c.params.search = GCV_SEARCH_PYRAMID;
    c.width = PICK (random, between (random, 1, 40), 64, between (random, 40, 400));
    c.height = PICK (random, between (random, 1, 4), 32, between (random, 1, 100));
    compare_with_reference (backend, &c, random, index);
  }
}

static void
test_sizes (GcvBackend backend)
{
  static const gint sizes[][2] = { { 1, 1 }, { 385, 289 }, { 1, 300 }, { 4, 4 }, { 5, 1 },
    { GCV_MAX_SIZE, 2 }, { 2, GCV_MAX_SIZE }, { 128, 64 } };

  for (gint index = 0; index < random_cases (3 * G_N_ELEMENTS (sizes)); index++) {
    g_autoptr (GRand) random = case_random (index);
    const gint *size = sizes[index % G_N_ELEMENTS (sizes)];
    Case c = { size[0], size[1], GCV_SGM_PARAMS_INIT };

    if (index >= (gint) G_N_ELEMENTS (sizes))
      c.params = random_params (random);
    c.params.search = index / G_N_ELEMENTS (sizes) == 2 ? GCV_SEARCH_PYRAMID : GCV_SEARCH_FULL;
    compare_with_reference (backend, &c, random, index);
  }
}

static void
test_finds_a_shift (void)
{
  for (gint index = 0; index < 24; index++) {
    g_autoptr (GRand) random = case_random (index);
    Case c = { 96, 24, GCV_SGM_PARAMS_INIT };
    const gint shift = between (random, -10, 10);
    g_autoptr (Image) left = image_new (c.width, c.height, 1, 3);
    g_autoptr (Image) right = image_new (c.width, c.height, 1, 0);
    g_autoptr (Image) disparity = image_new (c.width, c.height, 2, 1);
    g_autoptr (Image) confidence = image_new (c.width, c.height, 1, 2);

    c.params.census = index % (GCV_CENSUS_GRADIENT + 1);
    c.params.paths = PICK (random, 4, 8);
    c.params.min_disparity = -12;
    c.params.search = index % 2 ? GCV_SEARCH_PYRAMID : GCV_SEARCH_FULL;
    c.params.num_disparities = 40;
    for (gint i = 0; i < c.width * c.height; i++) {
      image_set (left, i % c.width, i / c.width, between (random, 0, 255));
      image_set (right, (i + c.width - shift) % c.width, i / c.width,
          image_get (left, i % c.width, i / c.width));
    }

    g_autoptr (GcvSgm) sgm = new_matcher (GCV_BACKEND_CPU, &c);
    match (sgm, GCV_BACKEND_CPU, left, right, disparity, confidence);
    for (gint y = 0; y < c.height; y++)
      for (gint x = 20; x < c.width - 20; x++) {
        g_assert_cmpint (
            gcv_distance ((gint16) image_get (disparity, x, y), shift * GCV_DISPARITY_SCALE), <=,
            4);
        g_assert_cmpint (image_get (confidence, x, y), >, 0);
      }
  }
}

static void
assert_refused (GcvBackend backend, const Case *c, GcvError code, const gchar *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (gcv_sgm_new (backend, c->width, c->height, &c->params, &error));
  g_assert_error (error, GCV_ERROR, (gint) code);
  assert_says (error->message, words);
}

static void
test_refuses_settings (void)
{
  static const struct {
    gsize offset;
    gint value;
    const gchar *words;
  } faults[] = {
    { offsetof (Case, width), 0, "width is 0, but must be from 1 to 8192" },
    { offsetof (Case, height), 8193, "height is 8193" },
    { offsetof (Case, params.struct_size), 0, "not initialised" },
    { offsetof (Case, params.struct_size), 4096, "newer" },
    { offsetof (Case, params.bit_depth), 17, "from 8 to 16" },
    { offsetof (Case, params.num_disparities), 513, "from 1 to 512" },
    { offsetof (Case, params.min_disparity), 1921, "from -2047 to 1920" },
    { offsetof (Case, params.census), 5, "census" },
    { offsetof (Case, params.search), 2, "search" },
    { offsetof (Case, params.paths), 6, "4 or 8" },
    { offsetof (Case, params.p1), -2, "p1 is -2" },
    { offsetof (Case, params.p2), 256, "p2 is 256, but must be from 0 to 255" },
    { offsetof (Case, params.uniqueness), 101, "from 0 to 100" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++) {
    Case c = { 16, 16, GCV_SGM_PARAMS_INIT };

    G_STRUCT_MEMBER (gint, &c, faults[i].offset) = faults[i].value;
    assert_refused (GCV_BACKEND_CPU, &c, GCV_ERROR_SETTINGS, faults[i].words);
  }
}

static void
test_takes_older_params (void)
{
  Case c = { 16, 16, GCV_SGM_PARAMS_INIT };

  c.params.struct_size = offsetof (GcvSgmParams, speckle_range);
  c.params.speckle_range = -7;
  gcv_sgm_free (new_matcher (GCV_BACKEND_CPU, &c));
}

static void
test_refuses_planes (void)
{
  const Case c = { 16, 16, GCV_SGM_PARAMS_INIT };
  g_autoptr (GcvSgm) sgm = new_matcher (GCV_BACKEND_CPU, &c);
  g_autoptr (Image) image = image_new (16, 16, 2, 1);
  const GcvPlane good = image->host, bad[] = { { NULL, 32 }, { good.data, 30 }, { good.data, 33 } };

  for (gsize i = 0; i < G_N_ELEMENTS (bad); i++) {
    g_autoptr (GError) error = NULL;

    g_assert_false (gcv_sgm_match (sgm, good, good, bad[i], good, NULL, &error));
    g_assert_error (error, GCV_ERROR, GCV_ERROR_INPUT);
  }
}

void
add_sgm_tests (void)
{
  g_test_add_func ("/sgm/finds-a-shift", test_finds_a_shift);
  g_test_add_func ("/sgm/refuses-settings", test_refuses_settings);
  g_test_add_func ("/sgm/refuses-planes", test_refuses_planes);
  g_test_add_func ("/sgm/takes-older-params", test_takes_older_params);
  add_for_variants ("/sgm/random", test_random);
  add_for_variants ("/sgm/random-pyramid", test_random_pyramid);
  add_for_variants ("/sgm/sizes", test_sizes);
}
