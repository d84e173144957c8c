#include "pairing/queues.h"

/* A queue is bounded by time, of which frames without a duration would take none. */
#define NOMINAL_DURATION (GST_SECOND / 30)
/* The frames that a live stream can hold without making its source wait. */
#define LIVE_ROOM 3
#define SPARE_FRAMES 16

void
gcv_candidate_clear (GcvCandidate *candidate)
{
  gst_clear_buffer (&candidate->buffer);
  gst_clear_event (&candidate->event);
  gst_clear_caps (&candidate->caps);
}

gboolean
gcv_buffer_is_gap (GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size (buffer) == 0;
}

gboolean
gcv_candidate_is_frame (const GcvCandidate *candidate)
{
  return candidate->buffer && !gcv_buffer_is_gap (candidate->buffer);
}

static void
discard (GcvPairer *self, GcvCandidate *candidate)
{
  self->discarded += gcv_candidate_is_frame (candidate);
  gcv_candidate_clear (candidate);
  g_free (candidate);
}

void
gcv_pairer_discard_oldest (GcvPairer *self, gint index)
{
  discard (self, g_queue_pop_head (&self->streams[index].queue));
}

static void
discard_all (GcvPairer *self, gint index)
{
  while (self->streams[index].queue.length > 0)
    gcv_pairer_discard_oldest (self, index);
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
  return gcv_pairer_is_live (self) && !self->streams[index].is_recording;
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

void
gcv_pairer_check_times (GcvPairer *self, gint index, GstClockTime now)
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
  stream->has_had_frames |= gcv_candidate_is_frame (candidate);
  candidate->correction = stream->timeline.correction;
  if (stream->closed) {
    discard (self, candidate);
    return;
  }
  g_queue_push_tail (&stream->queue, candidate);
  stream->n_unchecked = is_camera (self, index) ? stream->n_unchecked + 1 : 0;
  gcv_pairer_check_times (self, index, now);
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
  const guint room = gcv_pairer_is_live (self) ? LIVE_ROOM : 1;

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
gcv_pairer_overflows (const GcvPairer *self, gint index)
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

const GcvCandidate *
gcv_pairer_peek_frame (const GcvPairer *self, gint index)
{
  const GList *link = self->streams[index].queue.head;
  const GcvCandidate *oldest = link ? link->data : NULL;

  return oldest && gcv_candidate_is_frame (oldest) ? oldest : NULL;
}

void
gcv_pairer_hand_over (GcvPairer *self, gint index)
{
  GcvPairerStream *stream = &self->streams[index];
  g_autofree GcvCandidate *taken = g_queue_pop_head (&stream->queue);

  if (stream->n_unchecked > stream->queue.length && stream->n_missed < G_N_ELEMENTS (stream->missed)
      && taken->buffer && gcv_candidate_signed_time (taken, &stream->missed[stream->n_missed].time))
    stream->missed[stream->n_missed++].duration = duration_of (taken);
  stream->in_use = TRUE;
}
