/* Applying a correction: to a rectified view, and within the rectifier. */
#include "rig/correction.h"

#include <gcv/rectifier.h>
#include <math.h>

#include "conformance/allocations.h"
#include "kernels/suites.h"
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
new_rectifier (GcvBackend backend, const gchar *name)
{
  const GcvRectifierParams format = { sizeof format, 1, 16 };
  GcvCalibrationParams files = GCV_CALIBRATION_PARAMS_INIT;
  g_autoptr (GcvCalibration) calibration = NULL;
  GcvRectifier *rectifier = NULL;

  files.path = g_test_get_filename (G_TEST_DIST, "data", "calibration", name, NULL);
  assert_ok (calibration = gcv_calibration_load (&files, WIDTH, HEIGHT, &error));
  assert_ok (rectifier = gcv_rectifier_new (backend, calibration, &format, &error));
  return rectifier;
}

static Image *
rectified (GcvRectifier *rectifier, GcvBackend backend, GcvSide side, Image *input)
{
  Image *output = image_new (WIDTH, HEIGHT, 2, 0);

  assert_ok (gcv_rectifier_rectify (
      rectifier, side, image_plane (input, backend), image_plane (output, backend), NULL, &error));
  image_fetch (output);
  return output;
}

static void
assert_rectifies_to (
    GcvRectifier *rectifier, GcvBackend backend, GcvSide side, Image *input, const Image *expected)
{
  g_autoptr (Image) actual = rectified (rectifier, backend, side, input);

  assert_images_equal (actual, expected, "rectified");
}

static void
test_folds_into_the_map (GcvBackend backend)
{
  for (gint index = 0; index < 4; index++) {
    const gchar *file = index < 2 ? "opencv.xml" : "middlebury.txt";
    g_autoptr (GRand) random = case_random (index);
    g_autoptr (GcvRectifier) rectifier = new_rectifier (backend, file);
    g_autoptr (GcvRectifier) reference = new_rectifier (GCV_BACKEND_REFERENCE, file);
    g_autoptr (Image) ramp = new_ramp (index % 2);
    g_autoptr (Image) left = rectified (rectifier, backend, GCV_SIDE_LEFT, ramp);
    g_autoptr (Image) right = rectified (rectifier, backend, GCV_SIDE_RIGHT, ramp);

    /* The second replaces the first. */
    for (gint round = 0; round < 2; round++) {
      const GcvCorrection correction = random_correction (random);

      assert_ok (gcv_rectifier_set_correction (rectifier, &correction, NULL, &error)
          && gcv_rectifier_set_correction (reference, &correction, NULL, &error));
      g_autoptr (Image) corrected
          = rectified (reference, GCV_BACKEND_REFERENCE, GCV_SIDE_RIGHT, ramp);
      assert_is_corrected (corrected, right, &correction, 0.02);
      assert_rectifies_to (rectifier, backend, GCV_SIDE_RIGHT, ramp, corrected);
    }
    assert_rectifies_to (rectifier, backend, GCV_SIDE_LEFT, ramp, left);
    assert_rectifies_to (rectifier, backend, GCV_SIDE_RIGHT_UNCORRECTED, ramp, right);
    assert_ok (gcv_rectifier_set_correction (rectifier, NULL, NULL, &error));
    assert_rectifies_to (rectifier, backend, GCV_SIDE_RIGHT, ramp, right);
  }
}

static void
test_refusals (GcvBackend backend)
{
  g_autoptr (GcvRectifier) rectifier = new_rectifier (backend, "opencv.xml");
  g_autoptr (Image) ramp = new_ramp (1);
  g_autoptr (Image) before = rectified (rectifier, backend, GCV_SIDE_RIGHT, ramp);
  const GcvCorrection sound = { .shift = 1 }, unsound = { .roll = NAN };

  assert_fails (gcv_rectifier_set_correction (rectifier, &unsound, NULL, &error),
      GCV_ERROR_SETTINGS, "not finite");
  allocations_fail_after (0, FALSE);
  assert_fails (gcv_rectifier_set_correction (rectifier, &sound, NULL, &error), GCV_ERROR_NO_MEMORY,
      "Out of");
  allocations_recover ();
  assert_rectifies_to (rectifier, backend, GCV_SIDE_RIGHT, ramp, before);

  assert_ok (gcv_rectifier_set_correction (rectifier, &sound, NULL, &error));
  g_autoptr (Image) after = rectified (rectifier, backend, GCV_SIDE_RIGHT, ramp);
  assert_is_corrected (after, before, &sound, 0.02);
}

void
add_correction_tests (void)
{
  add_for_backends ("/correction/equals-reference", test_equals_reference);
  add_for_backends ("/correction/follows-the-formula", test_follows_the_formula);
  add_for_backends ("/correction/folds-into-the-map", test_folds_into_the_map);
  add_for_backends ("/correction/refusals", test_refusals);
}
