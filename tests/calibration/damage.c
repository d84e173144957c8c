/* Calibration files that must be refused, and random damage that must not crash the readers. */
#include <math.h>

#include "calibration/file.h"
#include "calibration/samples.h"
#include "support/testing.h"

static void
assert_refused (
    GcvCalibrationParams settings, const gchar *file, const gchar *cause, const gchar *remedy)
{
  g_autoptr (GError) error = NULL;
  GcvRectification result;

  if (load (&settings, &result, &error))
    g_error ("Not refused: %s", cause);
  assert_says (error->message, file);
  assert_says (error->message, cause);
  assert_says (error->message, remedy);
}

static void
test_wrong_contents (void)
{
  static const struct {
    gint sample, file;
    const gchar *before, *after, *cause, *remedy;
  } cases[] = {
    { OPENCV_XML, 0, "</opencv_storage>", "", "cut off", "Copy it again" },
    { OPENCV_XML, 0, "D2", "X2", "has no D2", "export it anew" },
    { OPENCV_XML, 0, ">376<", ">480<", "672x480 pictures, but each view is 672x376",
        "calibrate at this one" },
    { OPENCV_XML, 0, ">376<", ">0<", "672 x 0", "Correct it" },
    { OPENCV_YAML, 0, "D2:", "D1:", "D1 appears twice", "Remove" },
    { ROS, 0, "plumb_bob", "omni", "distortion_model is \"omni\"", "equidistant" },
    { ROS, 0, "[340.5, 0, 338.25, 0, 341.25, 190.5, 0, 0,",
        "[340.5, 0, 0, 0, 341.25, 0, 338.25, 190.5,", "last row", "transpose" },
    { ROS, 0, "[340.5,", "[0,", "focal length of 0", "Calibrate it" },
    { ROS, 1, "0.0003, 0]", "0.0003, .nan]", "\".nan\"", "Correct it" },
    { EUROC, 1, ", 0.0003]", "]", "holds 3 numbers, but needs at least 4", "correct it" },
    { EUROC, 0, "data: [", "data: [1", "T_BS holds no rotation", "Export it anew" },
    { KALIBR, 0, "pinhole", "ds", "cam0/camera_model is \"ds\"", "pinhole-equi" },
    { KALIBR, 0, "cam2", "imu", "has no cam2", "calibration-cameras" },
    { KALIBR, 0, "  intrinsics", "  other", "cam0 has no intrinsics", "export it anew" },
    { KITTI, 0, "T_01: -0.12 0.0005 0.001", "T_01: 0 0 0", "zero baseline", "stereo pair" },
    { KITTI, 0, "T_01: -0.12", "T_01: 0.12", "cameras swapped", "swap-views=true" },
    { KITTI, 0, "T_01: -0.12 0.0005", "T_01: 0.0005 -0.12", "vertical rig", "videoflip" },
    { ZED, 0, "TZ=1", "TZ=500", "not side by side", "Calibrate again" },
    { ZED, 0, "CV_VGA=0.02", "CV_VGA=2", "turned the same way", "Calibrate again" },
    { ZED, 0, "fx=340.5", "fx=340,5", "LEFT_CAM_VGA/fx holds \"340,5\"", "point" },
    { ZED, 0, "RZ_VGA", "other", "STEREO has no RZ_VGA", "cut off" },
    { MIDDLEBURY, 0, "baseline=160", "baseline=0", "zero baseline", "stereo pair" },
    { MIDDLEBURY, 0, "doffs=", "doffs ", "key=value", "correct it" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GString) text = sample_text (cases[i].sample, cases[i].file);

    g_assert_cmpuint (g_string_replace (text, cases[i].before, cases[i].after, 0), >, 0);
    assert_refused (edited_settings (cases[i].sample, cases[i].file, text), "edited",
        cases[i].cause, cases[i].remedy);
  }
}

