/* GcvPair's streaming thread: from the frames waiting on its pads to a buffer pushed. */
#include "common/check.h"
#include "core/debug.h"
#include "core/pair_private.h"

/* decodebin requests its pad only once it has found the stream's type. */
#define PAD_TIMEOUT (3 * G_TIME_SPAN_SECOND)
/* One camera may change its size this many frames before the other. */
#define MAX_MISFITS 256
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

static gboolean
find_unlinked (GstElement *element, GstPad *pad, gpointer name)
{
  if (!gst_pad_is_linked (pad))
    *(gchar **) name = gst_pad_get_name (pad);
  return *(gchar **) name == NULL;
}

/* The base class does not aggregate until each pad has data, so this cannot return to it. */
void
gcv_pair_await_links (GcvPair *self)
{
  const gint64 deadline = g_get_monotonic_time () + PAD_TIMEOUT;

  while (
      self->core.stats.frames == 0 && !self->ending && !GST_PAD_IS_FLUSHING (self->core.srcpad)) {
    g_autofree gchar *name = NULL;
    g_autoptr (GError) error = NULL;

    if (gst_element_foreach_sink_pad (GST_ELEMENT (self), find_unlinked, &name))
      return;
    if (g_get_monotonic_time () >= deadline) {
      gcv_fail (&error, GCV_ERROR_INPUT,
          "%s is not linked. Link it, through a queue if its source's pad appears late", name);
      gcv_core_fail (&self->core, error);
      gcv_pair_end (self);
    }
    g_usleep (PAD_POLL);
  }
}

/* Says what went wrong where no other element would. */
static GstFlowReturn
check_ending (GcvPair *self, GstFlowReturn flow)
{
  g_autoptr (GError) error = NULL;

  if (flow == GST_FLOW_EOS && self->core.stats.frames == 0 && self->misses > 0) {
    g_autofree gchar *reason = gcv_pairing_explain (&self->active.pairing, self->last_miss);
    gcv_fail (&error, GCV_ERROR_INPUT, "No two frames could be paired: %s", reason);
  } else if (flow == GST_FLOW_NOT_LINKED && GST_PAD_IS_EOS (self->first_pad))
    gcv_fail (&error, GCV_ERROR_INPUT, "The source pad is not linked. Link it to a sink");
  return error ? gcv_core_fail (&self->core, error) : flow;
}

void
gcv_heads_peek (GcvHeads *heads, GcvPair *self)
{
  *heads = (GcvHeads){ .pads = { gst_object_ref (self->first_pad) } };
  GCV_ASSIGN_LOCKED (
      self, heads->pads[1], self->second_pad ? gst_object_ref (self->second_pad) : NULL);
  for (gint i = 0; i < 2 && heads->pads[i]; i++) {
    GcvPairPad *pad = heads->pads[i];

    heads->candidates[i] = (GcvCandidate){ gst_aggregator_pad_peek_buffer (&pad->parent),
      &heads->segments[i], &pad->info };
    GST_OBJECT_LOCK (pad);
    heads->segments[i] = pad->parent.segment;
    heads->segments_done[i] = pad->segment_is_done;
    if (pad->has_looped)
      heads->segments[i].base = heads->segments[0].base + pad->base_lead;
    GST_OBJECT_UNLOCK (pad);
  }
}

void
gcv_heads_clear (GcvHeads *heads)
{
  for (gint i = 0; i < 2; i++) {
    gst_clear_buffer (&heads->candidates[i].buffer);
    gst_clear_object (&heads->pads[i]);
  }
}

/* The base class queues gap events as empty buffers. */
static gboolean
is_gap (GstBuffer *buffer)
{
  return buffer && GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP)
      && gst_buffer_get_size (buffer) == 0;
}

static void
consume (GcvPairPad *pad)
{
  gst_aggregator_pad_drop_buffer (&pad->parent);
  pad->alone_since = GST_CLOCK_TIME_NONE;
}

