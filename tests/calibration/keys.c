/* OpenCV's matrices under the names that authors give them. */
#include "calibration/samples.h"
#include "support/testing.h"

#define K1 "[[340.5, 0, 338.25], [0, 341.25, 190.5], [0, 0, 1]]"
#define K2 "[[342.75, 0, 331.5], [0, 343, 185.75], [0, 0, 1]]"
#define D1 "[-0.17, 0.025, 0.0005, -0.00025, 0]"
#define D2 "[-0.165, 0.02, -0.00075, 0.0003, 0]"
#define R_ROW1 "0.99979888201, -0.00153989404554, 0.019995605967"
#define R_ROW2 "0.00145989683383, 0.999990875318, 0.00401472064969"
#define R_ROW3 "-0.0200016057579, -0.0039847216953, 0.99979200725"
#define R "[" R_ROW1 ", " R_ROW2 ", " R_ROW3 "]"
#define T "[-0.12, 0.0005, 0.001]"
#define POSE "[" R_ROW1 ", -0.12, " R_ROW2 ", 0.0005, " R_ROW3 ", 0.001, 0, 0, 0, 1]"
#define BACK_R "[0.004, -0.02, -0.0015]"
#define BACK_T "[0.119995137499, -0.000680798001428, 0.00139767334847]"
#define IDENTITY "[1, 0, 0, 0, 1, 0, 0, 0, 1]"
#define OTHER_K "[[300, 0, 330], [0, 300, 180], [0, 0, 1]]"
#define SIZE "size: [672, 376]\n"
#define LENSES "K1: " K1 "\nD1: " D1 "\nK2: " K2 "\nD2: " D2 "\n"

#define ONE_OF(random, names) names[between (random, 0, G_N_ELEMENTS (names) - 1)]

static void
assert_reads_as_the_rig (GcvCalibrationParams settings)
{
  g_autoptr (GcvCalibration) calibration = calibration_of (settings);

  assert_warns (calibration, NULL);
  assert_same_rig (calibration->rectification, rectification_of (sample_settings (OPENCV_XML)));
}

static void
insert_line (
    GRand *random, GPtrArray *lines, const gchar *pattern, const gchar *name, const gchar *value)
{
  GString *line = g_string_new (pattern);

  g_string_replace (line, "*", name, 0);
  g_string_append_printf (line, ": %s\n", value);
  g_ptr_array_insert (lines, between (random, 0, (gint) lines->len), g_string_free (line, FALSE));
}

/* Any name goes with any mark of a camera, in any order, and among other results. */
static void
test_random_names (void)
{
  static const gchar *const marks[][2] = { { "*1", "*2" }, { "*0", "*1" }, { "*L", "*R" },
    { "*_l", "*_r" }, { "l_*", "r_*" }, { "*Left", "*Right" }, { "LEFT.*", "RIGHT.*" },
    { "cam1_*", "cam2_*" }, { "camera_0_*", "camera_1_*" }, { "*_one", "*_two" } };
  static const gchar *const matrices[]
      = { "K", "M", "mtx", "cameraMatrix", "Intrinsic", "A", "matriz" };
  static const gchar *const lenses[] = { "D", "dist", "distCoeffs", "kc", "Verzeichnung" };
  static const gchar *const rotations[] = { "R", "rot", "rotationMatrix", "stereo_R", "Drehung" };
  static const gchar *const translations[] = { "T", "t", "trans", "translation_vector", "Versatz" };

  for (gint i = 0; i < random_cases (300); i++) {
    g_autoptr (GRand) random = case_random (i);
    g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
    const gchar *const *mark = ONE_OF (random, marks);
    const gchar *matrix = ONE_OF (random, matrices), *lens = ONE_OF (random, lenses);

    for (gint side = 0; side < 2; side++) {
      insert_line (random, lines, mark[side], matrix, side ? K2 : K1);
      insert_line (random, lines, mark[side], lens, side ? D2 : D1);
      insert_line (random, lines, mark[side], "new_matrix", OTHER_K);
      insert_line (random, lines, mark[side], "roi", "[4, 2, 660, 370]");
    }
    insert_line (random, lines, "*", ONE_OF (random, rotations), R);
    insert_line (random, lines, "*", ONE_OF (random, translations), T);
    insert_line (random, lines, "F", "", "[1e-9, 2e-7, -1e-4, -8e-8, 9e-8, -0.03, 1e-4, 0.03, 1]");
    insert_line (
        random, lines, "Q", "", "[1, 0, 0, -332, 0, 1, 0, -188, 0, 0, 0, 328, 0, 0, 8.3, 0]");
    insert_line (random, lines, "pattern_size", "", "[9, 6]");
    insert_line (random, lines, "imgShape", "", "[672, 376]");
    g_ptr_array_add (lines, NULL);

    g_autofree gchar *text = g_strjoinv ("", (gchar **) lines->pdata);
    assert_reads_as_the_rig (text_settings (text));
  }
}

