/* Each lens model, as each tool writes it, against the pixels at which its makers' code puts three
 * points: OpenCV 4.6's omnidir and fisheye modules, and Basalt's camera classes. */
#include "calibration/samples.h"
#include "support/testing.h"

#define N_POINTS 3

typedef gdouble Pixels[N_POINTS][2];

static const GcvVector points[N_POINTS]
    = { { 0.1, -0.05, 1 }, { -0.8, 0.4, 1 }, { 1.5, 0.9, 0.6 } };

/* All have the pinhole of the samples' left camera; the first three have its four terms too. */
static const Pixels fisheye
    = { { 372.087848, 173.543810 }, { 134.540282, 292.579209 }, { 627.270590, 364.294320 } };
/* xi = 0.9 */
static const Pixels omni
    = { { 356.106636, 181.552457 }, { 218.153303, 250.701622 }, { 542.896138, 313.690514 } };
/* The same, with a skew of 2 pixels */
static const Pixels skewed_omni
    = { { 356.054196, 181.552457 }, { 218.506133, 250.701622 }, { 543.618133, 313.690514 } };
/* xi = -0.2, alpha = 0.6 */
static const Pixels double_sphere
    = { { 380.631007, 169.262821 }, { 61.985381, 328.936566 }, { 782.122070, 457.409857 } };
/* alpha = 0.6, beta = 1.1 */
static const Pixels extended_unified
    = { { 372.160596, 173.507355 }, { 115.460454, 302.140136 }, { 703.548673, 410.161977 } };
/* alpha = 0.6 */
static const Pixels unified
    = { { 372.173183, 173.501048 }, { 112.188996, 303.779468 }, { 716.697002, 418.068351 } };

static void
assert_projects (GcvCalibrationParams settings, const Pixels *expected)
{
  const GcvRectification rig = rectification_of (settings);
  GcvProjector projector;

  gcv_projector_init (&projector, &rig.warps[0].lens);
  for (gint i = 0; i < N_POINTS; i++) {
    gdouble x = 0, y = 0;

    g_assert_true (gcv_project (&projector, points[i], &x, &y));
    g_assert_cmpfloat_with_epsilon (x, (*expected)[i][0], 1e-6);
    g_assert_cmpfloat_with_epsilon (y, (*expected)[i][1], 1e-6);
  }
}

static void
test_known_points (void)
{
  static const struct {
    gint sample;
    const Pixels *expected;
    /* Pairs of what to replace, and with what. */
    const gchar *edits[7];
  } cases[] = {
    { KALIBR, &fisheye, { "radtan", "equidistant" } },
    { KALIBR, &omni, { "pinhole", "omni", "intrinsics: [", "intrinsics: [0.9, " } },
    { KALIBR, &double_sphere,
        { "pinhole", "ds", "intrinsics: [", "intrinsics: [-0.2, 0.6, ", "radtan", "none" } },
    { KALIBR, &extended_unified,
        { "pinhole", "eucm", "intrinsics: [", "intrinsics: [0.6, 1.1, ", "radtan", "none" } },
    { BASALT, &fisheye, { "pinhole-radtan8", "kb4", "p1", "k3", "p2", "k4" } },
    { BASALT, &double_sphere,
        { "pinhole-radtan8", "ds", "\"k1\"", "\"xi\": -0.2, \"alpha\": 0.6, \"_\"" } },
    { BASALT, &extended_unified,
        { "pinhole-radtan8", "eucm", "\"k1\"", "\"alpha\": 0.6, \"beta\": 1.1, \"_\"" } },
    { BASALT, &unified, { "pinhole-radtan8", "ucm", "\"k1\"", "\"alpha\": 0.6, \"_\"" } },
    { ROS, &fisheye, { "distortion_model: plumb_bob", "camera_model: equidistant" } },
    { ORBSLAM, &fisheye, { "PinHole", "KannalaBrandt8", ".p1", ".k3", ".p2", ".k4" } },
    { DEPTHAI, &fisheye, { "\"cameraType\": 0", "\"cameraType\": 1" } },
    { ZED, &fisheye, { "p1", "k3", "p2", "k4" } },
    { ZED, &fisheye, { "p1", "k3", "p2", "k4", "VGA]", "VGA_FE]" } },
    { OPENCV_YAML, &fisheye, { "fisheye_model: 0", "", "D1", "D_LEFT_FE", "D2", "D_RIGHT_FE" } },
    { OPENCV_YAML, &fisheye, { "fisheye_model: 0", "is_fisheye: True" } },
    { OPENCV_YAML, &fisheye, { "fisheye_model: 0", "camera_model: OPENCV_FISHEYE" } },
    { OPENCV_YAML, &omni, { "fisheye_model: 0", "xil: 0.9\nxir: 0.9" } },
    { OPENCV_YAML, &skewed_omni,
        { "fisheye_model: 0", "xi1: 0.9\nxi2: 0.9", "0., 3.3825", "2., 3.3825" } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GString) text = sample_text (cases[i].sample, 0);

    for (const gchar *const *edit = cases[i].edits; *edit; edit += 2)
      replace (text, edit[0], edit[1]);
    assert_projects (edited_settings (cases[i].sample, 0, text), cases[i].expected);
  }
}

