/* GcvPair's streaming thread: it waits for the pairer's decisions, and acts on them. */
#pragma once

#include "base/pair/state.h"

gboolean gcv_pair_start_task (GcvPair *self);

/* Posts an error if the stream ended for a cause that no source is left to report. */
void gcv_pair_report_flow (GcvPair *self);
