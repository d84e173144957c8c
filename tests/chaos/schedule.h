/* What happens to a rig of two cameras, drawn from a seed. */
#pragma once

#include <gst/gst.h>

/* The cameras are triggered together, once a tick. */
#define FRAME_RATE 25
#define TICK ((gint64) GST_SECOND / FRAME_RATE)
#define MAX_TICKS 90
/* The faultless ticks that follow the others in a take that ends in calm. */
#define CALM_TICKS 30
/* Those of them that show how a camera's times stood before the step of ENDING_STEP. */
#define TICKS_BEFORE_LAST_STEP 2
#define MAX_ACTIONS 12
#define MAX_TAKES 3
#define FRAME_HEIGHT 8
#define HOUR (3600 * (gint64) GST_SECOND)
#define REFERENCE_EPOCH (1000 * HOUR)

typedef struct {
  gboolean lost;
  /* The running time at which the camera delivers it, if nothing holds the camera back. */
  GstClockTime due;
  GstClockTime pts, reference_time;
  guint64 number;
  gint width;
} Frame;

typedef struct {
  Frame frames[MAX_TICKS];
  gint n_ticks;
  /* After its last tick a camera sends EOS, or else falls silent. */
  gboolean sends_eos;
} Footage;

typedef enum {
  ACTION_SET_PROPERTY,
  /* These last for `value` nanoseconds. */
  ACTION_PAUSE,
  ACTION_LOAD_CPU,
  ACTION_BLOCK_DOWNSTREAM,
} ActionKind;

typedef struct {
  gint tick;
  ActionKind kind;
  const gchar *property;
  gint64 value;
} Action;

/* What is set before the calm, up to an action with no property. */
extern const Action calm_settings[];

typedef enum {
  /* The pipeline goes to READY in mid-stream. */
  ENDING_STOP,
  /* The application sends EOS to the pipeline, as gst-launch-1.0 -e does. */
  ENDING_INTERRUPT,
  /* One camera sends EOS early, and the other goes on. */
  ENDING_EARLY_EOS,
  /* One camera falls silent, and the other later sends EOS. */
  ENDING_EOS_BESIDE_SILENCE,
  /* Both fall silent, one after the other, and the stall timeout must clear the pads. */
  ENDING_SILENCE,
  /* These two end in calm, in which pairs must resume, and then EOS from both cameras. In the first
   * the timestamps agree again. In the second they were sound, and one camera's step for good. */
  ENDING_RECOVERY,
  ENDING_STEP,
  N_ENDINGS,
} Ending;

/* From READY to READY. */
typedef struct {
  /* The running time of the first tick. */
  GstClockTime start;
  gboolean has_frame_rate, sink_syncs;
  /* The ticks in which there are faults and actions. */
  gint n_ticks;
  Footage footage[2];
  Action actions[MAX_ACTIONS];
  gint n_actions;
  Ending ending;
  /* From this tick on, a jump may have lasted long enough for the element to align the streams by
   * when their frames arrive. */
  gint realigned_from;
  /* The faults that break the run of a camera's timestamps. Those of both at once count as one. */
  gint n_breaks;
} Take;

static inline gboolean
ends_in_calm (const Take *take)
{
  return take->ending >= ENDING_RECOVERY;
}

/* The running time at which the cameras are triggered. */
static inline GstClockTime
time_of_tick (const Take *take, gint tick)
{
  return take->start + tick * TICK;
}

/* Every pixel of a frame says which it is. */
static inline guint8
frame_identity (gint side, gint tick)
{
  return side * MAX_TICKS + tick;
}

GstBuffer *expose_frame (const Take *take, gint side, gint tick);

typedef struct {
  Take takes[MAX_TAKES];
  gint n_takes;
  /* All of it in words. */
  GString *story;
} Schedule;

Schedule *schedule_new (gint index);
void schedule_free (Schedule *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Schedule, schedule_free)
