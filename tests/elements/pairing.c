/* Which frames of two pads are matched, and the timing that leaves. */
#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/rig.h"

#define END (-1)
#define UNTIMED (-2)

/* Times are milliseconds. A frame's number and its reference time are its time modulo 1000. */
typedef struct {
  const gchar *name, *properties, *caps;
  gint left[8], right[8], pairs[8][2];
  guint dropped;
} Case;

static const Case cases[] = {
  { "within-half-a-frame", "", "framerate=25/1", { 0, 40, 80, 120, END }, { 19, 21, 101, END },
      { { 0, 19 }, { 40, 21 }, { 120, 101 }, { END } }, 1 },
  { "late-start-and-loss", "", "framerate=25/1", { 0, 40, 80, 160, 200, END },
      { 80, 120, 160, END }, { { 80, 80 }, { 160, 160 }, { END } }, 3 },
  { "no-frame-rate", "", "framerate=0/1", { 0, 40, 80, END }, { 5, 46, 80, END },
      { { 0, 5 }, { 80, 80 }, { END } }, 2 },
  { "max-skew", "max-skew=1000000", "framerate=25/1", { 0, 40, END }, { 2, 41, END },
      { { 40, 41 }, { END } }, 2 },
  { "order", "pairing=order", "framerate=25/1", { 0, 40, END }, { 500, 900, 950, END },
      { { 0, 500 }, { 40, 900 }, { END } }, 0 },
  { "swapped", "swap-views=true", "framerate=25/1", { 0, 40, END }, { 3, 43, END },
      { { 3, 0 }, { 43, 40 }, { END } }, 0 },
  { "wide-skew", "max-skew=50000000", "framerate=25/1", { 0, 40, 80, 120, 160, END },
      { 0, 80, 120, 160, END }, { { 0, 0 }, { 40, 80 }, { 120, 120 }, { 160, 160 }, { END } }, 1 },
  { "right-offset", "right-offset=-100000000", "framerate=25/1", { 0, 40, 80, END },
      { 101, 181, END }, { { 0, 101 }, { 80, 181 }, { END } }, 1 },
  { "offset", "pairing=offset", "framerate=25/1", { 1, 2, 4, END }, { 5002, 5003, 5004, END },
      { { 2, 5002 }, { 4, 5004 }, { END } }, 2 },
  { "shifted-offset", "pairing=offset right-offset=-7", "framerate=25/1", { 1, 2, END },
      { 7, UNTIMED, 9, END }, { { 2, 9 }, { END } }, 3 },
  { "reference-timestamp", "pairing=reference-timestamp", "framerate=25/1", { 0, 40, 80, END },
      { UNTIMED, 5041, 9079, END }, { { 40, 5041 }, { 80, 9079 }, { END } }, 2 },
  { "untimed", "", "framerate=25/1", { 0, 400, END }, { 0, UNTIMED, END },
      { { 0, 0 }, { 400, UNTIMED }, { END } }, 0 },
};

static GstClockTime
clock_time (gint milliseconds)
{
  return milliseconds == UNTIMED ? GST_CLOCK_TIME_NONE : (GstClockTime) milliseconds * GST_MSECOND;
}

static void
feed (Rig *rig, const gchar *source, GstSample *frame, const gint *times)
{
  g_autoptr (GstCaps) shared = gst_caps_new_empty_simple ("timestamp/x-ptp");
  g_autoptr (GstCaps) own = gst_caps_new_empty_simple (source);

  for (; *times != END; times++) {
    g_autoptr (GstBuffer) buffer = gst_buffer_copy (gst_sample_get_buffer (frame));

    gst_buffer_add_reference_timestamp_meta (buffer, own, 0, GST_CLOCK_TIME_NONE);
    if (*times != UNTIMED) {
      GST_BUFFER_OFFSET (buffer) = *times % 1000;
      gst_buffer_add_reference_timestamp_meta (
          buffer, shared, clock_time (*times % 1000), GST_CLOCK_TIME_NONE);
    }

    g_autoptr (GstSample) stamped
        = gst_sample_new (buffer, gst_sample_get_caps (frame), NULL, NULL);
    rig_push (rig, source, stamped, clock_time (*times));
  }
  rig_end (rig, source);
}

static void
test_case (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) noise = sample_new_noise (random, "GRAY8", 16, 8, 0);
  g_autoptr (GstSample) frame = sample_with_caps (noise, c->caps);
  g_autoptr (Rig) rig = rig_new ("cudasgm name=s backend=cpu %s !" SINK ("out") SOURCE (
                                     "left") "! s.sink_left" SOURCE ("right") "! s.sink_right",
      c->properties);

  feed (rig, "left", frame, c->left);
  feed (rig, "right", frame, c->right);
  for (gint i = 0; c->pairs[i][0] != END; i++) {
    g_autoptr (GstSample) result = rig_pull (rig, "out");
    GstClockTime left = 0, right = 0;

    gcv_disparity_meta_get_timestamps (
        gcv_buffer_get_disparity_meta (gst_sample_get_buffer (result)), &left, &right);
    g_assert_cmpuint (left, ==, clock_time (c->pairs[i][0]));
    g_assert_cmpuint (right, ==, clock_time (c->pairs[i][1]));
    g_assert_cmpuint (GST_BUFFER_PTS (gst_sample_get_buffer (result)), ==, left);
  }
  rig_expect_eos (rig, "out");
  g_assert_cmpuint (rig_statistic (rig, "s", "dropped"), ==, c->dropped);
}

