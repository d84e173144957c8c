/* Whether two frames belong together. */
#pragma once

#include <gst/video/video.h>

typedef enum {
  GCV_PAIRING_TIME,
  GCV_PAIRING_ORDER,
  GCV_PAIRING_OFFSET,
  GCV_PAIRING_REFERENCE_TIMESTAMP,
} GcvPairingMode;

typedef struct {
  GcvPairingMode mode;
  /* Nanoseconds. A negative skew follows from the frame rates. */
  gint64 max_skew;
  /* Added to the second stream's times or numbers. */
  gint64 second_offset;
} GcvPairingRules;

/* A frame or an event, and the state of its stream when it came. */
typedef struct {
  /* A gap is an empty buffer with the GAP flag. */
  GstBuffer *buffer;
  GstEvent *event;
  GstCaps *caps;
  GstVideoInfo info;
  GstSegment segment;
  guint32 segment_seqnum;
  /* Whether its time has jumped and cannot be trusted, and what makes up for earlier jumps. */
  gboolean is_suspect;
  gint64 correction;
} GcvCandidate;

#define GCV_PAIRED (-1)

typedef struct {
  /* GCV_PAIRED, or the index of the candidate that can no longer get a partner. */
  gint unpaired;
  /* Unless one has no time or number: by how much the first frame's is ahead, and by how much the
   * first stream's are for frames of the same running time. */
  gboolean comparable;
  gint64 keys[2], key_lead, lead;
  /* Unless one has no running time: by how much the first frame's is ahead. */
  gboolean has_times;
  gint64 time_lead;
} GcvVerdict;

/* The times of the last pair, and its lead; 0 if frames were dropped since. */
typedef struct {
  gint64 keys[2], lead;
} GcvPairingHistory;

/* Frames ahead of their segment have negative times, and still pair with each other. */
gboolean gcv_candidate_signed_time (const GcvCandidate *candidate, gint64 *time);
/* GST_CLOCK_TIME_NONE if it has none, or a negative one. */
GstClockTime gcv_candidate_running_time (const GcvCandidate *candidate);

/* Of the faster stream. */
gint64 gcv_pairing_half_frame (const GcvCandidate candidates[2]);

GcvVerdict gcv_pairing_judge (
    const GcvPairingRules *self, GcvPairingHistory *history, const GcvCandidate candidates[2]);

/* Whether the gap at @index lasts beyond any partner of the other candidate. */
gboolean gcv_pairing_gap_covers (
    const GcvPairingRules *self, const GcvCandidate candidates[2], gint index);

/* How much later than a frame its partner can be. */
GstClockTime gcv_pairing_latency (const GcvPairingRules *self, const GcvCandidate candidates[2]);

/* The cause of a miss, and its remedy. */
gchar *gcv_pairing_explain (const GcvPairingRules *self, GcvVerdict verdict);
