#include "pairing/simulation.h"

#include "chaos/referee.h"
#include "pairing/schedule.h"

#define NEVER GST_CLOCK_TIME_NONE
/* As in the elements. */
#define LONGEST_HOLD (2 * GST_SECOND)

/* The first two are the cameras. */
enum { TASK = 2, APPLICATION, N_THREADS };

typedef struct {
  GcvPairer *pairer;
  Referee *referee;
  GRand *random;
  const Take *take;

  /* Running times: the present, and when each thread next runs. */
  GstClockTime now, wakes[N_THREADS];
  /* How often in a hundred each thread is kept waiting for a core, and for how long at most. */
  gint busy_percent[N_THREADS], longest_wait_ms;

  /* Each camera's next tick, and since when it has waited for room. */
  gint ticks[2];
  GstClockTime held_since[2], delays[2][MAX_TICKS];
  gboolean task_is_waiting, is_pausing, is_calm;
  GstClockTime blockage, push_time;
  gint n_actions;
  guint64 dropped;
} Simulation;

/* Has a thread run as soon after @time as the machine lets it. */
static void
wake_at (Simulation *self, gint thread, GstClockTime time)
{
  const gboolean is_busy = between (self->random, 1, 100) <= self->busy_percent[thread];
  const GstClockTime wait
      = between (self->random, 0, is_busy ? self->longest_wait_ms * 1000 : 2000);

  if (GST_CLOCK_TIME_IS_VALID (time))
    self->wakes[thread] = MIN (self->wakes[thread], MAX (time, self->now) + wait * GST_USECOND);
}

static void
wake_task (Simulation *self)
{
  if (self->task_is_waiting)
    wake_at (self, TASK, self->now);
}

static void
await_next_frame (Simulation *self, gint side)
{
  const Footage *footage = &self->take->footage[side];
  gint *tick = &self->ticks[side];

  self->held_since[side] = self->wakes[side] = NEVER;
  while (*tick < footage->n_ticks && footage->frames[*tick].lost)
    ++*tick;
  if (*tick >= footage->n_ticks)
    wake_at (self, side, *tick == footage->n_ticks && footage->sends_eos ? self->now : NEVER);
  else if (*tick < self->take->n_ticks || self->is_calm || !ends_in_calm (self->take))
    wake_at (self, side, footage->frames[*tick].due);
}

static void
release_cameras (Simulation *self)
{
  for (gint side = 0; side < 2; side++)
    if (self->held_since[side] != NEVER && !gcv_pairer_is_full (self->pairer, side))
      await_next_frame (self, side);
}

static void
run_camera (Simulation *self, gint side)
{
  if (self->held_since[side] != NEVER) {
    await_next_frame (self, side);
    return;
  }

  const gint tick = self->ticks[side]++;
  /* The element pauses before its sources do. */
  const GstClockTime now = self->is_pausing ? NEVER : self->now;

  wake_task (self);
  if (tick == self->take->footage[side].n_ticks) {
    push_event (self->pairer, side, gst_event_new_eos ());
    return;
  }
  self->delays[side][tick]
      = (self->is_pausing ? self->wakes[APPLICATION] : self->now) - time_of_tick (self->take, tick);
  referee_note_arrival (self->referee, side, tick, now);
  gcv_pairer_push_buffer (self->pairer, side, expose_frame (self->take, side, tick), now);
  if (gcv_pairer_is_full (self->pairer, side)) {
    self->held_since[side] = self->now;
    wake_at (self, side, self->now + LONGEST_HOLD);
  } else {
    await_next_frame (self, side);
  }
}

static gint
tick_of (const GcvCandidate *frame)
{
  guint8 identity = 0;

  gst_buffer_extract (frame->buffer, 0, &identity, 1);
  return identity % MAX_TICKS;
}

/* A turn has two parts: the frames are in use, and then downstream takes its time. */
static void
run_task (Simulation *self)
{
  if (self->push_time != NEVER) {
    gcv_pairer_finish (self->pairer);
    release_cameras (self);
    wake_at (self, TASK, self->now + self->push_time);
    self->push_time = NEVER;
    return;
  }

  g_auto (GcvDecision) decision
      = gcv_pairer_next (self->pairer, self->is_pausing ? NEVER : self->now);
  self->task_is_waiting = decision.action == GCV_PAIRER_WAIT;
  if (self->task_is_waiting) {
    wake_at (self, TASK, decision.deadline);
    return;
  }

  self->push_time = 0;
  wake_at (self, TASK, self->now);
  if (decision.action == GCV_PAIRER_PAIR) {
    referee_judge_pair (self->referee,
        (gint[]){ tick_of (&decision.taken[0]), tick_of (&decision.taken[1]) }, self->now);
    self->push_time = self->blockage;
    self->blockage = 0;
  } else if (decision.taken[decision.index].buffer) {
    journal_note (self->now, "%c%d is dropped", "LR"[decision.index],
        tick_of (&decision.taken[decision.index]));
    self->dropped++;
  }
}

