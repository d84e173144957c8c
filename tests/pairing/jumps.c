/* Live cameras whose clocks and counters misbehave. */
#include "pairing/schedule.h"

#define FRAMES 150
#define HOUR (3600 * (gint64) GST_SECOND)
/* An hour behind is then still a valid time. */
#define START (2 * HOUR)

typedef struct {
  /* A bit for each camera that has the fault, from one frame to just before another. */
  gint cameras, from, until;
  gint64 jump;
} Fault;

typedef struct {
  gint pairs, notices;
} Outcome;

static void
take_decisions (GcvPairer *pairer, GstClockTime now, Outcome *outcome)
{
  for (;;) {
    g_auto (GcvDecision) decision = gcv_pairer_next (pairer, now);
    const GcvCandidate *frames = decision.taken;

    gcv_pairer_finish (pairer);
    if (decision.action == GCV_PAIRER_WAIT)
      return;
    outcome->notices += decision.notice != GCV_NOTICE_NONE;
    if (decision.action != GCV_PAIRER_PAIR)
      continue;
    outcome->pairs++;
    g_assert_cmpuint (
        GST_BUFFER_OFFSET_END (frames[0].buffer), ==, GST_BUFFER_OFFSET_END (frames[1].buffer));
    /* Or a sink would wait for it, or drop it. */
    for (gint i = 0; i < 2; i++)
      g_assert_cmpint (
          ABS (GST_CLOCK_DIFF (gcv_candidate_running_time (&frames[i]), now)), <, GCV_JUMP);
  }
}

/* The fault is in whatever the mode pairs by. The true number is the buffer's end offset. */
static GstBuffer *
capture (GcvPairingMode mode, gint number, gint64 error)
{
  g_autoptr (GstCaps) clock = gst_caps_new_empty_simple ("timestamp/x-ptp");
  GstBuffer *buffer = gst_buffer_new_allocate (NULL, 4, NULL);
  const gint64 time = START + number * (gint64) PERIOD;

  GST_BUFFER_PTS (buffer) = time + (mode == GCV_PAIRING_TIME ? error : 0);
  GST_BUFFER_OFFSET (buffer) = (time + error) / (gint64) PERIOD;
  GST_BUFFER_OFFSET_END (buffer) = number;
  gst_buffer_add_reference_timestamp_meta (buffer, clock, time + error, GST_CLOCK_TIME_NONE);
  return buffer;
}

static Outcome
run (GcvPairingMode mode, Fault fault, GRand *random)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();
  Outcome outcome = { 0 };

  pairer->upstream_latency = 0;
  pairer->settings.rules.mode = mode;
  for (gint number = 0; number < FRAMES; number++) {
    const gint first = between (random, 0, 1);
    GstClockTime now = START + number * PERIOD;

    for (gint i = 0; i < 2; i++) {
      const gint camera = i ^ first;
      const gboolean faulty
          = fault.cameras & 1 << camera && number >= fault.from && number < fault.until;

      now += between (random, 0, 6) * GST_MSECOND;
      g_assert_false (gcv_pairer_is_full (pairer, camera));
      gcv_pairer_push_buffer (pairer, camera, capture (mode, number, faulty ? fault.jump : 0), now);
      take_decisions (pairer, now, &outcome);
    }
  }
  return outcome;
}

static void
test_jumps (void)
{
  for (gint index = 0; index < random_cases (600); index++) {
    g_autoptr (GRand) random = case_random (index);
    const GcvPairingMode mode
        = PICK (random, GCV_PAIRING_TIME, GCV_PAIRING_OFFSET, GCV_PAIRING_REFERENCE_TIMESTAMP);
    const gint from = between (random, 5, 60);
    const gint64 jumps[]
        = { HOUR, -HOUR, GST_SECOND, -GST_SECOND, -START - from * (gint64) PERIOD };
    const Fault fault = { between (random, 1, mode == GCV_PAIRING_TIME ? 3 : 2), from,
      from + PICK (random, 1, 2, 40, FRAMES),
      jumps[between (random, 0, G_N_ELEMENTS (jumps) - 1)] };
    const Outcome outcome = run (mode, fault, random);

    g_assert_cmpint (outcome.pairs, >=, FRAMES - 8);
    g_assert_cmpint (outcome.notices, ==, 1);
  }
}

