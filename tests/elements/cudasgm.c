/* cudasgm's inputs, layouts, properties and errors. */
#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/rig.h"

static Rig *
separate_rig (const Variant *variant, const gchar *properties)
{
  return rig_new ("cudasgm name=s backend=%s %s !" SINK ("out")
                      SOURCE ("left") "%s ! s.sink_left" SOURCE ("right") "%s ! s.sink_right",
      variant->backend, properties, variant->upload, variant->upload);
}

static Rig *
packed_rig (const Variant *variant, const gchar *properties)
{
  return rig_new (SOURCE ("in") "%s ! cudasgm name=s backend=%s %s !" SINK ("out"), variant->upload,
      variant->backend, properties);
}

static GstSample *
match_pair (Rig *rig, GstSample *left, GstSample *right)
{
  rig_push (rig, "left", left, 0);
  rig_push (rig, "right", right, 0);
  return rig_pull (rig, "out");
}

static void
assert_pair_matched (
    GstSample *result, GstSample *left, GstSample *right, GcvSgmParams params, const gchar *context)
{
  g_autoptr (Image) left_gray = sample_gray (left);
  g_autoptr (Image) right_gray = sample_gray (right);

  assert_matched (result, left_gray, right_gray, params, context);
}

/* The picture of @result must be the part of @source at (x, y). */
static void
assert_shows (GstSample *result, GstSample *source, gint x, gint y, const gchar *context)
{
  for (gint component = 0; component < 4; component++) {
    g_autoptr (Image) actual = sample_component (result, component);
    g_autoptr (Image) whole = sample_component (source, component);
    g_autoptr (Image) expected = image_crop (whole, x, y, actual->width, actual->height);

    assert_images_equal (actual, expected, context);
  }
}

/* One pipeline sees every format in turn, so this renegotiates too. */
static void
test_formats (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = separate_rig (variant, UNFILTERED "output=view");

  for (const gchar *const *format = input_formats (variant->cuda_memory); *format; format++) {
    const gint width = odd_if_possible (variant, 2 * between (random, 15, 35)),
               height = odd_if_possible (variant, 2 * between (random, 5, 15));
    g_autoptr (GstSample) left
        = sample_new_noise (random, *format, width, height, PICK (random, 0, 4, 12));
    g_autoptr (GstSample) right
        = sample_new_noise (random, *format, width, height, PICK (random, 0, 8));
    g_autoptr (GstSample) result = match_pair (rig, left, right);

    assert_pair_matched (result, left, right, unfiltered_params (), *format);
    assert_shows (result, left, 0, 0, *format);
    g_assert_cmpstr (sample_info (result).finfo->name, ==, *format);
    g_assert_cmpint (sample_is_in_cuda_memory (result), ==, variant->cuda_memory);
  }
  if (variant->cuda_memory)
    g_assert_cmpuint (rig_statistic (rig, "s", "uploads"), ==, 0);
}

static void
test_packed (const Variant *variant)
{
  static const struct {
    const gchar *properties, *caps;
    gboolean beside, swapped;
  } cases[] = {
    { "layout=side-by-side", "multiview-mode=mono", TRUE, FALSE },
    { "layout=top-bottom",
        "multiview-mode=side-by-side,multiview-flags=(GstVideoMultiviewFlagsSet)1:ffffffff", FALSE,
        FALSE },
    { "", "multiview-mode=side-by-side", TRUE, FALSE },
    { "swap-views=true", "multiview-mode=top-bottom", FALSE, TRUE },
    { "", "multiview-mode=side-by-side,multiview-flags=(GstVideoMultiviewFlagsSet)1:ffffffff", TRUE,
        TRUE },
  };
  const gint width = 38, height = 14;
  g_autoptr (GRand) random = case_random (0);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *properties
        = g_strconcat (UNFILTERED "output=view ", cases[i].properties, NULL);
    g_autoptr (Rig) rig = packed_rig (variant, properties);
    const gint x = cases[i].beside ? width : 0, y = cases[i].beside ? 0 : height;

    for (const gchar *const *format = input_formats (variant->cuda_memory); *format; format++) {
      g_autoptr (GstSample) noise
          = sample_new_noise (random, *format, width + x, height + y, 4 * (gint) i);
      g_autoptr (GstSample) frame = sample_with_caps (noise, cases[i].caps);
      g_autoptr (Image) gray = sample_gray (frame);
      g_autoptr (Image) first = image_crop (gray, 0, 0, width, height);
      g_autoptr (Image) second = image_crop (gray, x, y, width, height);

      g_autoptr (GstSample) result = rig_process (rig, frame);
      assert_matched (result, cases[i].swapped ? second : first, cases[i].swapped ? first : second,
          unfiltered_params (), *format);
      assert_shows (result, frame, cases[i].swapped ? x : 0, cases[i].swapped ? y : 0, *format);
      g_assert_cmpint (sample_info (result).width, ==, width);
      g_assert_cmpint (
          sample_info (result).ABI.abi.multiview_mode, <=, GST_VIDEO_MULTIVIEW_MODE_MONO);
    }
  }
}

