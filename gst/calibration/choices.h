/* What the user has chosen in the properties beside a calibration's path. */
#pragma once

#include <gcv/calibration.h>

#include "calibration/formats.h"

/* Puts calibration-size, calibration-cameras and calibration-keys into @reading. */
gboolean gcv_parse_choices (
    const GcvCalibrationParams *params, GcvReading *reading, GError **error);
/* Metres, or 0 with @error set. */
gdouble gcv_parse_unit (const gchar *text, GError **error);
