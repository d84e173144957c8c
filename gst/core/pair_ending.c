/* GcvPair's stream, or a segment of it, ends with the first pad on which it does, since no pair can
 * follow. The base class would wait for both. */
#include "core/pair_private.h"

/* The base class aggregates when each pad has a buffer or has had EOS. */
static void
set_awaited (GcvPair *self, GstAggregatorPad *pad, gboolean awaited)
{
  GCV_PAIR_BASE_CLASS->sink_event (
      &self->parent, pad, awaited ? gst_event_new_stream_start ("") : gst_event_new_eos ());
}

static gboolean
end_pad (GstElement *element, GstPad *pad, gpointer unused)
{
  g_atomic_int_set (&GCV_PAIR_PAD (pad)->ended, TRUE);
  set_awaited (GCV_PAIR (element), GST_AGGREGATOR_PAD (pad), FALSE);
  return TRUE;
}

void
gcv_pair_end (GcvPair *self)
{
  self->ending = TRUE;
  gst_element_foreach_sink_pad (GST_ELEMENT (self), end_pad, NULL);
}

/* Whether it is going to have a segment-done, as a live guide beside a looped file is not. */
static gboolean
loops (const GcvHeads *heads, gint index)
{
  return (heads->segments[index].flags & GST_SEGMENT_FLAG_SEGMENT) != 0;
}

void
gcv_pair_end_segment (GcvPair *self, GstAggregatorPad *pad, GstEvent *event)
{
  g_auto (GcvHeads) heads;

  gcv_heads_peek (&heads, self);
  if (loops (&heads, 0) && loops (&heads, 1)) {
    GST_OBJECT_LOCK (heads.pads[1]);
    heads.pads[1]->base_lead = (gint64) (heads.segments[1].base - heads.segments[0].base);
    heads.pads[1]->has_looped = TRUE;
    GST_OBJECT_UNLOCK (heads.pads[1]);
  }
  gst_event_take (&self->segment_done, event);
  GCV_ASSIGN_LOCKED (pad, GCV_PAIR_PAD (pad)->segment_is_done, TRUE);
  set_awaited (self, pad, FALSE);
}

gboolean
gcv_pair_is_winding_down (GcvPair *self, const GcvHeads *heads)
{
  /* A source can be flushed and end again before the other's flush resets the element. */
  for (gint i = 0; i < 2 && heads->pads[i]; i++)
    if (!self->ending && g_atomic_int_get (&heads->pads[i]->ended))
      gcv_pair_end (self);
  return self->ending || heads->segments_done[0] || heads->segments_done[1];
}

/* One frame at a time, so that the base class answers the queries between them. */
GstFlowReturn
gcv_pair_wind_down (GcvPair *self, const GcvHeads *heads)
{
  gboolean done = TRUE;

  for (gint i = 0; i < 2 && heads->pads[i]; i++)
    if (self->ending ? heads->candidates[i].buffer != NULL
                     : loops (heads, i) && !heads->segments_done[i]) {
      if (heads->candidates[i].buffer)
        gst_aggregator_pad_drop_buffer (&heads->pads[i]->parent);
      done = FALSE;
    }
  if (!done)
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  if (self->ending)
    return GST_FLOW_EOS;

  for (gint i = 0; i < 2 && heads->pads[i]; i++) {
    GCV_ASSIGN_LOCKED (heads->pads[i], heads->pads[i]->segment_is_done, FALSE);
    set_awaited (self, &heads->pads[i]->parent, TRUE);
  }
  gst_pad_push_event (self->core.srcpad, g_steal_pointer (&self->segment_done));
  return GST_AGGREGATOR_FLOW_NEED_DATA;
}
