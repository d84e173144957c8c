/* Checks R and T of a file with no schema against its other matrices, and against their names. */
#pragma once

#include "calibration/roles.h"

/* For cameras that T has placed. A wrong sign is an error, and any other doubt a warning. */
gboolean gcv_check_pose (
    GcvReading *reading, GArray *entries, const GcvEntry *const *roles, GError **error);
