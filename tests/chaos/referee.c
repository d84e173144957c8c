#include "chaos/referee.h"

#include "chaos/journal.h"

/* What pairs cost to resume, after a jump too small to be known for one, and what the end costs. */
#define MAX_CALM_TICKS_LOST 12
#define LONGEST_LATENCY (10 * (gint64) GST_SECOND)
#define EARLINESS_UNNOTICED (125 * (gint64) GST_MSECOND)

#define HOLD(self) \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

/* The values of `pairing`. */
enum { BY_TIME, BY_ORDER, BY_OFFSET, BY_REFERENCE_TIMESTAMP };

typedef struct {
  gint64 pairing, max_skew, right_offset;
} Rule;

struct Referee {
  GMutex lock;
  /* Every rule so far. The last may be in force from just before the element is told. */
  GArray *rules;
  /* No rule before this one is in force. */
  guint oldest_rule;

  const Take *take;
  Tally tally;
  /* By side and tick: the oldest rule when the frame arrived, or -1. */
  gint rule_on_arrival[2][MAX_TICKS];
  gint last_paired[2];
};

static gboolean
allows (const Rule *rule, const Take *take, const Frame *left, const Frame *right)
{
  const gint64 usual_skew = take->has_frame_rate ? TICK / 2 : 5 * (gint64) GST_MSECOND;
  const gint64 skew = rule->max_skew < 0 ? usual_skew : rule->max_skew;

  switch (rule->pairing) {
    case BY_TIME:
      return ABS ((gint64) (right->pts - left->pts) + rule->right_offset) <= skew;
    case BY_REFERENCE_TIMESTAMP:
      return ABS ((gint64) (right->reference_time - left->reference_time) + rule->right_offset)
          <= skew;
    case BY_OFFSET:
      return left->number == right->number + rule->right_offset;
    default:
      return TRUE;
  }
}

/* The element may have judged the frames at any time since the later one arrived. */
static gboolean
any_rule_allows (const Referee *self, const gint ticks[2])
{
  const Footage *footage = self->take->footage;
  const guint first = MAX (self->rule_on_arrival[0][ticks[0]], self->rule_on_arrival[1][ticks[1]]);

  for (guint i = first; i < self->rules->len; i++)
    if (allows (&g_array_index (self->rules, Rule, i), self->take, &footage[0].frames[ticks[0]],
            &footage[1].frames[ticks[1]]))
      return TRUE;
  return FALSE;
}

void
referee_judge_pair (Referee *self, const gint ticks[2], GstClockTime now)
{
  journal_note (now, "L%d and R%d leave as a pair", ticks[0], ticks[1]);

  HOLD (self);
  if (self->rule_on_arrival[0][ticks[0]] < 0 || self->rule_on_arrival[1][ticks[1]] < 0)
    fail_schedule ("the pads were not given both of ticks %d and %d", ticks[0], ticks[1]);
  else if (ticks[0] <= self->last_paired[0] || ticks[1] <= self->last_paired[1])
    fail_schedule ("ticks %d and %d left after %d and %d", ticks[0], ticks[1], self->last_paired[0],
        self->last_paired[1]);
  else if (MAX (ticks[0], ticks[1]) < self->take->realigned_from && !any_rule_allows (self, ticks))
    fail_schedule ("ticks %d and %d are a wrong pair", ticks[0], ticks[1]);

  self->last_paired[0] = ticks[0];
  self->last_paired[1] = ticks[1];
  self->tally.pairs++;
  if (MIN (ticks[0], ticks[1]) >= self->take->n_ticks) {
    self->tally.calm_pairs++;
    self->tally.calm_misalignment = MAX (self->tally.calm_misalignment, ABS (ticks[0] - ticks[1]));
  }
}

/* A frame that is stamped ahead, and held up until that time, looks like the first after a loss.
 * Returns for how many calm ticks the other camera's frames then seem to have no partner. */
static gint
count_calm_ticks_skipped (const Take *take, const GstClockTime *const delays[2])
{
  gint skipped = 0;

  for (gint side = 0; side < 2; side++)
    for (gint tick = 0; tick < take->n_ticks; tick++) {
      const Frame *frames = take->footage[side].frames;
      const gint64 ahead = GST_CLOCK_DIFF (time_of_tick (take, tick), frames[tick].pts);

      if (ahead <= (gint64) delays[side][tick] + EARLINESS_UNNOTICED)
        skipped = MAX (
            skipped, (gint) (GST_CLOCK_DIFF (frames[take->n_ticks].pts, frames[tick].pts) / TICK));
    }
  return skipped;
}

