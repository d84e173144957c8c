/* The rectifier, through its public interface, on the rig of tests/data/calibration. */
#include <gcv/rectifier.h>
#include <gcv/sgm.h>

#include "calibration/file.h"
#include "conformance/allocations.h"
#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

#define WIDTH 672
#define HEIGHT 376
#define RAMP_STEP 64

static const gchar *
path_of (const gchar *name)
{
  return g_test_get_filename (G_TEST_DIST, "data", "calibration", name, NULL);
}

static GcvCalibration *
load_ros (gdouble alpha, gint width, gint height)
{
  GcvCalibrationParams params = GCV_CALIBRATION_PARAMS_INIT;
  GcvCalibration *calibration = NULL;

  params.path = path_of ("ros-left.yaml");
  params.extra_path = path_of ("ros-right.yaml");
  params.alpha = alpha;
  assert_ok (calibration = gcv_calibration_load (&params, width, height, &error));
  return calibration;
}

static GcvRectifier *
new_rectifier (GcvBackend backend, GcvCalibration *calibration, gint channels, gint bit_depth)
{
  const GcvRectifierParams params = { sizeof params, channels, bit_depth };
  GcvRectifier *rectifier = NULL;

  assert_ok (rectifier = gcv_rectifier_new (backend, calibration, &params, &error));
  return rectifier;
}

static Image *
rectified (GcvRectifier *rectifier, GcvBackend backend, GcvSide side, Image *input)
{
  Image *output = image_new (input->width, input->height, input->sample_size, 5);

  assert_ok (gcv_rectifier_rectify (
      rectifier, side, image_plane (input, backend), image_plane (output, backend), NULL, &error));
  image_fetch (output);
  return output;
}

/* No sample is 0, so that the border shows. */
static Image *
new_noise (gint samples, gint height)
{
  g_autoptr (GRand) random = case_random (0);
  Image *image = image_new (samples, height, 1, 5);

  for (gint i = 0; i < samples * height; i++)
    image_set (image, i % samples, i / samples, between (random, 1, 255));
  return image;
}

typedef struct {
  gdouble k[9], d[5], r[9], p[12];
} CameraInfo;

static CameraInfo
read_camera_info (GcvSide side)
{
  g_autoptr (GcvDocument) file = NULL;
  CameraInfo info;

  assert_ok (file = gcv_document_load (
                 path_of (side == GCV_SIDE_LEFT ? "ros-left.yaml" : "ros-right.yaml"), &error));
  assert_ok (gcv_node_read (file->root, "camera_matrix", info.k, 9, &error)
      && gcv_node_read (file->root, "distortion_coefficients", info.d, 5, &error)
      && gcv_node_read (file->root, "rectification_matrix", info.r, 9, &error)
      && gcv_node_read (file->root, "projection_matrix", info.p, 12, &error));
  return info;
}

/* The raw column (@axis 0) or row (1) of a rectified pixel, in the plumb bob model. */
static gdouble
raw_position (const CameraInfo *c, gint column, gint row, gint axis)
{
  const gdouble u = (column - c->p[2]) / c->p[0], v = (row - c->p[6]) / c->p[5];
  const gdouble z = c->r[2] * u + c->r[5] * v + c->r[8];
  const gdouble x = (c->r[0] * u + c->r[3] * v + c->r[6]) / z,
                y = (c->r[1] * u + c->r[4] * v + c->r[7]) / z;
  const gdouble r2 = x * x + y * y, radial = 1 + r2 * (c->d[0] + r2 * (c->d[1] + r2 * c->d[4]));

  if (axis == 0)
    return c->k[0] * (x * radial + 2 * c->d[2] * x * y + c->d[3] * (r2 + 2 * x * x)) + c->k[2];
  return c->k[4] * (y * radial + 2 * c->d[3] * x * y + c->d[2] * (r2 + 2 * y * y)) + c->k[5];
}

