/* The SGM engine: its contract, and CUDA against the reference. */
#include <gcv/sgm.h>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

typedef enum {
  SCENE_PATCHES,
  SCENE_NOISE,
  SCENE_BLACK,
  SCENE_STRIPES,
  SCENE_SPARSE,
  N_SCENES
} Scene;

typedef struct {
  gint width, height;
  GcvSgmParams params;
} Case;

static gint
scene_sample (Scene scene, GRand *random, gint white, gint x)
{
  switch (scene) {
    case SCENE_BLACK:
      return 0;
    case SCENE_STRIPES:
      return x / 3 % 2 * white;
    case SCENE_SPARSE:
      return between (random, 0, 40) == 0 ? white : 0;
    default:
      return between (random, 0, white) >> (x / 16 % 4);
  }
}

/* But for plain noise, patches of the left view are the right one shifted within the range. */
static void
draw_pair (
    Scene scene, GRand *random, const GcvSgmParams *params, const Image *left, const Image *right)
{
  const gint white = (1 << params->bit_depth) - 1;
  gint shifts[16];

  for (gsize i = 0; i < G_N_ELEMENTS (shifts); i++)
    shifts[i] = params->min_disparity
        + between (random, 0, MIN (params->num_disparities - 1, left->width / 2));
  for (gint y = 0; y < left->height; y++) {
    for (gint x = 0; x < left->width; x++)
      image_set (right, x, y, scene_sample (scene, random, white, x));
    for (gint x = 0; x < left->width; x++) {
      const gint right_x = x - shifts[(x / 23 + y / 13 * 5) % G_N_ELEMENTS (shifts)];
      const gboolean matched = scene != SCENE_NOISE && right_x >= 0 && right_x < left->width
          && between (random, 0, 9) > 0;

      image_set (left, x, y,
          matched ? image_get (right, right_x, y) : scene_sample (scene, random, white, x));
    }
  }
}

static GcvSgmParams
random_params (GRand *random)
{
  GcvSgmParams params = GCV_SGM_PARAMS_INIT;

  params.bit_depth = PICK (random, 8, 8, 10, 12, 16);
  params.num_disparities = PICK (random, 1, 2, 3, 17, 64, 65, 128, 129, 256, 257, 512,
      between (random, 1, 64), between (random, 1, 512));
  params.min_disparity = PICK (random, 0, 0, 0, between (random, -40, 40), between (random, -8, 8),
      -params.num_disparities / 2, PICK (random, -2047, 2048 - params.num_disparities));
  params.census = between (random, GCV_CENSUS_SPARSE, GCV_CENSUS_SYMMETRIC);
  params.paths = PICK (random, 4, 8);
  params.p1 = PICK (random, GCV_SGM_TUNED, GCV_SGM_TUNED, 0, 255, between (random, 0, 255));
  params.p2 = PICK (random, GCV_SGM_TUNED, GCV_SGM_TUNED, 0, 255, between (random, 0, 255));
  params.p2_edge = PICK (random, GCV_SGM_TUNED, 0, between (random, 1, 255));
  params.uniqueness = PICK (random, 0, 5, 5, between (random, 0, 100));
  params.lr_check = g_rand_boolean (random);
  params.subpixel = g_rand_boolean (random);
  params.median = g_rand_boolean (random);
  params.speckle_size
      = PICK (random, 0, 0, 2, 100, between (random, 1, 40), between (random, 1, 2000));
  params.speckle_range = PICK (random, 0, 1, 1, between (random, 0, 20));
  return params;
}

static gchar *
describe (const Case *c, gint index)
{
  const GcvSgmParams *p = &c->params;

  return g_strdup_printf ("case %d: %dx%d bit-depth=%d num-disparities=%d min-disparity=%d "
                          "census=%d paths=%d p1=%d p2=%d p2-edge=%d uniqueness=%d "
                          "lr-check=%d subpixel=%d median=%d speckle-size=%d speckle-range=%d",
      index, c->width, c->height, p->bit_depth, p->num_disparities, p->min_disparity, p->census,
      p->paths, p->p1, p->p2, p->p2_edge, p->uniqueness, p->lr_check, p->subpixel, p->median,
      p->speckle_size, p->speckle_range);
}

static GcvSgm *
new_matcher (GcvBackend backend, const Case *c)
{
  GcvSgm *sgm = NULL;

  assert_ok (sgm = gcv_sgm_new (backend, c->width, c->height, &c->params, &error));
  return sgm;
}

static void
match (
    GcvSgm *sgm, GcvBackend backend, Image *left, Image *right, Image *disparity, Image *confidence)
{
  assert_ok (gcv_sgm_match (sgm, image_plane (left, backend), image_plane (right, backend),
      image_plane (disparity, backend),
      confidence ? image_plane (confidence, backend) : (GcvPlane){ 0 }, NULL, &error));
  image_fetch (disparity);
  if (confidence)
    image_fetch (confidence);
}

/* Two frames go through one matcher, so that anything left over from the first would show. */
static void
compare_backends (const Case *c, GRand *random, gint index)
{
  g_autofree gchar *context = describe (c, index);
  g_autoptr (GcvSgm) reference = new_matcher (GCV_BACKEND_CPU, c);
  g_autoptr (GcvSgm) tuned = new_matcher (GCV_BACKEND_CUDA, c);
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
    match (reference, GCV_BACKEND_CPU, left, right, expected_disparity,
        with_confidence ? expected_confidence : NULL);
    match (tuned, GCV_BACKEND_CUDA, left, right, disparity, with_confidence ? confidence : NULL);
    assert_images_equal (disparity, expected_disparity, context);
    assert_images_equal (confidence, expected_confidence, context);
  }
}

static void
test_cuda_random (void)
{
  if (!require_gpu ())
    return;
  for (gint index = 0; index < random_cases (400); index++) {
    g_autoptr (GRand) random = case_random (index);
    Case c = { .params = random_params (random) };

    c.width = PICK (
        random, between (random, 1, 12), between (random, 1, 100), between (random, 100, 700));
    c.height = PICK (random, between (random, 1, 4), between (random, 1, 40),
        between (random, 1, c.width > 200 ? 40 : 90));
    compare_backends (&c, random, index);
  }
}

static void
test_cuda_sizes (void)
{
  static const gint sizes[][2] = { { 1, 1 }, { 385, 289 }, { 1, 300 }, { 4, 4 }, { 5, 1 },
    { GCV_MAX_SIZE, 2 }, { 2, GCV_MAX_SIZE }, { 128, 64 } };

  if (!require_gpu ())
    return;
  for (gint index = 0; index < random_cases (3 * G_N_ELEMENTS (sizes)); index++) {
    g_autoptr (GRand) random = case_random (index);
    const gint *size = sizes[index % G_N_ELEMENTS (sizes)];
    Case c = { size[0], size[1], GCV_SGM_PARAMS_INIT };

    if (index >= (gint) G_N_ELEMENTS (sizes))
      c.params = random_params (random);
    compare_backends (&c, random, index);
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

    c.params.census = index % 4;
    c.params.paths = PICK (random, 4, 8);
    c.params.min_disparity = -12;
    c.params.num_disparities = 25;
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
    { offsetof (Case, params.census), 4, "census" },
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
  g_test_add_func ("/sgm/cuda/random", test_cuda_random);
  g_test_add_func ("/sgm/cuda/sizes", test_cuda_sizes);
}
