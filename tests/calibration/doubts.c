/* Calibration files that are read, with a warning of what is doubtful in them. */
#include "calibration/samples.h"
#include "support/testing.h"

/* The sample's rig comes out all the same. */
static void
test_mended (void)
{
  static const struct {
    gint sample, file;
    const gchar *before, *after, *warning;
  } cases[] = {
    { OWN_KEYS, 0, "{\"width\": 672, \"height\": 376}", "[376, 672]", "is height and width" },
    { OWN_KEYS, 0, "{\"width\": 672, \"height\": 376}", "[376, 672, 3]", "is height and width" },
    { OWN_KEYS, 0, "\"width\": 672", "\"width\": 1344", "both views side by side" },
    { OWN_KEYS, 0, "\"baseline_mm\": 120", "\"unit\": \"mm\", \"baseline\": 60",
        "a baseline of 60" },
    { OPENCV_YAML, 1, "3.2813836861706977e+02", "-328", "broken rectification" },
    { OPENCV_YAML, 1, "3.2813836861706977e+02", ".nan", "broken rectification" },
    { OPENCV_YAML, 1, "-3.9378313250964347e+03", "-7875", "P2 gives a baseline of 23.99" },
    { OPENCV_YAML, 1, "-3.9378313250964347e+03", "3937.8", "Tx has the other sign in P2" },
    { OPENCV_YAML, 0, "fisheye_model: 0", "fisheye_balance: 0", "4 distortion terms" },
    { OPENCV_YAML, 0, "fisheye_model: 0", "fisheye_scale: 1", "4 distortion terms" },
    { KITTI, 0, "-39.6", "-79.2", "P_rect_01 gives a baseline of 0.24" },
    { VINS, 0, "extrinsic: 0", "extrinsic: 1", "first guess" },
    { MIDDLEBURY, 0, "325.75", "300.5", "centres of cam0 and cam1" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GcvCalibrationParams settings
        = replaced_settings (cases[i].sample, cases[i].file, cases[i].before, cases[i].after);

    settings.size = cases[i].sample == OPENCV_YAML ? "672x376" : NULL;

    g_autoptr (GcvCalibration) calibration = calibration_of (settings);
    assert_warns (calibration, cases[i].warning);
    assert_same_rig (
        calibration->rectification, rectification_of (sample_settings (cases[i].sample)));
  }
}

static void
test_taken_as_it_is (void)
{
  static const struct {
    gint sample;
    const gchar *before, *after, *warning;
  } cases[] = {
    { OPENCV_XML, "-1.2000000000000000e-01", "-0.92", "set calibration-unit" },
    { OPENCV_XML, "-1.2000000000000000e-01", "-0.005", "set calibration-unit" },
    { ORBSLAM_RECTIFIED, "39.6", "39600", "a baseline of 120 m" },
    { ORBSLAM_RECTIFIED, "k1: 0.0", "k1: 0.1", "no second camera" },
    { ZED, "TZ=1", "TZ=60", "leans 26 degrees along the optical axis" },
    { OWN_KEYS, "\"resolution\": {\"width\": 672, \"height\": 376}", "\"window_size\": [1008, 564]",
        "window_size is taken for the picture's size" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GcvCalibration) calibration
        = calibration_of (replaced_settings (cases[i].sample, 0, cases[i].before, cases[i].after));

    assert_warns (calibration, cases[i].warning);
  }
}

static void
test_negative_focal_length_is_replaced (void)
{
  g_autoptr (GString) text = sample_text (OST, 0);

  replace (text, "328.138368617", "-328.138368617");
  replace (text, "-39.378", "39.378");

  GcvCalibrationParams settings = edited_settings (OST, 0, text);
  settings.alpha = -1;

  g_autoptr (GcvCalibration) calibration = calibration_of (settings);
  assert_warns (calibration, "negative focal length");
  assert_same_rig (calibration->rectification, rectification_of (sample_settings (OST)));
}

static void
test_height_first (void)
{
  GcvCalibrationParams settings
      = replaced_settings (OWN_KEYS, 0, "{\"width\": 672, \"height\": 376}", "[376, 672]");
  g_autoptr (GcvCalibration) unsized = NULL;
  g_autoptr (GcvCalibration) upright = NULL;

  assert_ok (unsized = gcv_calibration_load (&settings, 0, 0, &error));
  g_assert_cmpint (unsized->width, ==, RIG_WIDTH);
  assert_ok (upright = gcv_calibration_load (&settings, 376, 672, &error));
  assert_warns (upright, "far from the middle of 376x672");

  settings.size = "672x376";

  g_autoptr (GcvCalibration) confirmed = calibration_of (settings);
  assert_warns (confirmed, NULL);
  assert_same_rig (confirmed->rectification, unsized->rectification);
}

/* Where T and P agree that the first camera is on the right, no sign is in doubt. */
static void
test_swapped_cameras (void)
{
  g_autoptr (GString) text = sample_text (OPENCV_YAML, 1);
  g_autoptr (GError) error = NULL;

  replace (text, "-12.,", "12.,");
  replace (text, "-3.93783", "3.93783");

  GcvCalibrationParams settings = edited_settings (OPENCV_YAML, 1, text);
  g_assert_null (load (settings, &error));
  g_assert_true (g_str_has_suffix (error->message, "Set swap-views=true"));
  settings.swap = TRUE;
  g_assert_cmpfloat (rectification_of (settings).warps[0].lens.pinhole.focal_x, ==, 342.75);
}

void
add_doubt_tests (void)
{
  g_test_add_func ("/calibration/mended", test_mended);
  g_test_add_func ("/calibration/taken-as-it-is", test_taken_as_it_is);
  g_test_add_func ("/calibration/negative-focal-length", test_negative_focal_length_is_replaced);
  g_test_add_func ("/calibration/height-first", test_height_first);
  g_test_add_func ("/calibration/swapped-cameras", test_swapped_cameras);
}
