/* Seeks through GcvPair. For a flushing one the base class stops its thread, and only a flush from
 * every source starts it again. */
#include "core/pair_private.h"

#define SNAPPING (GST_SEEK_FLAG_KEY_UNIT | GST_SEEK_FLAG_SNAP_NEAREST)

static gboolean
can_seek (GstElement *element, GstPad *pad, gpointer unused)
{
  g_autoptr (GstQuery) query = gst_query_new_seeking (GST_FORMAT_TIME);
  gboolean seekable = FALSE;

  if (gst_pad_peer_query (pad, query))
    gst_query_parse_seeking (query, NULL, &seekable, NULL, NULL);
  return seekable;
}

static gboolean
seek_if_doubtful (GstElement *element, GstPad *pad, gpointer event)
{
  return can_seek (element, pad, NULL) || gst_pad_push_event (pad, gst_event_ref (event));
}

static gboolean
seek_if_able (GstElement *element, GstPad *pad, gpointer event)
{
  return !can_seek (element, pad, NULL) || gst_pad_push_event (pad, gst_event_ref (event));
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

static GstEvent *
seek_to_last_frame (const GcvPair *self, GstSegment segment, GstClockTime last_sent)
{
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

/* Takes @event. */
static gboolean
flush_and_seek (GcvPair *self, GstEvent *event)
{
  g_autoptr (GstEvent) kept = gst_event_ref (event);

  if (!GCV_PAIR_BASE_CLASS->src_event (&self->parent, event))
    return FALSE;
  gst_event_replace (&self->last_seek, kept);
  return TRUE;
}

gboolean
gcv_pair_seek (GcvPair *self, GstEvent *event)
{
  GstElement *element = GST_ELEMENT (self);
  GstFormat format = GST_FORMAT_TIME;
  GstSeekFlags flags = 0;
  gboolean paired = FALSE;

  gst_event_parse_seek (event, NULL, &format, &flags, NULL, NULL, NULL, NULL);
  GCV_ASSIGN_LOCKED (self, paired, self->second_pad != NULL);

  g_autoptr (GstEvent) seek = paired && flags & SNAPPING ? make_accurate (event) : event;
  if (format != GST_FORMAT_TIME)
    return FALSE;
  if (!(flags & GST_SEEK_FLAG_FLUSH))
    return GCV_PAIR_BASE_CLASS->src_event (&self->parent, g_steal_pointer (&seek));
  /* A compositor denies that it can seek, and yet does. So it is asked with the thread running. */
  if (!gst_element_foreach_sink_pad (element, can_seek, NULL))
    return gst_element_foreach_sink_pad (element, seek_if_doubtful, seek)
        && gst_element_foreach_sink_pad (element, seek_if_able, seek);

  /* Read first, since the base class discards frames as it flushes, and reports them as sent. */
  GST_OBJECT_LOCK (self);
  const GstSegment segment = self->segment;
  const GstClockTime last_sent = self->last_sent;
  GST_OBJECT_UNLOCK (self);

  if (flush_and_seek (self, g_steal_pointer (&seek)))
    return TRUE;
  if (gst_pad_get_task_state (self->core.srcpad) == GST_TASK_STOPPED)
    flush_and_seek (self, seek_to_last_frame (self, segment, last_sent));
  return FALSE;
}