static GstFlowReturn
drop (GcvPair *self, GcvHeads *heads, gint index)
{
  GST_DEBUG_OBJECT (
      heads->pads[index], "dropping %" GST_PTR_FORMAT, heads->candidates[index].buffer);
  if (!is_gap (heads->candidates[index].buffer))
    gcv_core_count_drop (&self->core);
  consume (heads->pads[index]);
  return GST_AGGREGATOR_FLOW_NEED_DATA;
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

  if (!gcv_core_update_output (&self->core, self->view_caps) && !view_changed)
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

/* Makes the views from the frames on these pads, and settles the output for them. A @second of -1
 * stands for no partner. */
static GstFlowReturn
prepare (GcvPair *self, const GcvHeads *heads, gint first, gint second, GcvFrame views[2])
{
  g_autoptr (GError) error = NULL;

  for (gint i = 0; i < 2; i++) {
    const gint index = i == 0 ? first : second;

    views[i] = index < 0 ? (GcvFrame){ 0 }
                         : gcv_frame_whole (heads->candidates[index].buffer,
                             heads->pads[index]->caps, &heads->pads[index]->info);
  }
  if (GCV_PAIR_GET_CLASS (self)->arrange (self, views, &error)) {
    self->misfits = 0;
    if (negotiate_for (self, views, &error))
      return GST_FLOW_OK;
  } else if (second >= 0 && error->code == GCV_ERROR_INPUT && self->core.stats.frames > 0
      && self->misfits++ < MAX_MISFITS) {
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  }
  return GST_PAD_IS_FLUSHING (self->core.srcpad) ? GST_FLOW_FLUSHING
                                                 : gcv_core_fail (&self->core, error);
}

/* Takes the buffer that leaves out of @heads, so that it is writable unless upstream shares it. */
static GstFlowReturn
process (GcvPair *self, GcvHeads *heads)
{
  GcvCandidate *candidates = heads->candidates;
  GstBuffer *output = NULL;
  GcvFrame views[2];
  GstFlowReturn flow = prepare (self, heads, 0, candidates[1].buffer ? 1 : -1, views);

  for (gint i = 0; i < 2 && flow == GST_AGGREGATOR_FLOW_NEED_DATA; i++)
    drop (self, heads, i);
  if (flow != GST_FLOW_OK)
    return flow;

  g_autoptr (GMutexLocker) busy = g_mutex_locker_new (&self->busy);
  for (gint i = 0; i < 2 && candidates[i].buffer; i++)
    consume (heads->pads[i]);
  self->leading = candidates[1].buffer && views[0].info == candidates[1].info;

  GcvCandidate *leading = &candidates[self->leading];
  const GstSegment segment = heads->segments[self->leading];
  if (gcv_pair_is_late (self, leading))
    return GST_AGGREGATOR_FLOW_NEED_DATA;

  const GstClockTime time = gcv_candidate_running_time (leading);
  flow = gcv_core_process (&self->core, g_steal_pointer (&leading->buffer), views,
      GCV_PAIR_GET_CLASS (self)->analyse, &output);
  g_clear_pointer (&busy, g_mutex_locker_free);
  if (flow != GST_FLOW_OK)
    return flow;

  if (!gst_segment_is_equal (&self->segment, &segment)) {
    GCV_ASSIGN_LOCKED (self, self->segment, segment);
    gst_aggregator_update_segment (&self->parent, &segment);
  }
  GCV_ASSIGN_LOCKED (self, self->last_sent, time);
  gst_aggregator_selected_samples (&self->parent, GST_BUFFER_PTS (output), GST_BUFFER_DTS (output),
      GST_BUFFER_DURATION (output), NULL);
  /* The partner goes back to its pool before downstream can block. */
  gcv_heads_clear (heads);
  return gst_aggregator_finish_buffer (&self->parent, output);
}

/* Turns a pad's oldest buffer into a gap. That needs caps, which a lone frame may have to settle.
 */
static GstFlowReturn
give_up (GcvPair *self, GcvHeads *heads, gint index)
{
  const GcvPairClass *klass = GCV_PAIR_GET_CLASS (self);
  const GcvPairPad *pad = heads->pads[index];
  const gboolean paired = heads->pads[1] != NULL;
  GstFlowReturn flow = GST_FLOW_OK;
  g_autoptr (GError) error = NULL;
  GcvFrame views[2];

  if (!self->core.outlet.caps && pad->caps && (klass->pads_are_alike || !paired)
      && klass->needs_partner (self, &heads->pads[0]->info, paired, &error) == paired && !error)
    flow = prepare (self, heads, index, paired ? index : -1, views);
  if (flow != GST_FLOW_OK)
    return flow;
  gcv_pair_send_gap (self, heads, index);
  return drop (self, heads, index);
}

static GstFlowReturn
pass_gap (GcvPair *self, GcvHeads *heads, gint index)
{
  GstBuffer *other = heads->candidates[!index].buffer;
  const gboolean covers_other = other && !is_gap (other)
      && gcv_pairing_gap_covers (&self->active.pairing, heads->candidates, index);

  return give_up (self, heads, covers_other ? !index : index);
}

static GstFlowReturn
pair_frames (GcvPair *self, GcvHeads *heads, gboolean timeout)
{
  const GcvCandidate *candidates = heads->candidates;
  g_autoptr (GError) error = NULL;

  for (gint i = 0; i < 2 && heads->pads[i]; i++) {
    /* It was flushed just now. */
    if (candidates[i].buffer && candidates[i].segment->format == GST_FORMAT_UNDEFINED)
      return drop (self, heads, i);
    if (is_gap (candidates[i].buffer))
      return pass_gap (self, heads, i);
    if (candidates[i].buffer && !heads->pads[i]->caps)
      return GST_FLOW_NOT_NEGOTIATED;
  }

  if (candidates[0].buffer
      && !GCV_PAIR_GET_CLASS (self)->needs_partner (
          self, candidates[0].info, heads->pads[1] != NULL, &error))
    return error ? gcv_core_fail (&self->core, error) : process (self, heads);
  if (!heads->pads[1])
    return error ? await_second_pad (self, error) : GST_AGGREGATOR_FLOW_NEED_DATA;

  self->deadline = 0;
  if (!candidates[0].buffer || !candidates[1].buffer) {
    const gint waiting = candidates[1].buffer != NULL;

    return timeout && candidates[waiting].buffer && gcv_pair_note_stall (self, heads, waiting)
        ? give_up (self, heads, waiting)
        : GST_AGGREGATOR_FLOW_NEED_DATA;
  }

  const GcvVerdict verdict = gcv_pairing_judge (&self->active.pairing, &self->history, candidates);
  gcv_pair_note_verdict (self, heads, verdict);
  return verdict.unpaired == GCV_PAIRED ? process (self, heads)
                                        : drop (self, heads, verdict.unpaired);
}

GstFlowReturn
gcv_pair_aggregate (GstAggregator *aggregator, gboolean timeout)
{
  GcvPair *self = GCV_PAIR (aggregator);
  g_auto (GcvHeads) heads;

  gcv_core_activate_settings (&self->core);
  gcv_heads_peek (&heads, self);
  gcv_pair_update_latency (self, &heads);

  const GstFlowReturn flow = check_ending (self,
      gcv_pair_is_winding_down (self, &heads) ? gcv_pair_wind_down (self, &heads)
                                              : pair_frames (self, &heads, timeout));
  if (flow != GST_FLOW_EOS || self->ending)
    return flow;
  gcv_pair_end (self);
  return GST_AGGREGATOR_FLOW_NEED_DATA;
}