static void
test_wild_first_frame (void)
{
  g_autoptr (GRand) random = case_random (0);
  const Outcome outcome = run (GCV_PAIRING_TIME, (Fault){ 1, 0, 1, HOUR }, random);

  g_assert_cmpint (outcome.pairs, ==, FRAMES - 1);
  g_assert_cmpint (outcome.notices, ==, 1);
}

/* A camera's times and arrivals in milliseconds, and the correction that they must lead to. */
static void
assert_corrects (const gchar *frames, gint correction)
{
  g_auto (GStrv) words = g_strsplit (frames, " ", -1);
  GcvTimeline timeline = { 0 }, other = { 0 };
  gboolean is_trusted = FALSE;

  for (gchar **word = words; *word; word++) {
    gchar *at = NULL;
    const gint64 time = g_ascii_strtoll (*word, &at, 10);

    is_trusted = gcv_timeline_add (&timeline, &other, time * (gint64) GST_MSECOND, PERIOD,
        g_ascii_strtoull (at + 1, NULL, 10) * GST_MSECOND);
  }
  g_assert_true (is_trusted);
  g_assert_cmpint (timeline.correction / (gint64) GST_MSECOND, ==, correction);
}

static void
test_corrections (void)
{
  /* A restart after frames that all came late. It is at least as far as the times went back. */
  assert_corrects ("360@800 400@800 440@800 0@800 40@840 80@880", 440);
  /* A step so small that the next frames are near the old times. */
  assert_corrects ("200@200 240@240 280@280 0@320 40@360 80@400", 320);
  /* A restart just after a loss. */
  assert_corrects ("0@0 600@600 640@640 0@680 40@720 80@760", 680);
  /* An outlier that is held up until its time has come. */
  assert_corrects ("0@0 40@40 1080@1080 120@1120 160@1160 200@1200", 0);
  /* A step to before zero, where the times stay for a while. */
  assert_corrects ("360@360 400@400 0@440 0@480 0@520 0@560 40@600 80@640", 560);
  /* A burst with one time, from a camera that is faster than its caps say. */
  assert_corrects ("0@0 0@5 0@10 0@15 0@20 0@25 0@30 0@35 0@40 45@45 50@50 55@55", 0);
}

/* The right camera's times are wrong from the start, and then the left one's become the same. */
static void
test_joining_a_wrong_clock (void)
{
  for (gint64 error = -HOUR; error <= HOUR; error += 2 * HOUR) {
    g_autoptr (GcvPairer) pairer = pairer_new ();
    g_autoptr (GString) words = g_string_new (NULL);

    pairer->upstream_latency = 0;
    for (gint number = 0; number < 60; number++) {
      const GstClockTime now = START + number * PERIOD;

      push_frame_at (pairer, 0, number, now + (number < 10 ? 0 : error), now);
      push_frame_at (pairer, 1, number, now + error, now);
      drain (pairer, now, words);
    }
    assert_says (words->str, "59=59");
  }
}

static void
test_outlier_during_a_pause (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();

  pairer->upstream_latency = 0;
  push_frame (pairer, 0, 0, 0);
  push_frame (pairer, 1, 0, 0);
  assert_decides (pairer, GST_CLOCK_TIME_NONE, "0=0");
  push_frame (pairer, 0, 1, GST_SECOND);
  assert_decides (pairer, PERIOD, "L1!jump");
}

static void
test_outlier_in_a_backlog (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();

  pairer->upstream_latency = 0;
  for (gint frame = 0; frame < 3; frame++) {
    push_frame_at (pairer, 0, frame, frame == 1 ? GST_SECOND : frame * PERIOD, GST_SECOND);
    push_frame_at (pairer, 1, frame, frame * PERIOD, GST_SECOND);
  }
  assert_decides (pairer, GST_SECOND, "0=0 L1!jump R1 2=2");
}

