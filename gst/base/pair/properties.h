/* GcvPair's properties and its signal. */
#pragma once

#include "base/pair/state.h"

void gcv_pair_install_properties (GcvPairClass *klass);

/* Hands the properties to the pairer. */
void gcv_pair_apply_settings (GcvPair *self);

void gcv_pair_emit_selected (GcvPair *self, GstBuffer *output);
