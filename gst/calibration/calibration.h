/* Loading a rig's calibration files, beyond what is public. */
#pragma once

#include <gcv/calibration.h>

/* The size of view that the rig was calibrated at, if that is known. Unlike loading, this succeeds
 * for a rig that cannot be rectified, whose error can then be reported at that size. */
gboolean gcv_calibration_read_size (const GcvCalibrationParams *params, gint *width, gint *height);
