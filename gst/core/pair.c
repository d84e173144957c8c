/* GcvPair's pads, events, queries and states. */
#include "core/debug.h"
#include "core/pair_private.h"

#define PARENT_CLASS GST_AGGREGATOR_CLASS (gcv_pair_parent_class)

G_DEFINE_ABSTRACT_TYPE (GcvPair, gcv_pair, GST_TYPE_AGGREGATOR)

/* The base class would name it sink_0. */
static GstAggregatorPad *
create_new_pad (
    GstAggregator *aggregator, GstPadTemplate *template, const gchar *name, const GstCaps *caps)
{
  GcvPair *self = GCV_PAIR (aggregator);
  GstAggregatorPad *pad = NULL;

  GST_OBJECT_LOCK (self);
  if (!self->second_pad) {
    pad = self->second_pad = gcv_pair_pad_new (template);
    GCV_PAIR_PAD (pad)->ended = g_atomic_int_get (&GCV_PAIR_PAD (self->first_pad)->ended);
  }
  GST_OBJECT_UNLOCK (self);
  return pad;
}

static void
release_pad (GstElement *element, GstPad *pad)
{
  GCV_ASSIGN_LOCKED (element, GCV_PAIR (element)->second_pad, NULL);
  GST_ELEMENT_CLASS (gcv_pair_parent_class)->release_pad (element, pad);
}

static GstFlowReturn
flush (GstAggregator *aggregator)
{
  GcvPair *self = GCV_PAIR (aggregator);

  gcv_pair_reset_timing (self);
  self->ending = self->core.failed = FALSE;
  return GST_FLOW_OK;
}

static gboolean
start (GstAggregator *aggregator)
{
  flush (aggregator);
  return gcv_core_start (&GCV_PAIR (aggregator)->core);
}

static gboolean
stop (GstAggregator *aggregator)
{
  GcvPair *self = GCV_PAIR (aggregator);

  if (GCV_PAIR_GET_CLASS (self)->stop)
    GCV_PAIR_GET_CLASS (self)->stop (self);
  gst_clear_caps (&self->frame_caps);
  gst_clear_caps (&self->view_caps);
  gst_clear_event (&self->segment_done);
  gst_clear_event (&self->last_seek);
  gcv_core_stop (&self->core);
  return TRUE;
}

/* Output caps depend on the pair at hand, so they are chosen with it. */
static gboolean
negotiate (GstAggregator *aggregator)
{
  gst_clear_caps (&GCV_PAIR (aggregator)->frame_caps);
  return TRUE;
}

static GstFlowReturn
sink_event_pre_queue (GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  const gboolean flushed = GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP;

  if (!flushed && GST_EVENT_IS_SERIALIZED (event)
      && g_atomic_int_get (&GCV_PAIR_PAD (pad)->ended)) {
    gst_event_unref (event);
    return GST_FLOW_OK;
  }

  const GstFlowReturn flow = PARENT_CLASS->sink_event_pre_queue (aggregator, pad, event);
  /* They may have come after the end, and upstream does not send them again. */
  GstEvent *caps = flushed ? gst_pad_get_sticky_event (GST_PAD (pad), GST_EVENT_CAPS, 0) : NULL;
  if (caps)
    PARENT_CLASS->sink_event_pre_queue (aggregator, pad, caps);
  return flow;
}

static gboolean
take_caps (GcvPair *self, GcvPairPad *pad, GstEvent *event)
{
  GstCaps *caps = NULL;

  gst_event_parse_caps (event, &caps);
  const gboolean valid = gst_video_info_from_caps (&pad->info, caps);
  gst_caps_replace (&pad->caps, valid ? caps : NULL);
  /* Caps follow every flush too, and reach this thread. */
  pad->alone_since = GST_CLOCK_TIME_NONE;
  gst_event_unref (event);
  gcv_pair_await_links (self);
  return valid;
}

static gboolean
sink_event (GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  GcvPair *self = GCV_PAIR (aggregator);
  const GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_CAPS)
    return take_caps (self, GCV_PAIR_PAD (pad), event);
  if (type == GST_EVENT_SEGMENT_DONE) {
    gcv_pair_end_segment (self, pad, event);
    return TRUE;
  }

  const gboolean handled = PARENT_CLASS->sink_event (aggregator, pad, event);
  /* The base class would wait for a stream that starts behind the end. */
  if (type == GST_EVENT_EOS || (type == GST_EVENT_STREAM_START && self->ending))
    gcv_pair_end (self);
  return handled;
}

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

/* Downstream has a say in the first pad's format and rate. A view's size need not be its frame's.
 */
static void
answer_caps_query (GcvPair *self, GstAggregatorPad *pad, GstQuery *query)
{
  g_autoptr (GstCaps) supported = gcv_template_caps ();
  g_autoptr (GstCaps) downstream = pad == self->first_pad
      ? gst_pad_peer_query_caps (self->core.srcpad, supported)
      : gst_caps_new_empty ();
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

  g_autoptr (GstCaps) ranked = prefer_size (self, GST_PAD (pad), result);
  gst_query_set_caps_result (query, ranked);
}

/* The streaming thread may be waiting for the other pad, or for good, so it is not asked for pools.
 */
