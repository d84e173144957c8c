/* cudasgm with a calibration: every format's rectified view, its matches, and depth. */
#include <math.h>

#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/rig.h"

/* A quarter of the calibrated size. */
#define WIDTH 168
#define HEIGHT 94

static const gchar *
calibration (const gchar *name)
{
  return g_test_get_filename (G_TEST_DIST, "data", "calibration", name, NULL);
}

static Rig *
calibrated_rig (const Variant *variant, const gchar *properties)
{
  return rig_new (
      SOURCE ("in") "%s ! cudasgm backend=%s layout=side-by-side calibration=\"%s\" %s" UNFILTERED
                    "!" SINK ("out"),
      variant->upload, variant->backend, calibration ("opencv.xml"), properties);
}

static GstSample *
gray_sample (const Image *image)
{
  g_autoptr (GRand) random = case_random (0);
  GstSample *sample = sample_new_noise (
      random, image->sample_size == 2 ? "GRAY16_LE" : "GRAY8", image->width, image->height, 0);

  gst_buffer_fill (
      gst_sample_get_buffer (sample), 0, image->host.data, image->host.pitch * image->height);
  return sample;
}

static void
round_to_10_bits (Image *image)
{
  for (gint y = 0; y < image->height; y++)
    for (gint x = 0; x < image->width; x++)
      image_set (image, x, y, 64 * MIN ((image_get (image, x, y) + 32) / 64, 1023));
}

/* Grey is held against OpenCV in the pipeline tests. Here every other format is held against grey.
 */
static void
test_formats (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = calibrated_rig (variant, "output=view");
  g_autoptr (Rig) reference = calibrated_rig (&cpu_variant, "output=view");

  for (const gchar *const *format = input_formats (variant->cuda_memory); *format; format++) {
    g_autoptr (GstSample) frame
        = sample_new_noise (random, *format, 2 * WIDTH, HEIGHT, PICK (random, 0, 4));
    g_autoptr (GstSample) result = rig_process (rig, frame);
    g_autoptr (GstSample) on_cpu = rig_process (reference, frame);
    const GstVideoFormatInfo *info = sample_info (frame).finfo;

    for (guint component = 0; component <= MIN (info->n_components, 3); component++) {
      const gboolean subsampled = component > 1 && info->w_sub[component - 1] > 0;
      g_autoptr (Image) plane = sample_component (frame, (gint) component);
      g_autoptr (GstSample) alone = gray_sample (plane);
      g_autoptr (GstSample) as_gray = rig_process (reference, alone);
      g_autoptr (Image) actual = sample_component (result, (gint) component);
      g_autoptr (Image) expected
          = subsampled ? sample_component (on_cpu, (gint) component) : sample_gray (as_gray);

      if (info->format == GST_VIDEO_FORMAT_P010_10LE && component > 0)
        round_to_10_bits (expected);
      assert_images_equal (actual, expected, *format);
    }

    g_autoptr (Image) gray = sample_gray (frame);
    g_autoptr (GstSample) gray_frame = gray_sample (gray);
    g_autoptr (GstSample) gray_result = rig_process (reference, gray_frame);
    g_autoptr (Image) disparity = meta_disparity (result);
    g_autoptr (Image) expected = meta_disparity (gray_result);
    assert_images_equal (disparity, expected, *format);
  }
}

/* A chroma sample must come from where its pixels' luma does. */
static void
test_chroma_follows_luma (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = calibrated_rig (variant, "output=view");
  g_autoptr (GstSample) frame = sample_new_noise (random, "I420", 2 * WIDTH, HEIGHT, 0);
  const GstVideoInfo info = sample_info (frame);

  for (gint i = 0; i < WIDTH * HEIGHT; i++) {
    const gint x = i % WIDTH, y = i / WIDTH;

    gst_buffer_memset (gst_sample_get_buffer (frame), y * info.stride[0] + x, x % 32 * 8, 1);
    gst_buffer_memset (gst_sample_get_buffer (frame),
        info.offset[1] + y / 2 * info.stride[1] + x / 2, x % 32 / 2 * 16 + 4, 1);
  }

  g_autoptr (GstSample) result = rig_process (rig, frame);
  g_autoptr (Image) luma = sample_component (result, 1);
  g_autoptr (Image) chroma = sample_component (result, 2);
  for (gint x = 4; x < WIDTH - 4; x += 2) {
    const gint first = image_get (luma, x, HEIGHT / 2),
               second = image_get (luma, x + 1, HEIGHT / 2);

    if (first > 24 && second < 224 && ABS (second - first - 8) < 3)
      g_assert_cmpint (ABS (2 * image_get (chroma, x, HEIGHT / 2) - first - second), <=, 2);
  }
}

