/* The outputs, from cudasgm and from visionrender. */
#include <gst/check/gstharness.h>

#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/rig.h"

#define MIN_DISPARITY (-3)
#define NUM_DISPARITIES 40
/* The views' size is odd. */
#define SCENE "stereotestsrc num-buffers=1 ! video/x-raw,width=202,height=51 "
#define RANGE " min-disparity=-3 num-disparities=40 "

static GstSample *
render (const Variant *variant, gboolean later, const gchar *output, const gchar *format)
{
  const gboolean cuda_memory = variant->cuda_memory && !g_str_has_prefix (format, "GRAY");
  g_autofree gchar *renderer = later
      ? g_strconcat ("output=view ! visionrender backend=", variant->backend, NULL)
      : g_strdup ("");
  g_autoptr (Rig) rig
      = rig_new (SCENE "! cudasgm backend=%s" RANGE "%s output=%s ! %s,format=%s !" SINK ("out"),
          variant->backend, renderer, output, cuda_memory ? IN_CUDA_MEMORY : "video/x-raw", format);

  return rig_pull (rig, "out");
}

static gint
expected_value (const gchar *output, gint disparity, gint confidence)
{
  if (g_str_equal (output, "disparity"))
    return (guint16) disparity;
  if (g_str_equal (output, "confidence"))
    return confidence;
  return disparity == GCV_DISPARITY_HOLE
      ? 0
      : (gint) ((disparity / 16.0 - MIN_DISPARITY) * 256 / NUM_DISPARITIES);
}

static void
test_values (const Variant *variant)
{
  static const gchar *const cases[][2] = { { "disparity", "GRAY16_LE" },
    { "disparity", "GRAY16_BE" }, { "disparity8", "GRAY8" }, { "confidence", "GRAY8" } };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (cases); i++) {
    const gchar *output = cases[i / 2][0];
    g_autoptr (GstSample) result = render (variant, i % 2 == 1, output, cases[i / 2][1]);
    g_autoptr (Image) picture = sample_gray (result);
    g_autoptr (Image) disparity = meta_disparity (result);
    g_autoptr (Image) confidence = meta_confidence (result);
    gint holes = 0;

    for (gint y = 0; y < picture->height; y++)
      for (gint x = 0; x < picture->width; x++) {
        const gint value = (gint16) image_get (disparity, x, y);

        holes += value == GCV_DISPARITY_HOLE;
        g_assert_cmpint (value == GCV_DISPARITY_HOLE, ==, image_get (confidence, x, y) == 0);
        g_assert_cmpint (image_get (picture, x, y), ==,
            expected_value (output, value, image_get (confidence, x, y)));
      }
    g_assert_cmpint (holes, >, 0);
    g_assert_cmpint (holes, <, picture->width * picture->height / 2);
  }
}

static gdouble
heat (gint disparity, gint channel)
{
  const gdouble place = (disparity / 16.0 - MIN_DISPARITY) / NUM_DISPARITIES;
  const gdouble level = 1.5 - ABS (4 * place - (3 - channel));

  return disparity == GCV_DISPARITY_HOLE ? 0 : 255 * CLAMP (level, 0, 1);
}

static void
test_heatmap (const Variant *variant)
{
  for (gint i = 0; i < 4; i++) {
    g_autoptr (GstSample) result = render (variant, i % 2 == 1, "heatmap", i < 2 ? "RGBA" : "BGRx");
    g_autoptr (Image) disparity = meta_disparity (result);

    g_assert_cmpint (sample_is_in_cuda_memory (result), ==, variant->cuda_memory);
    for (gint component = 0; component < (i < 2 ? 4 : 3); component++) {
      g_autoptr (Image) channel = sample_component (result, (component + 1) % 4);

      for (gint y = 0; y < channel->height; y++)
        for (gint x = 0; x < channel->width; x++)
          g_assert_cmpfloat_with_epsilon (image_get (channel, x, y),
              component == 3 ? 255 : heat ((gint16) image_get (disparity, x, y), component), 2.1);
    }
  }
}

static gdouble
mean_heat (const Image *disparity, gint x, gint y, gint side, gint channel)
{
  gdouble sum = 0;

  for (gint i = 0; i < side * side; i++)
    sum += heat ((gint16) image_get (disparity, MIN (x + i % side, disparity->width - 1),
                     MIN (y + i / side, disparity->height - 1)),
        channel);
  return sum / (side * side);
}