static void
test_properties_while_playing (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = separate_rig (variant, "");
  g_autoptr (GstSample) left = sample_new_noise (random, "NV12", 64, 32, 0);
  g_autoptr (GstSample) right = sample_new_noise (random, "RGB", 64, 32, 0);
  g_autoptr (GstSample) with_defaults = match_pair (rig, left, right);
  const GcvSgmParams changed = { sizeof changed, 8, 33, -5, GCV_CENSUS_FULL, 8, 7, 90, 3, 2, FALSE,
    FALSE, FALSE, 4, 2, GCV_SEARCH_PYRAMID };

  assert_pair_matched (with_defaults, left, right, (GcvSgmParams) GCV_SGM_PARAMS_INIT, "defaults");
  g_assert_cmpstr (sample_info (with_defaults).finfo->name, ==, "RGBA");

  g_object_set (rig_element (rig, "s"), "num-disparities", 33, "min-disparity", -5, "census",
      GCV_CENSUS_FULL, "paths", 8, "p1", 7, "p2", 90, "p2-edge", 3, "uniqueness", 2, "lr-check",
      FALSE, "subpixel", FALSE, "median", FALSE, "speckle-size", 4, "speckle-range", 2, "search",
      GCV_SEARCH_PYRAMID, "swap-views", TRUE, NULL);
  gst_util_set_object_arg (G_OBJECT (rig_element (rig, "s")), "output", "view");
  g_autoptr (GstSample) with_changes = match_pair (rig, left, right);
  assert_pair_matched (with_changes, right, left, changed, "changed");
  assert_shows (with_changes, right, 0, 0, "swapped view");
}

static void
test_bit_depth (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig
      = rig_new ("cudasgm name=s backend=%s bit-depth=12" UNFILTERED "!" SINK ("out")
                     SOURCE ("left") "! s.sink_left" SOURCE ("right") "! s.sink_right",
          variant->backend);
  g_autoptr (GstSample) left = sample_new_noise (random, "GRAY16_BE", 50, 20, 0);
  g_autoptr (GstSample) right = sample_new_noise (random, "GRAY16_LE", 50, 20, 2);
  GcvSgmParams params = unfiltered_params ();

  for (gsize offset = 0; offset < gst_buffer_get_size (gst_sample_get_buffer (left)); offset += 2)
    gst_buffer_memset (gst_sample_get_buffer (left), offset, between (random, 0, 1), 1);

  g_autoptr (GstSample) result = match_pair (rig, left, right);
  params.bit_depth = 12;
  assert_pair_matched (result, left, right, params, "12 bits");
}

static void
test_view_passes_uncopied (void)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = separate_rig (&cpu_variant, UNFILTERED "output=view");
  g_autoptr (GstSample) frame = sample_new_noise (random, "I420", 40, 20, 0);
  g_autoptr (GstSample) result = match_pair (rig, frame, frame);

  g_assert_true (gst_buffer_peek_memory (gst_sample_get_buffer (result), 0)
      == gst_buffer_peek_memory (gst_sample_get_buffer (frame), 0));
  g_assert_null (gcv_buffer_get_disparity_meta (gst_sample_get_buffer (frame)));
}

static void
test_sizes_differ (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = separate_rig (variant, "");
  g_autoptr (GstSample) left = sample_new_noise (random, "NV12", 64, 32, 0);
  g_autoptr (GstSample) right = sample_new_noise (random, "NV12", 64, 30, 0);

  for (gint i = 0; i < 5; i++) {
    rig_push (rig, "left", left, i * GST_SECOND);
    rig_push (rig, "right", right, i * GST_SECOND);
  }
  rig_expect_error (rig, "sink_left has 64x32 and sink_right 64x30", "videoscale");
}