static void
test_matches_rectified_views (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = calibrated_rig (variant, "output=rectified rectify-alpha=1");
  g_autoptr (GstSample) frame = sample_new_noise (random, "NV12", 2 * WIDTH, HEIGHT, 0);
  gint border = 0;

  /* Light grey, so that only the border is black. */
  gst_buffer_memset (gst_sample_get_buffer (frame), 2 * WIDTH * HEIGHT, 128, WIDTH * HEIGHT);
  for (gint i = 0; i < 2 * WIDTH * HEIGHT; i++)
    gst_buffer_memset (gst_sample_get_buffer (frame), i, between (random, 50, 255), 1);

  g_autoptr (GstSample) full_range = sample_with_caps (frame, "colorimetry=1:4:0:0");
  g_autoptr (GstSample) result = rig_process (rig, full_range);
  g_autoptr (Image) both = sample_gray (result);
  g_autoptr (GstSample) rectified = gray_sample (both);
  g_autoptr (Rig) plain = rig_new (
      SOURCE ("in") "! cudasgm backend=cpu layout=side-by-side" UNFILTERED "!" SINK ("out"));
  g_autoptr (GstSample) again = rig_process (plain, rectified);
  g_autoptr (Image) actual = meta_disparity (result);
  g_autoptr (Image) expected = meta_disparity (again);

  for (gint i = 0; i < WIDTH * HEIGHT; i++) {
    const gint x = i % WIDTH, y = i / WIDTH, matched = x - (gint16) image_get (expected, x, y) / 16;

    if (image_get (both, x, y) == 0
        || image_get (both, WIDTH + CLAMP (matched, 0, WIDTH - 1), y) == 0) {
      image_set (expected, x, y, GCV_DISPARITY_HOLE);
      border++;
    }
  }
  g_assert_cmpint (border, >, 100);
  assert_images_equal (actual, expected, "rectified");
}

static void
test_depth (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = rig_new (
      SOURCE ("in") "%s ! cudasgm backend=%s layout=top-bottom focal-length=700 baseline=0.2 "
                    "disparity-offset=-1.3 num-disparities=24 output=view ! visionrender "
                    "backend=%s output=depth !" SINK ("out"),
      variant->upload, variant->backend, variant->backend);
  g_autoptr (GstSample) frame = sample_new_noise (random, "NV12", 128, 128, 0);
  g_autoptr (GstSample) result = rig_process (rig, frame);
  g_autoptr (Image) depth = sample_gray (result);
  g_autoptr (Image) disparity = meta_disparity (result);
  const GcvCamera *camera = gcv_disparity_meta_get_camera (
      gcv_buffer_get_disparity_meta (gst_sample_get_buffer (result)));
  gdouble x = 0, y = 0, z = 0;

  for (gint i = 0; i < 128 * 64; i++) {
    const gdouble pixels = (gint16) image_get (disparity, i % 128, i / 128) / 16.0;
    const gdouble millimetres = round (1000 * 700 * 0.2 / (pixels - 1.3));

    g_assert_cmpint (image_get (depth, i % 128, i / 128), ==,
        pixels > 1.3 && millimetres <= 65535 ? (gint) millimetres : 0);
  }
  g_assert_true (gcv_camera_get_position (camera, 63.5 + 70, 31.5 - 7, 15.3, &x, &y, &z));
  g_assert_cmpfloat_with_epsilon (x, 1, 1e-9);
  g_assert_cmpfloat_with_epsilon (y, -0.1, 1e-9);
  g_assert_cmpfloat_with_epsilon (z, 10, 1e-9);
  g_assert_true (isnan (gcv_camera_get_distance (camera, 1.3)));
  g_assert_true (isnan (gcv_camera_get_distance (NULL, 20)));
}

static void
test_cameras_choose_calibrated_size (void)
{
  g_autoptr (Rig) rig = rig_new (
      "cudasgm name=s backend=cpu num-disparities=1 output=depth calibration=\"%s\" !" SINK (
          "out") "videotestsrc num-buffers=1 ! s.sink_left videotestsrc num-buffers=1 ! "
                 "s.sink_right",
      calibration ("zed.conf"));
  g_autoptr (GstSample) result = rig_pull (rig, "out");

  g_assert_cmpint (sample_info (result).width, ==, 1280);
  g_assert_cmpint (sample_info (result).height, ==, 720);
}

static void
test_refusals (void)
{
#define MATCHER "stereotestsrc ! video/x-raw,width=64,height=16 ! cudasgm backend=cpu "
  static const Refusal cases[] = {
    { MATCHER "output=depth", "need the rig's geometry", "focal-length and baseline" },
    { MATCHER "! visionplyenc", "need the rig's geometry", "Set calibration" },
    { "videotestsrc ! visionplyenc", "no disparity meta", "cudasgm" },
    { MATCHER "baseline=1", "both", "Set focal-length" },
    { MATCHER "baseline=1 calibration=a", "stand in for", "Unset" },
    { MATCHER "center-y=1 calibration=a", "stand in for", "Unset" },
    { MATCHER "calibration-extra=a", "without calibration", "first file" },
    { MATCHER "calibration=/no/such.yml", "/no/such.yml cannot be read", "Check the path" },
    { "stereotestsrc layout=top-bottom ! video/x-raw,width=5000,height=2 ! cudasgm backend=cpu "
      "output=rectified",
        "over 8192", "Scale" },
  };

  assert_refusals (cases, G_N_ELEMENTS (cases));
}

void
add_rectify_tests (void)
{
  add_variants ("/rectify/formats", test_formats);
  add_variants ("/rectify/chroma-follows-luma", test_chroma_follows_luma);
  add_variants ("/rectify/matches-rectified-views", test_matches_rectified_views);
  add_variants ("/rectify/depth", test_depth);
  g_test_add_func ("/rectify/cameras-choose-calibrated-size", test_cameras_choose_calibrated_size);
  g_test_add_func ("/rectify/refusals", test_refusals);
}
