#include "pairing/pairer.h"

/* How far past its due time a frame of a stalled rig is kept, in case its partner ends the stall.
 * Sources have only a few buffers, so it must be short. */
#define STALLED_GRACE (50 * GST_MSECOND)
/* No live frame is due this long after it has come. */
#define MAX_EARLINESS GST_SECOND
/* For frames whose stream has ended, where the setting is to wait for ever. */
#define TIMEOUT_AT_END (500 * GST_MSECOND)

void
gcv_decision_clear (GcvDecision *self)
{
  gcv_candidate_clear (&self->taken[0]);
  gcv_candidate_clear (&self->taken[1]);
}

void
gcv_pairer_restart (GcvPairer *self)
{
  self->ended = self->has_stalled = FALSE;
  self->judge = (GcvJudge){ 0 };
  self->stalled = -1;
}

static void
forget_stream (GcvPairer *self, gint index)
{
  gcv_pairer_flush (self, index);
  self->streams[index].has_had_frames = self->streams[index].is_recording = FALSE;
  gcv_candidate_clear (&self->streams[index].state);
  gst_video_info_init (&self->streams[index].state.info);
}

void
gcv_pairer_clear (GcvPairer *self)
{
  forget_stream (self, 0);
  forget_stream (self, 1);
  gcv_pairer_restart (self);
  gst_clear_event (&self->segment_done);
  self->noticed = 0;
  self->upstream_latency = GST_CLOCK_TIME_NONE;
}

void
gcv_pairer_init (GcvPairer *self)
{
  *self = (GcvPairer){ .n_streams = 1 };
  gcv_pairer_clear (self);
}

void
gcv_pairer_set_n_streams (GcvPairer *self, gint n_streams)
{
  forget_stream (self, 1);
  self->streams[1].closed = self->streams[0].closed;
  self->n_streams = n_streams;
}

/* Borrows the oldest of each stream; for an empty one, its state. */
static void
peek_oldest (const GcvPairer *self, GcvCandidate oldest[2])
{
  for (gint i = 0; i < 2; i++) {
    const GcvPairerStream *stream = &self->streams[i];

    oldest[i] = stream->queue.head ? *(GcvCandidate *) stream->queue.head->data : stream->state;
    /* Downstream needs sound times too, so a correction goes into the frame's segment. */
    if (oldest[i].correction != 0 && oldest[i].segment.format == GST_FORMAT_TIME)
      gst_segment_offset_running_time (&oldest[i].segment, GST_FORMAT_TIME, oldest[i].correction);
  }
  if (self->has_looped)
    oldest[1].segment.base = oldest[0].segment.base + self->base_lead;
}

GstClockTime
gcv_pairer_get_latency (const GcvPairer *self)
{
  GcvCandidate oldest[2];

  peek_oldest (self, oldest);
  return self->n_streams == 2 ? gcv_pairing_latency (&self->settings.rules, oldest) : 0;
}

/* Moves a stream's oldest into @decision. */
static void
take (GcvPairer *self, const GcvCandidate oldest[2], gint index, GcvPairerAction action,
    GcvDecision *decision)
{
  gcv_pairer_hand_over (self, index);
  self->alone_since = self->streams[index].ahead_since = GST_CLOCK_TIME_NONE;
  decision->action = action;
  decision->index = index;
  decision->taken[index] = oldest[index];
}

static gboolean
is_event (const GcvCandidate *candidate, GstEventType type)
{
  return candidate->event && GST_EVENT_TYPE (candidate->event) == type;
}

/* Whether it is going to have a segment-done, as a live guide beside a looped file is not. */
static gboolean
loops (const GcvCandidate *candidate)
{
  return (candidate->segment.flags & GST_SEGMENT_FLAG_SEGMENT) != 0;
}

static void
note_segment_done (GcvPairer *self, const GcvCandidate oldest[2], gint index)
{
  if (loops (&oldest[0]) && loops (&oldest[1]) && !self->has_looped) {
    self->base_lead = (gint64) (oldest[1].segment.base - oldest[0].segment.base);
    self->has_looped = TRUE;
  }
  gst_event_replace (&self->segment_done, oldest[index].event);
  self->streams[index].segment_is_done = TRUE;
}

/* A segment ends with the first stream's that does. Frames beyond it on the other are let go of.
 * Returns whether something was, so that the streams need a second look. */
