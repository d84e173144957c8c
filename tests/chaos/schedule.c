#include "chaos/schedule.h"

#include "support/testing.h"

#define MILLISECOND ((gint64) GST_MSECOND)
#define FIRST_WIDTH 16
/* Two cameras' times and numbers can be this far off, each way, and no difference among them
 * amounts to a jump. */
#define HARMLESS_ERROR (60 * MILLISECOND)
#define FRAMES_TO_CONFIRM_JUMP 3

typedef enum {
  FAULT_LOSS,
  FAULT_STALL,
  FAULT_RESIZE,
  /* The rest spoil timestamps. */
  FAULT_JITTER,
  FAULT_OUTLIER,
  FAULT_STEP,
  FAULT_REFERENCE_STEP,
  FAULT_RESTART,
  N_FAULTS,
} FaultKind;

typedef struct {
  FaultKind kind;
  gint tick, n_ticks, width;
  gint64 jump;
} Fault;

static const gchar *const fault_names[N_FAULTS] = { "loss", "stall", "resize", "jitter", "outlier",
  "step", "step of the reference clock", "restart from zero" };
static const gchar *const camera_names[] = { "left", "right", "both" };

/* With no timeout and no QoS, which frames pair does not depend on the machine's speed. */
const Action calm_settings[] = { { .property = "pairing" }, { .property = "max-skew", .value = -1 },
  { .property = "right-offset" }, { .property = "stall-timeout" }, { .property = "latency" },
  { .property = "qos" }, { 0 } };

static GstClockTime
shifted (GstClockTime time, gint64 by)
{
  return MAX ((gint64) time + by, 0);
}

static void
apply_fault (GRand *random, const Fault *fault, Footage *footage)
{
  for (gint i = 0; fault->tick + i < MAX_TICKS; i++) {
    Frame *frame = &footage->frames[fault->tick + i];
    const gboolean lasts = i < fault->n_ticks;
    const gint64 jump = fault->kind == FAULT_STEP || i == 0 ? fault->jump : 0;

    switch (fault->kind) {
      case FAULT_LOSS:
        frame->lost |= lasts;
        break;
      case FAULT_JITTER:
        /* In quarters of a tick, so that some pairs lie exactly at the allowed skew. */
        frame->pts = shifted (frame->pts, lasts * between (random, -3, 3) * TICK / 4);
        frame->reference_time += lasts * between (random, -3, 3) * TICK / 4;
        frame->due += lasts * between (random, 0, 2 * TICK);
        break;
      case FAULT_OUTLIER:
      case FAULT_STEP:
        frame->pts = shifted (frame->pts, jump);
        frame->reference_time += jump;
        break;
      case FAULT_REFERENCE_STEP:
        frame->reference_time += fault->jump;
        break;
      case FAULT_RESTART:
        frame->pts = i * TICK;
        frame->number = i;
        break;
      case FAULT_STALL:
        frame->due += MAX (fault->n_ticks - i, 0) * TICK;
        break;
      default:
        frame->width = fault->width;
    }
  }
}

static void
add_fault (GRand *random, Take *take, GString *story)
{
  Fault fault
      = { .kind = between (random, 0, take->ending == ENDING_STEP ? FAULT_RESIZE : N_FAULTS - 1) };

  fault.tick = between (random, 0, take->n_ticks - 1);
  fault.n_ticks = PICK (random, 1, 2, 5, 15);
  fault.width = PICK (random, FIRST_WIDTH, 24, 32);
  fault.jump = MILLISECOND * PICK (random, 10, 30, 200, 1000, 3600000, 3600000);
  /* A sink that syncs would rightly wait for an hour. */
  if (take->sink_syncs || g_rand_boolean (random))
    fault.jump = -fault.jump;

  const gint victim
      = fault.kind == FAULT_RESIZE ? PICK (random, 0, 1, 2, 2, 2, 2) : between (random, 0, 2);
  const gint right_lag = victim == 2 ? PICK (random, 0, 0, 1, 4) : 0;

  g_string_append_printf (story,
      "  tick %d: %s, %s (%d ticks, %" G_GINT64_FORMAT " ms, width %d, right %d ticks later)\n",
      fault.tick, fault_names[fault.kind], camera_names[victim], fault.n_ticks,
      fault.jump / MILLISECOND, fault.width, right_lag);
  if (fault.kind != FAULT_STALL && fault.kind != FAULT_RESIZE && fault.kind != FAULT_REFERENCE_STEP)
    take->n_breaks += right_lag > 0 ? 2 : 1;
  if (victim != 1)
    apply_fault (random, &fault, &take->footage[0]);
  fault.tick += right_lag;
  if (victim != 0)
    apply_fault (random, &fault, &take->footage[1]);
}

