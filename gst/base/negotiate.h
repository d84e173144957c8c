/* Agrees on an element's output with downstream. */
#pragma once

#include "base/core.h"

/* Carries the caps of a pad of @direction across the element. */
GstCaps *gcv_core_transform_caps (
    GcvCore *self, GstPadDirection direction, GstCaps *caps, GstCaps *filter);

/* The fixed caps to leave with for a view of @input caps. */
GstCaps *gcv_core_choose_caps (GcvCore *self, GstCaps *input, GError **error);

/* Takes up the active `output` if it can, for a view of @input caps. Returns whether it changed. */
gboolean gcv_core_update_output (GcvCore *self, GstCaps *input);
