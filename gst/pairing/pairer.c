#include "pairing/pairer.h"

/* How far past its due time a frame of a stalled rig is kept, in case its partner ends the stall.
 * Sources have only a few buffers, so it must be short. */
#define STALLED_GRACE (50 * GST_MSECOND)
/* A queue is bounded by time, of which frames without a duration would take none. */
#define NOMINAL_DURATION (GST_SECOND / 30)
/* The frames that a live stream can hold without making its source wait. */
#define LIVE_ROOM 3

static void
clear_candidate (GcvCandidate *candidate)
{
  gst_clear_buffer (&candidate->buffer);
  gst_clear_event (&candidate->event);
  gst_clear_caps (&candidate->caps);
}

static void
free_candidate (gpointer candidate)
{
  clear_candidate (candidate);
  g_free (candidate);
}

void
gcv_decision_clear (GcvDecision *self)
{
  clear_candidate (&self->taken[0]);
  clear_candidate (&self->taken[1]);
}

gboolean
gcv_buffer_is_gap (GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size (buffer) == 0;
}

void
gcv_pairer_flush (GcvPairer *self, gint index)
{
  GcvPairerStream *stream = &self->streams[index];

  g_queue_clear_full (&stream->queue, free_candidate);
  gst_segment_init (&stream->state.segment, GST_FORMAT_UNDEFINED);
  stream->closed = stream->segment_is_done = self->has_looped = FALSE;
  self->alone_since = GST_CLOCK_TIME_NONE;
}

void
gcv_pairer_close (GcvPairer *self, gboolean owes_end)
{
  self->ended |= !owes_end;
  for (gint i = 0; i < 2; i++) {
    g_queue_clear_full (&self->streams[i].queue, free_candidate);
    self->streams[i].closed = TRUE;
  }
}

void
gcv_pairer_restart (GcvPairer *self)
{
  self->ended = self->has_stalled = FALSE;
  self->history = (GcvPairingHistory){ 0 };
  self->misses = 0;
  self->stalled = -1;
}

static void
forget_stream (GcvPairer *self, gint index)
{
  gcv_pairer_flush (self, index);
  clear_candidate (&self->streams[index].state);
  gst_video_info_init (&self->streams[index].state.info);
}

void
gcv_pairer_clear (GcvPairer *self)
{
  forget_stream (self, 0);
  forget_stream (self, 1);
  gcv_pairer_restart (self);
  gst_clear_event (&self->segment_done);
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

static void
enqueue (GcvPairerStream *stream, GstBuffer *buffer, GstEvent *event)
{
  GcvCandidate *candidate = g_memdup2 (&stream->state, sizeof *candidate);

  candidate->buffer = buffer;
  candidate->event = event;
  if (candidate->caps)
    gst_caps_ref (candidate->caps);
  if (stream->closed)
    free_candidate (candidate);
  else
    g_queue_push_tail (&stream->queue, candidate);
}

void
gcv_pairer_push_buffer (GcvPairer *self, gint index, GstBuffer *buffer)
{
  enqueue (&self->streams[index], buffer, NULL);
}

static GstBuffer *
gap_to_buffer (GstEvent *event)
{
  GstBuffer *gap = gst_buffer_new ();

  gst_event_parse_gap (event, &GST_BUFFER_PTS (gap), &GST_BUFFER_DURATION (gap));
  GST_BUFFER_FLAG_SET (gap, GST_BUFFER_FLAG_GAP);
  return gap;
}

gboolean
gcv_pairer_push_event (GcvPairer *self, gint index, GstEvent *event)
{
  GcvPairerStream *stream = &self->streams[index];
  g_autoptr (GstEvent) held = event;
  GstCaps *caps = NULL;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      gst_event_parse_caps (event, &caps);
      gst_caps_replace (
          &stream->state.caps, gst_video_info_from_caps (&stream->state.info, caps) ? caps : NULL);
      return stream->state.caps != NULL;
    case GST_EVENT_SEGMENT:
      gst_event_copy_segment (event, &stream->state.segment);
      stream->state.segment_seqnum = gst_event_get_seqnum (event);
      return TRUE;
    case GST_EVENT_GAP:
      enqueue (stream, gap_to_buffer (event), NULL);
      return TRUE;
    default:
      enqueue (stream, NULL, g_steal_pointer (&held));
      return TRUE;
  }
}

