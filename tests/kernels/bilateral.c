/* The bilateral filter, through its public interface. */
#include <gcv/bilateral.h>
#include <math.h>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

#define WIDTH 60
#define HEIGHT 40
#define EDGE 27

/* In 8-bit steps: two flat areas, in which the channels differ. */
static gint
clean_sample (gint x, gint channel)
{
  return (x < EDGE ? 30 : 200) + 10 * channel;
}

static Image *
noisy_step (gint channels, gint bit_depth)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Image *image = image_new (WIDTH * channels, HEIGHT, gcv_sample_size (bit_depth), 3);

  for (gint y = 0; y < HEIGHT; y++)
    for (gint i = 0; i < image->width; i++)
      image_set (image, i, y,
          (clean_sample (i / channels, i % channels) + between (random, -8, 8)) << (bit_depth - 8));
  return image;
}

static void
filter (
    GcvBackend backend, const GcvBilateralParams *params, Image *input, Image *guide, Image *output)
{
  g_autoptr (GcvBilateral) bilateral = NULL;

  assert_ok (bilateral = gcv_bilateral_new (backend, WIDTH, HEIGHT, params, &error));
  g_assert_cmpuint (gcv_bilateral_get_vertex_count (bilateral), ==, 0);
  assert_ok (gcv_bilateral_filter (bilateral, image_plane (input, backend),
      guide ? image_plane (guide, backend) : (GcvPlane){ 0 }, image_plane (output, backend), NULL,
      &error));
  g_assert_cmpuint (gcv_bilateral_get_vertex_count (bilateral), >, 0);
  image_fetch (output);
}

static void
test_smooths_and_keeps_edges (GcvBackend backend)
{
  static const gint formats[][2] = { { 1, 8 }, { 1, 12 }, { 1, 16 }, { 3, 8 }, { 4, 8 } };

  for (gsize format = 0; format < G_N_ELEMENTS (formats); format++) {
    const gint channels = formats[format][0], bit_depth = formats[format][1];
    GcvBilateralParams params = GCV_BILATERAL_PARAMS_INIT;
    g_autoptr (Image) input = noisy_step (channels, bit_depth);
    g_autoptr (Image) output = image_new (input->width, HEIGHT, input->sample_size, 3);

    params.channels = channels;
    params.bit_depth = bit_depth;
    filter (backend, &params, input, NULL, output);
    for (gint y = 0; y < HEIGHT; y++)
      for (gint i = 0; i < output->width; i++)
        if (i % channels == 3)
          g_assert_cmpint (image_get (output, i, y), ==, image_get (input, i, y));
        else
          g_assert_cmpfloat_with_epsilon (ldexp (image_get (output, i, y), 8 - bit_depth),
              clean_sample (i / channels, i % channels), 1.5);

    filter (backend, &params, input, NULL, input);
    assert_images_equal (input, output, "in place");
  }
}

/* The input's edge lies at column 28 of the output, and must move to the guide's. */
static void
test_upsamples (GcvBackend backend)
{
  GcvBilateralParams params = GCV_BILATERAL_PARAMS_INIT;
  g_autoptr (Image) guide = noisy_step (3, 8);
  g_autoptr (Image) input = image_new (WIDTH / 4, HEIGHT / 2, 2, 0);
  g_autoptr (Image) output = image_new (WIDTH, HEIGHT, 2, 1);

  for (gint i = 0; i < input->width * input->height; i++)
    image_set (input, i % input->width, i / input->width, i % input->width < 7 ? 1000 : 5000);
  params.channels = 1;
  params.bit_depth = 16;
  params.guide_channels = 3;
  params.input_width = input->width;
  params.input_height = input->height;
  filter (backend, &params, input, guide, output);
  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    g_assert_cmpfloat_with_epsilon (
        image_get (output, i % WIDTH, i / WIDTH), i % WIDTH < EDGE ? 1000 : 5000, 400);
}

static GcvBilateralParams
depth_params (void)
{
  GcvBilateralParams params = GCV_BILATERAL_PARAMS_INIT;

  params.channels = 1;
  params.bit_depth = 16;
  params.guide_channels = 3;
  params.zero_is_hole = TRUE;
  return params;
}

/* The near surface is full of holes, and the far one has no depth at all. */
static void
test_holes_carry_no_weight (GcvBackend backend)
{
  GcvBilateralParams params = depth_params ();
  g_autoptr (Image) guide = noisy_step (3, 8);
  g_autoptr (Image) input = image_new (WIDTH / 2, HEIGHT / 2, 2, 0);
  g_autoptr (Image) output = image_new (WIDTH, HEIGHT, 2, 1);

  for (gint y = 0; y < input->height; y++)
    for (gint x = 0; x < input->width; x++)
      image_set (input, x, y, x < EDGE / 2 && (x + y) % 5 == 0 ? 1234 : 0);
  params.input_width = input->width;
  params.input_height = input->height;
  filter (backend, &params, input, guide, output);
  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    g_assert_cmpint (image_get (output, i % WIDTH, i / WIDTH), ==, i % WIDTH < EDGE ? 1234 : 0);
}