static void
test_refusals (void)
{
  static const Refusal cases[] = {
    { "videotestsrc ! cudasgm backend=cpu", "sink_right is not linked", "layout=side-by-side" },
    { "videotestsrc ! video/x-raw,width=321 ! cudasgm backend=cpu layout=side-by-side",
        "321x240 has an odd width", "videocrop" },
    { "videotestsrc ! video/x-raw,height=33 ! cudasgm backend=cpu layout=top-bottom", "odd height",
        "videocrop" },
    { "stereotestsrc ! s.sink_right stereotestsrc ! cudasgm name=s backend=cpu", "hold both views",
        "layout=separate" },
    { "videotestsrc ! s.sink_right cudasgm name=s backend=cpu", "sink_left is not linked",
        "queue" },
    { "videotestsrc num-buffers=3 timestamp-offset=5000000000 ! s.sink_right videotestsrc "
      "num-buffers=3 ! cudasgm name=s backend=cpu",
        "No two frames", "pairing=order" },
    { "stereotestsrc ! cudasgm backend=cpu p2=2400", "p2 is 2400", "from 0 to 255" },
    { "stereotestsrc ! cudasgm backend=cpu paths=5", "paths is 5", "4 or 8" },
    { "stereotestsrc ! cudasgm backend=cpu min-disparity=2000", "min-disparity is 2000",
        "to 1920" },
    { "stereotestsrc ! cudasgm backend=cpu bit-depth=4", "bit-depth is 4", "from 8 to 16" },
    { "stereotestsrc ! cudasgm backend=cpu ! video/x-raw,format=I420", "output=heatmap",
        "videoconvert" },
  };

  assert_refusals (cases, G_N_ELEMENTS (cases));
}

static void
test_unknown_packing (void)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = packed_rig (&cpu_variant, "");
  g_autoptr (GstSample) noise = sample_new_noise (random, "GRAY8", 32, 32, 0);
  g_autoptr (GstSample) frame = sample_with_caps (noise, "multiview-mode=checkerboard");

  rig_push (rig, "in", frame, 0);
  rig_expect_error (rig, "checkerboard", "set layout");
}

static void
test_layout_changes (const Variant *variant)
{
  static const struct {
    const gchar *caps;
    gboolean beside, swapped;
    gint warnings;
  } steps[] = {
    { "multiview-mode=side-by-side", TRUE, FALSE, 0 },
    { "multiview-mode=top-bottom", FALSE, FALSE, 0 },
    { "multiview-mode=top-bottom,multiview-flags=(GstVideoMultiviewFlagsSet)1:ffffffff", FALSE,
        TRUE, 0 },
    { "multiview-mode=side-by-side", TRUE, FALSE, 0 },
    { "framerate=5/1", TRUE, FALSE, 1 },
    { "framerate=6/1", TRUE, FALSE, 0 },
  };
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = packed_rig (variant, UNFILTERED);
  g_autoptr (GstSample) noise = sample_new_noise (random, "NV12", 64, 32, 0);
  g_autoptr (GstSample) mono = sample_with_caps (noise, "multiview-mode=mono");
  g_autoptr (Image) gray = sample_gray (noise);

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    const gint x = steps[i].beside ? 32 : 0, y = steps[i].beside ? 0 : 16;
    g_autoptr (GstSample) frame = sample_with_caps (noise, steps[i].caps);
    g_autoptr (Image) first = image_crop (gray, 0, 0, 64 - x, 32 - y);
    g_autoptr (Image) second = image_crop (gray, x, y, 64 - x, 32 - y);
    g_autoptr (GstSample) result = rig_process (rig, frame);

    assert_matched (result, steps[i].swapped ? second : first, steps[i].swapped ? first : second,
        unfiltered_params (), steps[i].caps);
    g_assert_cmpint (rig_count_warnings (rig, "Set layout"), ==, steps[i].warnings);
  }
  rig_push (rig, "in", mono, 0);
  rig_expect_error (rig, "There is no right view", "layout=side-by-side");
}

static void
test_pixel_aspect (void)
{
  static const struct {
    const gchar *caps;
    gdouble focal_y;
  } steps[] = {
    { "pixel-aspect-ratio=1/1", 100 },
    { "pixel-aspect-ratio=3/2", 150 },
    { "multiview-mode=side-by-side,multiview-flags=(GstVideoMultiviewFlagsSet)4000:ffffffff", 200 },
  };
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig
      = packed_rig (&cpu_variant, "layout=side-by-side focal-length=100 baseline=1");
  g_autoptr (GstSample) noise = sample_new_noise (random, "GRAY8", 64, 32, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    g_autoptr (GstSample) frame = sample_with_caps (noise, steps[i].caps);
    g_autoptr (GstSample) result = rig_process (rig, frame);
    const GcvCamera *camera
        = gcv_camera_meta_get_camera (gcv_buffer_get_camera_meta (gst_sample_get_buffer (result)));

    g_assert_cmpfloat (camera->focal_x, ==, 100);
    g_assert_cmpfloat (camera->focal_y, ==, steps[i].focal_y);
  }
  g_assert_cmpint (rig_count_warnings (rig, ""), ==, 0);
}

