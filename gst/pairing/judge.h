/* Applies the rules to one pair of frames after another, and notices what goes wrong over time. */
#pragma once

#include "pairing/rules.h"
#include "pairing/timeline.h"

typedef enum {
  GCV_NOTICE_NONE,
  /* Of the stream beside the decision's. */
  GCV_NOTICE_STALL,
  GCV_NOTICE_RECOVERY,
  /* The owner's, for a long wait with no deadline. */
  GCV_NOTICE_SILENCE,
  /* Many live frames in a row have found no partner. */
  GCV_NOTICE_MISSES,
  /* A frame of a recording has found none. */
  GCV_NOTICE_LOSS,
  GCV_NOTICE_JUMP,
  /* Frames of the same number keep having different times. */
  GCV_NOTICE_COUNTERS,
  /* With the end: the decision's stream had no frame, or it is time to sum up. */
  GCV_NOTICE_EMPTY,
  GCV_NOTICE_TOTAL,
} GcvNotice;

/* A zeroed one is ready. */
typedef struct {
  /* The rules that the rest was learnt under. */
  GcvPairingMode mode;
  gint64 second_offset;
  GcvPairingHistory history;
  /* The last pair, if there was one. */
  gboolean has_paired;
  GcvVerdict last_pair;
  /* Since then: frames compared in vain, the first one's running time, and the last reason. */
  guint misses;
  GstClockTime first_miss;
  GcvVerdict last_miss;
  gboolean noticed_misses;
  /* Each stream's numbers or reference times, and whether one's have jumped since the last pair. */
  GcvTimelineRun keys[2];
  gboolean keys_jumped;
  /* How often in a row frames of one time had numbers or reference times far apart, and by what. */
  guint jumps;
  gint64 jump, correction;
  /* Pairs in a row whose numbers were equal and whose times were not. */
  guint doubts;
} GcvJudge;

GcvVerdict gcv_judge_frames (GcvJudge *self, const GcvPairingRules *rules,
    const GcvCandidate candidates[2], gboolean is_live, GcvNotice *notice);
