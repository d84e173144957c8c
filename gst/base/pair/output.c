#include "base/pair/output.h"

#include "base/error.h"
#include "base/negotiate.h"
#include "base/process.h"
#include "debug.h"

#define GST_CAT_DEFAULT gcv_pairing_debug

/* One camera may change its size this many frames before the other. */
#define MAX_SIZE_MISMATCHES 256
#define FLOW_DROPPED GST_FLOW_CUSTOM_SUCCESS
#define FLOW_MOVED GST_FLOW_CUSTOM_SUCCESS_1

void
gcv_pair_reset_output (GcvPair *self)
{
  GST_OBJECT_LOCK (self);
  gst_segment_init (&self->segment, GST_FORMAT_UNDEFINED);
  self->last_sent = GST_CLOCK_TIME_NONE;
  self->earliest = 0;
  GST_OBJECT_UNLOCK (self);
  self->size_mismatches = 0;
}

void
gcv_pair_start_stream (GcvPair *self)
{
  g_autoptr (GstEvent) sent
      = gst_pad_get_sticky_event (self->core.srcpad, GST_EVENT_STREAM_START, 0);
  g_autofree gchar *id = sent ? NULL : g_uuid_string_random ();

  if (id)
    gst_pad_push_event (self->core.srcpad, gst_event_new_stream_start (id));
}

static void
send_segment (GcvPair *self, const GcvCandidate *frame)
{
  GstEvent *event = gst_event_new_segment (&frame->segment);

  GCV_ASSIGN_LOCKED (self, self->segment, frame->segment);
  self->core.needs_reset = TRUE;
  if (frame->segment_seqnum != GST_SEQNUM_INVALID)
    gst_event_set_seqnum (event, frame->segment_seqnum);
  gst_pad_push_event (self->core.srcpad, event);
}

void
gcv_pair_end_stream (GcvPair *self)
{
  if (self->segment.format == GST_FORMAT_UNDEFINED) {
    GcvCandidate nothing = { 0 };

    gst_segment_init (&nothing.segment, GST_FORMAT_TIME);
    g_mutex_lock (&self->lock);
    nothing.segment_seqnum = self->pairer.streams[0].state.segment_seqnum;
    g_mutex_unlock (&self->lock);
    send_segment (self, &nothing);
  }
  gcv_push_eos (self->core.srcpad);
}

static GstCaps *
describe_view (GcvPair *self, const GcvFrame *views)
{
  GstCaps *caps = gst_caps_copy (views->caps);

  gst_caps_set_simple (
      caps, "width", G_TYPE_INT, views->region.w, "height", G_TYPE_INT, views->region.h, NULL);
  if (GCV_PAIR_GET_CLASS (self)->describe_view)
    GCV_PAIR_GET_CLASS (self)->describe_view (self, views, gst_caps_get_structure (caps, 0));
  return caps;
}

static gboolean
negotiate (GcvPair *self, const GcvFrame *views, GError **error)
{
  g_autoptr (GstCaps) view_caps = describe_view (self, views);
  const gboolean output_changed = gcv_core_update_output (&self->core, view_caps);

  if (!gst_pad_check_reconfigure (self->core.srcpad) && !output_changed && self->view_caps
      && gst_caps_is_strictly_equal (view_caps, self->view_caps))
    return TRUE;

  g_autoptr (GstCaps) caps = gcv_core_choose_caps (&self->core, view_caps, error);
  gst_caps_replace (&self->view_caps, caps ? view_caps : NULL);
  if (!caps)
    return FALSE;

  g_autoptr (GstCaps) current = gst_pad_get_current_caps (self->core.srcpad);
  gcv_output_pool_set_caps (&self->core.pool, caps);
  if (current && gst_caps_is_equal (caps, current))
    return TRUE;
  /* A flush may have kept them from the pad. */
  if (!gst_pad_push_event (self->core.srcpad, gst_event_new_caps (caps)))
    gst_pad_mark_reconfigure (self->core.srcpad);
  return TRUE;
}

static gboolean
arrange (GcvPair *self, GcvFrame views[2], GError **error)
{
  if (!gcv_context_push (self->core.device.context, error))
    return FALSE;

  const gboolean arranged = GCV_PAIR_GET_CLASS (self)->arrange (self, views, error);
  gcv_context_pop (self->core.device.context);
  return arranged;
}

static GstFlowReturn
try_to_prepare (GcvPair *self, const GcvCandidate *first, const GcvCandidate *second,
    GcvFrame views[2], GError **error)
{
  const GcvContextSource *contexts = self->core.device.context.source;
  g_autoptr (GError) cause = NULL;

  views[0] = gcv_frame_whole (first->buffer, first->caps, &first->info);
  views[1]
      = second ? gcv_frame_whole (second->buffer, second->caps, &second->info) : (GcvFrame){ 0 };
  if (arrange (self, views, &cause)) {
    self->size_mismatches = 0;
    if (negotiate (self, views, &cause) && gcv_core_follow_memory (&self->core, views, &cause))
      return self->core.device.context.source == contexts ? GST_FLOW_OK : FLOW_MOVED;
  } else if (second && cause->code == GCV_ERROR_INPUT && self->core.stats.frames > 0
      && self->size_mismatches++ < MAX_SIZE_MISMATCHES) {
    GST_DEBUG_OBJECT (self, "dropping a pair: %s", cause->message);
    if (self->size_mismatches == 1)
      GST_ELEMENT_WARNING (
          self, STREAM, FORMAT, ("Pairs are being dropped. %s.", cause->message), (NULL));
    gcv_core_count (&self->core, (GcvStats){ .dropped = 2 });
    return FLOW_DROPPED;
  }
  if (GST_PAD_IS_FLUSHING (self->core.srcpad))
    return GST_FLOW_FLUSHING;
  g_propagate_error (error, g_steal_pointer (&cause));
  return GST_FLOW_ERROR;
}

