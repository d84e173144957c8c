#include "pairing/pairer.h"

/* How far past its due time a frame of a stalled rig is kept, in case its partner ends the stall.
 * Sources have only a few buffers, so it must be short. */
#define STALLED_GRACE (50 * GST_MSECOND)
/* A queue is bounded by time, of which frames without a duration would take none. */
#define NOMINAL_DURATION (GST_SECOND / 30)
/* The frames that a live stream can hold without making its source wait. */
#define LIVE_ROOM 3
#define SPARE_FRAMES 16
/* No live frame is due this long after it has come. */
#define MAX_EARLINESS GST_SECOND
/* For frames whose stream has ended, where the setting is to wait for ever. */
#define TIMEOUT_AT_END (500 * GST_MSECOND)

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

static gboolean
is_live (const GcvPairer *self)
{
  return GST_CLOCK_TIME_IS_VALID (self->upstream_latency);
}

static gboolean
is_frame (const GcvCandidate *candidate)
{
  return candidate->buffer && !gcv_buffer_is_gap (candidate->buffer);
}

static void
discard (gpointer candidate, gpointer self)
{
  ((GcvPairer *) self)->discarded += is_frame (candidate);
  free_candidate (candidate);
}

static void
discard_all (GcvPairer *self, gint index)
{
  g_queue_foreach (&self->streams[index].queue, discard, self);
  g_queue_clear (&self->streams[index].queue);
}

static void
forget_times (GcvPairerStream *stream)
{
  stream->timeline = (GcvTimeline){ 0 };
  stream->n_unchecked = stream->n_missed = 0;
}

void
gcv_pairer_flush (GcvPairer *self, gint index)
{
  GcvPairerStream *stream = &self->streams[index];

  discard_all (self, index);
  forget_times (stream);
  gst_segment_init (&stream->state.segment, GST_FORMAT_UNDEFINED);
  stream->closed = stream->segment_is_done = self->has_looped = FALSE;
  self->alone_since = stream->ahead_since = GST_CLOCK_TIME_NONE;
}

void
gcv_pairer_close (GcvPairer *self, gboolean owes_end)
{
  self->ended |= !owes_end;
  for (gint i = 0; i < 2; i++) {
    discard_all (self, i);
    self->streams[i].closed = TRUE;
  }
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

static gboolean
is_camera (const GcvPairer *self, gint index)
{
  return is_live (self) && !self->streams[index].is_recording;
}

/* Whether the stream's frames come by the clock, and the clock runs. */
static gboolean
keeps_time (const GcvPairer *self, gint index, GstClockTime now)
{
  return is_camera (self, index) && GST_CLOCK_TIME_IS_VALID (now);
}

/* An outlier that was held up until its time had come shows only by the sound frame after it. */
static void
suspect_later_frames (const GList *link, gint64 sound_time)
{
  for (gint64 time = 0; link; link = link->prev) {
    GcvCandidate *frame = link->data;

    if (frame->buffer && gcv_candidate_signed_time (frame, &time))
      frame->is_suspect |= time + frame->correction > sound_time + GCV_JUMP;
  }
}

/* A frame that comes while the clock stands still counts as arriving when it runs again. */
static void
check_times (GcvPairer *self, gint index, GstClockTime now)
{
  GcvPairerStream *stream = &self->streams[index];
  GcvTimeline *timeline = &stream->timeline, *other = &self->streams[!index].timeline;

  stream->n_unchecked = MIN (stream->n_unchecked, stream->queue.length);
  if (!keeps_time (self, index, now))
    return;
  for (guint i = 0; i < stream->n_missed; i++)
    gcv_timeline_add (timeline, other, stream->missed[i].time, stream->missed[i].duration, now);

  for (GList *link
       = g_queue_peek_nth_link (&stream->queue, stream->queue.length - stream->n_unchecked);
       link; link = link->next) {
    GcvCandidate *frame = link->data;
    gint64 time = 0;

    if (!frame->buffer || !gcv_candidate_signed_time (frame, &time))
      continue;
    frame->is_suspect = !gcv_timeline_add (timeline, other, time, duration_of (frame), now);
    frame->correction = timeline->correction;
    if (!frame->is_suspect)
      suspect_later_frames (link->prev, time + frame->correction);
  }
  stream->n_unchecked = stream->n_missed = 0;
}

static void
enqueue (GcvPairer *self, gint index, GstBuffer *buffer, GstEvent *event, GstClockTime now)
{
  GcvPairerStream *stream = &self->streams[index];
  GcvCandidate *candidate = g_memdup2 (&stream->state, sizeof *candidate);

  candidate->buffer = buffer;
  candidate->event = event;
  if (candidate->caps)
    gst_caps_ref (candidate->caps);
  stream->has_had_frames |= is_frame (candidate);
  candidate->correction = stream->timeline.correction;
  if (stream->closed) {
    discard (candidate, self);
    return;
  }
  g_queue_push_tail (&stream->queue, candidate);
  stream->n_unchecked = is_camera (self, index) ? stream->n_unchecked + 1 : 0;
  check_times (self, index, now);
}

void
gcv_pairer_push_buffer (GcvPairer *self, gint index, GstBuffer *buffer, GstClockTime now)
{
  enqueue (self, index, buffer, NULL, now);
}

static GstBuffer *
gap_to_buffer (GstEvent *event)
{
  GstBuffer *gap = gst_buffer_new ();

  gst_event_parse_gap (event, &GST_BUFFER_PTS (gap), &GST_BUFFER_DURATION (gap));
  GST_BUFFER_FLAG_SET (gap, GST_BUFFER_FLAG_GAP);
  return gap;
}

static void
take_segment (GcvPairerStream *stream, GstEvent *event)
{
  const GstSegment before = stream->state.segment, *after = &stream->state.segment;

  gst_event_copy_segment (event, &stream->state.segment);
  stream->state.segment_seqnum = gst_event_get_seqnum (event);
  /* Times that upstream moves on purpose, as with a pad's offset, have not jumped. */
  if (stream->timeline.correction == 0
      && (after->base != before.base || after->offset != before.offset))
    forget_times (stream);
}

gboolean
gcv_pairer_push_event (GcvPairer *self, gint index, GstEvent *event, GstClockTime now)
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
      take_segment (stream, event);
      return TRUE;
    case GST_EVENT_GAP:
      enqueue (self, index, gap_to_buffer (event), NULL, now);
      return TRUE;
    default:
      enqueue (self, index, NULL, g_steal_pointer (&held), now);
      return TRUE;
  }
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
  const guint room = is_live (self) ? LIVE_ROOM : 1;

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