/* At any sigmas: no depth is lost, and none lies outside those that there were. */
static void
test_holes_invent_no_depth (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (40); index++) {
    g_autoptr (GRand) random = case_random (index);
    GcvBilateralParams params = depth_params ();
    const gint least = PICK (random, 1, 500, 60000), most = PICK (random, least, G_MAXUINT16),
               spacing = PICK (random, 2, 30, 900);

    params.guide_channels = PICK (random, 1, 3);
    params.sigma_space = PICK (random, 1, 10, 40, 160) / 10.0F;
    params.sigma_color = PICK (random, 1, 20, 125) / 1000.0F;
    g_autoptr (Image) guide = noisy_step (params.guide_channels, 8);
    g_autoptr (Image) input = image_new (WIDTH, HEIGHT, 2, 0);
    g_autoptr (Image) output = image_new (WIDTH, HEIGHT, 2, 1);

    for (gint i = 0; i < WIDTH * HEIGHT; i++)
      image_set (input, i % WIDTH, i / WIDTH,
          between (random, 1, spacing) == 1 ? PICK (random, least, most) : 0);
    filter (backend, &params, input, guide, output);
    for (gint i = 0; i < WIDTH * HEIGHT; i++) {
      const gint depth = image_get (output, i % WIDTH, i / WIDTH);

      if (depth == 0 && image_get (input, i % WIDTH, i / WIDTH) == 0)
        continue;
      /* CUDA's sums are in fixed point. */
      g_assert_cmpint (depth, >=, MAX (least - 2, 1));
      g_assert_cmpint (depth, <=, most + 2);
    }
  }
}

static void
test_refusals (void)
{
  static const struct {
    GcvBilateralParams params;
    const gchar *words;
  } cases[] = {
    { { 0, 2, 8, 0, 8, 0, 0, 1, 1, FALSE }, "channels is 2" },
    { { 0, 3, 10, 0, 8, 0, 0, 1, 1, FALSE }, "bit_depth is 10" },
    { { 0, 1, 8, 1, 17, 0, 0, 1, 1, FALSE }, "guide_bit_depth is 17" },
    { { 0, 1, 8, 1, 8, WIDTH + 1, 0, 1, 1, FALSE }, "input_width is 61" },
    { { 0, 1, 8, 0, 8, 0, HEIGHT - 1, 1, 1, FALSE }, "needs a guide" },
    { { 0, 1, 8, 0, 8, 0, 0, NAN, 1, FALSE }, "sigma-space is nan" },
    { { 0, 3, 8, 0, 8, 0, 0, 1, 1, TRUE }, "zero-is-hole is for a grey input" },
  };
  GcvBilateralParams params;
  g_autoptr (GcvBilateral) bilateral = NULL;
  g_autoptr (Image) color = noisy_step (3, 8);
  g_autoptr (Image) gray = noisy_step (1, 8);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    params = cases[i].params;
    params.struct_size = sizeof params;
    assert_fails (gcv_bilateral_new (GCV_BACKEND_CPU, WIDTH, HEIGHT, &params, &error),
        GCV_ERROR_SETTINGS, cases[i].words);
  }

  params = (GcvBilateralParams) GCV_BILATERAL_PARAMS_INIT;
  params.guide_channels = 1;
  assert_fails (gcv_bilateral_new (GCV_BACKEND_AUTO, WIDTH, HEIGHT, &params, &error),
      GCV_ERROR_SETTINGS, "GCV_BACKEND_CPU");
  assert_ok (bilateral = gcv_bilateral_new (GCV_BACKEND_CPU, WIDTH, HEIGHT, &params, &error));
  assert_fails (
      gcv_bilateral_filter (bilateral, color->host, (GcvPlane){ 0 }, color->host, NULL, &error),
      GCV_ERROR_INPUT, "guide plane is NULL");
  assert_fails (gcv_bilateral_filter (bilateral, color->host, gray->host, gray->host, NULL, &error),
      GCV_ERROR_INPUT, "output plane's pitch");
}

void
add_bilateral_tests (void)
{
  add_for_backends ("/bilateral/smooths-and-keeps-edges", test_smooths_and_keeps_edges);
  add_for_backends ("/bilateral/upsamples", test_upsamples);
  add_for_backends ("/bilateral/holes-carry-no-weight", test_holes_carry_no_weight);
  add_for_backends ("/bilateral/holes-invent-no-depth", test_holes_invent_no_depth);
  g_test_add_func ("/bilateral/refusals", test_refusals);
}
