#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/digest.h"
#include "support/rig.h"

#define WIDTH 320
#define HEIGHT 120

static GstSample *
second_frame (const gchar *layout, gint width, gint height, const gchar *then)
{
  g_autoptr (Rig) rig = rig_new (
      "stereotestsrc layout=%s num-buffers=2 ! video/x-raw,width=%d,height=%d %s !" SINK ("out"),
      layout, width, height, then);

  gst_sample_unref (rig_pull (rig, "out"));
  return rig_pull (rig, "out");
}

static void
test_truth_holds (void)
{
  g_autoptr (GstSample) frame = second_frame ("side-by-side", 2 * WIDTH, HEIGHT, "");
  g_autoptr (Image) views = sample_gray (frame);
  g_autoptr (Image) truth = meta_disparity (frame);
  gint occluded = 0;

  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = 0; x < WIDTH; x++) {
      const gint disparity = (gint16) image_get (truth, x, y);

      if (disparity != GCV_DISPARITY_HOLE)
        g_assert_cmpint (image_get (views, x, y), ==,
            image_get (views, WIDTH + x - disparity / GCV_DISPARITY_SCALE, y));
      else
        occluded += x >= 64;
    }
  g_assert_cmpint (occluded, >, 100);
}

static void
test_layouts_agree (void)
{
  g_autoptr (GstSample) stacked = second_frame ("top-bottom", WIDTH, 2 * HEIGHT, "");
  g_autoptr (Image) both = sample_gray (stacked);

  for (gint i = 0; i < 2; i++) {
    g_autoptr (GstSample) single = second_frame (i == 0 ? "left" : "right", WIDTH, HEIGHT, "");
    g_autoptr (Image) view = sample_gray (single);
    g_autoptr (Image) half = image_crop (both, 0, i * HEIGHT, WIDTH, HEIGHT);

    assert_images_equal (view, half, "view");
  }
}

static void
test_is_matched (const Variant *variant)
{
  g_autofree gchar *matcher
      = g_strdup_printf ("! videoconvert ! video/x-raw,format=NV12 %s ! cudasgm backend=%s",
          variant->upload, variant->backend);
  g_autoptr (GstSample) source = second_frame ("side-by-side", 2 * WIDTH, HEIGHT, "");
  g_autoptr (GstSample) result = second_frame ("side-by-side", 2 * WIDTH, HEIGHT, matcher);
  g_autoptr (Image) truth = meta_disparity (source);
  g_autoptr (Image) found = meta_disparity (result);
  gint known = 0, right = 0;

  for (gint i = 0; i < WIDTH * HEIGHT; i++) {
    const gint expected = (gint16) image_get (truth, i % WIDTH, i / WIDTH);

    known += expected != GCV_DISPARITY_HOLE;
    right += expected != GCV_DISPARITY_HOLE
        && gcv_distance ((gint16) image_get (found, i % WIDTH, i / WIDTH), expected)
            <= GCV_DISPARITY_SCALE;
  }
  g_assert_cmpint (right, >, known * 95 / 100);
}

static void
test_live (void)
{
  g_autoptr (Rig) rig
      = rig_new ("stereotestsrc is-live=true ! video/x-raw,width=64,height=16,framerate=50/1 ! "
                 "cudasgm backend=cpu !" SINK ("out"));
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean live = FALSE;
  GstClockTime latency = 0, start = 0;

  for (guint i = 0; i < 5; i++) {
    g_autoptr (GstSample) frame = rig_pull (rig, "out");

    if (i == 0)
      start = GST_BUFFER_PTS (gst_sample_get_buffer (frame));
    g_assert_cmpuint (
        GST_BUFFER_PTS (gst_sample_get_buffer (frame)), ==, start + i * GST_SECOND / 50);
    g_assert_cmpuint (gst_element_get_current_running_time (rig), >=, i * GST_SECOND / 50);
  }
  g_assert_true (gst_pad_peer_query (GST_BASE_SINK_PAD (rig_element (rig, "out")), query));
  gst_query_parse_latency (query, &live, &latency, NULL);
  g_assert_true (live);
  g_assert_cmpuint (latency, ==, GST_SECOND / 50);
}

/* A frame depends on its time and the layout alone. */
static void
test_seeks_and_restarts (void)
{
  g_autoptr (GstSample) second = second_frame ("left", WIDTH, HEIGHT, "");
  g_autoptr (GstSample) other_view = second_frame ("right", WIDTH, HEIGHT, "");
  g_autoptr (Rig) rig
      = rig_new ("stereotestsrc name=s layout=left ! video/x-raw,width=%d,height=%d !" SINK (
                     "out") "max-buffers=1",
          WIDTH, HEIGHT);

  for (gint i = 0; i < 5; i++)
    gst_sample_unref (rig_pull (rig, "out"));
  g_assert_true (
      gst_element_seek_simple (rig, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 40 * GST_MSECOND));
  g_autoptr (GstSample) sought = rig_pull (rig, "out");
  assert_same_digest (digest_sample, sought, second);

  gst_element_set_state (rig, GST_STATE_NULL);
  gst_util_set_object_arg (G_OBJECT (rig_element (rig, "s")), "layout", "right");
  gst_sample_unref (rig_pull (rig_play (rig), "out"));
  g_autoptr (GstSample) restarted = rig_pull (rig, "out");
  assert_same_digest (digest_sample, restarted, other_view);
}

/* Time goes on where it was, at the new rate. */
static void
test_renegotiation (void)
{
  g_autoptr (Rig) rig = rig_new (
      "stereotestsrc layout=left ! capsfilter name=f "
      "caps=video/x-raw,width=33,height=9,framerate=25/1 !" SINK ("out") "max-buffers=1");
  GstClockTime next = 0;

  for (gint frame = 0, changed = 0; changed < 3; frame++) {
    g_autoptr (GstSample) sample = rig_pull (rig, "out");
    GstBuffer *buffer = gst_sample_get_buffer (sample);
    const GstVideoInfo info = sample_info (sample);
    g_autoptr (Image) truth = meta_disparity (sample);

    g_assert_cmpuint (GST_BUFFER_PTS (buffer), ==, next);
    g_assert_cmpuint (GST_BUFFER_DURATION (buffer), ==, GST_SECOND / (info.width == 33 ? 25 : 10));
    g_assert_cmpuint (gst_buffer_get_size (buffer), ==, info.size);
    g_assert_cmpint (truth->width, ==, info.width);
    g_assert_cmpint (frame, <, 20);
    next += GST_BUFFER_DURATION (buffer);
    changed += info.width == 70;
    if (frame == 2)
      gst_util_set_object_arg (G_OBJECT (rig_element (rig, "f")), "caps",
          "video/x-raw,width=70,height=20,framerate=10/1");
  }
}

void
add_stereotestsrc_tests (void)
{
  g_test_add_func ("/stereotestsrc/truth-holds", test_truth_holds);
  g_test_add_func ("/stereotestsrc/layouts-agree", test_layouts_agree);
  g_test_add_func ("/stereotestsrc/live", test_live);
  g_test_add_func ("/stereotestsrc/seeks-and-restarts", test_seeks_and_restarts);
  g_test_add_func ("/stereotestsrc/renegotiation", test_renegotiation);
  add_variants ("/stereotestsrc/is-matched", test_is_matched);
}
