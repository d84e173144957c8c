#include "pairing/schedule.h"

void
camera_init (Camera *camera, const Faults *faults, GRand *random)
{
  camera->count = 0;
  for (gint number = 0; number < faults->frames; number++) {
    if (between (random, 1, 100) <= faults->loss_percent)
      continue;
    camera->numbers[camera->count] = number;
    camera->times[camera->count++] = 10 * GST_SECOND + number * (PERIOD + faults->drift_per_frame)
        + between (random, (gint) -faults->jitter, (gint) faults->jitter)
        + (faults->jump_at > 0 && number >= faults->jump_at ? faults->jump : 0);
  }
}

void
push_event (GcvPairer *pairer, gint index, GstEvent *event)
{
  g_assert_true (gcv_pairer_push_event (pairer, index, event, GST_CLOCK_TIME_NONE));
}

void
start_stream (GcvPairer *pairer, gint index, GstSegmentFlags flags, GstClockTime base)
{
  g_autoptr (GstCaps) caps
      = gst_caps_from_string ("video/x-raw,format=GRAY8,width=4,height=1,framerate=25/1");
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.flags = flags;
  segment.base = base;
  push_event (pairer, index, gst_event_new_caps (caps));
  push_event (pairer, index, gst_event_new_segment (&segment));
}

void
push_frame_at (GcvPairer *pairer, gint index, gint number, GstClockTime time, GstClockTime now)
{
  GstBuffer *buffer = gst_buffer_new_allocate (NULL, 4, NULL);

  GST_BUFFER_OFFSET (buffer) = number;
  GST_BUFFER_PTS (buffer) = time;
  gcv_pairer_push_buffer (pairer, index, buffer, now);
}

void
push_frame (GcvPairer *pairer, gint index, gint number, GstClockTime time)
{
  push_frame_at (pairer, index, number, time, GST_CLOCK_TIME_NONE);
}

GcvPairer *
pairer_new (void)
{
  GcvPairer *pairer = g_new (GcvPairer, 1);

  gcv_pairer_init (pairer);
  pairer->settings = (GcvPairerSettings){ .rules.max_skew = -1, .stall_timeout = GST_SECOND / 2 };
  gcv_pairer_set_n_streams (pairer, 2);
  start_stream (pairer, 0, 0, 0);
  start_stream (pairer, 1, 0, 0);
  return pairer;
}

void
pairer_free (GcvPairer *pairer)
{
  gcv_pairer_clear (pairer);
  g_free (pairer);
}

static gint
number_of (const GcvCandidate *frame)
{
  return frame->buffer ? (gint) GST_BUFFER_OFFSET (frame->buffer) : -1;
}

static void
describe (const GcvDecision *decision, GString *words)
{
  static const gchar *const notices[] = { [GCV_NOTICE_NONE] = "",
    [GCV_NOTICE_STALL] = "!stall",
    [GCV_NOTICE_RECOVERY] = "!recovery",
    [GCV_NOTICE_MISSES] = "!misses",
    [GCV_NOTICE_LOSS] = "!loss",
    [GCV_NOTICE_JUMP] = "!jump",
    [GCV_NOTICE_COUNTERS] = "!counters",
    [GCV_NOTICE_EMPTY] = "!empty",
    [GCV_NOTICE_TOTAL] = "!total" };
  const GcvCandidate *taken = &decision->taken[decision->index];

  if (decision->action == GCV_PAIRER_PAIR)
    g_string_append_printf (
        words, "%d=%d", number_of (&decision->taken[0]), number_of (&decision->taken[1]));
  else if (decision->action == GCV_PAIRER_EVENT)
    g_string_append (words, GST_EVENT_TYPE_NAME (taken->event));
  else if (decision->action == GCV_PAIRER_END)
    g_string_append (words, "end");
  else
    g_string_append_printf (words, "%s%c%d", decision->action == GCV_PAIRER_GAP ? "gap:" : "",
        "LR"[decision->index], number_of (taken));
  g_string_append_printf (words, "%s ", notices[decision->notice]);
}

GstClockTime
drain (GcvPairer *pairer, GstClockTime now, GString *words)
{
  for (;;) {
    g_auto (GcvDecision) decision = gcv_pairer_next (pairer, now);

    gcv_pairer_finish (pairer);
    if (decision.action == GCV_PAIRER_WAIT)
      return decision.deadline;
    describe (&decision, words);
  }
}

void
assert_decides (GcvPairer *pairer, GstClockTime now, const gchar *expected)
{
  g_autoptr (GString) words = g_string_new (NULL);

  drain (pairer, now, words);
  g_assert_cmpstr (g_strchomp (words->str), ==, expected);
}

gchar *
play (GcvPairer *pairer, const Camera cameras[2], gint steps, GRand *random)
{
  GString *words = g_string_new (NULL);
  gint sent[2] = { 0 };

  for (gint step = 0; step < steps && !pairer->ended; step++) {
    const gint index = between (random, 0, 2);

    if (index == 2) {
      drain (pairer, GST_CLOCK_TIME_NONE, words);
      /* Or both sources would wait for good. */
      g_assert_false (gcv_pairer_is_full (pairer, 0) && gcv_pairer_is_full (pairer, 1));
    } else if (!gcv_pairer_is_full (pairer, index) && sent[index] <= cameras[index].count) {
      const gint frame = sent[index]++;

      if (frame < cameras[index].count)
        push_frame (pairer, index, cameras[index].numbers[frame], cameras[index].times[frame]);
      else
        push_event (pairer, index, gst_event_new_eos ());
    }
  }
  return g_string_free (words, FALSE);
}
