/* The queries on GcvPair's pads. */
#pragma once

#include "base/pair/state.h"

gboolean gcv_pair_sink_query (GstPad *pad, GstObject *parent, GstQuery *query);
gboolean gcv_pair_src_query (GstPad *pad, GstObject *parent, GstQuery *query);

/* Asks upstream whether it is live, unless that is known. */
void gcv_pair_learn_latency (GcvPair *self);

/* From the task: has upstream query again if more of its buffers can be held than it was told. */
void gcv_pair_ask_for_buffers (GcvPair *self, GcvPairPad *pad);