/* Makes the views, and settles the output for them. @second may be NULL. */
static GstFlowReturn
prepare (GcvPair *self, const GcvCandidate *first, const GcvCandidate *second, GcvFrame views[2],
    GError **error)
{
  const GstFlowReturn flow = try_to_prepare (self, first, second, views, error);

  /* The views point into engines of the old context. */
  return flow == FLOW_MOVED ? try_to_prepare (self, first, second, views, error) : flow;
}

/* Whether @frame would reach the sink too late. If so, posts that it is dropped. */
static gboolean
drop_if_late (GcvPair *self, const GcvCandidate *frame)
{
  const GstClockTime time = gcv_candidate_running_time (frame),
                     pts = GST_BUFFER_PTS (frame->buffer);
  GstClockTime earliest = 0;
  GcvStats stats;

  GCV_ASSIGN_LOCKED (self, earliest, self->qos ? self->earliest : 0);
  if (time >= earliest)
    return FALSE;

  GstMessage *message = gst_message_new_qos (GST_OBJECT (self), FALSE, time,
      gst_segment_to_stream_time (&frame->segment, GST_FORMAT_TIME, pts), pts,
      GST_BUFFER_DURATION (frame->buffer));
  GST_DEBUG_OBJECT (self, "dropping a pair that is %" G_GUINT64_FORMAT " ns late", earliest - time);
  gcv_core_count (&self->core, (GcvStats){ .dropped = 1 });
  gst_message_set_qos_values (message, GST_CLOCK_DIFF (time, earliest), 1, 1000000);
  GCV_ASSIGN_LOCKED (self, stats, self->core.stats);
  gst_message_set_qos_stats (message, GST_FORMAT_BUFFERS, stats.frames, stats.dropped);
  gst_element_post_message (GST_ELEMENT (self), message);
  return TRUE;
}

GstFlowReturn
gcv_pair_process (GcvPair *self, GcvDecision *decision, GstMiniObject **item, GError **error)
{
  GcvCandidate *frames = decision->taken;
  GcvFrame views[2];
  GstFlowReturn flow
      = prepare (self, &frames[0], frames[1].buffer ? &frames[1] : NULL, views, error);

  if (flow != GST_FLOW_OK)
    return MIN (flow, GST_FLOW_OK);

  self->leading = views[0].info == &frames[1].info;
  GcvCandidate *leading = &frames[self->leading];
  if (drop_if_late (self, leading))
    return GST_FLOW_OK;
  if (!gst_segment_is_equal (&self->segment, &leading->segment)) {
    send_segment (self, leading);
  }

  const GstClockTime time = gcv_candidate_running_time (leading);
  /* Given away, the buffer is writable unless upstream shares it. */
  flow = gcv_core_process (
      &self->core, g_steal_pointer (&leading->buffer), views, (GstBuffer **) item, error);
  if (flow == GST_FLOW_OK)
    GCV_ASSIGN_LOCKED (self, self->last_sent, time);
  return flow;
}

/* NULL if downstream has heard of that time already. */
static GstEvent *
gap_for (GcvPair *self, const GcvDecision *decision)
{
  const GcvCandidate *missing = &decision->taken[decision->index];
  GstClockTime time = gcv_candidate_running_time (missing);

  if (!self->core.pool.caps || !GST_CLOCK_TIME_IS_VALID (time))
    return NULL;
  if (decision->rules.mode == GCV_PAIRING_TIME)
    time += (decision->index - self->leading) * decision->rules.second_offset;
  if ((gint64) time < 0 || (GST_CLOCK_TIME_IS_VALID (self->last_sent) && time <= self->last_sent))
    return NULL;

  if (self->segment.format != GST_FORMAT_TIME
      || (decision->index == self->leading
          && !gst_segment_is_equal (&self->segment, &missing->segment))) {
    send_segment (self, missing);
  }

  const GstClockTime position
      = gst_segment_position_from_running_time (&self->segment, GST_FORMAT_TIME, time);
  if (!GST_CLOCK_TIME_IS_VALID (position))
    return NULL;
  GCV_ASSIGN_LOCKED (self, self->last_sent, time);
  return gst_event_new_gap (position, GST_BUFFER_DURATION (missing->buffer));
}

GstFlowReturn
gcv_pair_make_gap (GcvPair *self, const GcvDecision *decision, gboolean paired,
    GstMiniObject **item, GError **error)
{
  const GcvPairClass *klass = GCV_PAIR_GET_CLASS (self);
  const GcvCandidate *frame = &decision->taken[decision->index];
  g_autoptr (GError) refusal = NULL;
  GstFlowReturn flow = GST_FLOW_OK;
  GcvFrame views[2];

  /* A gap needs caps, which a lone frame may have to settle. */
  if (!self->core.pool.caps && frame->caps && (klass->pads_are_alike || !paired)
      && klass->needs_partner (self, &frame->info, paired, &refusal) == paired && !refusal)
    flow = prepare (self, frame, paired ? frame : NULL, views, error);
  if (flow == GST_FLOW_OK)
    *item = GST_MINI_OBJECT_CAST (gap_for (self, decision));
  return MIN (flow, GST_FLOW_OK);
}
