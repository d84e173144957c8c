/* The pairer by itself: no pads, threads or clock. `test-pairing [COUNT [FIRST]]` chooses the
 * chaos test's schedules to simulate. */
#include "pairing/schedule.h"
#include "pairing/simulation.h"

#define ENOUGH_STEPS (100 * MAX_FRAMES)
#define USUAL_SCHEDULES 2000
#define NEVER GST_CLOCK_TIME_NONE

static Faults
random_faults (GRand *random)
{
  return (Faults){ between (random, 0, MAX_FRAMES), PICK (random, 0, 5, 40),
    PICK (random, 0, 3, 15) * GST_MSECOND, between (random, -500, 500) * (gint64) GST_USECOND,
    between (random, 0, 2 * MAX_FRAMES), between (random, -3000, 3000) * (gint64) GST_MSECOND };
}

static void
random_cameras (Camera cameras[2], GRand *random)
{
  for (gint i = 0; i < 2; i++) {
    const Faults faults = random_faults (random);

    camera_init (&cameras[i], &faults, random);
  }
}

static gchar *
without_notices (const gchar *words)
{
  g_autoptr (GRegex) notice = g_regex_new ("![a-z-]+", 0, 0, NULL);

  return g_regex_replace_literal (notice, words, -1, 0, "", 0, NULL);
}

/* The manual's rule: the oldest two pair if they are within half a frame, else the earlier goes. */
static gchar *
model (const Camera cameras[2])
{
  GString *words = g_string_new (NULL);

  for (gint l = 0, r = 0; l < cameras[0].count && r < cameras[1].count;) {
    const GstClockTimeDiff lead = GST_CLOCK_DIFF (cameras[1].times[r], cameras[0].times[l]);

    if (ABS (lead) <= (gint64) PERIOD / 2)
      g_string_append_printf (words, "%d=%d ", cameras[0].numbers[l++], cameras[1].numbers[r++]);
    else if (lead < 0)
      g_string_append_printf (words, "L%d ", cameras[0].numbers[l++]);
    else
      g_string_append_printf (words, "R%d ", cameras[1].numbers[r++]);
  }
  return g_string_free (g_string_append (words, "end "), FALSE);
}

static void
assert_follows_model (GcvPairer *pairer, GRand *random)
{
  Camera cameras[2];

  random_cameras (cameras, random);
  g_autofree gchar *words = play (pairer, cameras, ENOUGH_STEPS, random);
  g_autofree gchar *actual = without_notices (words), *expected = model (cameras);
  g_assert_cmpstr (actual, ==, expected);
}

static void
test_any_order_of_arrival (void)
{
  for (gint index = 0; index < random_cases (400); index++) {
    g_autoptr (GRand) random = case_random (index);
    g_autoptr (GcvPairer) pairer = pairer_new ();

    pairer->settings.latency = PICK (random, 0, 0, 300) * GST_MSECOND;
    assert_follows_model (pairer, random);
    g_assert_true (gcv_pairer_is_idle (pairer, 0) && gcv_pairer_is_idle (pairer, 1));
  }
}

/* Whatever is lost, each moment that both cameras saw is a pair, and nothing else is. */
static void
test_loss_and_jitter (void)
{
  for (gint index = 0; index < random_cases (200); index++) {
    g_autoptr (GRand) random = case_random (index);
    g_autoptr (GcvPairer) pairer = pairer_new ();
    const Faults faults = { MAX_FRAMES, between (random, 0, 60), .jitter = PERIOD / 4 - 1 };
    gint seen[MAX_FRAMES] = { 0 };
    Camera cameras[2];

    pairer->settings.rules.mode = PICK (random, GCV_PAIRING_TIME, GCV_PAIRING_OFFSET);
    for (gint i = 0; i < 2; i++) {
      camera_init (&cameras[i], &faults, random);
      for (gint frame = 0; frame < cameras[i].count; frame++)
        seen[cameras[i].numbers[frame]]++;
    }

    g_autofree gchar *played = play (pairer, cameras, ENOUGH_STEPS, random);
    g_auto (GStrv) words = g_strsplit (played, " ", -1);
    guint pairs = 0, expected = 0;

    for (gchar **word = words; *word; word++)
      pairs += strchr (*word, '=') != NULL;
    for (gint number = 0; number < MAX_FRAMES; number++) {
      g_autofree gchar *pair = g_strdup_printf ("%d=%d", number, number);

      g_assert_cmpint (g_strv_contains ((const gchar **) words, pair), ==, seen[number] == 2);
      expected += seen[number] == 2;
    }
    g_assert_cmpuint (pairs, ==, expected);
  }
}

