/* Live cameras: latency, stalls and gaps, on a clock that the test moves. */
#include <gst/check/gsttestclock.h>

#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/rig.h"

#define PERIOD (40 * GST_MSECOND)
#define CAMERA(name) SOURCE (name) "is-live=true min-latency=30000000 max-latency=-1 "

typedef struct {
  Rig *rig;
  GstTestClock *clock;
  GstSample *frame;
  /* The buffers, and the gaps, that left. */
  GAsyncQueue *output;
} Live;

static GstPadProbeReturn
record (GstPad *pad, GstPadProbeInfo *info, gpointer queue)
{
  if (GST_IS_BUFFER (info->data) || GST_EVENT_TYPE (info->data) == GST_EVENT_GAP) {
    g_assert_true (gst_pad_has_current_caps (pad));
    g_async_queue_push (queue, gst_mini_object_ref (info->data));
  }
  return GST_PAD_PROBE_OK;
}

static void
set_up (Live *live, gconstpointer properties)
{
  g_autoptr (GRand) random = case_random (0);

  *live = (Live){
    rig_new_stopped (
        "cudasgm name=s backend=cpu %s ! fakesink name=out sync=false async=false" CAMERA (
            "left") "! s.sink_left" CAMERA ("right") "! s.sink_right",
        properties ? (const gchar *) properties : ""),
    GST_TEST_CLOCK (gst_test_clock_new ()), sample_new_noise (random, "GRAY8", 16, 8, 0),
    g_async_queue_new_full ((GDestroyNotify) gst_mini_object_unref)
  };
  gst_pad_add_probe (rig_element (live->rig, "out")->sinkpads->data,
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, record, live->output, NULL);
  gst_pipeline_use_clock (GST_PIPELINE (live->rig), GST_CLOCK (live->clock));
  gst_element_set_state (live->rig, GST_STATE_PLAYING);
}

static void
tear_down (Live *live, gconstpointer unused)
{
  rig_free (live->rig);
  gst_object_unref (live->clock);
  gst_sample_unref (live->frame);
  g_async_queue_unref (live->output);
}

/* Lets time pass until the element gives up a frame. Returns the time then. */
static GstClockTime
expect_gap (Live *live, GstClockTime expected)
{
  g_autoptr (GstEvent) gap = NULL;
  GstClockTime start = 0;

  for (gint tries = 0; tries < 10000 && !(gap = g_async_queue_timeout_pop (live->output, 2000));
       tries++)
    if (gst_test_clock_peek_id_count (live->clock) > 0) {
      const GstClockTime next = gst_test_clock_get_next_entry_time (live->clock),
                         now = gst_clock_get_time (GST_CLOCK (live->clock));

      gst_test_clock_set_time (live->clock, GST_CLOCK_TIME_IS_VALID (next) ? MAX (next, now) : now);
      GstClockID due = gst_test_clock_process_next_clock_id (live->clock);
      g_clear_pointer (&due, gst_clock_id_unref);
    }
  g_assert_true (GST_IS_EVENT (gap));
  gst_event_parse_gap (gap, &start, NULL);
  g_assert_cmpuint (start, ==, expected);
  return gst_clock_get_time (GST_CLOCK (live->clock));
}

static void
expect_pair (Live *live, GstClockTime time)
{
  rig_push (live->rig, "left", live->frame, time);
  rig_push (live->rig, "right", live->frame, time);

  g_autoptr (GstBuffer) buffer = g_async_queue_timeout_pop (live->output, G_TIME_SPAN_MINUTE);
  g_assert_true (GST_IS_BUFFER (buffer));
  g_assert_cmpuint (GST_BUFFER_PTS (buffer), ==, time);
}

static void
test_latency (Live *live, gconstpointer unused)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  GstClockTime least = 0;
  gboolean is_live = FALSE;

  expect_pair (live, 0);
  g_assert_true (gst_element_query (rig_element (live->rig, "s"), query));
  gst_query_parse_latency (query, &is_live, &least, NULL);
  g_assert_true (is_live);
  /* The cameras', the property's, half a frame, and the offset. */
  g_assert_cmpuint (least, ==, (30 + 7 + 20 + 3) * GST_MSECOND);
}