static gboolean
finish_segment (GcvPairer *self, const GcvCandidate oldest[2], GcvDecision *decision)
{
  for (gint i = 0; i < self->n_streams; i++)
    if (loops (&oldest[i]) && !self->streams[i].segment_is_done) {
      if (oldest[i].buffer)
        gcv_pairer_discard_oldest (self, i);
      return oldest[i].buffer != NULL;
    }
  self->streams[0].segment_is_done = self->streams[1].segment_is_done = FALSE;
  decision->action = GCV_PAIRER_EVENT;
  decision->taken[0].event = g_steal_pointer (&self->segment_done);
  return FALSE;
}

static void
notice_once (GcvPairer *self, GcvNotice notice, GcvDecision *decision)
{
  if (!(self->noticed & 1U << notice))
    decision->notice = notice;
  self->noticed |= 1U << notice;
}

/* How long a stream's live frame waits for a partner, latency included, or GST_CLOCK_TIME_NONE. */
static GstClockTime
patience (const GcvPairer *self, gint index, GstClockTime timeout)
{
  const GList *newest = self->streams[index].queue.tail;

  if (self->settings.stall_timeout == 0 && !is_event (newest->data, GST_EVENT_EOS))
    return GST_CLOCK_TIME_NONE;
  return self->upstream_latency + self->settings.latency + gcv_pairer_get_latency (self)
      + (timeout > 0 ? timeout : TIMEOUT_AT_END);
}

/* One stream has a frame or a gap, and the other nothing. Only live streams ever give up. */
static void
await_partner (
    GcvPairer *self, const GcvCandidate oldest[2], GstClockTime now, GcvDecision *decision)
{
  const gint index = oldest[1].buffer != NULL;

  if (gcv_pairer_is_live (self) && !GST_CLOCK_TIME_IS_VALID (now))
    return;
  decision->awaited = !index;
  if (!gcv_pairer_is_live (self))
    return;
  if (index == self->stalled)
    self->stalled = -1;

  /* A frame may be old because downstream held us up, so the wait counts from when it began. */
  const GstClockTime since = self->alone_since = MIN (self->alone_since, now);
  const GstClockTime time = gcv_candidate_running_time (&oldest[index]);
  const GstClockTime due = time <= since + MAX_EARLINESS ? time : 0;
  const GstClockTime wait = patience (self, index,
      self->stalled >= 0 ? STALLED_GRACE : (GstClockTime) self->settings.stall_timeout);

  if (GST_CLOCK_TIME_IS_VALID (wait))
    decision->deadline = wait + (self->stalled >= 0 ? due : MAX (due, since));
  if (now < decision->deadline && !gcv_pairer_overflows (self, index))
    return;

  if (gcv_candidate_is_frame (&oldest[index])) {
    decision->notice = self->has_stalled ? GCV_NOTICE_NONE : GCV_NOTICE_STALL;
    self->stalled = !index;
    self->has_stalled = TRUE;
  }
  take (self, oldest, index, GCV_PAIRER_GAP, decision);
}

/* Whether a live frame has waited in vain for the other stream to catch up with it. */
static gboolean
is_too_far_ahead (GcvPairer *self, gint index, GstClockTime now)
{
  GcvPairerStream *stream = &self->streams[index];

  if (!gcv_pairer_is_live (self) || !GST_CLOCK_TIME_IS_VALID (now))
    return FALSE;
  stream->ahead_since = MIN (stream->ahead_since, now);
  return now - stream->ahead_since > patience (self, index, self->settings.stall_timeout)
      || gcv_pairer_overflows (self, index);
}

static void
judge_frames (
    GcvPairer *self, const GcvCandidate oldest[2], GstClockTime now, GcvDecision *decision)
{
  GcvNotice notice = GCV_NOTICE_NONE;

  decision->verdict = gcv_judge_frames (
      &self->judge, &self->settings.rules, oldest, gcv_pairer_is_live (self), &notice);
  const gint unpaired = decision->verdict.unpaired;

  self->stalled = -1;
  if (notice == GCV_NOTICE_MISSES)
    decision->notice = notice;
  else
    notice_once (self, notice, decision);
  if (unpaired != GCV_PAIRED) {
    take (self, oldest, is_too_far_ahead (self, !unpaired, now) ? !unpaired : unpaired,
        GCV_PAIRER_DROP, decision);
    return;
  }

  if (self->has_stalled && decision->notice == GCV_NOTICE_NONE) {
    decision->notice = GCV_NOTICE_RECOVERY;
    self->has_stalled = FALSE;
  }
  take (self, oldest, 1, GCV_PAIRER_PAIR, decision);
  take (self, oldest, 0, GCV_PAIRER_PAIR, decision);
}

