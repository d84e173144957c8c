/* Seeks through GcvPair: both sources move, or neither does. */
#pragma once

#include "base/pair/state.h"

/* Takes @event. */
gboolean gcv_pair_seek (GcvPair *self, GstEvent *event);
