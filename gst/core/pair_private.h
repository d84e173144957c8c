/* What the files of GcvPair share. */
#pragma once

#include "core/pair.h"

#define GCV_PAIR_BASE_CLASS GST_AGGREGATOR_CLASS (g_type_class_peek (GST_TYPE_AGGREGATOR))

#define GCV_TYPE_PAIR_PAD (gcv_pair_pad_get_type ())
G_DECLARE_FINAL_TYPE (GcvPairPad, gcv_pair_pad, GCV, PAIR_PAD, GstAggregatorPad)

struct _GcvPairPad {
  GstAggregatorPad parent;
  /* Those of the oldest waiting buffer; the pad's current caps may be newer. */
  GstCaps *caps;
  GstVideoInfo info;
  /* The running time since which that buffer has been alone. */
  GstClockTime alone_since;
  /* Atomic. Whether it takes nothing more until it is flushed. */
  gboolean ended;
  /* Under the object lock. Each source starts its next segment where its own last one ended. So
   * once it has looped, the second pad's segment is held at the lead that it had on the first's. */
  gboolean segment_is_done, has_looped;
  gint64 base_lead;
  GstPadChainFunction base_chain;
};

GstAggregatorPad *gcv_pair_pad_new (GstPadTemplate *template);

/* The sink pads, and the oldest buffer on each. The second pad and any buffer may be NULL. */
typedef struct {
  GcvPairPad *pads[2];
  GcvCandidate candidates[2];
  /* Copies, since a flush resets a pad's own from another thread. */
  GstSegment segments[2];
  gboolean segments_done[2];
} GcvHeads;

/* pair_stream.c */
void gcv_heads_peek (GcvHeads *heads, GcvPair *self);
void gcv_heads_clear (GcvHeads *heads);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GcvHeads, gcv_heads_clear)

/* Blocks until the pads are linked, for a bounded time, and ends in an error if one is not. */
void gcv_pair_await_links (GcvPair *self);
GstFlowReturn gcv_pair_aggregate (GstAggregator *aggregator, gboolean timeout);

/* pair_ending.c */
/* Refuses further input. EOS goes out once what is queued has been let go of. */
void gcv_pair_end (GcvPair *self);
/* Takes @event. */
void gcv_pair_end_segment (GcvPair *self, GstAggregatorPad *pad, GstEvent *event);
/* Whether either of those has happened, and the streaming thread's turn if so. */
gboolean gcv_pair_is_winding_down (GcvPair *self, const GcvHeads *heads);
GstFlowReturn gcv_pair_wind_down (GcvPair *self, const GcvHeads *heads);

/* pair_seek.c. Takes @event. */
gboolean gcv_pair_seek (GcvPair *self, GstEvent *event);

/* pair_timing.c */
void gcv_pair_reset_timing (GcvPair *self);
void gcv_pair_update_latency (GcvPair *self, const GcvHeads *heads);
GstClockTime gcv_pair_get_next_time (GstAggregator *aggregator);

/* Notes that the pad beside @waiting has been silent for too long. FALSE if it has an excuse. */
gboolean gcv_pair_note_stall (GcvPair *self, const GcvHeads *heads, gint waiting);
void gcv_pair_note_verdict (GcvPair *self, const GcvHeads *heads, GcvVerdict verdict);

/* Tells downstream that nothing comes for the time of a pad's oldest buffer. */
void gcv_pair_send_gap (GcvPair *self, const GcvHeads *heads, gint index);
/* Whether @frame, which is about to leave, is late. If so, posts that it is dropped. */
gboolean gcv_pair_is_late (GcvPair *self, const GcvCandidate *frame);