static void
end (GcvPairer *self, gint index, GcvDecision *decision)
{
  const GcvPairerStream *stream = &self->streams[index];

  if (!stream->closed)
    decision->notice
        = self->n_streams == 2 && !stream->has_had_frames ? GCV_NOTICE_EMPTY : GCV_NOTICE_TOTAL;
  decision->action = GCV_PAIRER_END;
  decision->index = index;
  decision->verdict = self->judge.last_miss;
  gcv_pairer_close (self, FALSE);
}

static void
decide_frames (
    GcvPairer *self, const GcvCandidate oldest[2], GstClockTime now, GcvDecision *decision)
{
  for (gint i = 0; i < self->n_streams; i++)
    if (oldest[i].buffer
        && (oldest[i].is_suspect || oldest[i].segment.format == GST_FORMAT_UNDEFINED)) {
      if (oldest[i].is_suspect)
        notice_once (self, GCV_NOTICE_JUMP, decision);
      take (self, oldest, i, GCV_PAIRER_DROP, decision);
      return;
    }
  if (!oldest[0].buffer && !oldest[1].buffer)
    return;

  if (self->n_streams == 1) {
    take (self, oldest, 0, gcv_candidate_is_frame (oldest) ? GCV_PAIRER_PAIR : GCV_PAIRER_GAP,
        decision);
  } else if (!oldest[0].buffer || !oldest[1].buffer) {
    await_partner (self, oldest, now, decision);
  } else if (gcv_buffer_is_gap (oldest[0].buffer) || gcv_buffer_is_gap (oldest[1].buffer)) {
    const gint gap = !gcv_buffer_is_gap (oldest[0].buffer);
    const gboolean covers_other = !gcv_buffer_is_gap (oldest[!gap].buffer)
        && gcv_pairing_gap_covers (&self->settings.rules, oldest, gap);

    take (self, oldest, covers_other ? !gap : gap, GCV_PAIRER_GAP, decision);
  } else {
    judge_frames (self, oldest, now, decision);
  }
}

/* Returns whether it changed the streams without coming to a decision. */
static gboolean
decide (GcvPairer *self, GstClockTime now, GcvDecision *decision)
{
  GcvCandidate oldest[2];

  peek_oldest (self, oldest);
  for (gint i = 0; i < self->n_streams; i++) {
    if (is_event (&oldest[i], GST_EVENT_SEGMENT_DONE)) {
      note_segment_done (self, oldest, i);
      gcv_pairer_discard_oldest (self, i);
      return TRUE;
    }
    if (oldest[i].event && !is_event (&oldest[i], GST_EVENT_EOS)) {
      take (self, oldest, i, GCV_PAIRER_EVENT, decision);
      return FALSE;
    }
  }

  for (gint i = 0; i < self->n_streams; i++)
    if (is_event (&oldest[i], GST_EVENT_EOS) || self->streams[i].closed) {
      end (self, i, decision);
      return FALSE;
    }

  if (self->streams[0].segment_is_done || self->streams[1].segment_is_done)
    return finish_segment (self, oldest, decision);
  decide_frames (self, oldest, now, decision);
  return FALSE;
}

GcvDecision
gcv_pairer_next (GcvPairer *self, GstClockTime now)
{
  GcvDecision decision = { .deadline = GST_CLOCK_TIME_NONE,
    .awaited = -1,
    .rules = self->settings.rules,
    .is_live = gcv_pairer_is_live (self) };

  for (gint i = 0; i < self->n_streams; i++)
    gcv_pairer_check_times (self, i, now);
  while (!self->ended && decide (self, now, &decision))
    ;
  decision.misses = self->judge.misses;
  return decision;
}

void
gcv_pairer_finish (GcvPairer *self)
{
  self->streams[0].in_use = self->streams[1].in_use = FALSE;
}
