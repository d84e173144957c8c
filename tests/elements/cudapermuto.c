#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/rig.h"

static Rig *
plain_rig (const Variant *variant, const gchar *properties)
{
  return rig_new (SOURCE ("in") "%s ! cudapermuto name=p backend=%s %s !" SINK ("out"),
      variant->upload, variant->backend, properties);
}

static Rig *
guided_rig (const Variant *variant, const gchar *properties)
{
  return rig_new (SOURCE ("in") "! cudapermuto name=p backend=%s %s !" SINK ("out")
                      SOURCE ("guide") "%s ! p.sink_guide",
      variant->backend, properties, variant->upload);
}

static const GcvLatticeMeta *
meta_of (GstSample *sample)
{
  return gcv_buffer_get_lattice_meta (gst_sample_get_buffer (sample));
}

static void
assert_same_picture (GstSample *actual, GstSample *expected, gint tolerance)
{
  for (gint component = 0; component < 4; component++) {
    g_autoptr (Image) a = sample_component (actual, component);
    g_autoptr (Image) b = sample_component (expected, component);

    g_assert_cmpint (a->width, ==, b->width);
    for (gint i = 0; i < a->width * a->height; i++)
      g_assert_cmpint (gcv_distance (image_get (a, i % a->width, i / a->width),
                           image_get (b, i % a->width, i / a->width)),
          <=, tolerance);
  }
}

/* @left up to column @edge, and @right from there on, in every byte of a packed format. */
static GstSample *
two_tones (const gchar *format, gint width, gint height, gint edge, guint8 left, guint8 right)
{
  g_autoptr (GRand) random = case_random (0);
  GstSample *sample = sample_new_noise (random, format, width, height, 0);
  const GstVideoInfo info = sample_info (sample);

  gst_buffer_memset (gst_sample_get_buffer (sample), 0, right, -1);
  for (gint y = 0; y < height; y++)
    gst_buffer_memset (gst_sample_get_buffer (sample), y * info.stride[0], left,
        edge * info.finfo->pixel_stride[0]);
  return sample;
}

static void
test_flat_stays_flat (const Variant *variant)
{
  g_autoptr (Rig) rig = plain_rig (variant, "");
  guint8 level = 255;

  for (const gchar *const *format = input_formats (variant->cuda_memory); *format;
       format++, level -= 13) {
    /* The low six bits of P010 are zeros. */
    const guint8 byte = g_str_has_prefix (*format, "P010") ? 0xc0 : level;
    g_autoptr (GstSample) flat = two_tones (*format, odd_if_possible (variant, 72), 46, 0, 0, byte);
    g_autoptr (GstSample) result = rig_process (rig, flat);

    assert_same_picture (result, flat, 0);
    g_assert_cmpint (gcv_lattice_meta_get_mode (meta_of (result)), ==, GCV_LATTICE_MODE_BILATERAL);
  }
}

/* Each pixel has vertices of its own, so it comes out as it went in. */
static void
test_smallest_sigmas (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = plain_rig (variant, "sigma-space=0.1 sigma-color=0.001");
  const gint width = odd_if_possible (variant, 76);

  for (const gchar *const *format = input_formats (variant->cuda_memory); *format; format++) {
    g_autoptr (GstSample) noise = sample_new_noise (random, *format, width, 40, 4);
    g_autoptr (GstSample) result = rig_process (rig, noise);

    assert_same_picture (result, noise, 0);
    g_assert_cmpuint (gcv_lattice_meta_get_vertex_count (meta_of (result)), ==,
        width * 40 * (g_str_has_prefix (*format, "GRAY") ? 4 : 6));
  }
}

/* Sums in fixed point have fewer bits to spare as frames grow. */
static void
test_large_frame_keeps_16_bits (void)
{
  if (!require_gpu ())
    return;

  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = rig_new (
      SOURCE ("in") "! cudapermuto backend=cuda sigma-space=0.1 sigma-color=0.001 !" SINK ("out"));
  g_autoptr (GstSample) noise
      = sample_new_noise (random, "GRAY16_LE", 4096, random_cases (2160), 0);
  g_autoptr (GstSample) result = rig_process (rig, noise);

  assert_same_picture (result, noise, 0);
}

