/* What a GcvCalibration holds. The readers of files make one, and the rectifier uses it. */
#pragma once

#include <gcv/calibration.h>

#include "rig/rig.h"

struct _GcvCalibration {
  gint width, height;
  GcvRectification rectification;
  GStrv warnings;
  /* NULL unless a reader has set it. */
  gchar *description;
};

/* Takes over @warnings. */
GcvCalibration *gcv_calibration_new (
    gint width, gint height, const GcvRectification *rectification, GStrv warnings);
