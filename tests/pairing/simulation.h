/* Plays the chaos test's schedules to a pairer, with simulated threads on a machine whose load the
 * seed decides. The same referee judges them. */
#pragma once

#include "chaos/journal.h"

/* Takes a Range. */
void test_chaos (gconstpointer range);