static void
test_seek (void)
{
  g_autoptr (Rig) rig = rig_new ("cudasgm name=s backend=cpu" UNFILTERED "!" SINK (
      "out") "max-buffers=1 "
             "stereotestsrc layout=left ! video/x-raw,width=64,height=32,framerate=10/1 ! s. "
             "stereotestsrc layout=right ! video/x-raw,width=64,height=32,framerate=10/1 ! s.");

  gst_sample_unref (rig_pull (rig, "out"));
  g_assert_true (
      gst_element_seek_simple (rig, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 50 * GST_SECOND));

  g_autoptr (GstSample) result = rig_pull (rig, "out");
  g_assert_cmpuint (GST_BUFFER_PTS (gst_sample_get_buffer (result)), ==, 50 * GST_SECOND);
  g_assert_cmpuint (gst_sample_get_segment (result)->start, ==, 50 * GST_SECOND);
}

static void
test_either_end_ends (void)
{
  static const gchar *const sources[] = { "left", "right" };

  for (gint i = 0; i < 2; i++) {
    g_autoptr (GRand) random = case_random (0);
    g_autoptr (GstSample) frame = sample_new_noise (random, "GRAY8", 16, 8, 0);
    g_autoptr (Rig) rig = rig_new ("cudasgm name=s backend=cpu !" SINK ("out")
            SOURCE ("left") "! s.sink_left" SOURCE ("right") "! s.sink_right");

    rig_push (rig, sources[i], frame, 0);
    rig_end (rig, sources[i]);
    rig_push (rig, sources[!i], frame, 0);
    gst_sample_unref (rig_pull (rig, "out"));
    rig_expect_eos (rig, "out");
  }
}

static void
test_qos (void)
{
  for (gint honoured = 0; honoured < 2; honoured++) {
    g_autoptr (GRand) random = case_random (0);
    g_autoptr (GstSample) frame = sample_new_noise (random, "GRAY8", 16, 8, 0);
    g_autoptr (Rig) rig = rig_new (
        SOURCE ("in") "! cudasgm name=s backend=cpu layout=top-bottom qos=%d !" SINK ("out"),
        honoured);

    gst_sample_unref (rig_process (rig, frame));
    gst_pad_push_event (rig_element (rig, "out")->sinkpads->data,
        gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, 70 * GST_MSECOND, 0));
    rig_push (rig, "in", frame, 40 * GST_MSECOND);
    rig_push (rig, "in", frame, 80 * GST_MSECOND);

    g_autoptr (GstSample) next = rig_pull (rig, "out");
    g_autoptr (GstMessage) message = gst_bus_pop_filtered (GST_ELEMENT_BUS (rig), GST_MESSAGE_QOS);
    g_assert_cmpuint (
        GST_BUFFER_PTS (gst_sample_get_buffer (next)), ==, clock_time (honoured ? 80 : 40));
    g_assert_cmpuint (rig_statistic (rig, "s", "dropped"), ==, honoured);
    g_assert_cmpint (message != NULL, ==, honoured);
  }
}

static void
test_refusals (void)
{
#define TWO_SOURCES \
  "videotestsrc num-buffers=3 ! s.sink_right videotestsrc num-buffers=3 ! cudasgm name=s " \
  "backend=cpu "
  static const Refusal refusals[] = {
    { TWO_SOURCES "pairing=reference-timestamp", "no reference timestamps",
        "add-reference-timestamp-meta" },
    { TWO_SOURCES "pairing=offset right-offset=10", "numbers are -10 ahead", "right-offset" },
  };

  assert_refusals (refusals, G_N_ELEMENTS (refusals));
}

static void
test_requested_but_unlinked (void)
{
  g_autoptr (Rig) rig
      = rig_new_stopped ("videotestsrc ! cudasgm name=e backend=cpu !" SINK ("out"));

  gst_object_unref (gst_element_request_pad_simple (rig_element (rig, "e"), "sink_right"));
  rig_expect_eos (rig_play (rig), "out");
  rig_expect_error (rig, "sink_right is not linked", "Link it");
}

void
add_pairing_tests (void)
{
  g_test_add_func ("/pairing/requested-but-unlinked", test_requested_but_unlinked);
  g_test_add_func ("/pairing/either-end-ends", test_either_end_ends);
  g_test_add_func ("/pairing/qos", test_qos);
  g_test_add_func ("/pairing/refusals", test_refusals);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *path = g_strconcat ("/pairing/", cases[i].name, NULL);
    g_test_add_data_func (path, &cases[i], test_case);
  }
  g_test_add_func ("/pairing/seek", test_seek);
}
