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

/* Whether input buffers themselves may go downstream, as far as the settings tell. */
gboolean gcv_core_may_pass_input (GcvCore *self);

/* How many of upstream's buffers can be out at once: those @queued, the one under analysis, and, if
 * it @passes them on, those held @downstream. */
guint gcv_count_held_buffers (guint64 queued, gboolean passes, guint downstream);

/* Has upstream negotiate caps and pools again. */
void gcv_core_reconfigure_upstream (GcvCore *self);
