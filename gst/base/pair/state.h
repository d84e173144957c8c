/* The base of the elements with an always pad, and a second one on request.
 *
 * The sink pads feed a GcvPairer, and a task on the source pad acts on its decisions. GstAggregator
 * would wait for both pads to end, and stop for a seek that a source then refuses. */
#pragma once

#include "base/core.h"
#include "base/pair/pad.h"
#include "pairing/pairer.h"

typedef struct {
  GstElement parent;
  GcvCore core;

  /* Under the object lock. Frames before `earliest` would reach the sink too late. */
  GcvPairerSettings settings;
  gboolean qos, emit_signals;
  GstClockTime start_time, earliest;
  gint start_time_selection;
  /* The segment that went out, and the last running time sent. Only the task writes them. */
  GstSegment segment;
  GstClockTime last_sent;

  /* Taken in this order, before any object lock. The first is held while downstream is flushed or
   * the task is started. */
  GMutex flush_lock, lock;
  /* Under `lock`. The second pad may be NULL. */
  GCond changed;
  GstClockID timer;
  GcvPairPad *pads[2];
  GcvPairer pairer;
  /* Why the streams are closed, GST_FLOW_OK being the end of one, and whether a source has heard
   * that or sent EOS instead. */
  GstFlowReturn flow;
  gboolean flow_was_returned, has_eos;
  gboolean running, playing, flushing, pushing, knows_latency, noticed_silence;
  /* How many input buffers downstream holds, as far as the task has heard. */
  guint held_downstream;
  /* The seeks under way, and the last one that succeeded. */
  gint seeks;
  guint32 seek_seqnum;
  /* The last flushing one that did, and the event that will end the flush. */
  GstEvent *last_seek, *flush_stop;

  /* The task's own. The output was negotiated for `view_caps`. */
  GstCaps *view_caps;
  GstClockTime announced_latency;
  /* The pad that the segment came from. */
  gint leading;
  /* Pairs in a row whose sizes did not fit together. */
  guint size_mismatches;
} GcvPair;

typedef struct {
  GstElementClass parent_class;
  GcvCoreClass core;
  const gchar *pad_names[2];
  /* Whether either pad's frames tell what the output will look like. */
  gboolean pads_are_alike;
  /* Whether the picture that leaves is the second pad's, if there is one. */
  gboolean second_pad_leads;

  /* Whether a frame of @info on the first pad takes a partner. If so and there is no second pad
   * yet, sets @error to what to say should none come. If not, sets it to refuse the frame. It may
   * be called under the lock. */
  gboolean (*needs_partner) (
      GcvPair *pair, const GstVideoInfo *info, gboolean has_second_pad, GError **error);
  /* Turns the frame of each pad into the views to analyse, with the device's context current.
   * Without a partner, the second one's buffer is NULL. */
  gboolean (*arrange) (GcvPair *pair, GcvFrame views[2], GError **error);
  /* Optional: amends the caps of the view that leaves, which have the size of the first one. */
  void (*describe_view) (GcvPair *pair, const GcvFrame *views, GstStructure *caps);
  /* Optional: the frame size that a camera should choose, if any. Called from any thread. */
  gboolean (*get_preferred_size) (GcvPair *pair, gint *width, gint *height);
  /* Optional: forgets what it learnt of the streams. */
  void (*stop) (GcvPair *pair);
} GcvPairClass;

#define GCV_PAIR(object) ((GcvPair *) (object))
#define GCV_PAIR_GET_CLASS(object) ((GcvPairClass *) G_OBJECT_GET_CLASS (object))

/* Holds @mutex until the end of the scope. */
#define GCV_HOLD(mutex) \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) G_PASTE (locker, __LINE__) = g_mutex_locker_new (mutex)

/* Under the lock, after any change: has the task, and whoever waits for room, look again. */
static inline void
gcv_pair_wake (GcvPair *self)
{
  for (gint i = 0; i < 2 && self->pads[i]; i++) {
    const GcvQueueLevel level = gcv_pairer_get_level (&self->pairer, i);

    GCV_ASSIGN_LOCKED (self->pads[i], self->pads[i]->level, level);
  }
  gcv_core_count (&self->core, (GcvStats){ .dropped_frames = self->pairer.discarded });
  self->pairer.discarded = 0;
  g_cond_broadcast (&self->changed);
  if (self->timer)
    gst_clock_id_unschedule (self->timer);
}

/* Under the lock: the running time, or GST_CLOCK_TIME_NONE while it stands still. */
static inline GstClockTime
gcv_pair_get_time (GcvPair *self)
{
  return self->playing ? gst_element_get_current_running_time (GST_ELEMENT (self))
                       : GST_CLOCK_TIME_NONE;
}
