/* GcvPair's streaming thread: from the frames waiting on its pads to a buffer pushed. */
#include "common/check.h"
#include "core/debug.h"
#include "core/pair.h"

/* decodebin requests its pad only once it has found the stream's type. */
#define PAD_TIMEOUT (3 * G_TIME_SPAN_SECOND)
#define PAD_POLL (5 * G_TIME_SPAN_MILLISECOND)

/* Returns to the base class between polls, so that it can stop or flush. */
static GstFlowReturn
await_second_pad (GcvPair *self, const GError *complaint)
{
  if (self->deadline == 0)
    self->deadline = g_get_monotonic_time () + PAD_TIMEOUT;
  if (g_get_monotonic_time () >= self->deadline)
    return gcv_core_fail (&self->core, complaint);
  g_usleep (PAD_POLL);
  return GST_AGGREGATOR_FLOW_NEED_DATA;
}

/* The base class does not aggregate until this pad has data, so this cannot return to it. */
void
gcv_pair_await_first_pad (GcvPair *self)
{
  const gint64 deadline = g_get_monotonic_time () + PAD_TIMEOUT;
  g_autoptr (GError) error = NULL;

  while (
      !gst_pad_is_linked (GST_PAD (self->first_pad)) && !GST_PAD_IS_FLUSHING (self->core.srcpad)) {
    if (g_get_monotonic_time () >= deadline) {
      gcv_fail (&error, GCV_ERROR_INPUT,
          "%s is not linked. Link it, through a queue if its source's pad appears late",
          GST_PAD_NAME (self->first_pad));
      gcv_core_fail (&self->core, error);
      return;
    }
    g_usleep (PAD_POLL);
  }
}

/* Says what went wrong where no other element would. */
static GstFlowReturn
check_ending (GcvPair *self, GstFlowReturn flow)
{
  g_autoptr (GError) error = NULL;

  if (flow == GST_FLOW_EOS && self->core.stats.frames == 0 && self->core.stats.dropped > 0)
    gcv_fail (&error, GCV_ERROR_INPUT,
        "No two frames were close enough in time to pair. Raise max-skew, or set pairing=order");
  else if (flow == GST_FLOW_NOT_LINKED && GST_PAD_IS_EOS (self->first_pad))
    gcv_fail (&error, GCV_ERROR_INPUT, "The source pad is not linked. Link it to a sink");
  return error ? gcv_core_fail (&self->core, error) : flow;
}

/* The base class queues gap events as empty buffers. */
static gboolean
is_gap (GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size (buffer) == 0;
}

/* GST_FLOW_OK if a frame is waiting on @pad. */
static GstFlowReturn
peek_frame (GcvPair *self, GcvPairPad *pad, GcvCandidate *candidate)
{
  g_autoptr (GstBuffer) buffer = gst_aggregator_pad_peek_buffer (&pad->parent);

  if (!buffer)
    return gst_aggregator_pad_is_eos (&pad->parent) ? GST_FLOW_EOS : GST_AGGREGATOR_FLOW_NEED_DATA;

  if (is_gap (buffer)) {
    /* Only a buffer makes the base class send a new segment, and a gap must not overtake that. */
    if (&pad->parent == self->first_pad
        && gst_segment_is_equal (&self->segment, &pad->parent.segment))
      gst_pad_push_event (self->core.srcpad,
          gst_event_new_gap (GST_BUFFER_PTS (buffer), GST_BUFFER_DURATION (buffer)));
    gst_aggregator_pad_drop_buffer (&pad->parent);
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  }
  if (!pad->caps)
    return GST_FLOW_NOT_NEGOTIATED;

  *candidate = (GcvCandidate){ g_steal_pointer (&buffer), &pad->parent.segment, &pad->info };
  return GST_FLOW_OK;
}

/* Returns whether they differ from the last view's. */
static gboolean
update_view_caps (GcvPair *self, const GcvFrame *view)
{
  const GstVideoRectangle size = view[self->core.paints_view ? 1 : 0].region;

  if (self->frame_caps == view->caps && self->view_region.w == size.w
      && self->view_region.h == size.h)
    return FALSE;

  gst_caps_replace (&self->frame_caps, view->caps);
  self->view_region = size;
  gst_caps_take (&self->view_caps, gst_caps_copy (view->caps));
  gst_caps_set_simple (
      self->view_caps, "width", G_TYPE_INT, size.w, "height", G_TYPE_INT, size.h, NULL);
  if (GCV_PAIR_GET_CLASS (self)->describe_view)
    GCV_PAIR_GET_CLASS (self)->describe_view (
        self, view, gst_caps_get_structure (self->view_caps, 0));
  return TRUE;
}

