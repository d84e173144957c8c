/* Turns two streams of frames and events into one of pairs, drops and gaps. It has no pads, locks
 * or clock: its owner feeds it, asks it what comes next, and tells it the time. */
#pragma once

#include "pairing/queues.h"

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

/* It starts with one stream. Clearing leaves the settings, and the number of streams. */
void gcv_pairer_init (GcvPairer *self);
void gcv_pairer_clear (GcvPairer *self);
void gcv_pairer_set_n_streams (GcvPairer *self, gint n_streams);

/* How much later than a frame its partner can be. */
GstClockTime gcv_pairer_get_latency (const GcvPairer *self);

/* @now is the running time, or GST_CLOCK_TIME_NONE if it stands still. What is taken counts against
 * its stream's room until gcv_pairer_finish(). */
GcvDecision gcv_pairer_next (GcvPairer *self, GstClockTime now);
void gcv_pairer_finish (GcvPairer *self);

/* Forgets earlier pairs, and the end. */
void gcv_pairer_restart (GcvPairer *self);
