/* Two simulated cameras that feed a pairer, in an order that a seed decides. */
#pragma once

#include "pairing/pairer.h"
#include "support/testing.h"

#define PERIOD (40 * GST_MSECOND)
#define MAX_FRAMES 200

/* A frame's number is its buffer's offset. */
typedef struct {
  gint count;
  GstClockTime times[MAX_FRAMES];
  gint numbers[MAX_FRAMES];
} Camera;

typedef struct {
  gint frames, loss_percent;
  GstClockTimeDiff jitter, drift_per_frame;
  /* From this frame on, if it is not 0, the clock is off by the jump. */
  gint jump_at;
  GstClockTimeDiff jump;
} Faults;

void camera_init (Camera *camera, const Faults *faults, GRand *random);

/* Caps of 25 frames a second, and a segment. */
void start_stream (GcvPairer *pairer, gint index, GstSegmentFlags flags, GstClockTime base);
void push_frame (GcvPairer *pairer, gint index, gint number, GstClockTime time);

void push_event (GcvPairer *pairer, gint index, GstEvent *event);
/* A frame that arrives at the running time @now. */
void push_frame_at (
    GcvPairer *pairer, gint index, gint number, GstClockTime time, GstClockTime now);

/* Two streams that have started, with the elements' default settings. */
GcvPairer *pairer_new (void);
void pairer_free (GcvPairer *pairer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvPairer, pairer_free)

/* The decisions until it waits, as words: "3=3" pairs, "L3" and "R3" drop, "gap:L3", "end" and
 * events' names, each followed by any notice such as "!stall". Returns the deadline. */
GstClockTime drain (GcvPairer *pairer, GstClockTime now, GString *words);
void assert_decides (GcvPairer *pairer, GstClockTime now, const gchar *expected);

/* Feeds frames and then EOS, never to a full stream, for at most @steps. Returns the words. */
gchar *play (GcvPairer *pairer, const Camera cameras[2], gint steps, GRand *random);

void add_jump_tests (void);