static gboolean
negotiate_for (GcvPair *self, const GcvFrame *view, GError **error)
{
  const gboolean view_changed = update_view_caps (self, view);

  if (!gcv_core_latch (&self->core, self->view_caps) && !view_changed)
    return TRUE;

  g_autoptr (GstCaps) caps = gcv_core_choose_caps (&self->core, self->view_caps, error);
  if (!caps) {
    gst_clear_caps (&self->frame_caps);
    return FALSE;
  }
  gcv_outlet_set_caps (&self->core.outlet, caps);
  gst_aggregator_set_src_caps (&self->parent, caps);
  return TRUE;
}

/* Takes the buffer that leaves out of @candidates, so that it is writable unless upstream shares
 * it. */
static GstFlowReturn
process (GcvPair *self, GcvPairPad *pads[2], GcvCandidate candidates[2])
{
  const GcvPairClass *klass = GCV_PAIR_GET_CLASS (self);
  g_autoptr (GError) error = NULL;
  GcvFrame views[2] = { { 0 } };
  GstBuffer *output = NULL;

  for (gint i = 0; i < 2 && candidates[i].buffer; i++) {
    views[i] = gcv_frame_whole (candidates[i].buffer, pads[i]->caps, &pads[i]->info);
    gst_aggregator_pad_drop_buffer (&pads[i]->parent);
  }
  if (!klass->arrange (self, views, &error) || !negotiate_for (self, &views[0], &error))
    return GST_PAD_IS_FLUSHING (self->core.srcpad) ? GST_FLOW_FLUSHING
                                                   : gcv_core_fail (&self->core, error);

  GcvCandidate *leading = &candidates[views[0].info != candidates[0].info];
  const GstSegment segment = *leading->segment;
  const GstFlowReturn flow = gcv_core_process (
      &self->core, g_steal_pointer (&leading->buffer), views, klass->analyse, &output);
  if (flow != GST_FLOW_OK)
    return flow;

  if (!gst_segment_is_equal (&self->segment, &segment)) {
    self->segment = segment;
    gst_aggregator_update_segment (&self->parent, &segment);
  }
  gst_aggregator_selected_samples (&self->parent, GST_BUFFER_PTS (output), GST_BUFFER_DTS (output),
      GST_BUFFER_DURATION (output), NULL);
  /* The partner goes back to its pool before downstream can block. */
  for (gint i = 0; i < 2; i++)
    gst_clear_buffer (&candidates[i].buffer);
  return gst_aggregator_finish_buffer (&self->parent, output);
}

static GstFlowReturn
pair_frames (GcvPair *self, GcvPairPad *pads[2], GcvCandidate candidates[2])
{
  g_autoptr (GError) error = NULL;
  GcvPairing pairing;
  GstFlowReturn flow = peek_frame (self, pads[0], &candidates[0]);

  if (flow != GST_FLOW_OK)
    return flow;
  if (!GCV_PAIR_GET_CLASS (self)->needs_partner (self, &pads[0]->info, pads[1] != NULL, &error))
    return error ? gcv_core_fail (&self->core, error) : process (self, pads, candidates);
  if (!pads[1])
    return await_second_pad (self, error);

  self->deadline = 0;
  flow = peek_frame (self, pads[1], &candidates[1]);
  if (flow != GST_FLOW_OK)
    return flow;

  GCV_ASSIGN_LOCKED (self, pairing, self->pairing);
  const gint unpaired = gcv_pairing_judge (&pairing, candidates);
  if (unpaired == GCV_PAIRED)
    return process (self, pads, candidates);

  GST_DEBUG_OBJECT (pads[unpaired], "no partner for %" GST_PTR_FORMAT, candidates[unpaired].buffer);
  gst_aggregator_pad_drop_buffer (&pads[unpaired]->parent);
  gcv_core_count_drop (&self->core);
  return GST_AGGREGATOR_FLOW_NEED_DATA;
}

GstFlowReturn
gcv_pair_aggregate (GstAggregator *aggregator, gboolean timeout)
{
  GcvPair *self = GCV_PAIR (aggregator);
  GcvPairPad *pads[2] = { GCV_PAIR_PAD (self->first_pad), NULL };
  GcvCandidate candidates[2] = { { 0 } };

  GCV_ASSIGN_LOCKED (self, pads[1], self->second_pad ? gst_object_ref (self->second_pad) : NULL);

  const GstFlowReturn flow = pair_frames (self, pads, candidates);
  for (gint i = 0; i < 2; i++)
    gst_clear_buffer (&candidates[i].buffer);
  gst_clear_object (&pads[1]);
  return check_ending (self, flow);
}
