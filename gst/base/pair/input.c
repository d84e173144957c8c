#include "base/pair/input.h"

#include "base/pair/flush.h"
#include "base/pair/queries.h"
#include "base/pair/task.h"
#include "base/upstream.h"

#define LONGEST_HOLD (2 * G_TIME_SPAN_SECOND)
#define FLOW_ENDED GST_FLOW_CUSTOM_SUCCESS

/* gst_element_send_event() holds the element's state lock. */
static GcvUpstreamStep
look_for_sender (GstElement *element, gconstpointer unused)
{
  if (!GST_STATE_TRYLOCK (element))
    return GCV_UPSTREAM_FOUND;
  GST_STATE_UNLOCK (element);
  return GCV_UPSTREAM_ALL_INPUTS;
}

/* Whether someone may be waiting to send EOS to the source of @pad. Lets go of the lock. */
static gboolean
holds_up_sender (GcvPair *self, const GcvPairPad *pad)
{
  g_mutex_unlock (&self->lock);
  GstElement *element = gcv_find_upstream (GST_PAD (pad), look_for_sender, NULL);
  const gboolean is_found = element != NULL;

  gst_clear_object (&element);
  g_mutex_lock (&self->lock);
  return is_found;
}

/* Under the lock. The frame in use takes up room too, so a source goes on when its analysis is
 * over.
 *
 * A source cannot be sent EOS while it waits here, and whoever sends it waits as well, before the
 * other source has had its own. So a camera that waits for a partner is let go now and then. Any
 * other source must lose no frame, and is let go only for such a sender. */
static GstFlowReturn
await_room (GcvPair *self, const GcvPairPad *pad)
{
  const GcvPairer *pairer = &self->pairer;
  gint64 until = g_get_monotonic_time () + LONGEST_HOLD;

  gcv_pair_wake (self);
  while (!pad->flushing && gcv_pairer_is_full (pairer, pad->index)) {
    const gint64 now = g_get_monotonic_time ();

    if (pairer->streams[pad->index].in_use)
      until = now + LONGEST_HOLD;
    if (now < until || self->pushing)
      g_cond_wait_until (&self->changed, &self->lock, now < until ? until : now + LONGEST_HOLD);
    else if (gcv_pairer_can_stretch (pairer, pad->index, gcv_pair_get_time (self))
        || holds_up_sender (self, pad))
      break;
    else
      until = now + LONGEST_HOLD;
  }
  return pad->flushing ? GST_FLOW_FLUSHING : GST_FLOW_OK;
}

static GcvUpstreamStep
look_for_branch (GstElement *element, gconstpointer unused)
{
  guint branches = 0;

  GCV_ASSIGN_LOCKED (element, branches, element->numsrcpads);
  return branches > 1 && !GST_IS_BIN (element) ? GCV_UPSTREAM_FOUND : GCV_UPSTREAM_ALL_INPUTS;
}

static gboolean
feeds_others (GstPad *sinkpad)
{
  g_autoptr (GstElement) branch = gcv_find_upstream (sinkpad, look_for_branch, NULL);

  return branch != NULL;
}

/* Under the lock. Takes @buffer. */
static GstFlowReturn
queue_frame (GcvPair *self, const GcvPairPad *pad, GstBuffer *buffer)
{
  const GcvPairerStream *stream = &self->pairer.streams[pad->index];
  const gboolean is_frame = !gcv_buffer_is_gap (buffer);
  const gboolean is_taken = !pad->flushing && !stream->closed && stream->state.caps;

  gcv_core_count (
      &self->core, (GcvStats){ .received = is_frame, .dropped_frames = is_frame && !is_taken });
  if (is_taken) {
    gcv_pairer_push_buffer (&self->pairer, pad->index, buffer, gcv_pair_get_time (self));
    return await_room (self, pad);
  }

  gst_buffer_unref (buffer);
  if (pad->flushing || !stream->closed)
    return pad->flushing ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
  self->flow_was_returned = TRUE;
  return self->flow == GST_FLOW_OK ? FLOW_ENDED : self->flow;
}

static GstFlowReturn
chain (GstPad *sinkpad, GstObject *parent, GstBuffer *buffer)
{
  GcvPair *self = GCV_PAIR (parent);

  /* A failure shows when the frame is read. */
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++)
    gcv_memory_upload (gst_buffer_peek_memory (buffer, i));
  gcv_pair_learn_latency (self);

  g_mutex_lock (&self->lock);
  const GstFlowReturn flow = queue_frame (self, GCV_PAIR_PAD (sinkpad), buffer);
  g_mutex_unlock (&self->lock);

  /* A tee would hand EOS on to the source, and so end its other branches too. */
  if (flow == FLOW_ENDED)
    return feeds_others (sinkpad) ? GST_FLOW_OK : GST_FLOW_EOS;
  return flow;
}

static gboolean
queue_event (GcvPair *self, const GcvPairPad *pad, GstEvent *event)
{
  const GstEventType type = GST_EVENT_TYPE (event);

  g_mutex_lock (&self->lock);
  const gboolean accepted
      = gcv_pairer_push_event (&self->pairer, pad->index, event, gcv_pair_get_time (self));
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
    /* The pairs are a stream of their own, with the tags of the first one. */
    case GST_EVENT_TAG:
    case GST_EVENT_STREAM_START:
      if (GST_EVENT_TYPE (event) == GST_EVENT_TAG && pad->index == 0)
        return queue_event (self, pad, event);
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

  /* A new pad is activated before it is added, and is ready as it is. */
  if (!parent)
    return mode == GST_PAD_MODE_PUSH;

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
