/* What sound calibration files read as, however they were saved. */
#include "calibration/samples.h"
#include "support/testing.h"

static GcvRectification
rectification_of (GcvCalibrationParams settings)
{
  GcvRectification result;

  assert_ok (load (&settings, &result, &error));
  return result;
}

static void
assert_cameras_equal (GcvCamera actual, GcvCamera expected)
{
  g_assert_cmpfloat_with_epsilon (actual.focal_x, expected.focal_x, 1e-5);
  g_assert_cmpfloat_with_epsilon (actual.focal_y, expected.focal_y, 1e-5);
  g_assert_cmpfloat_with_epsilon (actual.center_x, expected.center_x, 1e-5);
  g_assert_cmpfloat_with_epsilon (actual.center_y, expected.center_y, 1e-5);
  g_assert_cmpfloat_with_epsilon (actual.baseline, expected.baseline, 1e-9);
  g_assert_cmpfloat_with_epsilon (actual.disparity_offset, expected.disparity_offset, 1e-9);
}

static void
assert_same_rig (GcvRectification actual, GcvRectification expected)
{
  assert_cameras_equal (actual.camera, expected.camera);
  for (gint side = 0; side < 2; side++) {
    const GcvWarp *a = &actual.warps[side], *b = &expected.warps[side];

    g_assert_cmpmem (
        &a->lens.pinhole, sizeof a->lens.pinhole, &b->lens.pinhole, sizeof b->lens.pinhole);
    g_assert_cmpmem (a->lens.distortion, sizeof a->lens.distortion, b->lens.distortion,
        sizeof b->lens.distortion);
    g_assert_cmpfloat (gcv_matrix_deviation (gcv_matrix_multiply (
                           a->to_rectified, gcv_matrix_transpose (b->to_rectified))),
        <, 1e-8);
  }
}

static void
test_formats_agree (void)
{
  const GcvRectification expected = rectification_of (sample_settings (OPENCV_XML));
  GcvCalibrationParams reversed = sample_settings (OPENCV_YAML);

  g_assert_true (expected.needs_warps);
  g_assert_cmpfloat_with_epsilon (expected.camera.baseline, 0.1200052082, 1e-9);
  g_assert_cmpfloat (expected.warps[1].lens.pinhole.center_y, ==, 185.75);
  g_assert_cmpfloat (expected.warps[1].lens.distortion[2], ==, -0.00075);
  for (gint sample = 0; sample < MIDDLEBURY; sample++)
    assert_same_rig (rectification_of (sample_settings (sample)), expected);

  reversed.path = reversed.extra_path;
  reversed.extra_path = sample_settings (OPENCV_YAML).path;
  reversed.unit = "10 mm";
  assert_same_rig (rectification_of (reversed), expected);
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
    { OPENCV_XML, 672, 376, "336x188", "calibration-size is ignored", 340.5, 338.25 },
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
    g_assert_cmpuint (g_strv_length (calibration->warnings), ==, cases[i].warning != NULL);
    if (cases[i].warning)
      assert_says (gcv_calibration_get_warnings (calibration)[0], cases[i].warning);
    if (cases[i].sample == MIDDLEBURY)
      assert_cameras_equal (*gcv_calibration_get_camera (calibration),
          (GcvCamera){ 125, 125, 74.75, 47.125, 0.16, 6.3125 });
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

typedef enum { CRLF, MARK, SPACES, COMMENTS, NO_LAST_NEWLINE, UTF16, N_HABITS } Habit;

static void
resave (GString *text, gint sample, Habit habit)
{
  gsize size = 0;

  if (habit == CRLF || habit == SPACES)
    g_string_replace (text, "\n", habit == CRLF ? "\r\n" : "  \n", 0);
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
    for (gint file = 0; file < 2 && samples[sample].names[file]; file++)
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
  g_test_add_func ("/calibration/swapped-files", test_swapped_files);
  g_test_add_func ("/calibration/opencv-edited-by-hand", test_opencv_edited_by_hand);
  g_test_add_func (
      "/calibration/rectification-for-another-size", test_rectification_for_another_size);
  g_test_add_func ("/calibration/sizes", test_sizes);
  g_test_add_func ("/calibration/calibrated-size", test_calibrated_size);
  g_test_add_func ("/calibration/unit-warnings", test_unit_warnings);
  g_test_add_func ("/calibration/as-users-save-them", test_as_users_save_them);
}