static void
test_pixel_aspects_differ (void)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) square = sample_new_noise (random, "GRAY8", 50, 28, 0);
  g_autoptr (GstSample) wide = sample_with_caps (square, "pixel-aspect-ratio=2/1");
  g_autofree gchar *calibration = g_strdup_printf ("calibration=\"%s\"",
      g_test_get_filename (G_TEST_DIST, "data", "calibration", "kalibr.yaml", NULL));
  g_autoptr (Rig) plain = separate_rig (&cpu_variant, "");
  g_autoptr (Rig) calibrated = separate_rig (&cpu_variant, calibration);
  g_autoptr (GstSample) as_given = match_pair (plain, wide, square);
  g_autoptr (GstSample) rectified = match_pair (calibrated, wide, square);

  g_assert_cmpint (sample_info (as_given).par_n, ==, 2);
  g_assert_cmpint (rig_count_warnings (plain, "pixel aspect ratios of 2 and 1"), ==, 1);
  g_assert_cmpint (sample_info (rectified).par_n, ==, 1);
  g_assert_cmpint (rig_count_warnings (calibrated, ""), ==, 0);
}

static void
test_advice_for_16_bits (void)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) frame = sample_new_noise (random, "GRAY8", 64, 32, 0);

  for (gint advised = FALSE; advised <= TRUE; advised++) {
    g_autoptr (Rig) rig = rig_new (
        SOURCE ("in") "! cudasgm backend=cpu layout=side-by-side output=disparity" UNFILTERED
                      "!" SINK ("out") "caps=video/x-raw,format=%s",
        advised ? "GRAY16_LE" : "RGB");

    if (!advised) {
      rig_push (rig, "in", frame, 0);
      rig_expect_error (rig, "cut the values to 8 bits", "format=GRAY16_LE");
      continue;
    }

    g_autoptr (GstSample) result = rig_process (rig, frame);
    g_autoptr (Image) picture = sample_gray (result);
    g_autoptr (Image) disparity = meta_disparity (result);
    assert_images_equal (picture, disparity, "all 16 bits");
  }
}

static void
test_short_buffer (void)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = packed_rig (&cpu_variant, "layout=top-bottom");
  g_autoptr (GstSample) frame = sample_new_noise (random, "RGBA", 32, 32, 0);

  gst_buffer_set_size (gst_sample_get_buffer (frame), 32 * 32 * 4 - 1);
  rig_push (rig, "in", frame, 0);
  rig_expect_error (rig, "4095 bytes", "32x32 RGBA");
}

/* 224 GiB. */
static void
test_too_large_for_device (void)
{
  if (!require_gpu ())
    return;

  g_autoptr (Rig) rig = rig_new (
      "videotestsrc pattern=black ! video/x-raw,format=GRAY8,width=8192,height=8192 ! tee name=t "
      "cudasgm name=s backend=cuda num-disparities=512 paths=8 ! fakesink t. ! queue ! s. t. ! "
      "queue ! s.");
  rig_expect_error (rig, "Out of device memory", "lower num-disparities");
}

void
add_cudasgm_tests (void)
{
  add_variants ("/cudasgm/formats", test_formats);
  add_variants ("/cudasgm/packed", test_packed);
  add_variants ("/cudasgm/properties-while-playing", test_properties_while_playing);
  add_variants ("/cudasgm/bit-depth", test_bit_depth);
  add_variants ("/cudasgm/sizes-differ", test_sizes_differ);
  g_test_add_func ("/cudasgm/view-passes-uncopied", test_view_passes_uncopied);
  g_test_add_func ("/cudasgm/refusals", test_refusals);
  g_test_add_func ("/cudasgm/unknown-packing", test_unknown_packing);
  add_variants ("/cudasgm/layout-changes", test_layout_changes);
  g_test_add_func ("/cudasgm/pixel-aspect", test_pixel_aspect);
  g_test_add_func ("/cudasgm/pixel-aspects-differ", test_pixel_aspects_differ);
  g_test_add_func ("/cudasgm/advice-for-16-bits", test_advice_for_16_bits);
  g_test_add_func ("/cudasgm/short-buffer", test_short_buffer);
  g_test_add_func ("/cudasgm/too-large-for-device", test_too_large_for_device);
}
