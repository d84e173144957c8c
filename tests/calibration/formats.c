/* What sound calibration files read as, however they were saved. */
#include "calibration/samples.h"
#include "support/testing.h"

static void
test_formats_agree (void)
{
  const GcvRectification expected = rectification_of (sample_settings (OPENCV_XML));
  GcvCalibrationParams reversed = sample_settings (OPENCV_YAML);

  g_assert_true (expected.needs_warps);
  g_assert_cmpfloat_with_epsilon (expected.camera.baseline, 0.1200052082, 1e-9);
  g_assert_cmpfloat (expected.warps[1].lens.pinhole.center_y, ==, 185.75);
  g_assert_cmpfloat (expected.warps[1].lens.distortion[2], ==, -0.00075);
  for (gint sample = 0; sample < MIDDLEBURY; sample++) {
    g_autoptr (GcvCalibration) calibration = calibration_of (sample_settings (sample));

    assert_same_rig (calibration->rectification, expected);
    assert_warns (calibration, sample == OPENCV_YAML ? "states no picture size" : NULL);
  }

  reversed.path = reversed.extra_path;
  reversed.extra_path = sample_settings (OPENCV_YAML).path;
  reversed.unit = "10 mm";
  assert_same_rig (rectification_of (reversed), expected);
}

static void
test_rectified_views (void)
{
  static const struct {
    gint sample;
    const gchar *before, *after, *cameras;
    gdouble baseline;
  } cases[] = {
    { ORBSLAM_RECTIFIED, "bf", "bf", NULL, 0.12 },
    { ORBSLAM_RECTIFIED, "Camera.bf: 39.6", "Camera.type: \"Rectified\"\nStereo.b: 0.05", NULL,
        0.05 },
    { KITTI_OBJECT, "P0", "P0", NULL, 0.12 },
    { KITTI_OBJECT, "P0", "P0", "2,3", 0.15 },
    /* As the tracking benchmark has it. */
    { KITTI_OBJECT, "R0_rect:", "R_rect", NULL, 0.12 },
  };
  GcvCalibrationParams unlabelled
      = text_settings ("330 0 320 0 0 330 190 0 0 0 1 0\n330 0 320 -39.6 0 330 190 0 0 0 1 0\n");

  unlabelled.size = "672x376";
  assert_same_rig (
      rectification_of (unlabelled), rectification_of (sample_settings (KITTI_OBJECT)));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GcvCalibrationParams settings
        = replaced_settings (cases[i].sample, 0, cases[i].before, cases[i].after);

    settings.cameras = cases[i].cameras;

    g_autoptr (GcvCalibration) calibration = calibration_of (settings);
    assert_warns (calibration, NULL);
    g_assert_true (gcv_calibration_is_rectified (calibration));
    g_assert_true (is_same_camera (*gcv_calibration_get_camera (calibration),
        (GcvCamera){ 330, 330, 320, 190, cases[i].baseline, 0 }));
  }
}

static void
test_other_spellings (void)
{
  static const struct {
    gint sample;
    const gchar *before, *after;
  } cases[] = {
    { KALIBR, "pinhole", "PINHOLE" },
    { ROS, "plumb_bob", "PLUMB_BOB" },
    /* KITTI-360 */
    { KITTI, "190.5 0 0 1", "190.5 0 0 0" },
    { DEPTHAI, "\"cameraType\": 0", "// A comment\n\"cameraType\": 0.0" },
    { ZED, "=120", " = \"120\"" },
    { BASALT, "  ", "\t" },
    { OWN_KEYS, "\n", "" },
    { OWN_KEYS, ": ", ":" },
    { OWN_KEYS, "left_camera", "wide_angle_left" },
    { OWN_KEYS, "{\"width\": 672, \"height\": 376}", "[672, 376, 0, 0]" },
    { OWN_KEYS, "\"baseline_mm\": 120", "\"unit\": \"millimeters\", \"baseline_error_mm\": 2" },
    { OWN_KEYS, "\"board_size\"", "\"camera_model\": \"IMX219 fisheye\", \"board_size\"" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GcvCalibration) calibration
        = calibration_of (replaced_settings (cases[i].sample, 0, cases[i].before, cases[i].after));

    assert_warns (calibration, NULL);
    assert_same_rig (calibration->rectification, rectification_of (sample_settings (ROS)));
  }
}