static void
test_values_past_bit_depth (const Variant *variant)
{
  g_autoptr (Rig) rig = rig_new (
      SOURCE ("in") "! cudapermuto backend=%s bit-depth=8 sigma-color=0.001 !" SINK ("out"),
      variant->backend);
  g_autoptr (GstSample) flat = two_tones ("GRAY16_LE", 40, 20, 0, 0, 250);
  g_autoptr (GstSample) result = rig_process (rig, flat);

  assert_same_picture (result, flat, 0);
}

static void
test_repeats_and_keeps_alpha (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = plain_rig (variant, "sigma-color=0.4");
  g_autoptr (Rig) reference = plain_rig (&cpu_variant, "sigma-color=0.4");
  g_autoptr (GstSample) noise = sample_new_noise (random, "BGRA", 320, 200, 0);
  g_autoptr (GstSample) expected = rig_process (reference, noise);
  g_autoptr (GstSample) first = rig_process (rig, noise);
  g_autoptr (Image) alpha = sample_component (first, 0);
  g_autoptr (Image) original_alpha = sample_component (noise, 0);

  assert_same_picture (first, expected, 1);
  assert_images_equal (alpha, original_alpha, "alpha");
  for (gint run = 0; run < 5; run++) {
    g_autoptr (GstSample) again = rig_process (rig, noise);
    assert_same_picture (again, first, 0);
  }
}

/* The guide's edge falls inside a pixel of the picture, and the result takes the guide's. */
static void
test_joint_upsampling (const Variant *variant)
{
  g_autoptr (Rig) rig = guided_rig (variant, "sigma-space=30");
  g_autoptr (GstSample) tones = two_tones ("GRAY8", 20, 20, 10, 40, 200);
  g_autoptr (GstSample) picture = sample_with_caps (tones, "pixel-aspect-ratio=2/1");
  g_autoptr (GstSample) guide = two_tones ("RGBA", 80, 40, 41, 0, 255);

  rig_push (rig, "guide", guide, 0);
  g_autoptr (GstSample) result = rig_process (rig, picture);
  g_autoptr (GstSample) expected = two_tones ("GRAY8", 80, 40, 41, 40, 200);
  assert_same_picture (result, expected, 10);
  g_assert_cmpint (sample_info (result).par_n, ==, 1);
}

static void
test_zero_is_hole (const Variant *variant)
{
  g_autoptr (Rig) rig = guided_rig (variant, "zero-is-hole=true");
  g_autoptr (GstSample) depth = two_tones ("GRAY16_LE", 20, 20, 8, 7, 0);
  g_autoptr (GstSample) guide = two_tones ("RGBA", 80, 40, 41, 0, 255);

  rig_push (rig, "guide", guide, 0);
  g_autoptr (GstSample) result = rig_process (rig, depth);
  g_autoptr (GstSample) expected = two_tones ("GRAY16_LE", 80, 40, 41, 7, 0);
  assert_same_picture (result, expected, 0);
}

static void
test_crf (const Variant *variant)
{
  g_autoptr (Rig) rig = guided_rig (variant, "mode=crf classes=21");
  g_autoptr (GstSample) rough = two_tones ("GRAY8", 80, 40, 30, 20, 3);
  g_autoptr (GstSample) guide = two_tones ("RGB", 80, 40, 37, 50, 180);
  g_autoptr (GstSample) expected = two_tones ("GRAY8", 80, 40, 37, 20, 3);

  gst_buffer_memset (gst_sample_get_buffer (rough), 80 * 10, 255, 80 * 5);
  rig_push (rig, "guide", guide, 0);
  g_autoptr (GstSample) result = rig_process (rig, rough);
  assert_same_picture (result, expected, 0);
  g_assert_cmpint (gcv_lattice_meta_get_mode (meta_of (result)), ==, GCV_LATTICE_MODE_CRF);

  gst_buffer_memset (gst_sample_get_buffer (expected), 1234, 21, 1);
  rig_push (rig, "guide", guide, 0);
  rig_push (rig, "in", expected, 0);
  rig_expect_error (rig, "holds class 21, but classes is 21", "Raise classes");
}

