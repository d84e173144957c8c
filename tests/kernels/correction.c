/* Applying a correction: to a rectified view, to a map, and to the mask of the empty border. */
#include "rig/correction.h"

#include <gcv/sgm.h>
#include <math.h>

#include "kernels/suites.h"
#include "rig/rectifier.h"
#include "support/shot.h"
#include "support/testing.h"

#define WIDTH 168
#define HEIGHT 94
#define RAMP_STEP 256

static GcvCorrection
random_correction (GRand *random)
{
  GcvCorrection correction = random_rig_error (random);

  correction.keystone_x = g_rand_double_range (random, -1e-4, 1e-4);
  correction.keystone_y = g_rand_double_range (random, -1e-4, 1e-4);
  return correction;
}

static Image *
resampled (GcvBackend backend, const GcvCorrection *correction, gint bit_depth, Image *input)
{
  Image *output = image_new (input->width, input->height, input->sample_size, 3);

  assert_ok (gcv_correction_resample (backend, correction, bit_depth, image_plane (input, backend),
      image_plane (output, backend), input->width, input->height, NULL, &error));
  image_fetch (output);
  return output;
}

static void
test_equals_reference (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (60); index++) {
    g_autoptr (GRand) random = case_random (index);
    const gint width = between (random, 1, 150), height = between (random, 1, 40);
    const gint bit_depth = PICK (random, 8, 8, 10, 16), white = (1 << bit_depth) - 1;
    const GcvCorrection correction = index % 10 ? random_correction (random) : (GcvCorrection){ 0 };
    g_autoptr (Image) input = image_new (width, height, bit_depth > 8 ? 2 : 1, 3);

    for (gint i = 0; i < width * height; i++)
      image_set (input, i % width, i / width, PICK (random, 0, white, between (random, 0, white)));

    g_autoptr (Image) actual = resampled (backend, &correction, bit_depth, input);
    g_autoptr (Image) expected = resampled (GCV_BACKEND_REFERENCE, &correction, bit_depth, input);
    assert_images_equal (actual, expected, "resampled");
    if (gcv_correction_is_none (&correction))
      assert_images_equal (actual, input, "unchanged");
  }
}

/* Each pixel holds its column (@axis 0) or its row (1). */
static Image *
new_ramp (gint axis)
{
  Image *ramp = image_new (WIDTH, HEIGHT, 2, 1);

  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    image_set (ramp, i % WIDTH, i / WIDTH, RAMP_STEP * (axis == 0 ? i % WIDTH : i / WIDTH));
  return ramp;
}

static gdouble
read_between (const Image *image, gdouble x, gdouble y)
{
  const gint column = (gint) x, row = (gint) y;
  gdouble sum = 0;

  for (gint down = 0; down < 2; down++)
    for (gint across = 0; across < 2; across++)
      sum += (1 - fabs (column + across - x)) * (1 - fabs (row + down - y))
          * image_get (image, column + across, row + down);
  return sum;
}

/* Both are ramps, in which a value is a place. */
static void
assert_is_corrected (
    const Image *after, const Image *before, const GcvCorrection *correction, gdouble pixels)
{
  const gint margin = 8;

  for (gint y = margin; y < HEIGHT - margin; y++)
    for (gint x = margin; x < WIDTH - margin; x++) {
      gdouble source_x = x, source_y = y;

      find_source (correction, WIDTH, HEIGHT, &source_x, &source_y);
      g_assert_cmpfloat_with_epsilon (
          image_get (after, x, y), read_between (before, source_x, source_y), pixels * RAMP_STEP);
    }
}

static void
test_follows_the_formula (GcvBackend backend)
{
  for (gint index = 0; index < 6; index++) {
    g_autoptr (GRand) random = case_random (index);
    const GcvCorrection correction = random_correction (random);
    g_autoptr (Image) ramp = new_ramp (index % 2);
    g_autoptr (Image) corrected = resampled (backend, &correction, 16, ramp);

    /* The cubic bends a ramp by up to 0.05, and 16 pixels share an offset. */
    assert_is_corrected (corrected, ramp, &correction, 0.15);
  }
}