/* Before, at or after the end, a flush leaves nothing behind. */
static void
test_flushes (void)
{
  for (gint index = 0; index < random_cases (200); index++) {
    g_autoptr (GRand) random = case_random (index);
    g_autoptr (GcvPairer) pairer = pairer_new ();
    Camera cameras[2];

    for (gint flushes = between (random, 1, 3); flushes > 0; flushes--) {
      random_cameras (cameras, random);
      g_free (play (pairer, cameras, PICK (random, 0, 5, 300, ENOUGH_STEPS), random));
      for (gint i = 0; i < 2; i++) {
        gcv_pairer_flush (pairer, i);
        start_stream (pairer, i, 0, 0);
      }
      gcv_pairer_restart (pairer);
    }
    assert_follows_model (pairer, random);
  }
}

static void
test_end (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();

  push_frame (pairer, 0, 0, 0);
  push_frame (pairer, 1, 9, GST_SECOND);
  push_event (pairer, 0, gst_event_new_eos ());
  assert_decides (pairer, NEVER, "L0!loss end!total");

  push_frame (pairer, 1, 10, GST_SECOND);
  g_assert_true (gcv_pairer_is_idle (pairer, 1));
  assert_decides (pairer, NEVER, "");

  /* The stream that was not flushed is still at its end. */
  gcv_pairer_flush (pairer, 0);
  gcv_pairer_restart (pairer);
  assert_decides (pairer, NEVER, "end");
}

/* A live right camera falls silent for a while. Time moves to each frame and each deadline. */
static void
test_stall (void)
{
  for (gint index = 0; index < random_cases (100); index++) {
    g_autoptr (GRand) random = case_random (index);
    g_autoptr (GcvPairer) pairer = pairer_new ();
    g_autoptr (GString) words = g_string_new (NULL), expected = g_string_new (NULL);
    const gint from = between (random, 0, 30), until = from + between (random, 30, 90);
    GstClockTime deadline = NEVER;

    pairer->upstream_latency = between (random, 0, 30) * GST_MSECOND;
    for (gint frame = 0; frame < until + 5; frame++) {
      const GstClockTime now = frame * PERIOD + pairer->upstream_latency;

      while (deadline <= now)
        deadline = drain (pairer, deadline, words);
      push_frame (pairer, 0, frame, frame * PERIOD);
      if (frame < from || frame >= until)
        push_frame (pairer, 1, frame, frame * PERIOD);
      deadline = drain (pairer, now, words);
      /* Once stalled, the left camera gets its buffers back at once. */
      if (frame > from + 16)
        g_assert_cmpuint (gcv_pairer_get_level (pairer, 0).buffers, <=, 2);

      if (frame < from || frame >= until)
        g_string_append_printf (
            expected, "%d=%d%s ", frame, frame, frame == until ? "!recovery" : "");
      else
        g_string_append_printf (expected, "%sL%d%s ", frame < until - 1 ? "gap:" : "", frame,
            frame == from ? "!stall" : "");
    }
    g_assert_cmpstr (words->str, ==, expected->str);
  }
}

static void
test_only_live_frames_give_up (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();

  push_frame (pairer, 1, 0, 0);
  assert_decides (pairer, 0, "");
  assert_decides (pairer, 100 * GST_SECOND, "");
  pairer->upstream_latency = 0;
  assert_decides (pairer, NEVER, "");
  /* The wait counts from here. */
  assert_decides (pairer, 200 * GST_SECOND, "");
  assert_decides (pairer, 201 * GST_SECOND, "gap:R0!stall");
}

