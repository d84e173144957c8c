#include "base/pair/input.h"

#include "base/pair/flush.h"
#include "base/pair/queries.h"
#include "base/pair/task.h"

/* Under the lock. The frame in use takes up room too, so a source goes on when its analysis is
 * over. The source's kernels then start beside what follows us, not beside ours, which they would
 * slow. */
static GstFlowReturn
await_room (GcvPair *self, const GcvPairPad *pad)
{
  gcv_pair_wake (self);
  while (!pad->flushing && gcv_pairer_is_full (&self->pairer, pad->index))
    g_cond_wait (&self->changed, &self->lock);
  return pad->flushing ? GST_FLOW_FLUSHING : GST_FLOW_OK;
}

static GstFlowReturn
chain (GstPad *sinkpad, GstObject *parent, GstBuffer *buffer)
{
  GcvPair *self = GCV_PAIR (parent);
  const GcvPairPad *pad = GCV_PAIR_PAD (sinkpad);
  const GcvPairerStream *stream = &self->pairer.streams[pad->index];
  g_autoptr (GstBuffer) held = buffer;

  /* A failure shows when the frame is read. */
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++)
    gcv_memory_prepare (gst_buffer_peek_memory (buffer, i), TRUE, NULL);
  gcv_pair_learn_latency (self);

  GCV_HOLD (&self->lock);
  if (pad->flushing)
    return GST_FLOW_FLUSHING;
  if (stream->closed) {
    self->flow_was_returned = TRUE;
    return self->flow;
  }
  if (!stream->state.caps)
    return GST_FLOW_NOT_NEGOTIATED;
  gcv_pairer_push_buffer (&self->pairer, pad->index, g_steal_pointer (&held));
  return await_room (self, pad);
}

static gboolean
queue_event (GcvPair *self, const GcvPairPad *pad, GstEvent *event)
{
  const GstEventType type = GST_EVENT_TYPE (event);

  g_mutex_lock (&self->lock);
  const gboolean accepted = gcv_pairer_push_event (&self->pairer, pad->index, event);
  self->knows_latency &= type != GST_EVENT_CAPS;
  self->has_eos |= type == GST_EVENT_EOS;
  gcv_pair_wake (self);
  if (type == GST_EVENT_GAP)
    await_room (self, pad);
  g_mutex_unlock (&self->lock);

  if (type == GST_EVENT_EOS)
    gcv_pair_report_flow (self);
  return accepted;
}

static gboolean
sink_event (GstPad *sinkpad, GstObject *parent, GstEvent *event)
{
  GcvPair *self = GCV_PAIR (parent);
  GcvPairPad *pad = GCV_PAIR_PAD (sinkpad);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_START:
      gcv_pair_flush_start (self, pad, event);
      return TRUE;
    case GST_EVENT_FLUSH_STOP:
      gcv_pair_flush_stop (self, pad, event);
      return TRUE;
    /* The pairs are a stream of their own. */
    case GST_EVENT_STREAM_START:
    case GST_EVENT_TAG:
      gst_event_unref (event);
      return TRUE;
    case GST_EVENT_GAP:
      gcv_pair_learn_latency (self);
      return queue_event (self, pad, event);
    default:
      return GST_EVENT_IS_SERIALIZED (event) ? queue_event (self, pad, event)
                                             : gst_pad_event_default (sinkpad, parent, event);
  }
}

static gboolean
activate_mode (GstPad *sinkpad, GstObject *parent, GstPadMode mode, gboolean active)
{
  GcvPairPad *pad = GCV_PAIR_PAD (sinkpad);

  GCV_HOLD (&GCV_PAIR (parent)->lock);
  pad->flushing = !active;
  pad->awaits_flush = FALSE;
  pad->min_buffers = 0;
  pad->flush_seqnum = GST_SEQNUM_INVALID;
  gcv_pair_wake (GCV_PAIR (parent));
  return mode == GST_PAD_MODE_PUSH;
}

GcvPairPad *
gcv_pair_new_sink_pad (GcvPair *self, gint index)
{
  GcvPairPad *pad
      = gcv_pair_pad_new (GST_ELEMENT (self), GCV_PAIR_GET_CLASS (self)->pad_names[index]);

  pad->index = index;
  gst_pad_set_chain_function (GST_PAD (pad), chain);
  gst_pad_set_event_function (GST_PAD (pad), sink_event);
  gst_pad_set_query_function (GST_PAD (pad), gcv_pair_sink_query);
  gst_pad_set_activatemode_function (GST_PAD (pad), activate_mode);
  return pad;
}