/* The frames that downstream held up are old, and the next ones skip to the present. */
static void
test_backlog_is_no_jump (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();

  gcv_pairer_set_n_streams (pairer, 1);
  pairer->upstream_latency = 0;
  push_frame_at (pairer, 0, 0, 0, 0);
  push_frame_at (pairer, 0, 1, PERIOD, 5 * GST_SECOND);
  push_frame_at (pairer, 0, 2, 5 * GST_SECOND, 5 * GST_SECOND);
  assert_decides (pairer, 5 * GST_SECOND, "0=-1 1=-1 2=-1");
}

/* The right stream is stamped as it arrives. A network holds it up, and it catches up slowly. */
static void
test_hiccup_is_no_jump (void)
{
  for (GcvPairingMode mode = GCV_PAIRING_OFFSET; mode <= GCV_PAIRING_REFERENCE_TIMESTAMP; mode++) {
    g_autoptr (GcvPairer) pairer = pairer_new ();
    g_autoptr (GString) words = g_string_new (NULL);

    pairer->upstream_latency = 0;
    pairer->settings.rules.mode = mode;
    for (gint number = 0; number < FRAMES; number++)
      for (gint i = 0; i < 2; i++) {
        GstBuffer *buffer = capture (mode, number, 0);

        GST_BUFFER_PTS (buffer) += i == 1 && number >= 30 ? MAX (90 - number, 0) * PERIOD / 2 : 0;
        GST_BUFFER_OFFSET (buffer) = number;
        if (i == 0 && number >= 30 && number < 45)
          gst_buffer_unref (buffer);
        else
          gcv_pairer_push_buffer (pairer, i, buffer, GST_CLOCK_TIME_NONE);
        drain (pairer, GST_CLOCK_TIME_NONE, words);
      }
    assert_says (words->str, "R44 45=45 46=46");
    assert_says (words->str, "149=149");
    g_assert_null (strstr (words->str, "!jump"));
  }
}

/* A file beside a camera comes as fast as it is taken, and a pad's offset is meant. */
static void
test_what_is_no_jump (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();

  pairer->upstream_latency = 0;
  pairer->streams[1].is_recording = TRUE;
  for (gint frame = 0; frame < 3; frame++)
    push_frame_at (pairer, 1, frame, frame * GST_SECOND, 0);
  push_frame_at (pairer, 0, 0, 0, 0);
  start_stream (pairer, 0, 0, GST_SECOND - PERIOD);
  push_frame_at (pairer, 0, 1, PERIOD, PERIOD);
  assert_decides (pairer, PERIOD, "0=0 1=1");
}

/* Nothing drops a recording's frame, or any while the clock stands still. */
static void
test_paused_queue_is_bounded (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();

  g_assert_false (gcv_pairer_can_stretch (pairer, 0, 0));
  pairer->upstream_latency = 0;
  g_assert_false (gcv_pairer_can_stretch (pairer, 0, GST_CLOCK_TIME_NONE));
  g_assert_true (gcv_pairer_can_stretch (pairer, 0, 0));
}

/* Even a frame that nothing marks as wild does not hold its stream up for long. */
static void
test_frame_far_ahead (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();

  pairer->upstream_latency = 0;
  pairer->streams[0].is_recording = TRUE;
  push_frame (pairer, 0, 9, HOUR);
  push_frame (pairer, 1, 0, 0);
  assert_decides (pairer, 0, "R0");
  push_frame (pairer, 0, 1, GST_SECOND);
  push_frame (pairer, 1, 1, GST_SECOND);
  assert_decides (pairer, GST_SECOND, "L9 1=1");

  push_frame (pairer, 0, 9, HOUR);
  assert_decides (pairer, 2 * GST_SECOND, "");
  assert_decides (pairer, 3 * GST_SECOND, "gap:L9!stall");
}

