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

void
gcv_pair_reset_ending (GcvPair *self)
{
  self->ending = self->has_looped = self->core.failed = FALSE;
  self->pads_done = 0;
  gst_clear_event (&self->segment_done);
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

void
gcv_pair_end_segment (GcvPair *self, GstAggregatorPad *pad, GstEvent *event)
{
  g_auto (GcvHeads) heads;

  gcv_heads_peek (&heads, self);
  self->base_lead = (gint64) (heads.segments[1].base - heads.segments[0].base);
  self->has_looped = heads.pads[1] != NULL;
  gst_event_take (&self->segment_done, event);
  self->pads_done |= pad == self->first_pad ? 1 : 2;
  set_awaited (self, pad, FALSE);
}

/* One frame at a time, so that the base class answers the queries between them. */
GstFlowReturn
gcv_pair_wind_down (GcvPair *self, const GcvHeads *heads)
{
  gboolean done = TRUE;

  for (gint i = 0; i < 2 && heads->pads[i]; i++)
    if (self->ending ? heads->candidates[i].buffer != NULL : !(self->pads_done & 1U << i)) {
      if (heads->candidates[i].buffer)
        gst_aggregator_pad_drop_buffer (&heads->pads[i]->parent);
      done = FALSE;
    }
  if (!done)
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  if (self->ending)
    return GST_FLOW_EOS;

  for (gint i = 0; i < 2 && heads->pads[i]; i++)
    set_awaited (self, &heads->pads[i]->parent, TRUE);
  self->pads_done = 0;
  gst_pad_push_event (self->core.srcpad, g_steal_pointer (&self->segment_done));
  return GST_AGGREGATOR_FLOW_NEED_DATA;
}
