/* The faults of a rig that show in a single survey. */
#pragma once

#include <gcv/aligner.h>

#include "align/fit.h"
#include "align/survey.h"

/* From the matches that agree with a fit. */
GcvRigFaults gcv_find_range_faults (const GcvAlignerParams *params, const GcvRowMatches *matches);
gdouble gcv_find_highest_disparity (const GcvRowMatches *matches);

/* Why there is no fit, if the reason is not just an empty scene. @level is the survey's. */
GcvRigFaults gcv_find_view_faults (gint level, const GcvCell *cells, gint count);