/* Each camera in turn is silent; the right one from the start. */
static void
test_stalls (Live *live, gconstpointer unused)
{
  GstClockTime time = 0;

  for (gint round = 0; round < 2; round++) {
    const gchar *running = round == 0 ? "left" : "right";

    rig_push (live->rig, running, live->frame, time);
    g_assert_cmpuint (expect_gap (live, time), >=, time + 500 * GST_MSECOND);
    for (gint i = 0; i < 30; i++) {
      rig_push (live->rig, running, live->frame, time += PERIOD);

      /* Once the backlog is gone, frames are held for no more than the latency and a little. */
      const GstClockTime when = expect_gap (live, time);
      g_assert_true (i < 15 || when <= time + 100 * GST_MSECOND);
    }
    g_assert_cmpint (rig_count_warnings (live->rig,
                         round == 0 ? "sink_right has stalled" : "sink_left has stalled"),
        ==, 1);
    for (gint i = 0; i < 5; i++)
      expect_pair (live, time += PERIOD);
    time += PERIOD;
  }
  g_assert_cmpuint (rig_statistic (live->rig, "s", "dropped"), ==, 2 * 31);
}

/* A camera returns, but its frames come later than they are due, and before their partners. */
static void
test_slow_return (Live *live, gconstpointer unused)
{
  rig_push (live->rig, "left", live->frame, 0);
  expect_gap (live, 0);
  rig_push (live->rig, "right", live->frame, PERIOD);
  while (!GST_CLOCK_TIME_IS_VALID (gst_test_clock_get_next_entry_time (live->clock)))
    g_usleep (G_TIME_SPAN_MILLISECOND);
  g_assert_cmpuint (gst_test_clock_get_next_entry_time (live->clock), >=,
      gst_clock_get_time (GST_CLOCK (live->clock)) + 500 * GST_MSECOND);
  expect_pair (live, PERIOD);
}

static void
test_never_pairing (Live *live, gconstpointer unused)
{
  for (gint i = 0; i < 120; i++) {
    rig_push (live->rig, "left", live->frame, i * PERIOD);
    rig_push (live->rig, "right", live->frame, i * PERIOD + PERIOD / 4);
  }
  expect_pair (live, 120 * PERIOD);
  g_assert_cmpint (rig_count_warnings (live->rig, "Raise max-skew"), ==, 1);
}

/* With the clock stopped, the element holds no more than its latency's worth. */
static void
test_queue_is_bounded (Live *live, gconstpointer untimed)
{
  guint64 waiting = 0;

  for (gint i = 0; i < 100; i++)
    rig_push (
        live->rig, "left", live->frame, untimed ? GST_CLOCK_TIME_NONE : (GstClockTime) i * PERIOD);
  gst_test_clock_wait_for_next_pending_id (live->clock, NULL);
  g_usleep (100 * G_TIME_SPAN_MILLISECOND);
  g_object_get (rig_element (live->rig, "left"), "current-level-buffers", &waiting, NULL);
  g_assert_cmpuint (waiting, >=, 94);
}

static void
test_upstream_gap (Live *live, gconstpointer unused)
{
  expect_pair (live, 0);
  rig_push (live->rig, "left", live->frame, PERIOD);
  rig_push (live->rig, "left", live->frame, 2 * PERIOD);
  gst_pad_push_event (
      rig_element (live->rig, "right")->srcpads->data, gst_event_new_gap (PERIOD, 2 * PERIOD));

  /* Without the clock: the gap says that no partner is coming. */
  for (gint i = 1; i <= 2; i++) {
    g_autoptr (GstEvent) gap = g_async_queue_timeout_pop (live->output, G_TIME_SPAN_MINUTE);
    GstClockTime start = 0;

    gst_event_parse_gap (gap, &start, NULL);
    g_assert_cmpuint (start, ==, i * PERIOD);
  }
  expect_pair (live, 3 * PERIOD);
  g_assert_cmpint (rig_count_warnings (live->rig, ""), ==, 0);
}

void
add_live_tests (void)
{
  g_test_add ("/live/latency", Live, "latency=7000000 right-offset=-3000000", set_up, test_latency,
      tear_down);
  g_test_add ("/live/stalls", Live, NULL, set_up, test_stalls, tear_down);
  g_test_add ("/live/never-pairing", Live, "max-skew=1000", set_up, test_never_pairing, tear_down);
  g_test_add ("/live/queue-is-bounded", Live, NULL, set_up, test_queue_is_bounded, tear_down);
  g_test_add ("/live/untimed-queue-is-bounded", Live, "latency=1", set_up, test_queue_is_bounded,
      tear_down);
  g_test_add ("/live/slow-return", Live, NULL, set_up, test_slow_return, tear_down);
  g_test_add ("/live/upstream-gap", Live, NULL, set_up, test_upstream_gap, tear_down);
}
