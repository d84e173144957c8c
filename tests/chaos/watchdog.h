/* Ends the process when a step takes too long. */
#pragma once

#include <glib.h>

void watchdog_start (void);
void watchdog_stop (void);

/* Begins a step. @what must be static. */
void watchdog_expect (const gchar *what);