static void
set_property (Simulation *self, const gchar *name, gint64 value)
{
  GcvPairerSettings *settings = &self->pairer->settings;

  referee_expect_property (self->referee, name, value, self->now);
  referee_note_property (self->referee);
  if (g_str_equal (name, "pairing"))
    settings->rules.mode = (GcvPairingMode) value;
  else if (g_str_equal (name, "max-skew"))
    settings->rules.max_skew = value;
  else if (g_str_equal (name, "right-offset"))
    settings->rules.second_offset = value;
  else if (g_str_equal (name, "stall-timeout"))
    settings->stall_timeout = value;
  else if (g_str_equal (name, "latency"))
    settings->latency = value;
  else if (g_str_equal (name, "min-upstream-latency"))
    settings->min_upstream_latency = value;
  self->pairer->upstream_latency = MAX (TICK, settings->min_upstream_latency);
  release_cameras (self);
}

static void
act (Simulation *self, const Action *action)
{
  switch (action->kind) {
    case ACTION_SET_PROPERTY:
      set_property (self, action->property, action->value);
      break;
    case ACTION_PAUSE:
      self->is_pausing = TRUE;
      break;
    case ACTION_LOAD_CPU:
      for (gint thread = 0; thread < N_THREADS; thread++)
        if (self->wakes[thread] != NEVER && g_rand_boolean (self->random))
          self->wakes[thread] = MAX (self->wakes[thread], self->now + action->value);
      break;
    case ACTION_BLOCK_DOWNSTREAM:
      self->blockage = action->value;
  }
}

static void
begin_calm (Simulation *self)
{
  for (const Action *action = calm_settings; action->property; action++)
    act (self, action);
  self->is_calm = TRUE;
  for (gint side = 0; side < 2; side++)
    if (self->wakes[side] == NEVER)
      await_next_frame (self, side);
}

static void
run_application (Simulation *self)
{
  const Take *take = self->take;
  const gboolean is_over = !self->is_pausing && self->n_actions == take->n_actions;

  if (self->is_pausing)
    self->is_pausing = FALSE;
  else if (!is_over)
    act (self, &take->actions[self->n_actions++]);
  else if (ends_in_calm (take))
    begin_calm (self);
  wake_task (self);

  const gint tick
      = self->n_actions < take->n_actions ? take->actions[self->n_actions].tick : take->n_ticks;
  if (!is_over)
    wake_at (self, APPLICATION, self->is_pausing ? self->now : time_of_tick (take, tick));
}

/* FALSE once every thread waits for good. */
static gboolean
run_next_thread (Simulation *self)
{
  gint next = 0;

  for (gint thread = 1; thread < N_THREADS; thread++)
    next = self->wakes[thread] < self->wakes[next] ? thread : next;
  if (self->wakes[next] == NEVER)
    return FALSE;

  self->now = self->wakes[next];
  self->wakes[next] = NEVER;
  if (next == APPLICATION)
    run_application (self);
  else if (next == TASK)
    run_task (self);
  else
    run_camera (self, next);
  return TRUE;
}

static void
begin_take (Simulation *self)
{
  const Take *take = self->take;
  g_autoptr (GstCaps) caps = gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, "GRAY8",
      "width", G_TYPE_INT, 1, "height", G_TYPE_INT, 1, "framerate", GST_TYPE_FRACTION,
      take->has_frame_rate ? FRAME_RATE : 0, 1, NULL);

  referee_begin_take (self->referee, take);
  gcv_pairer_clear (self->pairer);
  self->pairer->discarded = 0;
  self->pairer->upstream_latency = MAX (TICK, self->pairer->settings.min_upstream_latency);
  self->now = take->start;
  self->push_time = NEVER;
  self->task_is_waiting = TRUE;
  self->longest_wait_ms = PICK (self->random, 10, 50, 200, 600, 2000);
  for (gint thread = 0; thread < N_THREADS; thread++) {
    self->wakes[thread] = NEVER;
    self->busy_percent[thread] = PICK (self->random, 0, 0, 2, 10, 50);
  }
  for (gint side = 0; side < 2; side++) {
    start_stream (self->pairer, side, 0, 0);
    push_event (self->pairer, side, gst_event_new_caps (caps));
    await_next_frame (self, side);
  }
  wake_at (self, APPLICATION,
      time_of_tick (take, take->n_actions > 0 ? take->actions[0].tick : take->n_ticks));
}

static void
judge_take (Simulation *self)
{
  const Take *take = self->take;
  const Tally tally = referee_get_tally (self->referee);

  if ((take->footage[0].sends_eos || take->footage[1].sends_eos) && !self->pairer->ended)
    fail_schedule ("a camera sent EOS, and the output did not end");
  gcv_pairer_close (self->pairer, FALSE);
  if (tally.frames != 2 * tally.pairs + self->dropped + self->pairer->discarded)
    fail_schedule ("a frame neither left nor was counted");
  if (ends_in_calm (take))
    referee_judge_calm (
        self->referee, (const GstClockTime *[]){ self->delays[0], self->delays[1] });
}

static void
simulate (const Schedule *schedule)
{
  g_autoptr (GcvPairer) pairer = pairer_new ();
  g_autoptr (Referee) referee = referee_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (g_string_hash (schedule->story));

  for (gint i = 0; i < schedule->n_takes; i++) {
    Simulation self = { pairer, referee, random, .take = &schedule->takes[i] };

    journal_begin_take (i);
    begin_take (&self);
    while (run_next_thread (&self))
      ;
    judge_take (&self);
  }
}

void
test_chaos (gconstpointer range)
{
  play_schedules (range, simulate);
}
