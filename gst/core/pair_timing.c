/* GcvPair against the clock: latency, stalls, gaps and QoS. */
#include "core/debug.h"
#include "core/pair_private.h"

/* How far past its due time a frame of a stalled rig is kept, in case its partner ends the stall.
 * Sources have only a few buffers, so it must be short. */
#define STALLED_GRACE (50 * GST_MSECOND)
#define MISSES_BEFORE_WARNING 100

void
gcv_pair_reset_timing (GcvPair *self)
{
  GST_OBJECT_LOCK (self);
  gst_segment_init (&self->segment, GST_FORMAT_UNDEFINED);
  self->last_sent = GST_CLOCK_TIME_NONE;
  self->earliest = 0;
  GST_OBJECT_UNLOCK (self);
  self->deadline = 0;
  self->misses = self->misfits = 0;
  self->history = (GcvPairingHistory){ 0 };
  self->stalled = self->warned_of_stall = FALSE;
}

void
gcv_pair_update_latency (GcvPair *self, const GcvHeads *heads)
{
  const GstClockTime latency
      = heads->pads[1] ? gcv_pairing_latency (&self->active.pairing, heads->candidates) : 0;

  if (latency != self->pairing_latency)
    gst_aggregator_set_latency (&self->parent, latency, latency);
  self->pairing_latency = latency;
}

/* The base class adds the latency, and asks only while a pad has no buffer. */
GstClockTime
gcv_pair_get_next_time (GstAggregator *aggregator)
{
  GcvPair *self = GCV_PAIR (aggregator);
  const GstClockTime now = gst_element_get_current_running_time (GST_ELEMENT (self));
  g_auto (GcvHeads) heads;

  gcv_heads_peek (&heads, self);
  const gint waiting = heads.candidates[1].buffer != NULL;
  if (!heads.pads[1] || !heads.candidates[waiting].buffer || !GST_CLOCK_TIME_IS_VALID (now)
      || self->active.stall_timeout == 0 || heads.segments_done[waiting])
    return GST_CLOCK_TIME_NONE;

  if (waiting == self->silent)
    self->stalled = FALSE;

  /* A frame may be old because downstream held us up, so the wait counts from when it began. */
  const GstClockTime since = heads.pads[waiting]->alone_since
      = MIN (heads.pads[waiting]->alone_since, now);
  const GstClockTime stamp = gcv_candidate_running_time (&heads.candidates[waiting]);
  const GstClockTime due = GST_CLOCK_TIME_IS_VALID (stamp) ? stamp : 0;

  return self->stalled ? due + STALLED_GRACE : MAX (due, since) + self->active.stall_timeout;
}

gboolean
gcv_pair_note_stall (GcvPair *self, const GcvHeads *heads, gint waiting)
{
  GCV_ASSIGN_LOCKED (self, self->stalled, GST_STATE (self) == GST_STATE_PLAYING);
  self->silent = !waiting;
  heads->pads[waiting]->alone_since = GST_CLOCK_TIME_NONE;
  if (self->stalled && !self->warned_of_stall) {
    self->warned_of_stall = TRUE;
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("The stream on %s has stalled. Frames are dropped until it returns; if it is only slow, "
         "raise latency or stall-timeout.",
            GST_PAD_NAME (heads->pads[!waiting])),
        (NULL));
  }
  return self->stalled;
}

void
gcv_pair_note_verdict (GcvPair *self, const GcvHeads *heads, GcvVerdict verdict)
{
  self->stalled = FALSE;
  for (gint i = 0; i < 2; i++)
    heads->pads[i]->alone_since = GST_CLOCK_TIME_NONE;
  if (verdict.unpaired == GCV_PAIRED) {
    if (self->warned_of_stall)
      GST_ELEMENT_INFO (self, STREAM, FAILED, ("Both streams are running."), ("frames pair again"));
    self->warned_of_stall = FALSE;
    self->misses = 0;
    return;
  }

  /* A file that starts late is no fault, and one that never pairs ends in an error. */
  self->last_miss = verdict;
  if (++self->misses == MISSES_BEFORE_WARNING
      && GST_CLOCK_TIME_IS_VALID (gst_aggregator_get_latency (&self->parent))) {
    g_autofree gchar *reason = gcv_pairing_explain (&self->active.pairing, verdict);
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("The last %u frames could not be paired: %s.", self->misses, reason), (NULL));
  }
}

/* Only a buffer makes the base class send a new segment, and a gap must not overtake that. */
static void
send_segment (GcvPair *self, GstPad *pad, const GstSegment *segment)
{
  g_autoptr (GstEvent) theirs = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  GstEvent *ours = gst_event_new_segment (segment);

  GCV_ASSIGN_LOCKED (self, self->segment, *segment);
  gst_aggregator_update_segment (&self->parent, &self->segment);
  if (theirs)
    gst_event_set_seqnum (ours, gst_event_get_seqnum (theirs));
  gst_pad_push_event (self->core.srcpad, ours);
}

void
gcv_pair_send_gap (GcvPair *self, const GcvHeads *heads, gint index)
{
  const GcvCandidate *missing = &heads->candidates[index];
  const GcvPairing *pairing = &self->active.pairing;
  GstClockTime time = gcv_candidate_running_time (missing);

  if (!self->core.outlet.caps || !GST_CLOCK_TIME_IS_VALID (time))
    return;
  if (pairing->mode == GCV_PAIRING_TIME)
    time += (index - self->leading) * pairing->second_offset;
  if ((gint64) time < 0 || (GST_CLOCK_TIME_IS_VALID (self->last_sent) && time <= self->last_sent))
    return;

  if (self->segment.format != GST_FORMAT_TIME
      || (index == self->leading && !gst_segment_is_equal (&self->segment, missing->segment)))
    send_segment (self, GST_PAD (heads->pads[index]), missing->segment);

  const GstClockTime position
      = gst_segment_position_from_running_time (&self->segment, GST_FORMAT_TIME, time);
  if (GST_CLOCK_TIME_IS_VALID (position)) {
    GCV_ASSIGN_LOCKED (self, self->last_sent, time);
    gst_pad_push_event (
        self->core.srcpad, gst_event_new_gap (position, GST_BUFFER_DURATION (missing->buffer)));
  }
}

gboolean
gcv_pair_is_late (GcvPair *self, const GcvCandidate *frame)
{
  const GstClockTime time = gcv_candidate_running_time (frame),
                     pts = GST_BUFFER_PTS (frame->buffer);
  GstClockTime earliest = 0;

  GCV_ASSIGN_LOCKED (self, earliest, self->earliest);
  if (!self->active.qos || time >= earliest)
    return FALSE;

  GstMessage *message = gst_message_new_qos (GST_OBJECT (self), FALSE, time,
      gst_segment_to_stream_time (frame->segment, GST_FORMAT_TIME, pts), pts,
      GST_BUFFER_DURATION (frame->buffer));
  gcv_core_count_drop (&self->core);
  gst_message_set_qos_values (message, GST_CLOCK_DIFF (time, earliest), 1, 1000000);
  gst_message_set_qos_stats (
      message, GST_FORMAT_BUFFERS, self->core.stats.frames, self->core.stats.dropped);
  gst_element_post_message (GST_ELEMENT (self), message);
  return TRUE;
}
