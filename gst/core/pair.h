/* The base of the elements with an always pad, and a second one on request. */
#pragma once

#include <gst/base/gstaggregator.h>

#include "core/core.h"
#include "core/pairing.h"

#define GCV_TYPE_PAIR (gcv_pair_get_type ())
GType gcv_pair_get_type (void);

typedef struct {
  GcvPairing pairing;
  gint64 stall_timeout;
  gboolean qos;
} GcvPairSettings;

typedef struct {
  GstAggregator parent;
  GcvCore core;
  GstAggregatorPad *first_pad;
  GcvPairSettings settings, committed, active;
  /* Under the object lock. Frames before `earliest` would reach the sink too late. */
  GstAggregatorPad *second_pad;
  GstClockTime earliest;
  /* Held while a frame is analysed. */
  GMutex busy;

  /* The rest is the streaming thread's. These are what the output was negotiated for. */
  GstCaps *frame_caps, *view_caps;
  GstVideoRectangle view_region;
  /* The segment that went out and the last running time sent. Written under the object lock, since
   * a seek reads them. */
  GstSegment segment;
  GstClockTime last_sent;
  /* The pad that the segment came from. */
  gint leading;
  GstClockTime pairing_latency;
  GcvPairingHistory history;
  /* Since the last pair: frames compared in vain and the last reason, and which pad is silent. */
  guint misses;
  GcvVerdict last_miss;
  gboolean stalled, warned_of_stall;
  gint silent;
  /* Pairs in a row whose sizes did not fit together. */
  guint misfits;
  /* When the wait for the second pad ends; 0 before it begins. */
  gint64 deadline;
  /* Whether no pair can follow. */
  gboolean ending;
  /* The last such event, until every pad has had one. */
  GstEvent *segment_done;

  /* The seeking thread's: the last flushing seek that succeeded. */
  GstEvent *last_seek;
} GcvPair;

typedef struct {
  GstAggregatorClass parent_class;
  const gchar *first_pad_name;
  /* Whether either pad's frames tell what the output will look like. */
  gboolean pads_are_alike;

  /* Whether a frame of @info on the first pad takes a partner. If so and there is no second pad
   * yet, sets @error to what to say should none come. If not, sets it to refuse the frame. */
  gboolean (*needs_partner) (
      GcvPair *pair, const GstVideoInfo *info, gboolean has_second_pad, GError **error);
  /* Turns the frame of each pad into the views to analyse. Without a partner, the second one's
   * buffer is NULL. */
  gboolean (*arrange) (GcvPair *pair, GcvFrame views[2], GError **error);
  /* Optional: amends the caps of the view that leaves, whose size is already set. */
  void (*describe_view) (GcvPair *pair, const GcvFrame *views, GstStructure *caps);
  /* Optional: the frame size that a camera should choose, if any. Called from any thread. */
  gboolean (*get_preferred_size) (GcvPair *pair, gint *width, gint *height);
  /* Optional: whether the thread that brought @buffer waits for the analysis under way. */
  gboolean (*holds_back_upstream) (GstBuffer *buffer);
  GcvAnalyseFunc analyse;
  /* Optional: forgets what it learnt of the streams. */
  void (*stop) (GcvPair *pair);
} GcvPairClass;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvPair, gst_object_unref)

#define GCV_PAIR(object) G_TYPE_CHECK_INSTANCE_CAST (object, GCV_TYPE_PAIR, GcvPair)
#define GCV_PAIR_GET_CLASS(object) G_TYPE_INSTANCE_GET_CLASS (object, GCV_TYPE_PAIR, GcvPairClass)

void gcv_pair_class_set_pads (GcvPairClass *klass, const gchar *first, const gchar *second);
void gcv_pair_class_set_outputs (GcvPairClass *klass, guint outputs, GcvOutput initial);
