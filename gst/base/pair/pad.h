/* A pad of GcvPair. */
#pragma once

#include "pairing/pairer.h"

#define GCV_TYPE_PAIR_PAD (gcv_pair_pad_get_type ())
G_DECLARE_FINAL_TYPE (GcvPairPad, gcv_pair_pad, GCV, PAIR_PAD, GstPad)

struct _GcvPairPad {
  GstPad parent;
  /* Of a sink pad's stream. */
  gint index;
  /* Under the object lock. */
  gboolean emit_signals;
  GcvQueueLevel level;
  /* Under the element's lock. A flush is awaited once a flushing seek has gone upstream. */
  gboolean flushing, awaits_flush;
  guint32 flush_seqnum;
  /* The buffers that upstream was last asked for, or 0. */
  guint min_buffers;
};

GcvPairPad *gcv_pair_pad_new (GstElement *element, const gchar *template_name);

void gcv_pair_pad_emit_consumed (GcvPairPad *self, GstBuffer *buffer);
