/* Seeks through an element with two pads, whose sources run freely. */
#include <gcv/metas.h>

#include "elements/suites.h"
#include "support/rig.h"

#define FRAME (40 * GST_MSECOND)
#define VIEW(side) \
  " stereotestsrc name=" side " layout=" side \
  " ! video/x-raw,width=16,height=4,framerate=25/1 ! e." \
  "sink_" side

static Rig *
paused_rig (const gchar *properties)
{
  Rig *rig = rig_new_stopped ("cudasgm name=e backend=cpu num-disparities=2 %s !" SINK (
                                  "out") "max-buffers=1" VIEW ("left") VIEW ("right"),
      properties);

  gst_element_set_state (rig, GST_STATE_PAUSED);
  gst_element_get_state (rig, NULL, NULL, GST_CLOCK_TIME_NONE);
  return rig;
}

static void
probe (Rig *rig, const gchar *source, GstPadProbeType type, GstPadProbeCallback callback,
    gpointer data)
{
  gst_pad_add_probe (rig_element (rig, source)->srcpads->data, type, callback, data, NULL);
}

static gboolean
seek (Rig *rig, gdouble rate, GstSeekFlags flags, gint first, gint end)
{
  return gst_element_seek (rig, rate, GST_FORMAT_TIME, flags, GST_SEEK_TYPE_SET, first * FRAME,
      GST_SEEK_TYPE_SET, end * FRAME);
}

/* The number of both frames of the next pair. */
static gint
pull_pair (Rig *rig)
{
  g_autoptr (GstSample) sample = rig_pull (rig, "out");
  GstClockTime left = 0, right = 0;

  gcv_disparity_meta_get_timestamps (
      gcv_buffer_get_disparity_meta (gst_sample_get_buffer (sample)), &left, &right);
  g_assert_cmpuint (left, ==, right);
  return (gint) (left / FRAME);
}

static void
expect_pairs (Rig *rig, gint first, gint end)
{
  for (gint frame = first; frame < end; frame++)
    g_assert_cmpint (pull_pair (rig), ==, frame);
}

static GstPadProbeReturn
delay_seek (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_SEEK)
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);
  return GST_PAD_PROBE_OK;
}

/* One source is running again before the other has heard of the seek. */
static void
test_replay (void)
{
  g_autoptr (Rig) rig = paused_rig ("");

  probe (rig, "left", GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, delay_seek, NULL);
  probe (rig, "right", GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, delay_seek, NULL);
  for (gint round = 0; round < 3; round++) {
    g_assert_true (seek (rig, 1, GST_SEEK_FLAG_FLUSH, round, 6));
    expect_pairs (rig_play (rig), round, 6);
    rig_expect_eos (rig, "out");
  }
}

/* As if its recording had four frames. */
static GstPadProbeReturn
stop_early (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_SEEK) {
    info->data = gst_event_make_writable (info->data);
    gst_structure_set (gst_event_writable_structure (info->data), "stop", G_TYPE_INT64,
        (gint64) (4 * FRAME), NULL);
  }
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
count_segments_done (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_atomic_int_add ((gint *) count, GST_EVENT_TYPE (info->data) == GST_EVENT_SEGMENT_DONE);
  return GST_PAD_PROBE_OK;
}

static void
test_looping (void)
{
  gint segments = 0;
  g_autoptr (Rig) rig = paused_rig ("");

  probe (rig, "right", GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, stop_early, NULL);
  probe (rig, "e", GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, count_segments_done, &segments);
  for (gint round = 0; round < 3; round++) {
    g_assert_true (
        seek (rig, 1, GST_SEEK_FLAG_SEGMENT | (round == 0 ? GST_SEEK_FLAG_FLUSH : 0), 0, 10));
    expect_pairs (rig_play (rig), 0, 1);
    g_assert_cmpint (g_atomic_int_get (&segments), ==, round);
    expect_pairs (rig, 1, 4);

    g_autoptr (GstMessage) done = gst_bus_timed_pop_filtered (
        GST_ELEMENT_BUS (rig), 60 * GST_SECOND, GST_MESSAGE_SEGMENT_DONE);
    g_assert_nonnull (done);
  }
}

static GstPadProbeReturn
note_flags (GstPad *pad, GstPadProbeInfo *info, gpointer flags)
{
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_SEEK)
    gst_event_parse_seek (info->data, NULL, NULL, flags, NULL, NULL, NULL, NULL);
  return GST_PAD_PROBE_OK;
}