static void
test_heatmap_colorimetry (const Variant *variant)
{
  static const struct {
    const gchar *format;
    gdouble kr, kb, black, luma_span, chroma_span;
  } cases[] = {
    { "NV12,colorimetry=bt601", 0.299, 0.114, 16, 219, 224 },
    { "NV12,colorimetry=bt709", 0.2126, 0.0722, 16, 219, 224 },
    { "NV12,colorimetry=1:4:5:1", 0.299, 0.114, 0, 255, 255 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GstSample) result = render (variant, i % 2 == 1, "heatmap", cases[i].format);
    g_autoptr (Image) disparity = meta_disparity (result);
    const gdouble kr = cases[i].kr, kb = cases[i].kb;

    for (gint component = 0; component < 3; component++) {
      g_autoptr (Image) channel = sample_component (result, component + 1);
      const gint side = component == 0 ? 1 : 2;

      for (gint y = 0; y < channel->height; y += side)
        for (gint x = 0; x < channel->width; x += side) {
          const gdouble red = mean_heat (disparity, x, y, side, 0),
                        blue = mean_heat (disparity, x, y, side, 2);
          const gdouble luma
              = kr * red + (1 - kr - kb) * mean_heat (disparity, x, y, side, 1) + kb * blue;
          const gdouble expected[] = { cases[i].black + luma * cases[i].luma_span / 255,
            128 + (blue - luma) / (2 - 2 * kb) * cases[i].chroma_span / 255,
            128 + (red - luma) / (2 - 2 * kr) * cases[i].chroma_span / 255 };

          g_assert_cmpfloat_with_epsilon (image_get (channel, x, y), expected[component], 2.6);
        }
    }
  }
}

static void
test_output_changes_while_playing (void)
{
  static const gchar *const steps[][2] = { { "heatmap", "RGBA" }, { "confidence", "GRAY8" },
    { "view", "GRAY8" }, { "disparity", "GRAY16_LE" } };
  g_autoptr (Rig) rig = rig_new (
      "stereotestsrc layout=left num-buffers=1 ! video/x-raw,width=64,height=32 !" SINK ("out"));
  g_autoptr (GstSample) frame = rig_pull (rig, "out");
  GstHarness *harness = gst_harness_new_parse ("visionrender backend=cpu");
  g_autoptr (GstElement) element = gst_harness_find_element (harness, "visionrender");

  gst_harness_set_src_caps (harness, gst_caps_ref (gst_sample_get_caps (frame)));
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    gst_util_set_object_arg (G_OBJECT (element), "output", steps[i][0]);

    g_autoptr (GstBuffer) buffer
        = gst_harness_push_and_pull (harness, gst_buffer_ref (gst_sample_get_buffer (frame)));
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (harness->sinkpad);
    g_autoptr (GstSample) result = gst_sample_new (buffer, caps, NULL, NULL);

    g_assert_cmpstr (sample_info (result).finfo->name, ==, steps[i][1]);
    g_assert_cmpuint (gst_buffer_get_size (buffer), ==, sample_info (result).size);
    g_assert_cmpint (gst_buffer_peek_memory (buffer, 0)
            == gst_buffer_peek_memory (gst_sample_get_buffer (frame), 0),
        ==, g_str_equal (steps[i][0], "view"));
  }
  gst_harness_teardown (harness);
}

static void
test_view_renegotiates_upstream (void)
{
  g_autoptr (Rig) rig
      = rig_new ("stereotestsrc ! video/x-raw,width=64,height=16 ! videoconvert ! cudasgm name=s "
                 "backend=cpu ! video/x-raw,format=RGBA !" SINK ("out") "max-buffers=1");
  gboolean gray = FALSE;

  gst_sample_unref (rig_pull (rig, "out"));
  gst_util_set_object_arg (G_OBJECT (rig_element (rig, "s")), "output", "view");
  for (gint i = 0; i < 20 && !gray; i++) {
    g_autoptr (GstSample) result = rig_pull (rig, "out");
    g_autoptr (Image) red = sample_component (result, 1);
    g_autoptr (Image) blue = sample_component (result, 3);

    gray = image_get (red, 20, 8) > 0 && image_get (red, 20, 8) == image_get (blue, 20, 8);
  }
  g_assert_true (gray);
}

static void
test_pixels_stay_square (void)
{
  g_autoptr (Rig) rig = rig_new (
      "stereotestsrc num-buffers=1 ! video/x-raw,width=64,height=48 ! cudasgm backend=cpu ! "
      "videoscale ! video/x-raw,width=128,pixel-aspect-ratio=1/1 !" SINK ("out"));
  g_autoptr (GstSample) result = rig_pull (rig, "out");

  g_assert_cmpint (sample_info (result).height, ==, 192);
}