static void
test_wrong_settings (void)
{
  const gchar *ros = sample_settings (ROS).path, *zed = sample_settings (ZED).path,
              *intrinsics = sample_settings (OPENCV_YAML).path;
  const struct {
    GcvCalibrationParams settings;
    const gchar *file, *cause, *remedy;
  } cases[] = {
    { { .path = "/no/such\xff.yaml" }, "/no/such", "No such file", "Check the path" },
    { { .path = g_test_get_dir (G_TEST_DIST) }, "tests", "directory", "Check the path" },
    { { .path = "/dev/null" }, "/dev/null", "no known kind", "Kalibr" },
    { { .path = "/dev/zero" }, "/dev/zero", "over 1 MiB", "without maps" },
    { { .path = g_test_get_filename (G_TEST_DIST, "data", "side-by-side.mp4", NULL) }, ".mp4",
        "no known kind", "OpenCV" },
    { { .path = ros }, "ros-left", "one camera", "calibration-extra" },
    { { .path = ros, .extra_path = ros }, "ros-left", "zero baseline", "own file" },
    { { .path = ros, .extra_path = zed }, "zed.conf", "the first is from ROS", "one calibration" },
    { { .path = zed, .extra_path = ros }, "zed.conf", "no second file", "Unset" },
    { { .path = intrinsics }, "intrinsics.yml", "no extrinsics", "calibration-extra" },
    { { .path = zed, .swap = TRUE }, "zed.conf", "now swapped", "swap-views=false" },
    { { .path = zed, .cameras = "0,1" }, "zed.conf", "does not number", "Unset" },
    { { .path = zed, .cameras = "1,1" }, "calibration-cameras", "\"1,1\"", "2,3" },
    { { .path = zed, .size = "720p" }, "calibration-size", "\"720p\"", "1280x720" },
    { { .path = zed, .unit = "2,5cm" }, "calibration-unit", "\"2,5cm\"", "24.5mm" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refused (cases[i].settings, cases[i].file, cases[i].cause, cases[i].remedy);
}

static void
test_wrong_arguments (void)
{
  GcvCalibrationParams params = GCV_CALIBRATION_PARAMS_INIT;

  assert_fails (gcv_calibration_load (NULL, 0, 0, &error), GCV_ERROR_SETTINGS, "not initialised");
  assert_fails (gcv_calibration_load (&params, 0, 0, &error), GCV_ERROR_SETTINGS, "path is NULL");
  params = sample_settings (OPENCV_YAML);
  assert_fails (
      gcv_calibration_load (&params, 0, 0, &error), GCV_ERROR_SETTINGS, "states no picture size");
  assert_fails (
      gcv_calibration_load (&params, RIG_WIDTH, 0, &error), GCV_ERROR_SETTINGS, "height is 0");
  params.alpha = NAN;
  assert_fails (gcv_calibration_load (&params, RIG_WIDTH, RIG_HEIGHT, &error), GCV_ERROR_SETTINGS,
      "rectify-alpha is nan");
}

static void
test_nesting (void)
{
  static const gchar *const openers[] = { "[", "{a: ", "- ", "<a>" };

  for (gsize i = 0; i < G_N_ELEMENTS (openers); i++) {
    g_autoptr (GString) text = g_string_new (NULL);

    while (text->len < GCV_MAX_FILE_SIZE - 8)
      g_string_append (text, openers[i]);
    assert_refused (
        edited_settings (KITTI, 0, text), "edited", "nested over 32", "parameters alone");
  }
  for (gint depth = GCV_MAX_NESTING; depth <= GCV_MAX_NESTING + 1; depth++) {
    g_autoptr (GString) text = g_string_append (sample_text (KITTI, 0), "deep: ");
    GcvRectification result;

    for (gint i = 0; i < 2 * (depth - 1); i++)
      g_string_append_c (text, i < depth - 1 ? '[' : ']');

    const GcvCalibrationParams settings = edited_settings (KITTI, 0, text);
    g_assert_cmpint (load (&settings, &result, NULL), ==, depth == GCV_MAX_NESTING);
  }
}

/* Only what is left of a number, or lacks nothing but optional keys, can pass. */
static void
test_every_cut (void)
{
  for (gint sample = 0; sample < N_SAMPLES; sample++)
    for (gint file = 0; file < 2 && samples[sample].names[file]; file++) {
      g_autoptr (GString) text = sample_text (sample, file);
      GcvCalibrationParams settings = sample_settings (sample);
      GcvRectification whole, result;

      assert_ok (load (&settings, &whole, &error));
      while (text->len > 0) {
        const gchar cut = text->str[text->len - 1];
        g_autoptr (GError) error = NULL;

        settings = edited_settings (sample, file, g_string_truncate (text, text->len - 1));
        if (!load (&settings, &result, &error))
          assert_says (error->message, "edited");
        else if (sample != ZED || cut == '\n')
          g_assert_cmpfloat (result.camera.focal_x * result.camera.baseline, ==,
              whole.camera.focal_x * whole.camera.baseline);
      }
    }
}

static void
mutate (GRand *random, GString *text)
{
  static const gchar *const pieces[] = { "[", "]", "{", "}", ": ", "\n", "- ", "? ", "&a ", "*a",
    "*id001", "<a>", "</a>", "<!--", "=", "#", ";", "\"", "-", "0", "9999999", "e9", "e-300", "nan",
    "\xff", "---\n", "!!", "[.]\n", "data: " };
  const gint at = between (random, 0, (gint) text->len), longest = PICK (random, 2, 60);
  const gint length = between (random, 0, MIN (longest, (gint) text->len - at));

  switch (between (random, 0, 3)) {
    case 0:
      g_string_erase (text, at, length);
      break;
    case 1:
      g_string_insert_len (text, between (random, 0, (gint) text->len), text->str + at, length);
      break;
    case 2:
      g_string_insert_c (text, at, (gchar) between (random, 0, 255));
      break;
    default:
      g_string_insert (text, at, pieces[between (random, 0, G_N_ELEMENTS (pieces) - 1)]);
  }
}

static void
test_fuzz (void)
{
  for (gint i = 0; i < random_cases (8000); i++) {
    g_autoptr (GRand) random = case_random (i);
    const gint sample = i % N_SAMPLES, file = samples[sample].names[1] ? between (random, 0, 1) : 0;
    g_autoptr (GString) text = sample_text (sample, file);
    g_autoptr (GError) error = NULL;
    GcvRectification result;

    for (gint count = PICK (random, 1, 1, 3, 20); count > 0; count--)
      mutate (random, text);

    GcvCalibrationParams settings = edited_settings (sample, file, text);
    settings.alpha = PICK (random, -1, 0, 1);
    if (load (&settings, &result, &error)) {
      g_assert_true (result.camera.focal_x > 0 && result.camera.baseline > 0);
      g_assert_true (
          isfinite (result.camera.focal_x + result.camera.center_x + result.camera.center_y));
    } else {
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      assert_says (error->message, "calibration file /");
    }
  }
}

void
add_damage_tests (void)
{
  g_test_add_func ("/calibration/wrong-contents", test_wrong_contents);
  g_test_add_func ("/calibration/wrong-settings", test_wrong_settings);
  g_test_add_func ("/calibration/wrong-arguments", test_wrong_arguments);
  g_test_add_func ("/calibration/nesting", test_nesting);
  g_test_add_func ("/calibration/every-cut", test_every_cut);
  g_test_add_func ("/calibration/fuzz", test_fuzz);
}
