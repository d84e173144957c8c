/* Ends the program when a schedule fails or hangs, and says how to play it again. */
#pragma once

#include "chaos/schedule.h"

/* One schedule at a time. */
void watchdog_start (const Schedule *schedule, gint index);
void watchdog_stop (void);

/* Says what is being waited for, and starts the time anew. */
void watchdog_expect (const gchar *what);
void watchdog_set_take (gint take);

/* From any thread. */
G_NORETURN void fail_schedule (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
