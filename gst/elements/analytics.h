/* Our results as GStreamer's standard analytics metadata. */
#pragma once

#include "memory/frame.h"

/* Adds the cut in the region meta on the job's output as an instance segmentation. */
gboolean gcv_analytics_add_regions (GcvJob *job, const GcvFrame *view, GError **error);
