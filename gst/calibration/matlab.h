/* MATLAB's stereoParameters, which only MATLAB can open. */
#pragma once

#include "calibration/document.h"

/* Refuses @file with the line of MATLAB that exports it. */
gboolean gcv_fail_for_matlab (const GcvNode *file, GError **error);
