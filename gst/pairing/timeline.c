#include "pairing/timeline.h"

/* A first frame may come from a source that works ahead of the clock. */
#define MAX_FIRST_LEAD (10 * (gint64) GST_SECOND)
/* The part of the time that passes by which a camera's clock may fall behind ours. */
#define MAX_DRIFT 0.001

/* Frames are lost and delayed, so time may skip. It does not skip into the future. */
static gboolean
leaps (const GcvTimelineRun *run, gint64 time, gint64 lead, gint64 usual_step, gint64 lead_of_now)
{
  return time - run->last > usual_step + GCV_JUMP
      && lead > MAX (run->lead, lead_of_now) + GCV_JUMP / 2;
}

static gboolean
continues (const GcvTimelineRun *run, gint64 time, gint64 lead, gint64 usual_step)
{
  return time - run->last >= -GCV_JUMP && !leaps (run, time, lead, usual_step, G_MININT64);
}

static void
extend (GcvTimelineRun *run, gint64 time, gint64 lead)
{
  const gint64 drift = (gint64) (MAX_DRIFT * (gdouble) MAX (time - run->last, 0));

  run->lead = run->frames == 0 ? lead : MAX (lead, run->lead - drift);
  run->last = time;
  run->frames += run->frames < G_MAXUINT;
}

gboolean
gcv_timeline_run_add (GcvTimelineRun *run, gint64 time, gint64 arrival)
{
  const gboolean goes_on = run->frames == 0 || continues (run, time, time - arrival, 0);

  if (!goes_on)
    run->frames = 0;
  extend (run, time, time - arrival);
  return goes_on;
}

/* A frame that goes on from an earlier one shows that those in between were outliers. */
static gboolean
goes_back (const GcvTimeline *self, gint64 time, gint64 usual_step)
{
  for (guint i = 1; i < MIN (self->trusted.frames, GCV_FRAMES_TO_CONFIRM); i++)
    if (self->expected[i] - time < MIN (usual_step, GCV_JUMP))
      return FALSE;
  return self->expected[0] - time > GCV_JUMP;
}

static gint64
usual_lead (const GcvTimeline *self)
{
  return self->trusted.lead + self->correction;
}

/* Whether it has jumped to the times of a partner that were off, as no delay explains. */
static gboolean
joins (const GcvTimeline *self, const GcvTimeline *other)
{
  const gint64 lead = usual_lead (other);

  return (lead > GCV_JUMP / 2 || lead < -MAX_FIRST_LEAD)
      && ABS (self->suspect.lead - other->trusted.lead) < ABS (usual_lead (self) - lead) / 2;
}

static gint64
find_correction (const GcvTimeline *self, const GcvTimeline *other)
{
  /* Times that were in the future, and now suit the clock better, need none. */
  if (self->trusted.frames == 0 || ABS (self->suspect.lead) < usual_lead (self))
    return 0;
  if (joins (self, other))
    return other->correction;

  /* However late the earlier frames came, these were taken after them. */
  const gint64 correction = MAX (
      usual_lead (self) - self->suspect.lead, self->correction + self->expected[0] - self->last);

  if (ABS (correction) < GCV_JUMP / 2)
    return 0;
  /* Cameras that share a clock step together, and must stay exactly in step. */
  return ABS (correction - other->correction) < GCV_JUMP / 2 ? other->correction : correction;
}

/* Returns whether the suspect frames now show where the clock has gone. */
static gboolean
add_suspect (GcvTimelineRun *suspect, gint64 time, gint64 lead, gint64 usual_step)
{
  if (suspect->frames > 0 && !continues (suspect, time, lead, usual_step))
    suspect->frames = 0;

  /* While a backlog drains, frames come faster than they were taken and the lead still grows. */
  const gboolean is_settled = suspect->frames + 1 >= GCV_FRAMES_TO_CONFIRM
      && lead - suspect->lead <= (time - suspect->last) / 2;
  extend (suspect, time, lead);
  return is_settled || suspect->frames >= 10 * GCV_FRAMES_TO_CONFIRM;
}

/* Each frame takes up its duration, but none is expected to be stamped later than it arrives. */
static void
advance (GcvTimeline *self, gint64 step, gint64 usual_step, gint64 arrival)
{
  const gint64 latest = arrival + MAX (self->trusted.lead, -self->correction);

  /* A clock that stands still may have gone back as far as it could. */
  if (step == 0 && self->trusted.frames > 1)
    self->expected[0] = MAX (self->expected[0], self->expected[1]);
  for (gint i = 0; i < GCV_FRAMES_TO_CONFIRM; i++)
    self->expected[i]
        = MIN (self->expected[i] + (step == 0 ? usual_step : CLAMP (step, 0, usual_step)), latest);
}

static gboolean
is_sound (const GcvTimeline *self, gint64 time, gint64 lead, gint64 usual_step)
{
  if (self->trusted.frames == 0)
    return lead <= MAX_FIRST_LEAD;
  return !goes_back (self, time, usual_step)
      && !leaps (&self->trusted, time, lead, usual_step, -self->correction);
}

gboolean
gcv_timeline_add (GcvTimeline *self, const GcvTimeline *other, gint64 time, GstClockTime duration,
    GstClockTime arrival)
{
  const gint64 lead = time - (gint64) arrival, step = time - self->last;
  const gint64 usual_step = (gint64) MIN (duration, (GstClockTime) MAX_FIRST_LEAD);

  advance (self, step, usual_step, (gint64) arrival);
  self->last = time;
  /* Where a clock that stands still has gone shows only when it runs again. */
  if (step == 0 && self->trusted.frames > 0) {
    self->suspect = (GcvTimelineRun){ MIN (self->suspect.frames, 1), time, lead };
    return self->suspect.frames == 0;
  }

  if (is_sound (self, time, lead, usual_step)) {
    memmove (self->expected + 1, self->expected, sizeof self->expected - sizeof *self->expected);
    self->expected[0] = time;
    extend (&self->trusted, time, lead);
  } else if (add_suspect (&self->suspect, time, lead, usual_step)) {
    self->correction = find_correction (self, other);
    self->trusted = self->suspect;
    for (gint i = 0; i < GCV_FRAMES_TO_CONFIRM; i++)
      self->expected[i] = time;
  } else {
    return FALSE;
  }
  self->suspect.frames = 0;
  return TRUE;
}
