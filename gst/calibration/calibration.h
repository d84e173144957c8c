/* From a rig's calibration files to the rectification of its frames. */
#pragma once

#include "rig/rig.h"

/* cudasgm's properties. The strings but the first may be NULL. */
typedef struct {
  const gchar *path, *extra_path;
  const gchar *unit, *size, *cameras;
  gdouble alpha;
  gboolean swap;
} GcvCalibrationSettings;

/* The size of view that the rig was calibrated at, if that is known. */
gboolean gcv_calibration_get_size (
    const GcvCalibrationSettings *settings, gint *width, gint *height);

/* For views of @width by @height. Adds a sentence to @warnings for whatever it had to assume. */
gboolean gcv_calibration_load (const GcvCalibrationSettings *settings, gint width, gint height,
    GcvRectification *result, GPtrArray *warnings, GError **error);