/* A camera whose times are behind from its first frame on looks like one with that much latency. */
static GstClockTime
find_seeming_latency (const Take *take, gint side)
{
  const Frame *frames = take->footage[side].frames;
  gint tick = 0;

  while (frames[tick].lost)
    tick++;

  const gint64 lag = GST_CLOCK_DIFF (frames[tick].pts, time_of_tick (take, tick));
  return lag > 0 && lag <= LONGEST_LATENCY ? lag : 0;
}

/* Each time that streams are aligned by arrival, they can be off by as much as their frames were
 * late. */
void
referee_judge_calm (Referee *self, const GstClockTime *const delays[2])
{
  const Take *take = self->take;
  const Tally tally = referee_get_tally (self);
  /* Later delays do not count: an element that fails to align causes them itself. */
  const gint first = take->ending == ENDING_STEP ? take->n_ticks : 0;
  const gint last = take->n_ticks + TICKS_BEFORE_LAST_STEP + 1;
  GstClockTime delay = 0;

  for (gint tick = first; tick <= last; tick++)
    delay = MAX (delay, MAX (delays[0][tick], delays[1][tick]));

  const gint alignments = take->realigned_from == MAX_TICKS ? 0
      : take->ending == ENDING_STEP                         ? 1
                                                            : 2;
  const GstClockTime latency = MAX (find_seeming_latency (take, 0), find_seeming_latency (take, 1));
  const gint slack
      = alignments == 0 ? 0 : (gint) ((alignments * delay + latency + TICK / 2) / TICK);
  const gint skipped = alignments == 0 ? count_calm_ticks_skipped (take, delays) : 0;

  /* One break can hide another, or undo it in steps too small to notice, so nothing is promised. */
  if (alignments == 2 && take->n_breaks > 1)
    return;
  if (tally.calm_misalignment > slack)
    fail_schedule ("calm frames %d ticks apart were paired, where delays explain %d",
        tally.calm_misalignment, slack);
  if (tally.calm_pairs < CALM_TICKS - MAX_CALM_TICKS_LOST - 2 * slack - skipped)
    fail_schedule ("only %d of %d calm ticks gave a pair, where delays explain %d",
        tally.calm_pairs, CALM_TICKS, slack);
}

void
referee_note_arrival (Referee *self, gint side, gint tick, GstClockTime now)
{
  HOLD (self);
  const Frame *frame = &self->take->footage[side].frames[tick];

  journal_note (now, "%c%d arrives: time %d, reference time %d, number %d", "LR"[side], tick,
      (gint) GST_TIME_AS_MSECONDS (GST_CLOCK_DIFF (self->take->start, frame->pts)),
      (gint) GST_TIME_AS_MSECONDS (
          GST_CLOCK_DIFF (REFERENCE_EPOCH + self->take->start, frame->reference_time)),
      (gint) frame -> number);
  self->rule_on_arrival[side][tick] = (gint) self->oldest_rule;
  self->tally.frames++;
}

Referee *
referee_new (void)
{
  const Rule initial = { BY_TIME, -1, 0 };
  Referee *self = g_new0 (Referee, 1);

  g_mutex_init (&self->lock);
  self->rules = g_array_new (FALSE, FALSE, sizeof (Rule));
  g_array_append_val (self->rules, initial);
  return self;
}

void
referee_free (Referee *self)
{
  g_array_unref (self->rules);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
referee_begin_take (Referee *self, const Take *take)
{
  HOLD (self);
  self->take = take;
  self->tally = (Tally){ 0 };
  self->last_paired[0] = self->last_paired[1] = -1;
  for (gint tick = 0; tick < MAX_TICKS; tick++)
    self->rule_on_arrival[0][tick] = self->rule_on_arrival[1][tick] = -1;
}

void
referee_expect_property (Referee *self, const gchar *name, gint64 value, GstClockTime now)
{
  journal_note (now, "%s=%" G_GINT64_FORMAT, name, value);

  HOLD (self);
  Rule rule = g_array_index (self->rules, Rule, self->oldest_rule);

  if (g_str_equal (name, "pairing"))
    rule.pairing = value;
  else if (g_str_equal (name, "max-skew"))
    rule.max_skew = value;
  else if (g_str_equal (name, "right-offset"))
    rule.right_offset = value;
  g_array_append_val (self->rules, rule);
}

void
referee_note_property (Referee *self)
{
  HOLD (self);
  self->oldest_rule++;
}

Tally
referee_get_tally (Referee *self)
{
  HOLD (self);
  return self->tally;
}

const Take *
referee_get_take (Referee *self)
{
  HOLD (self);
  return self->take;
}