/* Sets every byte, on the host and on the device. */
static void
overwrite (GstMemory *memory)
{
  GstMapInfo map;

  g_assert_true (gst_memory_map (memory, &map, GST_MAP_WRITE));
  memset (map.data, 0xff, map.size);
  gst_memory_unmap (memory, &map);
  if (gcv_memory_push_cuda_context (memory)) {
    g_assert_true (gst_memory_map (memory, &map, GST_MAP_READ | GCV_MAP_DEVICE));
    gst_memory_unmap (memory, &map);
    gcv_memory_pop_cuda_context (memory);
  }
}

/* New memory tends to be zero anyway, so each frame is overwritten before its memory is reused. */
static void
test_row_padding_is_zero (const Variant *variant)
{
  const gint frames = 16;
  const guint8 zeros[3] = { 0 };
  g_autoptr (Rig) rig = rig_new (
      "stereotestsrc num-buffers=%d ! video/x-raw,width=202,height=51 ! cudasgm backend=%s" RANGE
      "output=confidence !" SINK ("out") "max-buffers=1",
      frames, variant->backend);

  for (gint i = 0; i < frames; i++) {
    g_autoptr (GstSample) result = rig_pull (rig, "out");
    GstBuffer *buffer = gst_sample_get_buffer (result);
    const GstVideoInfo info = sample_info (result);

    g_assert_cmpint (info.stride[0] - info.width, ==, sizeof zeros);
    for (gint y = 0; y < info.height; y++)
      g_assert_cmpint (
          gst_buffer_memcmp (buffer, y * info.stride[0] + info.width, zeros, sizeof zeros), ==, 0);
    overwrite (gst_buffer_peek_memory (buffer, 0));
  }
}

static void
test_refusals (void)
{
  g_autoptr (Rig) without_meta = rig_new ("videotestsrc ! visionrender backend=cpu ! fakesink");
  g_autoptr (Rig) scaled
      = rig_new (SCENE "! cudasgm backend=cpu output=view ! videoscale ! "
                       "video/x-raw,width=50,height=25 ! visionrender backend=cpu ! fakesink");

  rig_expect_error (without_meta, "no disparity meta", "cudasgm");
  rig_expect_error (scaled, "101x51 frame, but this one is 50x25", "Scale and crop before");
}

static void
test_warns_of_rendered_input (void)
{
  g_autoptr (Rig) rig = rig_new ("stereotestsrc num-buffers=3 ! video/x-raw,width=128,height=32 ! "
                                 "cudasgm backend=cpu ! videoconvert ! "
                                 "cudasgm backend=cpu layout=side-by-side !" SINK ("out"));

  for (gint i = 0; i < 3; i++) {
    g_autoptr (GstSample) result = rig_pull (rig, "out");
    g_autoptr (Image) disparity = meta_disparity (result);

    g_assert_cmpuint (
        gst_buffer_get_n_meta (gst_sample_get_buffer (result), gcv_disparity_meta_api_get_type ()),
        ==, 1);
    g_assert_cmpint (disparity->width, ==, 32);
  }
  g_assert_cmpint (rig_count_warnings (rig, "output=view"), ==, 1);
}

/* No frame has taken up the new output yet, and upstream asks whether its own caps will do. */
static void
test_query_after_a_change_of_output (void)
{
  g_autoptr (Rig) rig = rig_new (SOURCE ("in") "! visionrender name=e backend=cpu !" SINK ("out"));
  g_autoptr (GstCaps) gray = gst_caps_from_string ("video/x-raw,format=GRAY16_LE");
  GstElement *element = rig_element (rig, "e");

  gst_util_set_object_arg (G_OBJECT (element), "output", "view");
  g_autoptr (GstCaps) answer = gst_pad_query_caps (element->sinkpads->data, gray);
  g_assert_false (gst_caps_is_empty (answer));
  g_assert_true (gst_caps_is_subset (answer, gray));
}

void
add_render_tests (void)
{
  g_test_add_func ("/render/query-after-a-change-of-output", test_query_after_a_change_of_output);
  add_variants ("/render/values", test_values);
  add_variants ("/render/heatmap", test_heatmap);
  add_variants ("/render/heatmap-colorimetry", test_heatmap_colorimetry);
  g_test_add_func ("/render/output-changes-while-playing", test_output_changes_while_playing);
  add_variants ("/render/row-padding-is-zero", test_row_padding_is_zero);
  g_test_add_func ("/render/view-renegotiates-upstream", test_view_renegotiates_upstream);
  g_test_add_func ("/render/pixels-stay-square", test_pixels_stay_square);
  g_test_add_func ("/render/refusals", test_refusals);
  g_test_add_func ("/render/warns-of-rendered-input", test_warns_of_rendered_input);
}