static void
test_end_behind_a_lone_frame (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();

  pairer->upstream_latency = 0;
  pairer->settings.stall_timeout = 0;
  push_frame (pairer, 0, 0, 0);
  assert_decides (pairer, 0, "");
  assert_decides (pairer, HOUR, "");
  push_event (pairer, 0, gst_event_new_eos ());
  assert_decides (pairer, HOUR, "gap:L0!stall end!total");
}

static void
test_counters_that_start_apart (void)
{
  for (gint lead = 0; lead < 2; lead++) {
    g_autoptr (GcvPairer) pairer = pairer_new ();
    g_autoptr (GString) words = g_string_new (NULL);

    pairer->settings.rules.mode = GCV_PAIRING_OFFSET;
    for (gint number = 0; number < 30; number++) {
      push_frame (pairer, 0, number, number * PERIOD);
      push_frame (pairer, 1, number, (number + lead) * PERIOD + PERIOD / 3);
    }
    drain (pairer, GST_CLOCK_TIME_NONE, words);
    g_assert_cmpint (strstr (words->str, "!counters") != NULL, ==, lead);
  }
}

/* Either pad may have the more detailed description of the clock. */
static void
test_reference_clocks (void)
{
  for (gint detailed = 0; detailed < 2; detailed++) {
    g_autoptr (GcvPairer) pairer = pairer_new ();

    pairer->settings.rules.mode = GCV_PAIRING_REFERENCE_TIMESTAMP;
    for (gint i = 0; i < 2; i++) {
      g_autoptr (GstCaps) clock = gst_caps_from_string (
          i == detailed ? "timestamp/x-ntp,host=cameras" : "timestamp/x-ntp");
      GstBuffer *buffer = gst_buffer_new_allocate (NULL, 4, NULL);

      gst_buffer_add_reference_timestamp_meta (buffer, clock, HOUR, GST_CLOCK_TIME_NONE);
      gcv_pairer_push_buffer (pairer, i, buffer, GST_CLOCK_TIME_NONE);
    }
    assert_decides (pairer, GST_CLOCK_TIME_NONE, "-1=-1");
  }
}

static void
test_waiting_for_rtcp (void)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();
  g_autoptr (GString) words = g_string_new (NULL);
  gint frame = 0;

  pairer->upstream_latency = 0;
  pairer->settings.rules.mode = GCV_PAIRING_REFERENCE_TIMESTAMP;
  for (; frame < 1000 && !strchr (words->str, '!'); frame++) {
    push_frame (pairer, 0, frame, frame * PERIOD);
    push_frame (pairer, 1, frame, frame * PERIOD);
    drain (pairer, frame * PERIOD, words);
  }
  assert_says (words->str, "!misses");
  g_assert_cmpuint (frame * PERIOD / GST_SECOND, ==, 15);
}

void
add_jump_tests (void)
{
  g_test_add_func ("/pairer/jumps", test_jumps);
  g_test_add_func ("/pairer/wild-first-frame", test_wild_first_frame);
  g_test_add_func ("/pairer/corrections", test_corrections);
  g_test_add_func ("/pairer/joining-a-wrong-clock", test_joining_a_wrong_clock);
  g_test_add_func ("/pairer/outlier-during-a-pause", test_outlier_during_a_pause);
  g_test_add_func ("/pairer/outlier-in-a-backlog", test_outlier_in_a_backlog);
  g_test_add_func ("/pairer/backlog-is-no-jump", test_backlog_is_no_jump);
  g_test_add_func ("/pairer/hiccup-is-no-jump", test_hiccup_is_no_jump);
  g_test_add_func ("/pairer/what-is-no-jump", test_what_is_no_jump);
  g_test_add_func ("/pairer/paused-queue-is-bounded", test_paused_queue_is_bounded);
  g_test_add_func ("/pairer/frame-far-ahead", test_frame_far_ahead);
  g_test_add_func ("/pairer/end-behind-a-lone-frame", test_end_behind_a_lone_frame);
  g_test_add_func ("/pairer/counters-that-start-apart", test_counters_that_start_apart);
  g_test_add_func ("/pairer/reference-clocks", test_reference_clocks);
  g_test_add_func ("/pairer/waiting-for-rtcp", test_waiting_for_rtcp);
}
