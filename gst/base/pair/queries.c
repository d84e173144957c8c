#include "base/pair/queries.h"

#include "base/caps.h"
#include "base/negotiate.h"
#include "debug.h"

#define GST_CAT_DEFAULT gcv_pairing_debug

/* Only for a source that is linked directly: a scaler in between would stretch a picture of another
 * aspect to fit, and hide the mistake. */
static GstCaps *
prefer_size (GcvPair *self, GstPad *pad, GstCaps *caps)
{
  const GcvPairClass *klass = GCV_PAIR_GET_CLASS (self);
  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);
  g_autoptr (GstElement) upstream = peer ? gst_pad_get_parent_element (peer) : NULL;
  gint width = 0, height = 0;

  if (!upstream || GST_IS_BIN (upstream)
      || !GST_OBJECT_FLAG_IS_SET (upstream, GST_ELEMENT_FLAG_SOURCE) || !klass->get_preferred_size
      || !klass->get_preferred_size (self, &width, &height))
    return gst_caps_ref (caps);

  g_autoptr (GstCaps) size = gst_caps_new_simple (
      "video/x-raw", "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, NULL);
  return gst_caps_merge (
      gst_caps_intersect_full (caps, size, GST_CAPS_INTERSECT_FIRST), gst_caps_ref (caps));
}

/* Under the lock. */
static gboolean
usually_leads (GcvPair *self, const GcvPairPad *pad)
{
  return pad->index == (GCV_PAIR_GET_CLASS (self)->second_pad_leads && self->pads[1]);
}

/* Downstream has a say in that pad's format and rate. A view's size need not be its frame's. */
static void
answer_caps_query (GcvPair *self, GstPad *pad, GstQuery *query)
{
  g_mutex_lock (&self->lock);
  const gboolean leads = usually_leads (self, GCV_PAIR_PAD (pad));
  g_mutex_unlock (&self->lock);

  g_autoptr (GstCaps) supported = gcv_template_caps ();
  g_autoptr (GstCaps) downstream
      = leads ? gst_pad_peer_query_caps (self->core.srcpad, supported) : gst_caps_new_empty ();
  GstCaps *filter = NULL;

  downstream = gst_caps_make_writable (downstream);
  for (guint i = 0; i < gst_caps_get_size (downstream); i++)
    gst_structure_remove_fields (gst_caps_get_structure (downstream, i), "width", "height",
        "pixel-aspect-ratio", "multiview-mode", "multiview-flags", NULL);

  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) result
      = gcv_core_transform_caps (&self->core, GST_PAD_SRC, downstream, filter);

  /* Better to take a frame and say what is wrong with it than to leave upstream "not negotiated".
   */
  if (gst_caps_is_empty (result)) {
    gst_caps_unref (result);
    result = filter ? gst_caps_intersect_full (filter, supported, GST_CAPS_INTERSECT_FIRST)
                    : gst_caps_ref (supported);
  }

  g_autoptr (GstCaps) ranked = prefer_size (self, pad, result);
  gst_query_set_caps_result (query, ranked);
}

/* Under the lock. */
static guint
count_held_buffers (GcvPair *self, const GcvPairPad *pad, const GstVideoInfo *info)
{
  const gboolean may_lead = usually_leads (self, pad) || GCV_PAIR_GET_CLASS (self)->pads_are_alike;

  return gcv_count_held_buffers (gcv_pairer_get_capacity (&self->pairer, info),
      may_lead && gcv_core_may_pass_input (&self->core), self->held_downstream);
}

/* The task may be waiting for the other pad, or for good, so this neither waits its turn nor asks
 * downstream. */
static gboolean
answer_allocation_query (GcvPair *self, GcvPairPad *pad, GstQuery *query)
{
  GstCaps *caps = NULL;
  GstVideoInfo info;

  gst_query_parse_allocation (query, &caps, NULL);
  if (!caps || !gst_video_info_from_caps (&info, caps))
    return FALSE;

  g_mutex_lock (&self->lock);
  const guint held = pad->min_buffers = count_held_buffers (self, pad, &info);
  g_mutex_unlock (&self->lock);

  g_autoptr (GcvAllocator) allocator
      = gcv_device_ref_allocator (&self->core.device, GST_ELEMENT (self));
  return gcv_propose_allocation (allocator, held, query);
}

