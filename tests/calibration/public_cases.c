/* Files from public repositories, which calibration-cases/cases.json in GCV_TEST_DATA describes. */
#include <json-glib/json-glib.h>

#include "calibration/samples.h"
#include "support/testing.h"

#define TEXT(object, key) json_object_get_string_member_with_default (object, key, NULL)

static const gchar *
data_path (const gchar *folder, const gchar *name)
{
  g_autofree gchar *path
      = g_build_filename (g_getenv ("GCV_TEST_DATA"), "calibration-cases", folder, name, NULL);

  return g_intern_string (path);
}

/* Of three files, the first names the others. */
static GcvCalibrationParams
settings_of (JsonObject *description)
{
  JsonObject *properties = json_object_get_object_member (description, "properties");
  JsonArray *files = json_object_get_array_member (description, "files");
  const gchar *folder = TEXT (description, "case");
  GcvCalibrationParams settings = GCV_CALIBRATION_PARAMS_INIT;

  settings.path = data_path (folder, json_array_get_string_element (files, 0));
  if (json_array_get_length (files) == 2)
    settings.extra_path = data_path (folder, json_array_get_string_element (files, 1));
  settings.unit = TEXT (properties, "calibration-unit");
  settings.size = TEXT (properties, "calibration-size");
  settings.cameras = TEXT (properties, "calibration-cameras");
  settings.swap = json_object_get_boolean_member_with_default (properties, "swap-views", FALSE);
  return settings;
}

static void
assert_result (JsonObject *description, const GcvCalibration *calibration)
{
  static const gchar *const models[] = { [GCV_LENS_PINHOLE] = "pinhole",
    [GCV_LENS_FISHEYE] = "fisheye",
    [GCV_LENS_OMNI] = "omni",
    [GCV_LENS_DOUBLE_SPHERE] = "double-sphere",
    [GCV_LENS_EXTENDED_UNIFIED] = "extended-unified" };
  const GcvLens *lens = &calibration->rectification.warps[0].lens;
  const GcvCamera *camera = gcv_calibration_get_camera (calibration);
  g_autofree gchar *warnings = g_strjoinv ("\n", calibration->warnings);

  g_assert_cmpstr (gcv_calibration_is_rectified (calibration) ? "rectified" : models[lens->model],
      ==, TEXT (description, "model"));
  g_assert_cmpfloat_with_epsilon (
      camera->baseline, json_object_get_double_member (description, "baseline_m"), 2e-7);
  g_assert_cmpfloat_with_epsilon (
      lens->pinhole.focal_x, json_object_get_double_member (description, "left_fx"), 1e-3);
  if (json_object_has_member (description, "rectified_fx"))
    g_assert_cmpfloat_with_epsilon (
        camera->focal_x, json_object_get_double_member (description, "rectified_fx"), 1e-3);
  if (TEXT (description, "warns"))
    assert_says (warnings, TEXT (description, "warns"));
}

static void
test_case (gconstpointer data)
{
  JsonObject *description = (JsonObject *) data;
  const GcvCalibrationParams settings = settings_of (description);
  const gchar *expected = TEXT (description, "expect");
  g_autoptr (GError) error = NULL;
  g_autoptr (GcvCalibration) calibration
      = gcv_calibration_load (&settings, (gint) json_object_get_int_member (description, "width"),
          (gint) json_object_get_int_member (description, "height"), &error);

  if (g_str_has_prefix (expected, "refused: ")) {
    g_assert_null (calibration);
    assert_says (error->message, expected + strlen ("refused: "));
  } else {
    g_assert_no_error (error);
    assert_result (description, calibration);
  }
}

static void
skip_cases (void)
{
  g_test_skip ("GCV_TEST_DATA has no calibration-cases");
}

void
add_public_case_tests (void)
{
  g_autoptr (JsonParser) parser = json_parser_new ();

  if (!g_getenv ("GCV_TEST_DATA")
      || !g_file_test (data_path ("", "cases.json"), G_FILE_TEST_EXISTS)) {
    g_test_add_func ("/calibration/public", skip_cases);
    return;
  }
  assert_ok (json_parser_load_from_file (parser, data_path ("", "cases.json"), &error));

  JsonArray *cases = json_node_get_array (json_parser_get_root (parser));
  for (guint i = 0; i < json_array_get_length (cases); i++) {
    JsonObject *description = json_array_get_object_element (cases, i);
    g_autofree gchar *path = g_strconcat ("/calibration/public/", TEXT (description, "case"), NULL);

    g_test_add_data_func_full (
        path, json_object_ref (description), test_case, (GDestroyNotify) json_object_unref);
  }
}