static gboolean
sink_query_pre_queue (GstAggregator *aggregator, GstAggregatorPad *pad, GstQuery *query)
{
  GcvPair *self = GCV_PAIR (aggregator);

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS) {
    answer_caps_query (self, pad, query);
    return TRUE;
  }
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return gcv_propose_allocation (&self->core.device, query);
  if (GST_QUERY_IS_SERIALIZED (query) && g_atomic_int_get (&GCV_PAIR_PAD (pad)->ended))
    return FALSE;
  return gcv_core_answer_context_query (&self->core, query)
      || PARENT_CLASS->sink_query_pre_queue (aggregator, pad, query);
}

static gboolean
src_query (GstAggregator *aggregator, GstQuery *query)
{
  GcvPair *self = GCV_PAIR (aggregator);

  /* The base class forwards seeks, but denies that it can. */
  if (GST_QUERY_TYPE (query) == GST_QUERY_SEEKING)
    return gst_pad_peer_query (GST_PAD (self->first_pad), query);
  return gcv_core_answer_context_query (&self->core, query)
      || PARENT_CLASS->src_query (aggregator, query);
}

static gboolean
src_event (GstAggregator *aggregator, GstEvent *event)
{
  GstClockTimeDiff lateness = 0;
  GstClockTime time = 0;

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    return gcv_pair_seek (GCV_PAIR (aggregator), event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS) {
    gst_event_parse_qos (event, NULL, NULL, &lateness, &time);
    GCV_ASSIGN_LOCKED (aggregator, GCV_PAIR (aggregator)->earliest,
        GST_CLOCK_TIME_IS_VALID (time) ? time + lateness : 0);
  }
  return PARENT_CLASS->src_event (aggregator, event);
}

static void
set_context (GstElement *element, GstContext *context)
{
  gcv_core_set_context (&GCV_PAIR (element)->core, context);
  GST_ELEMENT_CLASS (gcv_pair_parent_class)->set_context (element, context);
}

static void
constructed (GObject *object)
{
  GcvPair *self = GCV_PAIR (object);

  G_OBJECT_CLASS (gcv_pair_parent_class)->constructed (object);
  self->first_pad = gcv_pair_pad_new (
      gst_element_get_pad_template (GST_ELEMENT (self), GCV_PAIR_GET_CLASS (self)->first_pad_name));
  gst_element_add_pad (GST_ELEMENT (self), GST_PAD (self->first_pad));
}

static void
finalize (GObject *object)
{
  gcv_core_stop (&GCV_PAIR (object)->core);
  gst_clear_event (&GCV_PAIR (object)->last_seek);
  g_mutex_clear (&GCV_PAIR (object)->busy);
  G_OBJECT_CLASS (gcv_pair_parent_class)->finalize (object);
}

static void
gcv_pair_class_init (GcvPairClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = constructed;
  G_OBJECT_CLASS (klass)->finalize = finalize;
  element_class->release_pad = release_pad;
  element_class->set_context = set_context;
  aggregator_class->create_new_pad = create_new_pad;
  aggregator_class->start = start;
  aggregator_class->stop = stop;
  aggregator_class->flush = flush;
  aggregator_class->negotiate = negotiate;
  aggregator_class->sink_event_pre_queue = sink_event_pre_queue;
  aggregator_class->sink_event = sink_event;
  aggregator_class->sink_query_pre_queue = sink_query_pre_queue;
  aggregator_class->src_query = src_query;
  aggregator_class->src_event = src_event;
  aggregator_class->get_next_time = gcv_pair_get_next_time;
  aggregator_class->aggregate = gcv_pair_aggregate;

  gcv_add_pad_template (element_class, "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_TYPE_AGGREGATOR_PAD);
  gcv_core_class_init (element_class, offsetof (GcvPair, core));
  gcv_pairing_install_properties (klass, offsetof (GcvPair, settings.pairing));
  GCV_INSTALL (klass, GcvPair, settings.stall_timeout, int64, "stall-timeout", "Stall timeout",
      "Nanoseconds that a live frame waits for its partner before that stream counts as stalled "
      "(0: for ever)",
      0, G_MAXINT64 / 2, 500 * GST_MSECOND);
  GCV_INSTALL (klass, GcvPair, settings.qos, boolean, "qos", "QoS",
      "Skip frames that would reach the sink too late", TRUE);
}

void
gcv_pair_class_set_pads (GcvPairClass *klass, const gchar *first, const gchar *second)
{
  /* An unnamed link tries only the first sink template once the always pad is taken. */
  gcv_add_pad_template (
      GST_ELEMENT_CLASS (klass), second, GST_PAD_SINK, GST_PAD_REQUEST, GCV_TYPE_PAIR_PAD);
  gcv_add_pad_template (
      GST_ELEMENT_CLASS (klass), first, GST_PAD_SINK, GST_PAD_ALWAYS, GCV_TYPE_PAIR_PAD);
  klass->first_pad_name = first;
}

void
gcv_pair_class_set_outputs (GcvPairClass *klass, guint outputs, GcvOutput initial)
{
  gcv_core_class_set_outputs (
      GST_ELEMENT_CLASS (klass), offsetof (GcvPair, core), outputs, initial);
}

static void
gcv_pair_init (GcvPair *self)
{
  g_mutex_init (&self->busy);
  gcv_core_init (&self->core, GST_ELEMENT (self), self->parent.srcpad);
  GCV_SETTINGS_ADD (&self->core.all_settings, self);
}