/* A rectified ramp shows where each pixel came from. */
static void
test_follows_the_lens_model (GcvBackend backend)
{
  g_autoptr (GcvCalibration) calibration = load_ros (-1, 0, 0);
  g_autoptr (GcvRectifier) rectifier = new_rectifier (backend, calibration, 1, 16);
  g_autoptr (Image) ramp = image_new (WIDTH, HEIGHT, 2, 1);

  for (gint axis = 0; axis < 2; axis++) {
    for (gint i = 0; i < WIDTH * HEIGHT; i++)
      image_set (ramp, i % WIDTH, i / WIDTH, RAMP_STEP * (axis == 0 ? i % WIDTH : i / WIDTH));
    for (GcvSide side = GCV_SIDE_LEFT; side <= GCV_SIDE_RIGHT; side++) {
      const CameraInfo info = read_camera_info (side);
      g_autoptr (Image) output = rectified (rectifier, backend, side, ramp);

      for (gint y = 2; y < HEIGHT - 2; y++)
        for (gint x = 2; x < WIDTH - 2; x++)
          g_assert_cmpfloat_with_epsilon (image_get (output, x, y) / (gdouble) RAMP_STEP,
              raw_position (&info, x, y, axis), 1.0 / RAMP_STEP);
    }
  }
}

static void
test_color_equals_gray (GcvBackend backend)
{
  g_autoptr (GcvCalibration) calibration = load_ros (1, WIDTH / 4, HEIGHT / 4);
  g_autoptr (GcvRectifier) for_gray = new_rectifier (backend, calibration, 1, 8);
  g_autoptr (Image) gray = image_new (WIDTH / 4, HEIGHT / 4, 1, 0);

  for (gint channels = 3; channels <= 4; channels++) {
    g_autoptr (GcvRectifier) for_color = new_rectifier (backend, calibration, channels, 8);
    g_autoptr (Image) color = new_noise (gray->width * channels, gray->height);
    g_autoptr (Image) actual = rectified (for_color, backend, GCV_SIDE_RIGHT, color);

    for (gint channel = 0; channel < channels; channel++) {
      for (gint y = 0; y < gray->height; y++)
        for (gint x = 0; x < gray->width; x++)
          image_set (gray, x, y, image_get (color, x * channels + channel, y));

      g_autoptr (Image) expected = rectified (for_gray, backend, GCV_SIDE_RIGHT, gray);
      for (gint y = 0; y < gray->height; y++)
        for (gint x = 0; x < gray->width; x++) {
          const gint value = image_get (expected, x, y);

          g_assert_cmpint (image_get (actual, x * channels + channel, y), ==,
              channel == 3 && value == 0 ? 255 : value);
        }
    }
  }
}

static void
test_masks_the_border (GcvBackend backend)
{
  const gint width = WIDTH / 4, height = HEIGHT / 4, shift = 7;
  g_autoptr (GcvCalibration) calibration = load_ros (1, width, height);
  g_autoptr (GcvRectifier) rectifier = new_rectifier (backend, calibration, 1, 8);
  g_autoptr (Image) noise = new_noise (width, height);
  g_autoptr (Image) left = rectified (rectifier, backend, GCV_SIDE_LEFT, noise);
  g_autoptr (Image) right = rectified (rectifier, backend, GCV_SIDE_RIGHT, noise);

  for (gint with_confidence = 0; with_confidence < 2; with_confidence++) {
    g_autoptr (Image) disparity = image_new (width, height, 2, 1);
    g_autoptr (Image) confidence = new_noise (width, height);
    gint holes = 0;

    for (gint i = 0; i < width * height; i++)
      image_set (disparity, i % width, i / width, shift * GCV_DISPARITY_SCALE);
    assert_ok (gcv_rectifier_mask (rectifier, image_plane (disparity, backend),
        with_confidence ? image_plane (confidence, backend) : (GcvPlane){ 0 }, NULL, &error));
    image_fetch (disparity);
    image_fetch (confidence);
    for (gint i = 0; i < width * height; i++) {
      const gint x = i % width, y = i / width;
      const gboolean hole
          = image_get (left, x, y) == 0 || image_get (right, MAX (x - shift, 0), y) == 0;

      g_assert_cmpint ((gint16) image_get (disparity, x, y), ==,
          hole ? GCV_DISPARITY_HOLE : shift * GCV_DISPARITY_SCALE);
      g_assert_cmpint (
          image_get (confidence, x, y), ==, hole && with_confidence ? 0 : image_get (noise, x, y));
      holes += hole;
    }
    g_assert_cmpint (holes, >, width);
    g_assert_cmpint (holes, <, width * height / 2);
  }
}

