#include "base/pair/seek.h"

#include "base/pair/flush.h"
#include "debug.h"

#define GST_CAT_DEFAULT gcv_pairing_debug
#define SNAPPING (GST_SEEK_FLAG_KEY_UNIT | GST_SEEK_FLAG_SNAP_NEAREST)

static gboolean
can_seek (GcvPairPad *pad)
{
  g_autoptr (GstQuery) query = gst_query_new_seeking (GST_FORMAT_TIME);
  gboolean seekable = FALSE;

  if (gst_pad_peer_query (GST_PAD (pad), query))
    gst_query_parse_seeking (query, NULL, &seekable, NULL, NULL);
  return seekable;
}

/* Each of two recordings would snap to a key frame of its own, and pair with the wrong frames. */
static GstEvent *
make_accurate (GstEvent *event)
{
  g_autoptr (GstEvent) original = event;
  gdouble rate = 1;
  GstFormat format = GST_FORMAT_TIME;
  GstSeekFlags flags = 0;
  GstSeekType start_type = 0, stop_type = 0;
  gint64 start = 0, stop = 0;
  GstClockTime interval = 0;

  gst_event_parse_seek (original, &rate, &format, &flags, &start_type, &start, &stop_type, &stop);
  gst_event_parse_seek_trickmode_interval (original, &interval);

  GstEvent *accurate = gst_event_new_seek (rate, format,
      (flags & ~SNAPPING) | GST_SEEK_FLAG_ACCURATE, start_type, start, stop_type, stop);
  gst_event_set_seek_trickmode_interval (accurate, interval);
  gst_event_set_seqnum (accurate, gst_event_get_seqnum (original));
  return accurate;
}

/* Under the lock: a seek to where the stream is now. */
static GstEvent *
seek_to_last_frame (GcvPair *self)
{
  GST_OBJECT_LOCK (self);
  GstSegment segment = self->segment;
  const GstClockTime last_sent = self->last_sent;
  GST_OBJECT_UNLOCK (self);

  if (self->last_seek && !GST_CLOCK_TIME_IS_VALID (last_sent)) {
    GstEvent *again = gst_event_copy (self->last_seek);

    gst_event_set_seqnum (again, gst_util_seqnum_next ());
    return again;
  }
  if (segment.format != GST_FORMAT_TIME)
    gst_segment_init (&segment, GST_FORMAT_TIME);

  const guint64 position
      = gst_segment_position_from_running_time (&segment, GST_FORMAT_TIME, last_sent);
  const gboolean known = GST_CLOCK_TIME_IS_VALID (position);
  const guint64 start = known && segment.rate > 0 ? position : segment.start,
                stop = known && segment.rate < 0 ? position : segment.stop;

  return gst_event_new_seek (segment.rate, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE | (segment.flags & GST_SEGMENT_FLAG_SEGMENT),
      GST_SEEK_TYPE_SET, (gint64) gst_segment_to_stream_time (&segment, GST_FORMAT_TIME, start),
      GST_SEEK_TYPE_SET, (gint64) gst_segment_to_stream_time (&segment, GST_FORMAT_TIME, stop));
}

/* Stops at the first refusal, unless it is to @insist. */
static gboolean
send_upstream (GcvPair *self, GcvPairPad *pads[2], GstEvent *seek, gboolean insist)
{
  GstSeekFlags flags = 0;
  gboolean accepted = TRUE;

  gst_event_parse_seek (seek, NULL, NULL, &flags, NULL, NULL, NULL, NULL);
  g_mutex_lock (&self->lock);
  for (gint i = 0; i < 2 && pads[i] && flags & GST_SEEK_FLAG_FLUSH; i++)
    pads[i]->awaits_flush = pads[i]->flush_seqnum != gst_event_get_seqnum (seek);
  g_mutex_unlock (&self->lock);

  for (gint i = 0; i < 2 && pads[i]; i++)
    if (!(accepted || insist) || !gst_pad_push_event (GST_PAD (pads[i]), gst_event_ref (seek))) {
      GCV_HOLD (&self->lock);
      GST_DEBUG_OBJECT (pads[i], "upstream does not follow %" GST_PTR_FORMAT, seek);
      pads[i]->awaits_flush = FALSE;
      accepted = FALSE;
    }

  GCV_HOLD (&self->lock);
  if (accepted)
    self->seek_seqnum = gst_event_get_seqnum (seek);
  if (accepted && flags & GST_SEEK_FLAG_FLUSH)
    gst_event_replace (&self->last_seek, seek);
  return accepted;
}

static gboolean
seek_sources (GcvPair *self, GcvPairPad *first, GcvPairPad *second, GstEvent *seek)
{
  /* One that denies that it can seek is asked first. It may yet do so, as a compositor does. */
  const gboolean swap = second && !can_seek (second);
  GcvPairPad *pads[2] = { swap ? second : first, swap ? first : second };

  if (send_upstream (self, pads, seek, FALSE))
    return TRUE;

  g_mutex_lock (&self->lock);
  g_autoptr (GstEvent) back = self->flushing ? seek_to_last_frame (self) : NULL;
  g_mutex_unlock (&self->lock);
  if (back)
    send_upstream (self, pads, back, TRUE);
  return FALSE;
}

gboolean
gcv_pair_seek (GcvPair *self, GstEvent *event)
{
  GstFormat format = GST_FORMAT_TIME;
  GstSeekFlags flags = 0;

  gst_event_parse_seek (event, NULL, &format, &flags, NULL, NULL, NULL, NULL);
  g_mutex_lock (&self->lock);
  g_autoptr (GcvPairPad) first = gst_object_ref (self->pads[0]);
  g_autoptr (GcvPairPad) second = self->pads[1] ? gst_object_ref (self->pads[1]) : NULL;
  /* Each sink behind a tee sends it. */
  const gboolean is_repeat = self->seek_seqnum == gst_event_get_seqnum (event);
  self->seeks++;
  g_mutex_unlock (&self->lock);

  g_autoptr (GstEvent) seek = second && flags & SNAPPING ? make_accurate (event) : event;
  const gboolean accepted
      = is_repeat || (format == GST_FORMAT_TIME && seek_sources (self, first, second, seek));

  g_mutex_lock (&self->lock);
  self->seeks--;
  g_mutex_unlock (&self->lock);
  gcv_pair_resume_if_flushed (self);
  return accepted;
}
