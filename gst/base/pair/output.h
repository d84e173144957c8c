/* What leaves GcvPair for a decision. These run in the task, without the lock. */
#pragma once

#include "base/pair/state.h"

/* Both send what must go ahead, and set *@item to the buffer or the gap to push, if there is one.
 * They return GST_FLOW_ERROR with @error set for a fault. */
GstFlowReturn gcv_pair_process (
    GcvPair *self, GcvDecision *decision, GstMiniObject **item, GError **error);
GstFlowReturn gcv_pair_make_gap (GcvPair *self, const GcvDecision *decision, gboolean paired,
    GstMiniObject **item, GError **error);

/* Sends stream-start, unless that has gone out. */
void gcv_pair_start_stream (GcvPair *self);
void gcv_pair_end_stream (GcvPair *self);
/* While the task is not running. */
void gcv_pair_reset_output (GcvPair *self);