static void
test_no_snapping (void)
{
  GstSeekFlags flags = 0;
  g_autoptr (Rig) rig = paused_rig ("");

  probe (rig, "right", GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, note_flags, &flags);
  g_assert_true (seek (
      rig, 1, GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_KEY_UNIT | GST_SEEK_FLAG_SNAP_BEFORE, 7, 9));
  g_assert_cmphex (flags, ==, GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE);
  expect_pairs (rig_play (rig), 7, 9);
}

/* The source does not play backwards. */
static void
test_refusal (void)
{
  g_autoptr (Rig) rig = rig_play (paused_rig (""));

  expect_pairs (rig, 0, 20);
  g_assert_false (gst_element_seek_simple (rig, GST_FORMAT_PERCENT, GST_SEEK_FLAG_FLUSH, 0));
  g_assert_false (seek (rig, -1, GST_SEEK_FLAG_FLUSH, 0, 9));

  /* The sink held one frame, and another was on its way. */
  const gint next = pull_pair (rig);
  g_assert_true (next >= 19 && next <= 21);
  expect_pairs (rig, next + 1, 30);
}

/* As for two sinks. They come at any moment of the first frames' way through the element. */
static void
test_two_refusals (void)
{
  g_autoptr (Rig) rig = paused_rig ("");

  for (gint round = 0; round < random_cases (2000); round++) {
    g_assert_true (seek (rig, 1, GST_SEEK_FLAG_FLUSH, 50, 53));
    g_usleep (round % 200);
    for (gint i = 0; i < 2; i++)
      g_assert_false (seek (rig, -1, GST_SEEK_FLAG_FLUSH, 0, 9));
    expect_pairs (rig_play (rig), 50, 53);
    rig_expect_eos (rig, "out");
    gst_element_set_state (rig, GST_STATE_PAUSED);
  }
}

static void
test_behind_compositor (void)
{
  g_autoptr (Rig) rig = rig_new (
      "videotestsrc ! video/x-raw,width=32,height=4,framerate=25/1 ! compositor ! "
      "cudasgm backend=cpu num-disparities=2 layout=side-by-side !" SINK ("out") "max-buffers=1");

  expect_pairs (rig, 0, 2);
  g_assert_true (seek (rig, 1, GST_SEEK_FLAG_FLUSH, 50, 53));
  expect_pairs (rig, 50, 53);
}

/* The seek comes from a sink behind each source's tee, and one has ended before the other seeks. */
static void
test_staggered_sources (void)
{
  g_autoptr (Rig) rig = paused_rig ("");
  g_autoptr (GstEvent) event = gst_event_new_seek (
      1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, FRAME);

  rig_play (rig);
  for (gint i = 0; i < 2; i++) {
    GstSample *sample = NULL;

    g_assert_true (gst_element_send_event (
        rig_element (rig, i == 0 ? "left" : "right"), gst_event_ref (event)));
    while ((sample = rig_try_pull (rig, "out")))
      gst_sample_unref (sample);
  }
  g_assert_true (seek (rig, 1, GST_SEEK_FLAG_FLUSH, 3, 6));
  expect_pairs (rig, 3, 6);
}

static void
test_one_source_flushed (void)
{
  g_autoptr (Rig) rig = paused_rig ("pairing=order");

  g_object_set (rig_element (rig, "out"), "drop", TRUE, NULL);
  rig_play (rig);
  for (gint round = 0; round < random_cases (2000); round++) {
    g_assert_true (gst_element_seek_simple (
        rig_element (rig, "left"), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
    g_usleep (round % 200);
  }
  g_object_set (rig_element (rig, "out"), "drop", FALSE, NULL);
  g_assert_true (seek (rig, 1, GST_SEEK_FLAG_FLUSH, 3, 6));
  expect_pairs (rig, 3, 6);
}

void
add_seeking_tests (void)
{
  g_test_add_func ("/seeking/replay", test_replay);
  g_test_add_func ("/seeking/looping", test_looping);
  g_test_add_func ("/seeking/no-snapping", test_no_snapping);
  g_test_add_func ("/seeking/refusal", test_refusal);
  g_test_add_func ("/seeking/two-refusals", test_two_refusals);
  g_test_add_func ("/seeking/behind-compositor", test_behind_compositor);
  g_test_add_func ("/seeking/staggered-sources", test_staggered_sources);
  g_test_add_func ("/seeking/one-source-flushed", test_one_source_flushed);
}