/* Smaller than the guide, as large, and larger. */
static void
test_mask (const Variant *variant)
{
  static const struct {
    gint width, height;
    guint8 inside, outside;
  } masks[] = { { 16, 10, 255, 0 }, { 80, 40, 255, 0 }, { 160, 24, 220, 30 }, { 160, 90, 255, 0 } };
  g_autoptr (Rig) rig = guided_rig (variant, "mode=mask");
  g_autoptr (GstSample) guide = two_tones ("RGB", 80, 40, 37, 50, 180);
  g_autoptr (GstSample) expected = two_tones ("GRAY8", 80, 40, 37, 255, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (masks); i++) {
    g_autoptr (GstSample) rough = two_tones ("GRAY8", masks[i].width, masks[i].height,
        masks[i].width * 3 / 8, masks[i].inside, masks[i].outside);

    rig_push (rig, "guide", guide, 0);
    g_autoptr (GstSample) result = rig_process (rig, rough);
    assert_same_picture (result, expected, 1);
    g_assert_cmpint (gcv_lattice_meta_get_mode (meta_of (result)), ==, GCV_LATTICE_MODE_MASK);
  }
  g_assert_cmpint (rig_count_warnings (rig, ""), ==, 0);
}

/* Only a frame with both values tells, and none does after a frame with another class. */
static void
test_crf_names_mask (const Variant *variant)
{
  g_autoptr (GstSample) guide = two_tones ("RGB", 40, 20, 17, 50, 180);

  for (guint8 first = 0; first <= 1; first++) {
    g_autoptr (Rig) rig = guided_rig (variant, "mode=crf iterations=1");

    for (gint frame = 0; frame < 3; frame++) {
      g_autoptr (GstSample) map = two_tones ("GRAY8", 40, 20, 39, 0, frame == 0 ? first : 255);

      rig_push (rig, "guide", guide, 0);
      gst_sample_unref (rig_process (rig, map));
      g_assert_cmpint (rig_count_warnings (rig, "set mode=mask"), ==, first == 0 && frame == 1);
    }
  }
}

static void
test_disparity (const Variant *variant)
{
  g_autoptr (Rig) rig
      = rig_new ("stereotestsrc num-buffers=1 ! video/x-raw,width=320,height=80 ! cudasgm "
                 "backend=%s output=view min-disparity=-9 num-disparities=50 ! "
                 "tee name=t ! cudapermuto backend=%s mode=disparity output=disparity !" SINK (
                     "out") "async=false t. !" SINK ("before") "async=false",
          variant->backend, variant->backend);
  g_autoptr (GstSample) result = rig_pull (rig, "out");
  g_autoptr (GstSample) input = rig_pull (rig, "before");
  g_autoptr (Image) before = meta_disparity (input);
  g_autoptr (Image) after = meta_disparity (result);
  g_autoptr (Image) confidence = meta_confidence (result);
  g_autoptr (Image) picture = sample_gray (result);
  gint holes = 0, steady = 0;

  assert_images_equal (picture, after, "output");
  for (gint y = 0; y < after->height; y++)
    for (gint x = 0; x < after->width; x++) {
      const gint old = (gint16) image_get (before, x, y), new = (gint16) image_get (after, x, y);

      g_assert_cmpint (new, >=, -9 * GCV_DISPARITY_SCALE);
      g_assert_cmpint (new, <=, 40 * GCV_DISPARITY_SCALE);
      g_assert_cmpint (image_get (confidence, x, y), >=, 1);
      if (old == GCV_DISPARITY_HOLE)
        g_assert_cmpint (image_get (confidence, x, y), ==, 1);
      holes += old == GCV_DISPARITY_HOLE;
      steady += gcv_distance (old, new) <= GCV_DISPARITY_SCALE;
    }
  g_assert_cmpint (holes, >, 100);
  g_assert_cmpint (steady, >, (after->width * after->height - holes) * 9 / 10);
}