static GstClockTime
period_of (const GstVideoInfo *info)
{
  return info->fps_n > 0 ? GST_SECOND * info->fps_d / info->fps_n : NOMINAL_DURATION;
}

static GstClockTime
duration_of (const GcvCandidate *frame)
{
  if (GST_BUFFER_DURATION_IS_VALID (frame->buffer) && GST_BUFFER_DURATION (frame->buffer) > 0)
    return GST_BUFFER_DURATION (frame->buffer);
  return period_of (&frame->info);
}

GcvQueueLevel
gcv_pairer_get_level (const GcvPairer *self, gint index)
{
  GcvQueueLevel level = { 0 };

  for (const GList *link = self->streams[index].queue.head; link; link = link->next) {
    const GcvCandidate *candidate = link->data;

    if (candidate->buffer) {
      level.buffers++;
      level.bytes += gst_buffer_get_size (candidate->buffer);
      level.time += level.newest_duration = duration_of (candidate);
    }
  }
  return level;
}

gboolean
gcv_pairer_is_full (const GcvPairer *self, gint index)
{
  const GcvPairerSettings *settings = &self->settings;
  const GcvQueueLevel level = gcv_pairer_get_level (self, index);
  const guint room = GST_CLOCK_TIME_IS_VALID (self->upstream_latency) ? LIVE_ROOM : 1;

  return level.buffers + self->streams[index].in_use > room
      && (settings->latency == 0
          || level.time > settings->latency + settings->min_upstream_latency
                  + (room + 1) * level.newest_duration);
}

guint64
gcv_pairer_get_capacity (const GcvPairer *self, const GstVideoInfo *info)
{
  const GcvPairerSettings *settings = &self->settings;
  const GstClockTime span = settings->latency + settings->min_upstream_latency;
  const guint64 more
      = settings->latency == 0 ? 0 : MIN (span / MAX (period_of (info), 1), G_MAXUINT) + 1;

  /* A stream takes one frame beyond its room. */
  return LIVE_ROOM + more + 1;
}

gboolean
gcv_pairer_is_idle (const GcvPairer *self, gint index)
{
  return self->streams[index].queue.length == 0 && !self->streams[index].in_use;
}

/* Borrows the oldest of each stream; for an empty one, its state. */
static void
peek_oldest (const GcvPairer *self, GcvCandidate oldest[2])
{
  for (gint i = 0; i < 2; i++) {
    const GcvPairerStream *stream = &self->streams[i];

    oldest[i] = stream->queue.head ? *(GcvCandidate *) stream->queue.head->data : stream->state;
  }
  if (self->has_looped)
    oldest[1].segment.base = oldest[0].segment.base + self->base_lead;
}

const GcvCandidate *
gcv_pairer_peek_frame (const GcvPairer *self, gint index)
{
  const GList *link = self->streams[index].queue.head;
  const GcvCandidate *oldest = link ? link->data : NULL;

  return oldest && oldest->buffer && !gcv_buffer_is_gap (oldest->buffer) ? oldest : NULL;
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
  g_free (g_queue_pop_head (&self->streams[index].queue));
  self->streams[index].in_use = TRUE;
  self->alone_since = GST_CLOCK_TIME_NONE;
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
        free_candidate (g_queue_pop_head (&self->streams[i].queue));
      return oldest[i].buffer != NULL;
    }
  self->streams[0].segment_is_done = self->streams[1].segment_is_done = FALSE;
  decision->action = GCV_PAIRER_EVENT;
  decision->taken[0].event = g_steal_pointer (&self->segment_done);
  return FALSE;
}

