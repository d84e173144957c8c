/* Turns two streams of frames and events into one of pairs, drops and gaps. It has no pads, locks
 * or clock: its owner feeds it, asks it what comes next, and tells it the time. */
#pragma once

#include "pairing/judge.h"
#include "pairing/timeline.h"

typedef struct {
  GcvPairingRules rules;
  /* How long a live frame waits for its partner; 0 for ever. */
  gint64 stall_timeout;
  /* What is added to upstream's latency, and the least that that counts as. */
  GstClockTime latency, min_upstream_latency;
} GcvPairerSettings;

typedef struct {
  /* Of GcvCandidate, the oldest first. */
  GQueue queue;
  /* The caps and the segment of the next to come. */
  GcvCandidate state;
  /* Whether the owner has yet to finish with the last frame that it was given. */
  gboolean in_use;
  /* Whether it takes nothing more until it is flushed. */
  gboolean closed;
  gboolean segment_is_done, has_had_frames;
  /* The owner sets this for a stream that is not live, beside one that is. */
  gboolean is_recording;
  GcvTimeline timeline;
  /* What came while the clock stood still: how many of the newest in the queue, and the first few
   * frames that have left it. */
  guint n_unchecked, n_missed;
  struct {
    gint64 time;
    GstClockTime duration;
  } missed[8];
  /* The running time since which its oldest frame has seen the other stream's being dropped. */
  GstClockTime ahead_since;
} GcvPairerStream;

typedef struct {
  /* The owner sets these at any time. Upstream's latency is GST_CLOCK_TIME_NONE unless live. */
  GcvPairerSettings settings;
  GstClockTime upstream_latency;

  /* With one stream, each frame is a pair by itself. */
  gint n_streams;
  GcvPairerStream streams[2];
  gboolean ended;
  GcvJudge judge;
  /* A bit for each notice that has been given and is given only once. */
  guint noticed;
  /* Frames let go of without a decision. The owner may reset it. */
  guint64 discarded;
  /* The running time since which one stream's oldest frame has been alone. */
  GstClockTime alone_since;
  /* The stream that has stalled or -1, and whether one has since the last pair. */
  gint stalled;
  gboolean has_stalled;
  /* The last such event, until each stream that loops has had one. */
  GstEvent *segment_done;
  /* Each source starts its next segment where its own last one ended. So once they have looped, the
   * second stream's segment is held at the lead that it had on the first's. */
  gboolean has_looped;
  gint64 base_lead;
} GcvPairer;

/* The frames and gaps that wait in a stream. */
typedef struct {
  guint64 buffers, bytes;
  GstClockTime time, newest_duration;
} GcvQueueLevel;

typedef enum {
  /* Ask again after new input, or at the deadline. */
  GCV_PAIRER_WAIT,
  GCV_PAIRER_PAIR,
  /* A frame can get no partner. */
  GCV_PAIRER_DROP,
  /* Nothing will leave for the time of a frame or a gap, and downstream should hear so. */
  GCV_PAIRER_GAP,
  GCV_PAIRER_EVENT,
  /* No pair can follow. It is said once, until the pairer is restarted. */
  GCV_PAIRER_END,
} GcvPairerAction;

typedef struct {
  GcvPairerAction action;
  /* What was taken from each stream, and for all but a pair the one stream that that was. */
  GcvCandidate taken[2];
  gint index;
  /* A running time, or GST_CLOCK_TIME_NONE. */
  GstClockTime deadline;
  GcvNotice notice;
  /* While waiting: the stream that the other one's frame waits for, or -1. */
  gint awaited;
  /* What explains a notice, and places a gap. */
  GcvPairingRules rules;
  GcvVerdict verdict;
  guint misses;
  gboolean is_live;
} GcvDecision;

void gcv_decision_clear (GcvDecision *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GcvDecision, gcv_decision_clear)

gboolean gcv_buffer_is_gap (GstBuffer *buffer);

/* It starts with one stream. Clearing leaves the settings, and the number of streams. */
void gcv_pairer_init (GcvPairer *self);
void gcv_pairer_clear (GcvPairer *self);
void gcv_pairer_set_n_streams (GcvPairer *self, gint n_streams);

/* Both take their argument, and drop it if the stream is closed. Events are serialised ones. @now
 * is as for gcv_pairer_next(). */
void gcv_pairer_push_buffer (GcvPairer *self, gint index, GstBuffer *buffer, GstClockTime now);
/* FALSE for caps that describe no video. */
gboolean gcv_pairer_push_event (GcvPairer *self, gint index, GstEvent *event, GstClockTime now);

GcvQueueLevel gcv_pairer_get_level (const GcvPairer *self, gint index);
/* Whether whoever feeds the stream should wait. */
gboolean gcv_pairer_is_full (const GcvPairer *self, gint index);
/* The most frames of @info that can wait in a stream, were it live. */
guint64 gcv_pairer_get_capacity (const GcvPairer *self, const GstVideoInfo *info);
/* Whether a full stream can take a frame all the same, and drop its oldest if it must. */
gboolean gcv_pairer_can_stretch (const GcvPairer *self, gint index, GstClockTime now);
gboolean gcv_pairer_is_idle (const GcvPairer *self, gint index);
/* The frame that comes next in a stream, if a frame does. */
const GcvCandidate *gcv_pairer_peek_frame (const GcvPairer *self, gint index);
/* How much later than a frame its partner can be. */
GstClockTime gcv_pairer_get_latency (const GcvPairer *self);

/* @now is the running time, or GST_CLOCK_TIME_NONE if it stands still. What is taken counts against
 * its stream's room until gcv_pairer_finish(). */
GcvDecision gcv_pairer_next (GcvPairer *self, GstClockTime now);
void gcv_pairer_finish (GcvPairer *self);

/* Empties and closes both streams, as EOS on either does. If it @owes_end, that is its next
 * decision. */
void gcv_pairer_close (GcvPairer *self, gboolean owes_end);
/* Empties and reopens one. */
void gcv_pairer_flush (GcvPairer *self, gint index);
/* Forgets earlier pairs, and the end. */
void gcv_pairer_restart (GcvPairer *self);
