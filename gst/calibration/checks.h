/* Whether a rig that has been read is one that can exist and be matched. */
#pragma once

#include "calibration/formats.h"

/* Also warns of a unit that is ignored, and of one that seems to have been forgotten. */
gboolean gcv_convert_to_metres (
    GcvReading *reading, const GcvFormat *format, const gchar *given_unit, GError **error);

/* For cameras that @swapped has exchanged already. */
gboolean gcv_check_placement (
    GcvReading *reading, const GcvFormat *format, gboolean swapped, GError **error);
