/* What happens to a rig of two cameras, drawn from a seed. */
#pragma once

#include <gst/gst.h>

/* The cameras are triggered together, once a tick. */
#define FRAME_RATE 500
#define TICK ((gint64) GST_SECOND / FRAME_RATE)
#define MAX_TICKS 80
/* The faultless ticks that end a take with ENDING_RECOVERY. */
#define CALM_TICKS 20
#define MAX_ACTIONS 12
#define MAX_TAKES 3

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
  /* The faults cease, pairs must resume, and both cameras send EOS. */
  ENDING_RECOVERY,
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
} Take;

typedef struct {
  Take takes[MAX_TAKES];
  gint n_takes;
  /* All of it in words. */
  GString *story;
} Schedule;

Schedule *schedule_new (gint index);
void schedule_free (Schedule *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Schedule, schedule_free)