static void
assert_vins_projects (const gchar *camera, const Pixels *expected)
{
  const GcvCalibrationParams settings = replaced_settings (VINS, 0, "vins-left", "camera");
  g_autoptr (GString) text
      = g_string_append (g_string_new ("image_width: 672\nimage_height: 376\n"), camera);

  write_scratch_file ("camera.yaml", text);
  assert_projects (settings, expected);
}

static void
test_vins_models (void)
{
  assert_vins_projects (
      "model_type: MEI\nmirror_parameters: {xi: 0.9}\n"
      "distortion_parameters: {k1: -0.17, k2: 0.025, p1: 0.0005, p2: -0.00025}\n"
      "projection_parameters: {gamma1: 340.5, gamma2: 341.25, u0: 338.25, v0: 190.5}\n",
      &omni);
  assert_vins_projects ("model_type: KANNALA_BRANDT\n"
                        "projection_parameters: {k2: -0.17, k3: 0.025, k4: 0.0005, k5: -0.00025, "
                        "mu: 340.5, mv: 341.25, u0: 338.25, v0: 190.5}\n",
      &fisheye);
}

static void
test_model_in_the_settings (void)
{
  GcvCalibrationParams settings
      = replaced_settings (OPENCV_YAML, 0, "fisheye_model: 0", "size: [672, 376]");

  settings.keys = "lens=fisheye";
  assert_projects (settings, &fisheye);
  settings.keys = "lens=pinhole";

  g_autoptr (GcvCalibration) calibration = calibration_of (settings);
  assert_warns (calibration, NULL);
  assert_same_rig (calibration->rectification, rectification_of (sample_settings (ROS)));
}

static void
test_impossible_terms (void)
{
  static const gchar *const cases[][2]
      = { { "intrinsics: [-1, 0.5, ", "xi as -1" }, { "intrinsics: [0, 1.5, ", "alpha as 1.5" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GString) text = sample_text (KALIBR, 0);

    replace (text, "pinhole", "ds");
    replace (text, "intrinsics: [", cases[i][0]);
    assert_refused (edited_settings (KALIBR, 0, text), "edited", cases[i][1], "Calibrate again");
  }
}

void
add_lens_tests (void)
{
  g_test_add_func ("/calibration/lenses/known-points", test_known_points);
  g_test_add_func ("/calibration/lenses/vins-models", test_vins_models);
  g_test_add_func ("/calibration/lenses/model-in-the-settings", test_model_in_the_settings);
  g_test_add_func ("/calibration/lenses/impossible-terms", test_impossible_terms);
}
