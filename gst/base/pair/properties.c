#include "base/pair/properties.h"

#include <gst/base/gstaggregator.h>

static guint samples_selected;

void
gcv_pair_apply_settings (GcvPair *self)
{
  GCV_HOLD (&self->lock);
  GCV_ASSIGN_LOCKED (self, self->pairer.settings, self->settings);
  gcv_pair_wake (self);
}

static void
notify (GObject *object, GParamSpec *spec)
{
  gcv_pair_apply_settings (GCV_PAIR (object));
  if (g_str_has_suffix (spec->name, "latency"))
    gst_element_post_message (GST_ELEMENT (object), gst_message_new_latency (GST_OBJECT (object)));
}

void
gcv_pair_emit_selected (GcvPair *self, GstBuffer *output)
{
  gboolean wanted = FALSE;

  GCV_ASSIGN_LOCKED (self, wanted, self->emit_signals);
  if (wanted)
    g_signal_emit (self, samples_selected, 0, &self->segment, GST_BUFFER_PTS (output),
        GST_BUFFER_DTS (output), GST_BUFFER_DURATION (output), NULL);
}

#define INSTALL(...) GCV_INSTALL (klass, GcvPair, __VA_ARGS__)

/* Pipelines written for a GstAggregator keep working. */
static void
install_aggregator_interface (GcvPairClass *klass)
{
  INSTALL (settings.latency, uint64, "latency", "Latency",
      "Nanoseconds by which a live stream may be late, and for which the other is queued", 0,
      G_MAXUINT64, 0);
  INSTALL (settings.min_upstream_latency, uint64, "min-upstream-latency",
      "Minimum upstream latency", "The least that upstream's latency counts as, in nanoseconds", 0,
      G_MAXUINT64, 0);
  INSTALL (emit_signals, boolean, "emit-signals", "Emit signals",
      "Emit samples-selected for each frame that leaves", FALSE);
  INSTALL (start_time, uint64, "start-time", "Start time", "No effect: frames keep their times", 0,
      G_MAXUINT64, G_MAXUINT64);
  INSTALL (start_time_selection, enum, "start-time-selection", "Start time selection",
      "No effect: frames keep their times", gst_aggregator_start_time_selection_get_type (),
      GST_AGGREGATOR_START_TIME_SELECTION_ZERO);
  samples_selected
      = g_signal_new ("samples-selected", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_FIRST, 0, NULL,
          NULL, NULL, G_TYPE_NONE, 5, GST_TYPE_SEGMENT | G_SIGNAL_TYPE_STATIC_SCOPE, G_TYPE_UINT64,
          G_TYPE_UINT64, G_TYPE_UINT64, GST_TYPE_STRUCTURE | G_SIGNAL_TYPE_STATIC_SCOPE);
}

void
gcv_pair_install_properties (GcvPairClass *klass)
{
  static const GEnumValue modes[] = {
    { GCV_PAIRING_TIME, "By running time; untimed frames by order", "time" },
    { GCV_PAIRING_ORDER, "In the order of arrival", "order" },
    { GCV_PAIRING_OFFSET, "By the frame numbers in the buffers' offsets", "offset" },
    { GCV_PAIRING_REFERENCE_TIMESTAMP, "By reference timestamp metas", "reference-timestamp" },
    { 0, NULL, NULL },
  };

  G_OBJECT_CLASS (klass)->notify = notify;
  INSTALL (settings.rules.mode, enum, "pairing", "Pairing", "How frames on the two pads are paired",
      g_enum_register_static ("GcvPairingMode", modes), GCV_PAIRING_TIME);
  INSTALL (settings.rules.max_skew, int64, "max-skew", "Maximum skew",
      "Nanoseconds by which a pair's times may differ (-1: half a frame, or 5 ms without a frame "
      "rate)",
      -1, G_MAXINT64, -1);
  INSTALL (settings.stall_timeout, int64, "stall-timeout", "Stall timeout",
      "Nanoseconds that a live frame waits for its partner before that stream counts as stalled "
      "(0: for ever)",
      0, G_MAXINT64 / 2, 500 * GST_MSECOND);
  INSTALL (qos, boolean, "qos", "QoS", "Skip frames that would reach the sink too late", TRUE);
  install_aggregator_interface (klass);
}
