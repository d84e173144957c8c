/* The course of a frame: a buffer to leave in, analysis, drawing and statistics. */
#pragma once

#include "base/core.h"

/* Once the output's caps are set, and before each frame: moves the element to another CUDA context
 * if the frames call for that. It then has no engines. */
gboolean gcv_core_follow_memory (GcvCore *self, const GcvFrame *view, GError **error);

/* Takes @input, a reference to the buffer of @views[0]; that of @views[1] may be NULL. Returns
 * GST_FLOW_ERROR with @error set for a fault. */
GstFlowReturn gcv_core_process (
    GcvCore *self, GstBuffer *input, GcvFrame views[2], GstBuffer **buffer, GError **error);