/* Downstream takes the view only once upstream has changed its format. */
static void
test_mode_waits_with_output (void)
{
  g_autoptr (Rig) rig = rig_new (
      "stereotestsrc ! video/x-raw,width=32,height=8 ! cudasgm backend=cpu "
      "num-disparities=4 output=view ! videoconvert ! queue max-size-buffers=4 ! cudapermuto "
      "name=e backend=cpu "
      "mode=disparity output=heatmap ! video/x-raw,format=RGBA !" SINK ("out") "max-buffers=1");
  GObject *element = G_OBJECT (rig_element (rig, "e"));
  GcvLatticeMode mode = GCV_LATTICE_MODE_DISPARITY;

  gst_sample_unref (rig_pull (rig, "out"));
  g_object_freeze_notify (element);
  gst_util_set_object_arg (element, "mode", "bilateral");
  gst_util_set_object_arg (element, "output", "view");
  g_object_thaw_notify (element);
  for (guint frame = 1; mode == GCV_LATTICE_MODE_DISPARITY; frame++) {
    g_autoptr (GstSample) sample = rig_pull (rig, "out");

    mode = gcv_lattice_meta_get_mode (gcv_buffer_get_lattice_meta (gst_sample_get_buffer (sample)));
    g_assert_cmpuint (GST_BUFFER_PTS (gst_sample_get_buffer (sample)), ==, frame * GST_SECOND / 30);
    g_assert_cmpuint (frame, <, 20);
  }
}

static void
test_refusals (void)
{
  static const Refusal cases[] = {
    { "videotestsrc ! cudapermuto backend=cpu mode=disparity", "no disparity meta", "cudasgm" },
    { "stereotestsrc ! cudasgm backend=cpu num-disparities=1 output=view ! cudapermuto backend=cpu "
      "mode=disparity sigma-space=3 max-fill=8",
        "max-fill is 8", "sigma-space" },
    { "videotestsrc ! cudapermuto backend=cpu mode=crf", "mode=crf needs a guide",
        "Link the picture" },
    { "videotestsrc ! cudapermuto backend=cpu output=heatmap", "output=heatmap", "mode=disparity" },
    { "videotestsrc ! cudapermuto backend=cpu sigma-space=0.01", "sigma-space", "must be from" },
    { "videotestsrc ! video/x-raw,format=RGB ! cudapermuto backend=cpu zero-is-hole=true",
        "zero-is-hole is for a grey input", "as the guide" },
    { "videotestsrc ! video/x-raw,width=100 ! p.sink_guide videotestsrc ! cudapermuto name=p "
      "backend=cpu",
        "guide is 100x240", "videoscale" },
    { "videotestsrc ! p.sink_guide videotestsrc ! video/x-raw,format=RGB ! cudapermuto name=p "
      "backend=cpu mode=crf",
        "GRAY8 class map", "sink_guide" },
    { "videotestsrc ! p.sink_guide videotestsrc ! video/x-raw,format=RGB ! cudapermuto name=p "
      "backend=cpu mode=mask",
        "GRAY8 mask", "sink_guide" },
  };

  assert_refusals (cases, G_N_ELEMENTS (cases));
}

void
add_cudapermuto_tests (void)
{
  add_variants ("/cudapermuto/flat-stays-flat", test_flat_stays_flat);
  add_variants ("/cudapermuto/smallest-sigmas", test_smallest_sigmas);
  add_variants ("/cudapermuto/values-past-bit-depth", test_values_past_bit_depth);
  g_test_add_func ("/cudapermuto/large-frame-keeps-16-bits", test_large_frame_keeps_16_bits);
  add_variants ("/cudapermuto/repeats-and-keeps-alpha", test_repeats_and_keeps_alpha);
  add_variants ("/cudapermuto/joint-upsampling", test_joint_upsampling);
  add_variants ("/cudapermuto/zero-is-hole", test_zero_is_hole);
  add_variants ("/cudapermuto/crf", test_crf);
  add_variants ("/cudapermuto/mask", test_mask);
  add_variants ("/cudapermuto/crf-names-mask", test_crf_names_mask);
  add_variants ("/cudapermuto/disparity", test_disparity);
  g_test_add_func ("/cudapermuto/mode-waits-with-output", test_mode_waits_with_output);
  g_test_add_func ("/cudapermuto/refusals", test_refusals);
}