static GcvRectifier *
new_rectifier (GcvBackend backend, const gchar *name, gdouble alpha)
{
  const GcvRectifierParams format = { sizeof format, 1, 16 };
  GcvCalibrationParams files = GCV_CALIBRATION_PARAMS_INIT;
  g_autoptr (GcvCalibration) calibration = NULL;
  GcvRectifier *rectifier = NULL;

  files.path = g_test_get_filename (G_TEST_DIST, "data", "calibration", name, NULL);
  files.alpha = alpha;
  assert_ok (calibration = gcv_calibration_load (&files, WIDTH, HEIGHT, &error));
  assert_ok (rectifier = gcv_rectifier_new (backend, calibration, &format, &error));
  return rectifier;
}

/* The right view's map, with the correction folded in. */
static Image *
folded_map (GcvBackend backend, const gchar *file, gdouble alpha, const GcvCorrection *correction)
{
  g_autoptr (GcvRectifier) rectifier = new_rectifier (backend, file, alpha);
  Image *map = image_new_array (NULL, sizeof (GcvMapEntry) * WIDTH * HEIGHT);

  assert_ok (
      gcv_correction_fold (backend, correction, gcv_rectifier_get_map (rectifier, GCV_SIDE_RIGHT),
          image_plane (map, backend).data, WIDTH, HEIGHT, NULL, &error));
  image_fetch (map);
  return map;
}

/* What @map makes of a ramp. */
static Image *
map_as_ramp (const Image *map, gint axis)
{
  const GcvMapEntry *entries = map->host.data;
  Image *ramp = image_new (WIDTH, HEIGHT, 2, 0);

  G_STATIC_ASSERT (RAMP_STEP == GCV_MAP_SCALE);
  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    image_set (ramp, i % WIDTH, i / WIDTH, axis == 0 ? entries[i].x : entries[i].y);
  return ramp;
}

static void
test_folds_into_a_map (GcvBackend backend)
{
  for (gint index = 0; index < 4; index++) {
    const gchar *file = index < 2 ? "opencv.xml" : "middlebury.txt";
    g_autoptr (GRand) random = case_random (index);
    const GcvCorrection correction = random_correction (random), none = { 0 };
    g_autoptr (Image) plain = folded_map (backend, file, -1, &none);
    g_autoptr (Image) actual = folded_map (backend, file, -1, &correction);
    g_autoptr (Image) expected = folded_map (GCV_BACKEND_REFERENCE, file, -1, &correction);
    g_autoptr (Image) before = map_as_ramp (plain, index % 2);
    g_autoptr (Image) after = map_as_ramp (actual, index % 2);

    assert_is_corrected (after, before, &correction, 0.02);
    assert_images_equal (actual, expected, file);
  }
}

static void
test_moves_the_border (GcvBackend backend)
{
  const GcvCorrection correction = { .shift = 3 };
  const gint shift = 7;
  g_autoptr (GcvRectifier) rectifier = new_rectifier (backend, "opencv.xml", 1);
  g_autoptr (GcvRectifier) on_host = new_rectifier (GCV_BACKEND_CPU, "opencv.xml", 1);
  g_autoptr (Image) map = folded_map (backend, "opencv.xml", 1, &correction);
  g_autoptr (Image) disparity = image_new (WIDTH, HEIGHT, 2, 1);
  const GcvMapEntry *left = gcv_rectifier_get_map (on_host, GCV_SIDE_LEFT), *right = map->host.data;
  gint for_the_right_alone = 0;

  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    image_set (disparity, i % WIDTH, i / WIDTH, shift * GCV_DISPARITY_SCALE);
  assert_ok (gcv_rectifier_mask_corrected (
      rectifier, &correction, image_plane (disparity, backend), (GcvPlane){ 0 }, NULL, &error));
  image_fetch (disparity);
  for (gint i = 0; i < WIDTH * HEIGHT; i++) {
    const gboolean in_left = left[i].x == GCV_MAP_OUTSIDE;
    const gboolean in_right = right[i - MIN (i % WIDTH, shift)].x == GCV_MAP_OUTSIDE;

    g_assert_cmpint ((gint16) image_get (disparity, i % WIDTH, i / WIDTH) == GCV_DISPARITY_HOLE, ==,
        in_left || in_right);
    for_the_right_alone += in_right && !in_left;
  }
  g_assert_cmpint (for_the_right_alone, >, WIDTH);
}

void
add_correction_tests (void)
{
  add_for_variants ("/correction/equals-reference", test_equals_reference);
  add_for_backends ("/correction/follows-the-formula", test_follows_the_formula);
  add_for_backends ("/correction/folds-into-a-map", test_folds_into_a_map);
  add_for_backends ("/correction/moves-the-border", test_moves_the_border);
}