static Action
draw_action (GRand *random)
{
  static const struct {
    const gchar *name;
    gint64 values[4];
  } properties[] = {
    { "pairing", { 0, 1, 2, 3 } },
    { "pairing", { 0, 0, 2, 3 } },
    { "max-skew", { -1, 0, TICK / 4, 3 * TICK } },
    { "right-offset", { 0, 1, -1, TICK } },
    { "right-offset", { 0, 0, 0, -TICK } },
    { "stall-timeout", { 0, 1, 2 * TICK, 10 * TICK } },
    { "latency", { 0, 0, TICK, 5 * TICK } },
    { "min-upstream-latency", { 0, 0, TICK, 3 * TICK } },
    { "qos", { FALSE, TRUE, TRUE, TRUE } },
    { "num-disparities", { 1, 4, 8, 16 } },
    { "census", { 0, 1, 2, 3 } },
    { "paths", { 4, 4, 8, 8 } },
  };
  Action action
      = { .kind = PICK (random, ACTION_SET_PROPERTY, ACTION_SET_PROPERTY, ACTION_SET_PROPERTY,
              ACTION_SET_PROPERTY, ACTION_PAUSE, ACTION_LOAD_CPU, ACTION_BLOCK_DOWNSTREAM) };

  if (action.kind == ACTION_SET_PROPERTY) {
    const gint chosen = between (random, 0, G_N_ELEMENTS (properties) - 1);

    action.property = properties[chosen].name;
    action.value = properties[chosen].values[between (random, 0, 3)];
  } else {
    action.value = TICK * PICK (random, 0, 1, 3, 6);
  }
  return action;
}

static void
add_actions (GRand *random, Take *take, GString *story)
{
  static const gchar *const names[] = { NULL, "pause", "load the CPU", "block downstream" };

  take->n_actions = between (random, 0, MAX_ACTIONS);
  for (gint i = 0; i < take->n_actions; i++) {
    Action *action = &take->actions[i];

    *action = draw_action (random);
    action->tick = (i * take->n_ticks + between (random, 0, take->n_ticks - 1)) / take->n_actions;
    g_string_append_printf (story, "  tick %d: %s %" G_GINT64_FORMAT "\n", action->tick,
        action->property ? action->property : names[action->kind], action->value);
  }
}

static Frame
faultless_frame (const Take *take, gint tick)
{
  const GstClockTime time = time_of_tick (take, tick);

  return (Frame){ FALSE, time, time, REFERENCE_EPOCH + time, tick, FIRST_WIDTH };
}

/* The cameras agree again, on the true time or on what one of them has come to believe. */
static void
add_calm (GRand *random, Take *take, GString *story)
{
  const gint believed = between (random, -1, 1);
  const Frame first = believed < 0 ? faultless_frame (take, take->n_ticks)
                                   : take->footage[believed].frames[take->n_ticks];

  g_string_append_printf (story, "  tick %d: calm from %" GST_TIME_FORMAT "\n", take->n_ticks,
      GST_TIME_ARGS (first.pts));
  for (gint i = 0; i < CALM_TICKS; i++) {
    Frame frame = faultless_frame (take, take->n_ticks + i);

    frame.pts = first.pts + i * TICK;
    frame.width = first.width;
    take->footage[0].frames[take->n_ticks + i] = take->footage[1].frames[take->n_ticks + i] = frame;
  }
  take->footage[0].n_ticks = take->footage[1].n_ticks = take->n_ticks + CALM_TICKS;
  take->footage[0].sends_eos = take->footage[1].sends_eos = TRUE;
}

static void
add_last_step (GRand *random, Take *take, GString *story)
{
  const gint side = between (random, 0, 1);
  const Fault fault = { g_rand_boolean (random) ? FAULT_STEP : FAULT_RESTART,
    take->n_ticks + TICKS_BEFORE_LAST_STEP,
    .jump = take->start > 0 && g_rand_boolean (random) ? -HOUR : HOUR };

  g_string_append_printf (story, "  tick %d: %s, %s (%" G_GINT64_FORMAT " ms)\n", fault.tick,
      fault_names[fault.kind], camera_names[side], fault.jump / MILLISECOND);
  apply_fault (random, &fault, &take->footage[side]);
}

static gboolean
is_astray (const Take *take, gint side, gint tick)
{
  const Frame *frame = &take->footage[side].frames[tick];
  const Frame truth = faultless_frame (take, tick);

  return ABS (GST_CLOCK_DIFF (frame->pts, truth.pts)) > HARMLESS_ERROR
      || ABS (GST_CLOCK_DIFF (frame->reference_time, truth.reference_time)) > HARMLESS_ERROR
      || (gint64) (truth.number - frame->number) * TICK > HARMLESS_ERROR;
}