static void
test_copies_rectified_views (GcvBackend backend)
{
  GcvCalibrationParams params = GCV_CALIBRATION_PARAMS_INIT;
  g_autoptr (GcvCalibration) calibration = NULL;
  g_autoptr (Image) input = new_noise (WIDTH, HEIGHT);

  params.path = path_of ("middlebury.txt");
  assert_ok (calibration = gcv_calibration_load (&params, WIDTH, HEIGHT, &error));

  g_autoptr (GcvRectifier) rectifier = new_rectifier (backend, calibration, 1, 8);
  g_autoptr (Image) output = rectified (rectifier, backend, GCV_SIDE_RIGHT, input);
  assert_images_equal (output, input, "copy");
}

static void
assert_equals_new (
    GcvRectifier *rectifier, GcvBackend backend, GcvCalibration *calibration, gint channels)
{
  gint width = 0, height = 0;

  gcv_calibration_get_size (calibration, &width, &height);

  g_autoptr (GcvRectifier) fresh = new_rectifier (backend, calibration, channels, 8);
  g_autoptr (Image) input = new_noise (width * channels, height);
  g_autoptr (Image) actual = rectified (rectifier, backend, GCV_SIDE_LEFT, input);
  g_autoptr (Image) expected = rectified (fresh, backend, GCV_SIDE_LEFT, input);
  assert_images_equal (actual, expected, "reconfigured");
}

static void
test_configure (GcvBackend backend)
{
  const GcvRectifierParams color = { sizeof color, 3, 8 }, wrong = { sizeof wrong, 3, 16 };
  g_autoptr (GcvCalibration) small = load_ros (0, WIDTH / 8, HEIGHT / 8);
  g_autoptr (GcvCalibration) large = load_ros (1, WIDTH / 4, HEIGHT / 4);
  g_autoptr (GcvRectifier) rectifier = new_rectifier (backend, small, 1, 8);

  allocations_fail_after (0, FALSE);
  assert_ok (gcv_rectifier_configure (rectifier, small, &color, &error));
  assert_fails (
      gcv_rectifier_configure (rectifier, large, &color, &error), GCV_ERROR_NO_MEMORY, "Out of");
  allocations_recover ();
  assert_fails (gcv_rectifier_configure (rectifier, large, &wrong, &error), GCV_ERROR_SETTINGS,
      "bit_depth is 16");
  assert_equals_new (rectifier, backend, small, 3);

  assert_ok (gcv_rectifier_configure (rectifier, large, &color, &error));
  assert_equals_new (rectifier, backend, large, 3);
}

static void
test_refusals (void)
{
  const GcvRectifierParams params = GCV_RECTIFIER_PARAMS_INIT;
  GcvCalibration *calibration = load_ros (1, WIDTH / 8, HEIGHT / 8);
  g_autoptr (GcvRectifier) rectifier = new_rectifier (GCV_BACKEND_REFERENCE, calibration, 1, 8);
  g_autoptr (Image) image = new_noise (WIDTH / 8, HEIGHT / 8);
  const GcvPlane plane = image->host, none = { 0 };

  /* The rectifier keeps its own reference. */
  gcv_calibration_unref (calibration);
  assert_fails (gcv_rectifier_new (GCV_BACKEND_CPU, NULL, &params, &error), GCV_ERROR_SETTINGS,
      "calibration is NULL");
  assert_fails (gcv_rectifier_rectify (rectifier, 2, plane, plane, NULL, &error),
      GCV_ERROR_SETTINGS, "side is 2");
  assert_fails (gcv_rectifier_rectify (rectifier, GCV_SIDE_LEFT, plane, plane, NULL, &error),
      GCV_ERROR_INPUT, "in place");
  assert_fails (gcv_rectifier_rectify (rectifier, GCV_SIDE_LEFT, plane, none, NULL, &error),
      GCV_ERROR_INPUT, "output plane is NULL");
  assert_fails (gcv_rectifier_mask (rectifier, plane, none, NULL, &error), GCV_ERROR_INPUT,
      "disparity plane's pitch");
}

void
add_rectifier_tests (void)
{
  add_for_backends ("/rectifier/follows-the-lens-model", test_follows_the_lens_model);
  add_for_backends ("/rectifier/color-equals-gray", test_color_equals_gray);
  add_for_backends ("/rectifier/masks-the-border", test_masks_the_border);
  add_for_backends ("/rectifier/copies-rectified-views", test_copies_rectified_views);
  add_for_backends ("/configure/rectifier", test_configure);
  g_test_add_func ("/rectifier/refusals", test_refusals);
}
