/* Calibration files and settings that must be refused, with the cause and what to do. */
#include <math.h>

#include "calibration/file.h"
#include "calibration/samples.h"
#include "support/testing.h"

static void
test_wrong_contents (void)
{
  static const struct {
    gint sample, file;
    const gchar *before, *after, *cause, *remedy;
  } cases[] = {
    { OPENCV_XML, 0, "</opencv_storage>", "", "cut off", "Copy it again" },
    { OPENCV_XML, 0, "<T ", "<!--<T ", "damaged", "Correct it" },
    { OPENCV_XML, 0, "D2", "X", "plainly D2", "calibration-keys=\"D2=X\"" },
    { OPENCV_XML, 0, ">376<", ">480<", "672x480 pictures, but each view is 672x376",
        "calibrate at this one" },
    { OPENCV_XML, 0, ">376<", ">0<", "672 x 0", "Correct it" },
    { OPENCV_XML, 0, "-1.2000000000000000e-01", "0.12", "cameras swapped",
        "Tx has the wrong sign" },
    { OPENCV_YAML, 0, "D2:", "D1:", "D1 appears twice", "Remove" },
    { OPENCV_YAML, 0, "fisheye_model: 0", "model: omni", "has no xi", "xi1=KEY" },
    { OPENCV_YAML, 0, "fisheye_model: 0", "xi1: 0.1\nxi2: 0.1\nalpha1: 0.6", "double sphere",
        "Basalt" },
    { OPENCV_YAML, 1, "[ -12.,", "[ 12.,", "T has the wrong sign of Tx",
        "P2 puts it on the right" },
    { OWN_KEYS, 0, "[[-120]", "[[120]", "stereo/trans has the wrong sign of Tx",
        "stereo/essential" },
    { OWN_KEYS, 0, "[[340.5, 0, 338.25], [0, 341.25, 190.5]", "[[1, 0, 0], [0, 1, 0]", "identity",
        "Calibrate it" },
    { OWN_KEYS, 0, "\"height\": 376}", "\"height\": 376", "damaged", "Correct it" },
    { OWN_KEYS, 0, "\"rot\": [", "\"rot\": {\"x\": 0, \"y\": 0.1, \"z\": 0, \"w\": 1}, \"std\": [",
        "plainly R", "calibration-keys" },
    { ROS, 0, "plumb_bob", "omni", "distortion_model is \"omni\"", "equidistant" },
    { ROS, 0, "[340.5, 0, 338.25, 0, 341.25, 190.5, 0, 0,",
        "[340.5, 0, 0, 0, 341.25, 0, 338.25, 190.5,", "last row", "transpose" },
    { ROS, 0, "[340.5,", "[0,", "focal length of 0", "Calibrate it" },
    { ROS, 1, "0.0003, 0]", "0.0003, .nan]", "\".nan\"", "Correct it" },
    { ROS, 1, "-39.378", "39.378", "projection_matrix has the wrong sign", "Negate Tx" },
    { OST, 0, "-39.378", "39.378", "the cameras are swapped", "wrote it, set swap-views=true" },
    { ROS_ECHO, 1, "  width: 0\n", "", "has no roi/width", "Copy all" },
    { ROS_ECHO, 1, "binning_x: 0", "binning_x: -2", "roi or binning", "Correct it" },
    { EUROC, 1, ", 0.0003]", "]", "holds 3 numbers, but needs at least 4", "Correct it" },
    { EUROC, 0, "data: [", "data: [1", "T_BS holds no rotation", "Export it anew" },
    { KALIBR, 0, "pinhole", "ds", "cam0/intrinsics holds 4 numbers, but needs 6", "Correct it" },
    { KALIBR, 0, "radtan", "fov", "cam0/distortion_model is \"fov\"", "double sphere" },
    { KALIBR, 0, "pinhole", "fov", "cam0/camera_model is \"fov\"", "double sphere" },
    { KALIBR, 0, "cam2", "imu", "has no cam2", "calibration-cameras" },
    { KALIBR, 0, "  intrinsics", "  other", "cam0 has no intrinsics", "export it anew" },
    { KITTI, 0, "T_01: -0.12 0.0005 0.001", "T_01: 0 0 0", "zero baseline", "stereo pair" },
    { KITTI, 0, "T_01: -0.12", "T_01: 0.12", "T_01 has the wrong sign of Tx", "P_rect_01" },
    { KITTI, 0, "T_01: -0.12 0.0005", "T_01: 0.0005 -0.12", "vertical rig", "videoflip" },
    { KITTI_OBJECT, 0, "-39.6", "39.6", "P1 has the wrong sign", "Negate Tx" },
    { ZED, 0, "TZ=1", "TZ=500", "along the optical axis", "Calibrate again" },
    { ZED, 0, "CV_VGA=0.02", "CV_VGA=2", "turned the same way", "Calibrate again" },
    { ZED, 0, "fx=340.5", "fx=340,5", "LEFT_CAM_VGA/fx holds \"340,5\"", "point" },
    { ZED, 0, "RZ_VGA", "other", "STEREO has no RZ_VGA", "Copy all" },
    { ZED, 0, "=120", "=-120", "Baseline has the wrong sign", "Negate it" },
    { ORBSLAM_RECTIFIED, 0, "ThDepth", "DepthMapFactor", "RGB-D", "stereo rig" },
    { VINS, 0, "num_of_cam: 2", "num_of_cam: 1", "one camera", "stereo configuration" },
    { BASALT, 0, "pinhole-radtan8", "fov", "camera_type is \"fov\"", "double sphere" },
    { DEPTHAI, 0, "\"leftCameraSocket\": 1", "\"leftCameraSocket\": -1", "socket -1",
        "calibration-cameras" },
    { DEPTHAI, 0, "\"toCameraSocket\": 0", "\"toCameraSocket\": -1", "does not place",
        "as a pair" },
    { DEPTHAI, 0, "\"cameraType\": 0", "\"cameraType\": 2", "not supported", "fisheye" },
    { MIDDLEBURY, 0, "baseline=160", "baseline=0", "zero baseline", "stereo pair" },
    { MIDDLEBURY, 0, "doffs=", "doffs ", "key=value", "Correct it" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refused (
        replaced_settings (cases[i].sample, cases[i].file, cases[i].before, cases[i].after),
        "edited", cases[i].cause, cases[i].remedy);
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
    { { .path = "/dev/null" }, "/dev/null", "is empty", "Save" },
    { { .path = "/dev/zero" }, "/dev/zero", "over 1 MiB", "without maps" },
    { { .path = g_test_get_filename (G_TEST_DIST, "data", "side-by-side.mp4", NULL) }, ".mp4",
        "not text", "calibration tool" },
    { { .path = ros }, "ros-left", "one camera", "calibration-extra" },
    { { .path = ros, .extra_path = ros }, "ros-left", "zero baseline", "own file" },
    { { .path = ros, .extra_path = zed }, "zed.conf", "the first is from ROS", "one calibration" },
    { { .path = zed, .extra_path = ros }, "zed.conf", "no second file", "Unset" },
    { { .path = intrinsics }, "intrinsics.yml", "no extrinsics", "calibration-extra" },
    { { .path = zed, .swap = TRUE }, "zed.conf", "now swapped", "swap-views=false" },
    { { .path = zed, .cameras = "0,1" }, "zed.conf", "does not number", "Unset" },
    { { .path = zed, .cameras = "1,1" }, "calibration-cameras", "\"1,1\"", "2,3" },
    { { .path = zed, .keys = "K3=a" }, "calibration-keys", "\"K3=a\"", "K1=mtx_a" },
    { { .path = intrinsics, .keys = "K1=mtx" }, "intrinsics.yml", "no matrix \"mtx\"",
        "camera matrices: M1, M2" },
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

    for (gint i = 0; i < 2 * (depth - 1); i++)
      g_string_append_c (text, i < depth - 1 ? '[' : ']');

    g_autoptr (GcvCalibration) calibration = load (edited_settings (KITTI, 0, text), NULL);
    g_assert_cmpint (calibration != NULL, ==, depth == GCV_MAX_NESTING);
  }
}

static void
test_too_many_keys (void)
{
  g_autoptr (GString) text = sample_text (OPENCV_YAML, 0);

  for (gint i = 0; i < GCV_MAX_KEYS; i++)
    g_string_append_printf (text, "point%d: 1\n", i);
  assert_refused (edited_settings (OPENCV_YAML, 0, text), "edited", "over 30000 keys", "alone");
}

static void
test_other_files (void)
{
  static const struct {
    const gchar *text, *cause, *remedy;
  } cases[] = {
    { "", "is empty", "Save" },
    { "\xef\xbb\xbf\r\n                    \r\n", "is empty", "Save" },
    { "Some notes\non two lines", "no known kind", "OpenCV" },
    { "board:\n  rows: 6\n  cols: 9\n", "no known kind", "OpenCV" },
    { "MATLAB 5.0 MAT-file, Platform: PCWIN64", "MATLAB", "fclose(f); % Then give" },
    { "{\"CameraParameters1\": {\"RadialDistortion\": [0.1, 0.2]}}", "MATLAB", "jsonencode" },
    { "p = \n\n  stereoParameters with properties:\n", "MATLAB", "jsonencode" },
    { "body_T_cam0: [1]\nbody_T_cam1: [1]\n", "names no camera files", "cam1_calib" },
    { "K: [500, 0, 320, 0, 500, 240, 0, 0, 1]\nR: [0.1, 0.2, 0]\nT: [-3.5, 1, 80]\n",
        "only one camera matrix", "stereo pair" },
    { "\x80\x04\x95", "pickle", "numpy.savez()" },
    { "K1: !!python/object/apply:numpy.core.multiarray._reconstruct\n  args: [a]\n",
        "K1 is a Python pickle", "tolist()" },
    { "\x93NUMPY\x01", ".npy", "numpy.savez()" },
    { "\x1f\x8b\x08", "gzip", "Unpack" },
    { "version https://git-lfs.github.com/spec/v1\nsize 2000\n", "Git LFS", "git lfs pull" },
    { "K: [500, 0, 320, 0, 500, 240, 0, 0, 1]\n", "one camera", "stereo pair" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refused (text_settings (cases[i].text), "edited", cases[i].cause, cases[i].remedy);
}

void
add_refusal_tests (void)
{
  g_test_add_func ("/calibration/wrong-contents", test_wrong_contents);
  g_test_add_func ("/calibration/wrong-settings", test_wrong_settings);
  g_test_add_func ("/calibration/wrong-arguments", test_wrong_arguments);
  g_test_add_func ("/calibration/nesting", test_nesting);
  g_test_add_func ("/calibration/too-many-keys", test_too_many_keys);
  g_test_add_func ("/calibration/other-files", test_other_files);
}