static gboolean
overflows (const GcvPairer *self, gint index)
{
  return gcv_pairer_get_level (self, index).buffers
      >= gcv_pairer_get_capacity (self, &self->streams[index].state.info) + SPARE_FRAMES;
}

gboolean
gcv_pairer_can_stretch (const GcvPairer *self, gint index, GstClockTime now)
{
  return keeps_time (self, index, now);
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
    /* Downstream needs sound times too, so a correction goes into the frame's segment. */
    if (oldest[i].correction != 0 && oldest[i].segment.format == GST_FORMAT_TIME)
      gst_segment_offset_running_time (&oldest[i].segment, GST_FORMAT_TIME, oldest[i].correction);
  }
  if (self->has_looped)
    oldest[1].segment.base = oldest[0].segment.base + self->base_lead;
}

const GcvCandidate *
gcv_pairer_peek_frame (const GcvPairer *self, gint index)
{
  const GList *link = self->streams[index].queue.head;
  const GcvCandidate *oldest = link ? link->data : NULL;

  return oldest && is_frame (oldest) ? oldest : NULL;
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
  GcvPairerStream *stream = &self->streams[index];
  g_autofree GcvCandidate *taken = g_queue_pop_head (&stream->queue);

  if (stream->n_unchecked > stream->queue.length && stream->n_missed < G_N_ELEMENTS (stream->missed)
      && taken->buffer && gcv_candidate_signed_time (taken, &stream->missed[stream->n_missed].time))
    stream->missed[stream->n_missed++].duration = duration_of (taken);
  stream->in_use = TRUE;
  self->alone_since = stream->ahead_since = GST_CLOCK_TIME_NONE;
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
        discard (g_queue_pop_head (&self->streams[i].queue), self);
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

  if (is_live (self) && !GST_CLOCK_TIME_IS_VALID (now))
    return;
  decision->awaited = !index;
  if (!is_live (self))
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
  if (now < decision->deadline && !overflows (self, index))
    return;

  if (is_frame (&oldest[index])) {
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

  if (!is_live (self) || !GST_CLOCK_TIME_IS_VALID (now))
    return FALSE;
  stream->ahead_since = MIN (stream->ahead_since, now);
  return now - stream->ahead_since > patience (self, index, self->settings.stall_timeout)
      || overflows (self, index);
}

static void
judge_frames (
    GcvPairer *self, const GcvCandidate oldest[2], GstClockTime now, GcvDecision *decision)
{
  GcvNotice notice = GCV_NOTICE_NONE;

  decision->verdict
      = gcv_judge_frames (&self->judge, &self->settings.rules, oldest, is_live (self), &notice);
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
    take (self, oldest, 0, is_frame (oldest) ? GCV_PAIRER_PAIR : GCV_PAIRER_GAP, decision);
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
    .is_live = is_live (self) };

  for (gint i = 0; i < self->n_streams; i++)
    check_times (self, i, now);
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
