/* GcvPair's sink pads, which feed the pairer. */
#pragma once

#include "base/pair/state.h"

GcvPairPad *gcv_pair_new_sink_pad (GcvPair *self, gint index);
