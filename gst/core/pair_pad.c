/* A sink pad of GcvPair. */
#include "core/pair_private.h"

#define NOMINAL_DURATION (GST_SECOND / 30)

G_DEFINE_TYPE (GcvPairPad, gcv_pair_pad, GST_TYPE_AGGREGATOR_PAD)

static void
finalize_pad (GObject *object)
{
  gst_clear_caps (&GCV_PAIR_PAD (object)->caps);
  G_OBJECT_CLASS (gcv_pair_pad_parent_class)->finalize (object);
}

static GstFlowReturn
flush_pad (GstAggregatorPad *pad, GstAggregator *aggregator)
{
  GcvPairPad *self = GCV_PAIR_PAD (pad);

  g_atomic_int_set (&self->ended, FALSE);
  GST_OBJECT_LOCK (self);
  self->segment_is_done = self->has_looped = FALSE;
  GST_OBJECT_UNLOCK (self);
  return GST_FLOW_OK;
}

static GstFlowReturn
chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  /* The newer base class would block here for good, and with it any other branch of a tee. */
  if (g_atomic_int_get (&GCV_PAIR_PAD (pad)->ended)) {
    gst_buffer_unref (buffer);
    return GST_FLOW_EOS;
  }
  /* It bounds a live queue by time, of which such frames would take none. */
  if (!GST_BUFFER_PTS_IS_VALID (buffer) && !GST_BUFFER_DURATION_IS_VALID (buffer)
      && GST_CLOCK_TIME_IS_VALID (gst_aggregator_get_latency (GST_AGGREGATOR (parent)))) {
    buffer = gst_buffer_make_writable (buffer);
    GST_BUFFER_DURATION (buffer) = NOMINAL_DURATION;
  }
  /* In this thread, the upload runs beside the last frame's kernels. A failure shows later. */
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++)
    gcv_memory_prepare (gst_buffer_peek_memory (buffer, i), TRUE, NULL);

  const GcvPairClass *klass = GCV_PAIR_GET_CLASS (parent);
  const gboolean waits = klass->holds_back_upstream && klass->holds_back_upstream (buffer);
  const GstFlowReturn flow = GCV_PAIR_PAD (pad)->base_chain (pad, parent, buffer);

  if (waits) {
    g_mutex_lock (&GCV_PAIR (parent)->busy);
    g_mutex_unlock (&GCV_PAIR (parent)->busy);
  }
  return flow;
}

static void
constructed (GObject *object)
{
  G_OBJECT_CLASS (gcv_pair_pad_parent_class)->constructed (object);
  GCV_PAIR_PAD (object)->base_chain = GST_PAD_CHAINFUNC (object);
  gst_pad_set_chain_function (GST_PAD (object), chain);
}

static void
gcv_pair_pad_class_init (GcvPairPadClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = constructed;
  GST_AGGREGATOR_PAD_CLASS (klass)->flush = flush_pad;
  G_OBJECT_CLASS (klass)->finalize = finalize_pad;
}

static void
gcv_pair_pad_init (GcvPairPad *pad)
{
  pad->alone_since = GST_CLOCK_TIME_NONE;
}

GstAggregatorPad *
gcv_pair_pad_new (GstPadTemplate *template)
{
  return g_object_new (GCV_TYPE_PAIR_PAD, "name", template->name_template, "direction",
      GST_PAD_SINK, "template", template, NULL);
}
