/* The files in tests/data/calibration: one made-up rig, in every format. */
#pragma once

#include "rig/calibration.h"

#define RIG_WIDTH 672
#define RIG_HEIGHT 376

typedef struct {
  const gchar *names[2];
  const gchar *unit, *cameras;
} Sample;

enum { OPENCV_XML, OPENCV_YAML, ROS, EUROC, KALIBR, KITTI, ZED, MIDDLEBURY, N_SAMPLES };
extern const Sample samples[N_SAMPLES];

GString *sample_text (gint sample, gint file);
/* Valid until the test ends. Asks for our own rectification. */
GcvCalibrationParams sample_settings (gint sample);
/* The same, with one of the files replaced by @text in a file named "edited". */
GcvCalibrationParams edited_settings (gint sample, gint file, const GString *text);

/* At the rig's size, and without the warnings. */
gboolean load (const GcvCalibrationParams *settings, GcvRectification *result, GError **error);

void add_format_tests (void);
void add_damage_tests (void);