static GcvCalibrationParams
both_echoes_with (const gchar *before, const gchar *after)
{
  GcvCalibrationParams settings = replaced_settings (ROS_ECHO, 0, before, after);
  g_autoptr (GString) right = sample_text (ROS_ECHO, 1);

  replace (right, before, after);
  settings.extra_path = write_scratch_file ("right", right);
  settings.alpha = -1;
  return settings;
}

static void
test_roi_and_binning (void)
{
  static const gchar whole[]
      = "0\nbinning_y: 0\nroi:\n  x_offset: 0\n  y_offset: 0\n  height: 0\n  width: 0";
  static const struct {
    gint binning, view_width, view_height;
    const gchar *warning;
    /* Of the left lens. */
    gdouble scale, center_x, center_y;
  } cases[] = {
    { 1, 336, 188, NULL, 1, 238.25, 140.5 },
    { 2, 168, 94, NULL, 0.5, 118.875, 70 },
    { 1, 672, 376, "roi, which is ignored", 1, 338.25, 190.5 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *part = g_strdup_printf (
        "%d\nbinning_y: %d\nroi: {x_offset: 100, y_offset: 50, height: 188, width: 336}\nother:",
        cases[i].binning, cases[i].binning);
    const GcvCalibrationParams settings = both_echoes_with (whole, part);
    g_autoptr (GcvCalibration) calibration = NULL;

    assert_ok (calibration
        = gcv_calibration_load (&settings, cases[i].view_width, cases[i].view_height, &error));
    assert_warns (calibration, cases[i].warning);

    const GcvPinhole *lens = &calibration->rectification.warps->lens.pinhole;
    g_assert_cmpfloat (lens->focal_x, ==, 340.5 * cases[i].scale);
    g_assert_cmpfloat (lens->center_x, ==, cases[i].center_x);
    g_assert_cmpfloat (lens->center_y, ==, cases[i].center_y);
    g_assert_cmpfloat (
        gcv_calibration_get_camera (calibration)->focal_x, ==, 328.138368617 * cases[i].scale);
  }
}

static void
test_empty_distortion (void)
{
  g_autoptr (GcvCalibration) calibration = calibration_of (
      replaced_settings (ROS_ECHO, 0, "[-0.17, 0.025, 0.0005, -0.00025, 0]", "[]"));

  assert_warns (calibration, NULL);
  g_assert_true (gcv_lens_is_ideal (&calibration->rectification.warps[0].lens));
  g_assert_false (gcv_lens_is_ideal (&calibration->rectification.warps[1].lens));
}

static void
test_stored_rectification (void)
{
  /* The second has new camera matrices in place of projections. */
  static const gchar *const shifts[] = { "-3.9378313250964347e+03", "0." };

  for (gsize i = 0; i < G_N_ELEMENTS (shifts); i++) {
    GcvCalibrationParams settings = replaced_settings (OPENCV_YAML, 1, shifts[0], shifts[i]);

    settings.alpha = -1;
    g_assert_cmpfloat (rectification_of (settings).camera.focal_x, ==, 3.2813836861706977e+02);
  }
}

static void
test_swapped_files (void)
{
  const GcvCalibrationParams ros = sample_settings (ROS);
  GcvCalibrationParams kalibr = sample_settings (KALIBR);

  assert_same_rig (rectification_of ((GcvCalibrationParams){
                       .path = ros.extra_path, .extra_path = ros.path, .swap = TRUE }),
      rectification_of (ros));
  kalibr.cameras = "2,0";
  kalibr.swap = TRUE;
  assert_same_rig (rectification_of (kalibr), rectification_of (ros));
}

static void
test_sizes (void)
{
  static const struct {
    gint sample, width, height;
    const gchar *size, *warning;
    /* Of the left lens. */
    gdouble focal_x, center_x;
  } cases[] = {
    { OPENCV_XML, 336, 188, NULL, NULL, 170.25, 168.875 },
    { OPENCV_XML, 640, 400, "640x400", NULL, 340.5, 338.25 },
    { OPENCV_XML, 672, 376, "336x188", "far from the middle", 681, 677 },
    { OPENCV_YAML, 700, 400, NULL, "states no picture size", 340.5, 338.25 },
    { OPENCV_YAML, 1344, 752, "672x376", NULL, 681, 677 },
    { ZED, 1280, 720, NULL, NULL, 681, 644.5 },
    { ZED, 640, 360, NULL, "that of 1280x720 is scaled", 340.5, 322 },
    { ZED, 640, 360, "1280x720", NULL, 340.5, 322 },
    { KITTI, 640, 320, NULL, NULL, 330, 320 },
    { MIDDLEBURY, 168, 94, NULL, NULL, 125, 74.75 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GcvCalibration) calibration = NULL;
    GcvCalibrationParams settings = sample_settings (cases[i].sample);

    settings.size = cases[i].size;
    assert_ok (
        calibration = gcv_calibration_load (&settings, cases[i].width, cases[i].height, &error));
    g_assert_cmpfloat (
        calibration->rectification.warps->lens.pinhole.focal_x, ==, cases[i].focal_x);
    g_assert_cmpfloat (
        calibration->rectification.warps->lens.pinhole.center_x, ==, cases[i].center_x);
    g_assert_cmpint (gcv_calibration_is_rectified (calibration), ==,
        cases[i].sample == KITTI || cases[i].sample == MIDDLEBURY);
    assert_warns (calibration, cases[i].warning);
    if (cases[i].sample == MIDDLEBURY)
      g_assert_true (is_same_camera (*gcv_calibration_get_camera (calibration),
          (GcvCamera){ 125, 125, 74.75, 47.125, 0.16, 6.3125 }));
  }
}

static void
test_calibrated_size (void)
{
  static const struct {
    gint sample;
    const gchar *size;
    gint width, height;
  } cases[] = {
    { OPENCV_XML, NULL, RIG_WIDTH, RIG_HEIGHT },
    { OPENCV_YAML, "672x376", RIG_WIDTH, RIG_HEIGHT },
    { ZED, NULL, 1280, 720 },
    { ZED, "672x376", RIG_WIDTH, RIG_HEIGHT },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GcvCalibrationParams settings = sample_settings (cases[i].sample);
    g_autoptr (GcvCalibration) unsized = NULL;
    g_autoptr (GcvCalibration) sized = NULL;
    gint width = 0, height = 0;

    settings.size = cases[i].size;
    assert_ok (unsized = gcv_calibration_load (&settings, 0, 0, &error));
    assert_ok (sized = gcv_calibration_load (&settings, cases[i].width, cases[i].height, &error));
    gcv_calibration_get_size (unsized, &width, &height);
    g_assert_cmpint (width, ==, cases[i].width);
    g_assert_cmpint (height, ==, cases[i].height);
    g_assert_null (gcv_calibration_get_warnings (unsized)[0]);
    assert_same_rig (unsized->rectification, sized->rectification);
  }
}

/* As a ZED X. */
static void
test_zed_without_hd (void)
{
  const GcvCalibrationParams settings = replaced_settings (ZED, 0, "_HD", "_FHD");
  g_autoptr (GcvCalibration) unsized = NULL;
  g_autoptr (GcvCalibration) scaled = NULL;

  assert_ok (unsized = gcv_calibration_load (&settings, 0, 0, &error));
  g_assert_cmpint (unsized->width, ==, 1920);
  assert_ok (scaled = gcv_calibration_load (&settings, 1280, 720, &error));
  assert_warns (scaled, "that of 1920x1080 is scaled");
  g_assert_cmpfloat_with_epsilon (scaled->rectification.warps->lens.pinhole.focal_x, 454, 1e-9);
}

static void
test_unit_warnings (void)
{
  for (gint sample = OPENCV_YAML; sample <= ROS; sample++) {
    g_autoptr (GcvCalibration) calibration = NULL;
    GcvCalibrationParams settings = sample_settings (sample);

    settings.unit = sample == ROS ? "mm" : NULL;
    assert_ok (calibration = gcv_calibration_load (&settings, RIG_WIDTH, RIG_HEIGHT, &error));
    assert_says (gcv_calibration_get_warnings (calibration)[0],
        sample == ROS ? "calibration-unit is ignored" : "baseline is 12 m");
    g_assert_cmpfloat_with_epsilon (
        gcv_calibration_get_camera (calibration)->baseline, sample == ROS ? 0.12 : 12, 0.001);
  }
}

/* As in ORB-SLAM's settings. */
static void
test_opencv_edited_by_hand (void)
{
  g_autoptr (GString) text = sample_text (OPENCV_YAML, 0);
  g_autoptr (GcvCalibration) calibration = NULL;

  g_string_replace (text, "fisheye_model: 0",
      "camera_name: rig\n\t\n\t# size\nLEFT.width:672\nLEFT.height:376", 0);
  g_string_replace (text, "data: [", "data:[", 0);
  g_string_replace (text, "M1", "LEFT.K", 0);
  g_string_replace (text, "D2", "RIGHT.D", 0);

  const GcvCalibrationParams settings = edited_settings (OPENCV_YAML, 0, text);
  assert_ok (calibration = gcv_calibration_load (&settings, RIG_WIDTH, RIG_HEIGHT, &error));
  assert_same_rig (calibration->rectification, rectification_of (sample_settings (ROS)));
  g_assert_cmpuint (g_strv_length (calibration->warnings), ==, 1);
  assert_says (gcv_calibration_get_warnings (calibration)[0], "fisheye_model");
}

static void
test_rectification_for_another_size (void)
{
  g_autoptr (GString) left = sample_text (ROS, 0);

  g_assert_cmpuint (g_string_replace (left, ", 332.35", ", 664.35", 0), ==, 1);

  GcvCalibrationParams settings = edited_settings (ROS, 0, left);
  settings.alpha = -1;
  assert_same_rig (rectification_of (settings), rectification_of (sample_settings (ROS)));
}

typedef enum {
  CRLF,
  CR,
  NO_BREAK_SPACES,
  MARK,
  SPACES,
  COMMENTS,
  NO_LAST_NEWLINE,
  UTF16,
  N_HABITS
} Habit;

static void
resave (GString *text, gint sample, Habit habit)
{
  gsize size = 0;

  if (habit == CRLF || habit == SPACES)
    g_string_replace (text, "\n", habit == CRLF ? "\r\n" : "  \n", 0);
  if (habit == CR)
    g_strdelimit (text->str, "\n", '\r');
  if (habit == NO_BREAK_SPACES)
    g_string_replace (text, " ", "\xc2\xa0", 0);
  if (habit == COMMENTS && sample == OPENCV_XML)
    g_string_replace (text, "\n", "\n<!-- R=1 \xb0 -->", 0);
  if (habit == COMMENTS && sample != OPENCV_XML) {
    g_string_replace (text, "\n", sample == ZED ? " ; fx=1\n# [a]\n" : " # R: [1; \xb0\n", 0);
    g_string_prepend (text, "# baseline=2\n\n");
  }
  if (habit == NO_LAST_NEWLINE || habit == UTF16)
    g_string_truncate (text, text->len - 1);
  if (habit == MARK || habit == UTF16)
    g_string_prepend_unichar (text, 0xfeff);
  if (habit == UTF16) {
    g_autofree gchar *wide = g_convert (text->str, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
    g_string_append_len (g_string_truncate (text, 0), wide, (gssize) size);
  }
}

static void
test_as_users_save_them (void)
{
  for (gint sample = 0; sample < N_SAMPLES; sample++)
    for (gint file = 0; file < 2 && sample != NUMPY && samples[sample].names[file]; file++)
      for (Habit habit = 0; habit < N_HABITS; habit++) {
        g_autoptr (GString) text = sample_text (sample, file);

        resave (text, sample, habit);
        assert_same_rig (rectification_of (edited_settings (sample, file, text)),
            rectification_of (sample_settings (sample)));
      }
}

void
add_format_tests (void)
{
  g_test_add_func ("/calibration/formats-agree", test_formats_agree);
  g_test_add_func ("/calibration/rectified-views", test_rectified_views);
  g_test_add_func ("/calibration/other-spellings", test_other_spellings);
  g_test_add_func ("/calibration/roi-and-binning", test_roi_and_binning);
  g_test_add_func ("/calibration/empty-distortion", test_empty_distortion);
  g_test_add_func ("/calibration/stored-rectification", test_stored_rectification);
  g_test_add_func ("/calibration/zed-without-hd", test_zed_without_hd);
  g_test_add_func ("/calibration/swapped-files", test_swapped_files);
  g_test_add_func ("/calibration/opencv-edited-by-hand", test_opencv_edited_by_hand);
  g_test_add_func (
      "/calibration/rectification-for-another-size", test_rectification_for_another_size);
  g_test_add_func ("/calibration/sizes", test_sizes);
  g_test_add_func ("/calibration/calibrated-size", test_calibrated_size);
  g_test_add_func ("/calibration/unit-warnings", test_unit_warnings);
  g_test_add_func ("/calibration/as-users-save-them", test_as_users_save_them);
}
