#include "pairing/judge.h"

#define MISSES_BEFORE_NOTICE 100
#define DOUBTS_BEFORE_NOTICE 10
#define JUMPS_TO_CONFIRM 3
/* RTP streams have no reference timestamps until their first RTCP report, some seconds in. */
#define REPORT_TIMEOUT (15 * GST_SECOND)

static guint64
distance (gint64 a, gint64 b)
{
  return a > b ? (guint64) a - b : (guint64) b - a;
}

/* Running times slip when a network holds frames up. Only a stream's own keys can show a jump. */
static void
watch_keys (GcvJudge *self, const GcvCandidate candidates[2], const GcvVerdict *verdict)
{
  const gint64 period = 2 * MIN (gcv_pairing_half_frame (candidates), (gint64) GST_SECOND / 2);

  for (gint i = 0; i < 2; i++) {
    const gint64 key = self->mode == GCV_PAIRING_OFFSET ? (guint32) verdict->keys[i] * period
                                                        : verdict->keys[i] & G_MAXINT64 / 2;
    gint64 time = 0;

    gcv_candidate_signed_time (&candidates[i], &time);
    self->keys_jumped |= !gcv_timeline_run_add (&self->keys[i], key, time);
  }
}

/* Where numbers or reference times jump, running times tell which frames belong together, and so by
 * how much. Returns whether they have jumped. */
static gboolean
follow_jump (GcvJudge *self, const GcvCandidate candidates[2], GcvVerdict *verdict)
{
  const gint64 half_frame = gcv_pairing_half_frame (candidates);
  const guint64 limit
      = self->mode == GCV_PAIRING_OFFSET ? MAX (GCV_JUMP / MAX (2 * half_frame, 1), 2) : GCV_JUMP;
  const gint64 time_lead = verdict->time_lead - self->last_pair.time_lead;

  if (distance (verdict->lead, self->last_pair.lead) <= limit)
    return FALSE;
  verdict->unpaired = time_lead > 0;
  if (ABS (time_lead) > half_frame)
    return FALSE;

  self->jumps = distance (verdict->key_lead, self->jump) <= limit ? self->jumps + 1 : 1;
  self->jump = verdict->key_lead;
  if (self->jumps >= JUMPS_TO_CONFIRM) {
    const gint64 correction = (gint64) ((guint64) self->correction + self->jump);
    const gboolean is_back
        = self->mode != GCV_PAIRING_OFFSET && distance (correction, 0) < limit / 2;

    self->correction = is_back ? 0 : correction;
    self->jumps = 0;
  }
  return TRUE;
}

static GcvNotice
note_pair (GcvJudge *self, GcvVerdict verdict)
{
  self->has_paired = TRUE;
  self->last_pair = verdict;
  self->misses = self->jumps = 0;
  self->noticed_misses = self->keys_jumped = FALSE;
  self->doubts = self->mode == GCV_PAIRING_OFFSET && verdict.lead != 0 ? self->doubts + 1 : 0;
  return self->doubts == DOUBTS_BEFORE_NOTICE ? GCV_NOTICE_COUNTERS : GCV_NOTICE_NONE;
}

static GcvNotice
note_miss (GcvJudge *self, const GcvPairingRules *rules, const GcvCandidate candidates[2],
    GcvVerdict verdict, gboolean is_live)
{
  const GstClockTime time = gcv_candidate_running_time (&candidates[verdict.unpaired]);

  self->last_miss = verdict;
  if (self->misses++ == 0)
    self->first_miss = time;
  /* An offset says that one recording starts early, and a seek brings frames ahead of its segment.
   */
  if (!is_live)
    return (self->has_paired || rules->second_offset == 0)
            && (GST_CLOCK_TIME_IS_VALID (time) || !verdict.has_times)
        ? GCV_NOTICE_LOSS
        : GCV_NOTICE_NONE;

  const gboolean awaits_report = self->mode == GCV_PAIRING_REFERENCE_TIMESTAMP
      && !verdict.comparable && GST_CLOCK_TIME_IS_VALID (time)
      && GST_CLOCK_TIME_IS_VALID (self->first_miss) && time < self->first_miss + REPORT_TIMEOUT;
  if (self->misses < MISSES_BEFORE_NOTICE || self->noticed_misses || awaits_report)
    return GCV_NOTICE_NONE;
  self->noticed_misses = TRUE;
  return GCV_NOTICE_MISSES;
}

GcvVerdict
gcv_judge_frames (GcvJudge *self, const GcvPairingRules *rules, const GcvCandidate candidates[2],
    gboolean is_live, GcvNotice *notice)
{
  /* What the application changes is no jump. */
  if (self->mode != rules->mode || self->second_offset != rules->second_offset)
    *self = (GcvJudge){ rules->mode, .second_offset = rules->second_offset };

  GcvPairingRules corrected = *rules;
  corrected.second_offset = (gint64) ((guint64) rules->second_offset + self->correction);

  GcvVerdict verdict = gcv_pairing_judge (&corrected, &self->history, candidates);
  const gboolean can_follow
      = is_live && self->mode != GCV_PAIRING_TIME && verdict.comparable && verdict.has_times;

  if (can_follow)
    watch_keys (self, candidates, &verdict);
  if (verdict.unpaired == GCV_PAIRED) {
    *notice = note_pair (self, verdict);
    return verdict;
  }

  const gboolean has_jumped = can_follow && self->has_paired && self->keys_jumped
      && follow_jump (self, candidates, &verdict);
  *notice = note_miss (self, rules, candidates, verdict, is_live);
  if (has_jumped && *notice == GCV_NOTICE_NONE)
    *notice = GCV_NOTICE_JUMP;
  return verdict;
}
