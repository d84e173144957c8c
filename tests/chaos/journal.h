/* What has happened in the take that is being played, to be printed if it fails. Any thread may
 * write to it. */
#pragma once

#include "chaos/schedule.h"

/* The numbers of schedules. */
typedef struct {
  gint first, count;
} Range;

/* Reads `[COUNT [FIRST]]`, or exits with the usage. */
Range parse_range (gint argc, gchar **argv, gint usual_count);
/* Plays them all, and fails the test at the end if any failed. */
void play_schedules (const Range *range, void (*play) (const Schedule *schedule));

void journal_begin_take (gint take);
/* @now is the running time, or GST_CLOCK_TIME_NONE. */
void journal_note (GstClockTime now, const gchar *format, ...) G_GNUC_PRINTF (2, 3);

/* Prints a schedule's first failure, with the schedule and the journal. The take goes on. */
void fail_schedule (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
