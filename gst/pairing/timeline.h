/* Holds a live stream's timestamps against the times at which its frames arrive. A camera's clock
 * can step or start again, and one frame can have a wild stamp. */
#pragma once

#include <gst/gst.h>

/* A smaller jump cannot be told from jitter and lost frames. */
#define GCV_JUMP (250 * (gint64) GST_MSECOND)
/* Fewer frames than this may be outliers. */
#define GCV_FRAMES_TO_CONFIRM 3

typedef struct {
  /* How many frames there have been, and the last one's time. */
  guint frames;
  gint64 last;
  /* How far ahead of its arrival a frame's time is, for the frames that arrive soonest. */
  gint64 lead;
} GcvTimelineRun;

/* Adds a frame, or starts again from it. Returns whether the run went on without a jump. */
gboolean gcv_timeline_run_add (GcvTimelineRun *run, gint64 time, gint64 arrival);

typedef struct {
  /* To be added to the stream's times. The runs have the times as they came. */
  gint64 correction;
  /* The frames that are trusted, and those since a jump. */
  GcvTimelineRun trusted, suspect;
  /* The last frame's time, and what it should have been at least, going by each of the last few
   * trusted frames, the newest first. */
  gint64 last, expected[GCV_FRAMES_TO_CONFIRM];
} GcvTimeline;

/* Whether a frame of @time can be trusted. After a few that agree with each other, the jump is
 * taken for a step of the clock and corrected. @other is the timeline of the stream's partner. */
gboolean gcv_timeline_add (GcvTimeline *self, const GcvTimeline *other, gint64 time,
    GstClockTime duration, GstClockTime arrival);
