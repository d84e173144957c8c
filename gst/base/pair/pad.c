#include "base/pair/pad.h"

#include "base/fields.h"

G_DEFINE_TYPE (GcvPairPad, gcv_pair_pad, GST_TYPE_PAD)

static guint buffer_consumed;

static void
gcv_pair_pad_class_init (GcvPairPadClass *klass)
{
  buffer_consumed = g_signal_new ("buffer-consumed", GCV_TYPE_PAIR_PAD, G_SIGNAL_RUN_FIRST, 0, NULL,
      NULL, NULL, G_TYPE_NONE, 1, GST_TYPE_BUFFER);
  gcv_install_field (klass, offsetof (GcvPairPad, emit_signals),
      g_param_spec_boolean ("emit-signals", "Emit signals",
          "Emit buffer-consumed for each frame that is paired or dropped", FALSE, GCV_FIELD));

#define INSTALL_LEVEL(field, what) \
  gcv_install_field (klass, offsetof (GcvPairPad, level.field), \
      g_param_spec_uint64 ("current-level-" #field, NULL, "The " what " that wait on the pad", 0, \
          G_MAXUINT64, 0, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS))
  INSTALL_LEVEL (buffers, "frames");
  INSTALL_LEVEL (bytes, "bytes");
  INSTALL_LEVEL (time, "nanoseconds");
#undef INSTALL_LEVEL
}

static void
gcv_pair_pad_init (GcvPairPad *self)
{
}

GcvPairPad *
gcv_pair_pad_new (GstElement *element, const gchar *template_name)
{
  return GCV_PAIR_PAD (gst_pad_new_from_template (
      gst_element_get_pad_template (element, template_name), template_name));
}

void
gcv_pair_pad_emit_consumed (GcvPairPad *self, GstBuffer *buffer)
{
  gboolean wanted = FALSE;

  GCV_ASSIGN_LOCKED (self, wanted, self->emit_signals);
  if (wanted)
    g_signal_emit (self, buffer_consumed, 0, buffer);
}