static void
test_layouts (void)
{
  static const gchar *const texts[] = {
    SIZE LENSES "left_to_right: " POSE,
    SIZE LENSES "rvec: [-0.004, 0.02, 0.0015]\ntvec: {x: -0.12, y: 0.0005, z: 0.001}",
    SIZE LENSES "R: " R "\nT_mm: [-120, 0.5, 1]",
    SIZE LENSES "R: " R "\nT: " T "\nR_imu: " IDENTITY "\nrms: !!python/object/apply:scalar [a]",
    SIZE "cameras:\n- {K: " K1 ", D: " D1 ", R: " IDENTITY ", T: [0, 0, 0]}\n- {K: " K2 ", D: " D2
         ", R: " R ", T: " T "}",
    SIZE "cameras:\n- {name: right_eye, K: " K2 ", D: " D2 "}\n- {name: left_eye, K: " K1 ", D: " D1
         "}\nR: " R "\nT: " T,
    SIZE "left: {fx: 340.5, fy: 341.25, cx: 338.25, cy: 190.5, k1: -0.17, k2: 0.025, p1: 5e-4, p2: "
         "-25e-5}\n"
         "right: {fx: 342.75, fy: 343, cx: 331.5, cy: 185.75, k1: -0.165, k2: 0.02, p1: -75e-5, "
         "p2: 3e-4}\n"
         "R: " R "\nT: " T,
    SIZE LENSES "rvec_right_to_left: " BACK_R "\nT_right_to_left: " BACK_T,
    SIZE LENSES "R_cam2_to_cam1: " BACK_R "\nT_cam2_to_cam1: " BACK_T,
    SIZE LENSES "R_right_to_left: " R "\nT_right_to_left: " T,
    SIZE LENSES "T_right_to_left: " BACK_T "\nT_left_to_right: " POSE,
    SIZE "left: {intrinsics: [340.5, 341.25, 338.25, 190.5], RadialDistortion: [-0.17, 0.025], "
         "TangentialDistortion: [5e-4, -25e-5]}\n"
         "right: {intrinsics: [342.75, 343, 331.5, 185.75], radial: [-0.165, 0.02, 0, 0, 0, 0], "
         "tangential: [-75e-5, 3e-4]}\n"
         "R: " R "\nT: " T,
    /* What the line of MATLAB writes. */
    "{\"left\":{\"K\":" K1 ",\"D\":[-0.17,0.025,0.0005,-0.00025]},\"right\":{\"K\":" K2
    ",\"D\":[-0.165,0.02,-0.00075,0.0003]},\"R\":" R ",\"T\":[-120,0.5,1],"
    "\"unit\":\"millimeters\",\"size\":[672,376],\"model\":\"pinhole\"}",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    assert_reads_as_the_rig (text_settings (texts[i]));
}

static void
test_a_file_for_each_camera (void)
{
  g_autoptr (GString) right = g_string_new (SIZE "mtx: " K2 "\ndist: " D2 "\nR: " R "\nT: " T);
  GcvCalibrationParams settings = text_settings (SIZE "mtx: " K1 "\ndist: " D1);

  settings.extra_path = write_scratch_file ("right", right);
  assert_reads_as_the_rig (settings);
}

/* The error lists the keys, and the setting that it shows works. */
static void
test_ambiguous_names (void)
{
  static const struct {
    const gchar *text, *found;
  } cases[] = {
    { SIZE "mtx_a: " K1 "\ndist_a: " D1 "\nmtx_b: " K2 "\ndist_b: " D2 "\nR: " R "\nT: " T,
        "camera matrices: mtx_a, mtx_b; distortions: dist_a, dist_b" },
    { SIZE "arr_0: " K1 "\narr_1: " D1 "\narr_2: " K2 "\narr_3: " D2 "\narr_4: " R "\narr_5: " T,
        "rotations: arr_4; translations: arr_5" },
    { SIZE LENSES "R_c2_c1: " R "\nT_c2_c1: " T, "rotations: R_c2_c1" },
    { SIZE LENSES "K3: " OTHER_K "\nR: " R "\nT: " T, "K1, K2, K3" },
    { SIZE LENSES "R: " R "\ntoday: {T: " T "}\nmonday: {T: [-0.13, 0, 0]}", "today/T, monday/T" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GcvCalibrationParams settings = text_settings (cases[i].text);
    g_autoptr (GError) error = NULL;

    g_assert_null (load (settings, &error));
    assert_says (error->message, cases[i].found);
    assert_says (error->message, "calibration-keys=\"");

    g_auto (GStrv) parts = g_strsplit (error->message, "\"", -1);
    settings.keys = parts[1];
    assert_reads_as_the_rig (settings);
  }
}

static void
test_other_keys_follow_the_named_ones (void)
{
  GcvCalibrationParams settings
      = text_settings (SIZE "back: {matrix: " K2 ", lens: " D2 "}\nfront: {matrix: " K1
                            ", lens: " D1 "}\nR: " R "\nT: " T);

  settings.keys = "K1=front/matrix, k2=back/matrix";
  assert_reads_as_the_rig (settings);
  settings.keys = "K1=front/matrix,K2=back/matrix,D1=none";
  g_assert_cmpfloat (rectification_of (settings).warps[0].lens.distortion[0], ==, 0);
}

static void
test_poses_against_something_else (void)
{
  assert_refused (
      text_settings (SIZE LENSES "R1: " R "\nT1: [0.1, 0, 1]\nR2: " R "\nT2: [-0.02, 0, 1]"),
      "edited", "a pose for each camera", "Save the R and T");
  assert_refused (text_settings (SIZE LENSES "t_world_1: [0.1, 0, 1]\nt_world_2: [-0.02, 0, 1]"),
      "edited", "a pose for each camera", "Save the R and T");
}

static void
test_doubtful_poses (void)
{
  static const struct {
    const gchar *pose, *warning;
  } cases[] = {
    { "R: " R "\nT: " T "\nQ: [1, 0, 0, -332, 0, 1, 0, -188, 0, 0, 0, 328, 0, 0, 12.5, 0]",
        "Q gives a baseline of 0.08" },
    { "R: [0.96, 0, 0.28, 0, 1, 0, -0.28, 0, 0.96]\nT: [-0.1, 0, 0]\n"
      "E: [0, 0, 0, -0.028, 0, 0.096, 0, -0.1, 0]",
        NULL },
    { "R: [0.96, 0, -0.28, 0, 1, 0, 0.28, 0, 0.96]\nT: [-0.1, 0, 0]\n"
      "E: [0, 0, 0, -0.028, 0, 0.096, 0, -0.1, 0]",
        "E gives another rotation" },
    { "RotationOfCamera2: " R "\nTranslationOfCamera2: " T, "MATLAB's matrix" },
    { "rotation: [0, 0.25, 0]\nT: " T, "14 degrees apart" },
    { "rvec: [0, 0.25, 0]\nT: " T, NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *text = g_strconcat (SIZE LENSES, cases[i].pose, NULL);
    g_autoptr (GcvCalibration) calibration = calibration_of (text_settings (text));

    assert_warns (calibration, cases[i].warning);
  }
}

static void
test_cameras_from_zero_and_projections_from_one (void)
{
  GcvCalibrationParams settings = sample_settings (OPENCV_YAML);
  g_autoptr (GString) text = sample_text (OPENCV_YAML, 0);

  settings.alpha = -1;

  const GcvRectification stored = rectification_of (settings);
  replace (text, "1:", "0:");
  replace (text, "2:", "1:");
  settings.path = write_scratch_file ("edited", text);
  assert_same_rig (rectification_of (settings), stored);
}

static void
test_padded_fisheye (void)
{
  const GcvRectification rig
      = rectification_of (text_settings (SIZE LENSES "R: " R "\nT: " T "\nmodel: opencv_fisheye"));

  g_assert_cmpint (rig.warps[0].lens.model, ==, GCV_LENS_FISHEYE);
}

static void
test_only_radial_terms (void)
{
  assert_refused (text_settings (SIZE "K1: " K1 "\nradial1: [0.1, 0.2, 0.01, 0.02, 0, 0]\nK2: " K2
                                      "\nD2: " D2 "\nR: " R "\nT: " T),
      "edited", "radial1 has only radial terms", "tangential");
}

static void
test_typed_baseline (void)
{
  assert_refused (text_settings (SIZE LENSES "R: " IDENTITY "\nT: [0.12, 0, 0]"), "edited",
      "T has the wrong sign", "Negate it");
}

void
add_key_tests (void)
{
  g_test_add_func ("/calibration/doubtful-poses", test_doubtful_poses);
  g_test_add_func ("/calibration/mixed-numbers", test_cameras_from_zero_and_projections_from_one);
  g_test_add_func ("/calibration/padded-fisheye", test_padded_fisheye);
  g_test_add_func ("/calibration/only-radial-terms", test_only_radial_terms);
  g_test_add_func ("/calibration/typed-baseline", test_typed_baseline);
  g_test_add_func ("/calibration/random-names", test_random_names);
  g_test_add_func ("/calibration/layouts", test_layouts);
  g_test_add_func ("/calibration/a-file-for-each-camera", test_a_file_for_each_camera);
  g_test_add_func ("/calibration/ambiguous-names", test_ambiguous_names);
  g_test_add_func ("/calibration/other-keys-follow", test_other_keys_follow_the_named_ones);
  g_test_add_func ("/calibration/poses-against-something-else", test_poses_against_something_else);
}
