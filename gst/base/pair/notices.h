/* What GcvPair tells the application of its streams. */
#pragma once

#include "base/pair/state.h"

/* From the task, without the lock. */
void gcv_pair_post_notice (GcvPair *self, const GcvDecision *decision);