void
gcv_pair_ask_for_buffers (GcvPair *self, GcvPairPad *pad)
{
  g_mutex_lock (&self->lock);
  self->held_downstream = self->core.passed_input ? self->core.pool.min_buffers : 0;

  const guint held = count_held_buffers (self, pad, &self->pairer.streams[pad->index].state.info);
  const gboolean has_too_few = pad->min_buffers > 0 && pad->min_buffers < held;
  if (has_too_few)
    pad->min_buffers = held;
  g_mutex_unlock (&self->lock);

  if (has_too_few) {
    GST_DEBUG_OBJECT (pad, "now holds up to %u buffers", held);
    gst_pad_push_event (GST_PAD (pad), gst_event_new_reconfigure ());
  }
}

/* Returns whether all that came on @pad has gone downstream. */
static gboolean
drain (GcvPair *self, const GcvPairPad *pad)
{
  GCV_HOLD (&self->lock);
  while (!pad->flushing && !self->pairer.streams[pad->index].closed) {
    if (gcv_pairer_is_idle (&self->pairer, pad->index) && !self->pushing)
      return TRUE;
    g_cond_wait (&self->changed, &self->lock);
  }
  return FALSE;
}

gboolean
gcv_pair_sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GcvPair *self = GCV_PAIR (parent);

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS) {
    answer_caps_query (self, pad, query);
    return TRUE;
  }
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return answer_allocation_query (self, GCV_PAIR_PAD (pad), query);
  if (GST_QUERY_IS_SERIALIZED (query) && !drain (self, GCV_PAIR_PAD (pad)))
    return FALSE;
  return gcv_device_answer_query (&self->core.device, GST_ELEMENT (self), query)
      || gst_pad_query_default (pad, parent, query);
}

static gboolean
note_if_recording (GstElement *element, GstPad *pad, gpointer unused)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean live = TRUE;

  if (gst_pad_peer_query (pad, query))
    gst_query_parse_latency (query, &live, NULL, NULL);

  GCV_HOLD (&GCV_PAIR (element)->lock);
  GCV_PAIR (element)->pairer.streams[GCV_PAIR_PAD (pad)->index].is_recording = !live;
  return TRUE;
}

static gboolean
answer_latency_query (GcvPair *self, GstQuery *query)
{
  GstClockTime min = 0, max = 0;
  gboolean live = FALSE;

  if (!gst_pad_query_default (self->core.srcpad, GST_OBJECT (self), query))
    return FALSE;
  gst_query_parse_latency (query, &live, &min, &max);
  if (live)
    gst_element_foreach_sink_pad (GST_ELEMENT (self), note_if_recording, NULL);

  GCV_HOLD (&self->lock);
  const GcvPairerSettings *settings = &self->pairer.settings;
  const GstClockTime upstream = MAX (min, settings->min_upstream_latency);
  const GstClockTime added
      = upstream - min + settings->latency + gcv_pairer_get_latency (&self->pairer);

  GST_DEBUG_OBJECT (self, "adding %" GST_TIME_FORMAT " to a%s latency of %" GST_TIME_FORMAT,
      GST_TIME_ARGS (added), live ? " live" : "", GST_TIME_ARGS (min));
  self->pairer.upstream_latency = live ? upstream : GST_CLOCK_TIME_NONE;
  self->knows_latency = TRUE;
  gcv_pair_wake (self);
  gst_query_set_latency (
      query, live, min + added, GST_CLOCK_TIME_IS_VALID (max) ? max + added : max);
  return TRUE;
}

void
gcv_pair_learn_latency (GcvPair *self)
{
  g_mutex_lock (&self->lock);
  g_autoptr (GstQuery) query = self->knows_latency ? NULL : gst_query_new_latency ();
  g_mutex_unlock (&self->lock);
  if (query)
    answer_latency_query (self, query);
}

gboolean
gcv_pair_src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GcvPair *self = GCV_PAIR (parent);

  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY)
    return answer_latency_query (self, query);
  if (GST_QUERY_TYPE (query) == GST_QUERY_SEEKING)
    return gst_pad_peer_query (GST_PAD (self->pads[0]), query);
  return gcv_device_answer_query (&self->core.device, GST_ELEMENT (self), query)
      || gst_pad_query_default (pad, parent, query);
}