/* The right file is two frames longer, and each source goes on from its own end. */
static void
test_loops (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();

  for (gint round = 0; round < 3; round++) {
    for (gint i = 0; i < 2; i++) {
      const gint frames = 2 + 2 * i;

      start_stream (pairer, i, GST_SEGMENT_FLAG_SEGMENT, round * frames * PERIOD);
      for (gint frame = 0; frame < frames; frame++)
        push_frame (pairer, i, frame, frame * PERIOD);
      push_event (pairer, i, gst_event_new_segment_done (GST_FORMAT_TIME, 0));
    }
    assert_decides (pairer, NEVER, "0=0 1=1 segment-done");
  }
}

static void
test_gaps_and_events (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();

  push_event (pairer, 1, gst_event_new_gap (0, 2 * PERIOD));
  push_frame (pairer, 1, 2, 2 * PERIOD);
  assert_decides (pairer, NEVER, "");
  push_frame (pairer, 0, 0, 0);
  push_event (
      pairer, 0, gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty ("x")));
  push_frame (pairer, 0, 2, 2 * PERIOD);
  assert_decides (pairer, NEVER, "gap:L0 custom-downstream gap:R-1 2=2");
}

static void
test_frames_keep_their_caps (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();
  g_autoptr (GstCaps) wider = gst_caps_from_string ("video/x-raw,format=GRAY8,width=8,height=1");

  gcv_pairer_set_n_streams (pairer, 1);
  push_frame (pairer, 0, 0, 0);
  push_event (pairer, 0, gst_event_new_caps (wider));
  push_frame (pairer, 0, 1, PERIOD);
  for (gint width = 4; width <= 8; width += 4) {
    g_auto (GcvDecision) decision = gcv_pairer_next (pairer, NEVER);

    g_assert_cmpint (decision.action, ==, GCV_PAIRER_PAIR);
    g_assert_cmpint (decision.taken[0].info.width, ==, width);
  }
}

/* The frames that a source can hand over without waiting. */
static gint
room (GstClockTime upstream_latency, GstClockTime latency)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();
  gint count = -1;

  pairer->upstream_latency = upstream_latency;
  pairer->settings.latency = latency;
  for (; !gcv_pairer_is_full (pairer, 0); count++)
    push_frame (pairer, 0, 0, NEVER);
  return count;
}

static void
test_room (void)
{
  g_assert_cmpint (room (NEVER, 0), ==, 1);
  g_assert_cmpint (room (0, 0), ==, 3);
  g_assert_cmpint (room (NEVER, 10 * PERIOD), ==, 12);
  g_assert_cmpint (room (0, 10 * PERIOD), ==, 14);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_setenv ("GST_REGISTRY_DISABLE", "yes", TRUE);
  gst_init (NULL, NULL);
  const Range range = parse_range (argc, argv, USUAL_SCHEDULES);

  g_test_add_func ("/pairer/any-order-of-arrival", test_any_order_of_arrival);
  g_test_add_func ("/pairer/loss-and-jitter", test_loss_and_jitter);
  g_test_add_func ("/pairer/flushes", test_flushes);
  g_test_add_func ("/pairer/end", test_end);
  g_test_add_func ("/pairer/stall", test_stall);
  g_test_add_func ("/pairer/only-live-frames-give-up", test_only_live_frames_give_up);
  g_test_add_func ("/pairer/loops", test_loops);
  g_test_add_func ("/pairer/gaps-and-events", test_gaps_and_events);
  g_test_add_func ("/pairer/frames-keep-their-caps", test_frames_keep_their_caps);
  g_test_add_func ("/pairer/room", test_room);
  add_jump_tests ();
  g_test_add_data_func ("/pairer/chaos", &range, test_chaos);
  return g_test_run ();
}