/* One stream has a frame or a gap, and the other nothing. Only live streams ever give up. */
static void
await_partner (
    GcvPairer *self, const GcvCandidate oldest[2], GstClockTime now, GcvDecision *decision)
{
  const gint index = oldest[1].buffer != NULL;

  if (!GST_CLOCK_TIME_IS_VALID (now) || !GST_CLOCK_TIME_IS_VALID (self->upstream_latency)
      || self->settings.stall_timeout == 0)
    return;
  if (index == self->stalled)
    self->stalled = -1;

  /* A frame may be old because downstream held us up, so the wait counts from when it began. */
  self->alone_since = MIN (self->alone_since, now);
  const GstClockTime time = gcv_candidate_running_time (&oldest[index]);
  const GstClockTime due = GST_CLOCK_TIME_IS_VALID (time) ? time : 0;

  decision->deadline = self->upstream_latency + self->settings.latency
      + gcv_pairer_get_latency (self)
      + (self->stalled >= 0 ? due + STALLED_GRACE
                            : MAX (due, self->alone_since) + self->settings.stall_timeout);
  if (now < decision->deadline)
    return;

  if (!gcv_buffer_is_gap (oldest[index].buffer)) {
    decision->notice = self->has_stalled ? GCV_NOTICE_NONE : GCV_NOTICE_STALL;
    self->stalled = !index;
    self->has_stalled = TRUE;
  }
  take (self, oldest, index, GCV_PAIRER_GAP, decision);
}

static void
judge_frames (GcvPairer *self, const GcvCandidate oldest[2], GcvDecision *decision)
{
  const GcvVerdict verdict = gcv_pairing_judge (&self->settings.rules, &self->history, oldest);

  self->stalled = -1;
  if (verdict.unpaired == GCV_PAIRED) {
    decision->notice = self->has_stalled ? GCV_NOTICE_RECOVERY : GCV_NOTICE_NONE;
    self->has_stalled = FALSE;
    self->misses = 0;
    take (self, oldest, 1, GCV_PAIRER_PAIR, decision);
    take (self, oldest, 0, GCV_PAIRER_PAIR, decision);
    return;
  }

  /* A file that starts late is no fault, and one that never pairs is found out at its end. */
  self->last_miss = verdict;
  if (++self->misses == GCV_MISSES_BEFORE_NOTICE
      && GST_CLOCK_TIME_IS_VALID (self->upstream_latency))
    decision->notice = GCV_NOTICE_MISSES;
  take (self, oldest, verdict.unpaired, GCV_PAIRER_DROP, decision);
}

static void
decide_frames (
    GcvPairer *self, const GcvCandidate oldest[2], GstClockTime now, GcvDecision *decision)
{
  for (gint i = 0; i < self->n_streams; i++)
    if (oldest[i].buffer && oldest[i].segment.format == GST_FORMAT_UNDEFINED) {
      take (self, oldest, i, GCV_PAIRER_DROP, decision);
      return;
    }
  if (!oldest[0].buffer && !oldest[1].buffer)
    return;

  if (self->n_streams == 1) {
    take (self, oldest, 0, gcv_buffer_is_gap (oldest->buffer) ? GCV_PAIRER_GAP : GCV_PAIRER_PAIR,
        decision);
  } else if (!oldest[0].buffer || !oldest[1].buffer) {
    await_partner (self, oldest, now, decision);
  } else if (gcv_buffer_is_gap (oldest[0].buffer) || gcv_buffer_is_gap (oldest[1].buffer)) {
    const gint gap = !gcv_buffer_is_gap (oldest[0].buffer);
    const gboolean covers_other = !gcv_buffer_is_gap (oldest[!gap].buffer)
        && gcv_pairing_gap_covers (&self->settings.rules, oldest, gap);

    take (self, oldest, covers_other ? !gap : gap, GCV_PAIRER_GAP, decision);
  } else {
    judge_frames (self, oldest, decision);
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
      free_candidate (g_queue_pop_head (&self->streams[i].queue));
      return TRUE;
    }
    if (oldest[i].event && !is_event (&oldest[i], GST_EVENT_EOS)) {
      take (self, oldest, i, GCV_PAIRER_EVENT, decision);
      return FALSE;
    }
  }

  for (gint i = 0; i < self->n_streams; i++)
    if (is_event (&oldest[i], GST_EVENT_EOS) || self->streams[i].closed) {
      gcv_pairer_close (self, FALSE);
      decision->action = GCV_PAIRER_END;
      decision->notice = self->misses > 0 ? GCV_NOTICE_NO_PAIRS : GCV_NOTICE_NONE;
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
  GcvDecision decision = { .deadline = GST_CLOCK_TIME_NONE, .rules = self->settings.rules };

  while (!self->ended && decide (self, now, &decision))
    ;
  decision.last_miss = self->last_miss;
  return decision;
}

void
gcv_pairer_finish (GcvPairer *self)
{
  self->streams[0].in_use = self->streams[1].in_use = FALSE;
}