static gint
find_realignment (const Take *take)
{
  gint astray = 0, delivered[2] = { 0 };

  for (gint tick = 0; tick < MAX_TICKS; tick++)
    for (gint side = 0; side < 2; side++) {
      if (take->footage[side].frames[tick].lost)
        continue;
      /* After a first frame that is astray, the sound ones are a jump. */
      delivered[side]++;
      if (is_astray (take, side, tick)
          && (++astray == FRAMES_TO_CONFIRM_JUMP || delivered[side] == 1))
        return tick;
    }
  return MAX_TICKS;
}

static void
add_ending (GRand *random, Take *take, GString *story)
{
  const gint early = between (random, 0, 1);
  Footage *first = &take->footage[early], *last = &take->footage[!early];

  if (ends_in_calm (take)) {
    add_calm (random, take, story);
    if (take->ending == ENDING_STEP)
      add_last_step (random, take, story);
    return;
  }
  last->n_ticks = take->ending <= ENDING_INTERRUPT ? MAX_TICKS : take->n_ticks;
  first->n_ticks = between (random, 0, last->n_ticks);
  first->sends_eos = take->ending == ENDING_EARLY_EOS;
  last->sends_eos = take->ending == ENDING_EOS_BESIDE_SILENCE;
  g_string_append_printf (story, "  tick %d: %s ends\n", first->n_ticks, camera_names[early]);
}

static void
draw_take (GRand *random, Take *take, GString *story)
{
  static const gchar *const endings[N_ENDINGS] = { "a stop", "an interrupt", "early EOS",
    "EOS beside silence", "silence", "recovery", "a step" };

  take->ending = between (random, 0, 3) == 0 ? ENDING_RECOVERY : between (random, 0, N_ENDINGS - 1);
  take->n_ticks = between (random, 8, MAX_TICKS - CALM_TICKS);
  take->start = HOUR * PICK (random, 0, 2);
  take->sink_syncs = between (random, 0, 3) == 0;
  take->has_frame_rate = ends_in_calm (take) || between (random, 0, 4) > 0;
  g_string_append_printf (story,
      "%d ticks from %" GST_TIME_FORMAT ", %s frame rate, sync=%d, ending in %s\n", take->n_ticks,
      GST_TIME_ARGS (take->start), take->has_frame_rate ? "with a" : "with no", take->sink_syncs,
      endings[take->ending]);

  for (gint tick = 0; tick < MAX_TICKS; tick++)
    take->footage[0].frames[tick] = take->footage[1].frames[tick] = faultless_frame (take, tick);
  for (gint i = between (random, 0, 6); i > 0; i--)
    add_fault (random, take, story);
  add_actions (random, take, story);
  add_ending (random, take, story);
  take->realigned_from = find_realignment (take);
}

GstBuffer *
expose_frame (const Take *take, gint side, gint tick)
{
  static GstStaticCaps clock = GST_STATIC_CAPS ("timestamp/x-ntp");
  const Frame *frame = &take->footage[side].frames[tick];
  const gsize size = (gsize) frame->width * FRAME_HEIGHT;
  GstBuffer *buffer = gst_buffer_new_allocate (NULL, size, NULL);
  g_autoptr (GstCaps) reference = gst_static_caps_get (&clock);

  gst_buffer_memset (buffer, 0, frame_identity (side, tick), size);
  GST_BUFFER_PTS (buffer) = frame->pts;
  GST_BUFFER_DURATION (buffer) = take->has_frame_rate ? TICK : GST_CLOCK_TIME_NONE;
  GST_BUFFER_OFFSET (buffer) = frame->number;
  gst_buffer_add_reference_timestamp_meta (
      buffer, reference, frame->reference_time, GST_CLOCK_TIME_NONE);
  return buffer;
}

Schedule *
schedule_new (gint index)
{
  g_autoptr (GRand) random = case_random (index);
  Schedule *self = g_new0 (Schedule, 1);

  self->story = g_string_new (NULL);
  self->n_takes = PICK (random, 1, 1, 2, 2, MAX_TAKES);
  for (gint i = 0; i < self->n_takes; i++) {
    g_string_append_printf (self->story, "Take %d: ", i);
    draw_take (random, &self->takes[i], self->story);
  }
  return self;
}

void
schedule_free (Schedule *self)
{
  g_string_free (self->story, TRUE);
  g_free (self);
}
