#include "pairing/timeline.h"

#define FRAMES_TO_CONFIRM 3
/* A first frame may come from a source that works ahead of the clock. */
#define MAX_FIRST_LEAD (10 * (gint64) GST_SECOND)
/* The part of the time that passes by which a camera's clock may fall behind ours. */
#define MAX_DRIFT 0.001

/* Frames are lost and delayed, so time may skip. It does not go back, or skip into the future. */
static gboolean
continues (
    const GcvTimelineRun *run, gint64 time, gint64 lead, gint64 usual_step, gint64 lead_of_now)
{
  const gint64 step = time - run->last;

  return step >= -GCV_JUMP
      && (step <= usual_step + GCV_JUMP || lead <= MAX (run->lead, lead_of_now) + GCV_JUMP);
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
  const gboolean goes_on = run->frames == 0 || continues (run, time, time - arrival, 0, G_MININT64);

  if (!goes_on)
    run->frames = 0;
  extend (run, time, time - arrival);
  return goes_on;
}

static gint64
find_correction (const GcvTimeline *self, const GcvTimeline *other)
{
  const gint64 usual_lead = self->trusted.lead + self->correction;
  const gint64 correction = usual_lead - self->suspect.lead;

  /* Times that suit the clock as well as the old ones did need none. */
  if (self->trusted.frames == 0 || ABS (self->suspect.lead) < ABS (usual_lead) + GCV_JUMP / 2)
    return 0;
  /* Cameras that share a clock step together, and must stay exactly in step. */
  return ABS (correction - other->correction) < GCV_JUMP / 2 ? other->correction : correction;
}

gboolean
gcv_timeline_add (GcvTimeline *self, const GcvTimeline *other, gint64 time, GstClockTime duration,
    GstClockTime arrival)
{
  const gint64 lead = time - (gint64) arrival;
  const gint64 step = (gint64) MIN (duration, (GstClockTime) MAX_FIRST_LEAD);

  if (self->trusted.frames == 0 ? lead <= MAX_FIRST_LEAD
                                : continues (&self->trusted, time, lead, step, -self->correction)) {
    extend (&self->trusted, time, lead);
    self->suspect.frames = 0;
    return TRUE;
  }

  if (self->suspect.frames > 0 && !continues (&self->suspect, time, lead, step, G_MININT64))
    self->suspect.frames = 0;

  /* While a backlog drains, frames come faster than they were taken and the lead still grows. */
  const gboolean is_settled = self->suspect.frames + 1 >= FRAMES_TO_CONFIRM
      && lead - self->suspect.lead <= (time - self->suspect.last) / 2;
  extend (&self->suspect, time, lead);
  if (!is_settled && self->suspect.frames < 10 * FRAMES_TO_CONFIRM)
    return FALSE;

  self->correction = find_correction (self, other);
  self->trusted = self->suspect;
  self->suspect.frames = 0;
  return TRUE;
}
