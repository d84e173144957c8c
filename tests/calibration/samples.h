/* The files in tests/data/calibration: one made-up rig, in every format. */
#pragma once

#include "rig/calibration.h"

#define RIG_WIDTH 672
#define RIG_HEIGHT 376

typedef struct {
  const gchar *names[2];
  const gchar *unit, *size, *cameras;
  /* The files that the first one names. */
  const gchar *beside[2];
} Sample;

enum {
  OPENCV_XML,
  OPENCV_YAML,
  ROS,
  EUROC,
  KALIBR,
  KITTI,
  ZED,
  OWN_KEYS,
  NUMPY,
  OST,
  ROS_ECHO,
  OPENVINS,
  ORBSLAM,
  VINS,
  BASALT,
  DEPTHAI,
  /* From here on, the views are rectified already. */
  MIDDLEBURY,
  ORBSLAM_RECTIFIED,
  KITTI_OBJECT,
  N_SAMPLES
};
extern const Sample samples[N_SAMPLES];

GString *read_data_file (const gchar *name);
/* Returns its path. Edited files lie in the same folder. */
const gchar *write_scratch_file (const gchar *name, const GString *text);
/* g_test_run(), with a folder for those files. */
gint run_with_scratch_folder (void);
/* There must be a @before. */
void replace (GString *text, const gchar *before, const gchar *after);

GString *sample_text (gint sample, gint file);
/* Valid until the test ends. Asks for our own rectification. */
GcvCalibrationParams sample_settings (gint sample);
/* The same, with one of the files replaced by @text in a file named "edited". */
GcvCalibrationParams edited_settings (gint sample, gint file, const GString *text);

/* The same, with each @before replaced by @after. */
GcvCalibrationParams replaced_settings (
    gint sample, gint file, const gchar *before, const gchar *after);
/* Settings for a file of only @text. */
GcvCalibrationParams text_settings (const gchar *text);

/* These load at the rig's size. The last two must succeed. */
GcvCalibration *load (GcvCalibrationParams settings, GError **error);

GcvCalibration *calibration_of (GcvCalibrationParams settings);
GcvRectification rectification_of (GcvCalibrationParams settings);

gboolean is_same_camera (GcvCamera actual, GcvCamera expected);
gboolean is_same_rig (GcvRectification actual, GcvRectification expected);
#define assert_same_rig(actual, expected) g_assert_true (is_same_rig (actual, expected))
/* There must be one warning, which has @words; or none, if that is NULL. */
void assert_warns (const GcvCalibration *calibration, const gchar *words);
void assert_refused (
    GcvCalibrationParams settings, const gchar *file, const gchar *cause, const gchar *remedy);

void add_format_tests (void);
void add_key_tests (void);
void add_lens_tests (void);
void add_numpy_tests (void);
void add_doubt_tests (void);
void add_refusal_tests (void);
void add_damage_tests (void);
void add_public_case_tests (void);
