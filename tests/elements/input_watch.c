/* Warnings of input that would give wrong results: flips, unused high bits and renderings. */
#include "elements/suites.h"
#include "support/rig.h"
#include "support/samples.h"

#define PAIRS "stereotestsrc num-buffers=40 ! video/x-raw,width=64,height=32 ! "
#define MATCHER "cudasgm backend=cpu num-disparities=4 focal-length=9 baseline=1 "
#define MIRROR "videoflip video-direction=horiz ! "
#define CORNERS "cudafast backend=cpu"
#define VIEWS PAIRS MATCHER "output=view ! "

static gint
count_warnings_at_end (Rig *rig, const gchar *words)
{
  for (GstSample *sample; (sample = rig_try_pull (rig, "out"));)
    gst_sample_unref (sample);
  return rig_count_warnings (rig, words);
}

static void
test_flips (void)
{
  static const struct {
    const gchar *pipeline;
    gint warnings;
  } cases[] = {
    { VIEWS MIRROR CORNERS, 1 },
    { VIEWS "videoflip video-direction=90r ! " CORNERS, 1 },
    { VIEWS "( " MIRROR "queue ) ! tee ! cudaframecompare backend=cpu ! " CORNERS, 1 },
    { VIEWS "taginject tags=image-orientation=rotate-180 ! videoflip video-direction=auto "
            "! " CORNERS,
        1 },
    { VIEWS MIRROR "cudasegtree backend=cpu", 1 },
    { VIEWS MIRROR "cudapermuto backend=cpu mode=disparity", 1 },
    { VIEWS MIRROR "visionplyenc", 1 },
    { "videotestsrc num-buffers=2 ! " CORNERS " ! " MIRROR
      "visionrender backend=cpu output=corners",
        1 },
    { VIEWS "videoflip video-direction=identity ! " CORNERS, 0 },
    { VIEWS "videoflip video-direction=auto ! " CORNERS, 0 },
    { VIEWS "videoconvert ! video/x-raw,format=RGB ! " CORNERS, 0 },
    { VIEWS CORNERS " ! " MIRROR "cudaframecompare backend=cpu", 0 },
    { PAIRS MIRROR MATCHER "layout=side-by-side output=view ! " CORNERS " output=corners", 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new ("%s !" SINK ("out"), cases[i].pipeline);

    g_test_message ("%s", cases[i].pipeline);
    gst_sample_unref (rig_pull (rig, "out"));
    g_assert_cmpint (count_warnings_at_end (rig, "mirrors or turns"), ==, cases[i].warnings);
  }
}

static void
test_flip_while_playing (void)
{
  g_autoptr (Rig) rig
      = rig_new (VIEWS "videoflip name=flip ! " CORNERS " !" SINK ("out") "max-buffers=1");

  gst_sample_unref (rig_pull (rig, "out"));
  g_assert_cmpint (rig_count_warnings (rig, ""), ==, 0);
  gst_util_set_object_arg (G_OBJECT (rig_element (rig, "flip")), "video-direction", "vert");
  g_assert_cmpint (count_warnings_at_end (rig, "Flip before cudasgm"), ==, 1);
}

/* Sends @count frames of noise in the low @bits, and waits for their results. */
static void
process_noise (Rig *rig, const gchar *format, gint bits, gint count)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) frame = sample_new_noise (random, format, 32, 16, 0);
  const guint16 low = (1 << bits) - 1;
  const guint16 mask = g_str_has_suffix (format, "BE") ? GUINT16_TO_BE (low) : GUINT16_TO_LE (low);
  GstMapInfo map;

  g_assert_true (gst_buffer_map (gst_sample_get_buffer (frame), &map, GST_MAP_READWRITE));
  for (gsize i = 0; i < map.size / sizeof mask; i++)
    ((guint16 *) map.data)[i] &= mask;
  gst_buffer_unmap (gst_sample_get_buffer (frame), &map);
  for (gint i = 0; i < count; i++) {
    rig_push (rig, "in", frame, GST_CLOCK_TIME_NONE);
    gst_sample_unref (rig_pull (rig, "out"));
  }
}

static const gchar *
name_of (GcvBackend backend)
{
  return backend == GCV_BACKEND_CUDA ? "cuda" : "cpu";
}

static void
test_unused_bits (GcvBackend backend)
{
  static const gchar *const elements[] = { "cudafast", "cudasegtree", "cudapermuto",
    "cudasgm layout=side-by-side num-disparities=4" };

  for (gsize i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autoptr (Rig) rig
        = rig_new (SOURCE ("in") "! %s backend=%s !" SINK ("out"), elements[i], name_of (backend));
    const gchar *format = i % 2 ? "GRAY16_BE" : "GRAY16_LE";

    process_noise (rig, format, 10, 59);
    g_assert_cmpint (rig_count_warnings (rig, ""), ==, 0);
    process_noise (rig, format, 10, 3);
    g_assert_cmpint (
        rig_count_warnings (rig, "Set bit-depth to the camera's depth, such as 10"), ==, 1);
    rig_end (rig, "in");
    g_assert_cmpint (count_warnings_at_end (rig, ""), ==, 0);
  }
}

static void
test_unused_bits_at_end (GcvBackend backend)
{
  static const struct {
    const gchar *element;
    /* Of two runs of frames. */
    gint bits[2], frames[2];
    gint warnings;
  } cases[] = {
    { "cudafast", { 12, 0 }, { 1, 0 }, 1 },
    { "cudafast", { 9, 16 }, { 30, 1 }, 0 },
    { "cudafast", { 6, 16 }, { 100, 1 }, 0 },
    { "cudafast", { 16, 10 }, { 1, 100 }, 0 },
    { "cudafast bit-depth=10", { 10, 0 }, { 100, 0 }, 0 },
    { "cudafast bit-depth=16", { 10, 0 }, { 100, 0 }, 0 },
    { "cudaframecompare frozen-after=0", { 10, 0 }, { 100, 0 }, 0 },
    { "visionplyenc", { 12, 0 }, { 1, 0 }, 1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = g_str_has_prefix (cases[i].element, "vision")
        ? rig_new (SOURCE ("in") "! " MATCHER
                                 "layout=top-bottom bit-depth=12 output=view ! %s !" SINK ("out"),
            cases[i].element)
        : rig_new (
            SOURCE ("in") "! %s backend=%s !" SINK ("out"), cases[i].element, name_of (backend));

    for (gint run = 0; run < 2; run++)
      process_noise (rig, "GRAY16_LE", cases[i].bits[run], cases[i].frames[run]);
    rig_end (rig, "in");
    g_assert_cmpint (count_warnings_at_end (rig, "low 12 bits"), ==, cases[i].warnings);
  }
}

static void
test_cloud_from_rendering (void)
{
  g_autoptr (Rig) drawn = rig_new (PAIRS MATCHER "! visionplyenc !" SINK ("out"));
  g_autoptr (Rig) plain = rig_new (VIEWS "visionplyenc !" SINK ("out"));

  g_assert_cmpint (count_warnings_at_end (drawn, "output=view"), ==, 1);
  g_assert_cmpint (count_warnings_at_end (plain, ""), ==, 0);
}

void
add_input_watch_tests (void)
{
  g_test_add_func ("/input-watch/flips", test_flips);
  g_test_add_func ("/input-watch/flip-while-playing", test_flip_while_playing);
  add_for_backends ("/input-watch/unused-bits", test_unused_bits);
  add_for_backends ("/input-watch/unused-bits-at-end", test_unused_bits_at_end);
  g_test_add_func ("/input-watch/cloud-from-rendering", test_cloud_from_rendering);
}
