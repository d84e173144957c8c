#include "calibration/samples.h"

#include <glib/gstdio.h>
#include <math.h>

#include "support/testing.h"

const Sample samples[N_SAMPLES] = {
  [OPENCV_XML] = { .names = { "opencv.xml" } },
  [OPENCV_YAML] = { .names = { "opencv-intrinsics.yml", "opencv-extrinsics.yml" }, .unit = "cm" },
  [ROS] = { .names = { "ros-left.yaml", "ros-right.yaml" } },
  [EUROC] = { .names = { "euroc-left.yaml", "euroc-right.yaml" } },
  [KALIBR] = { .names = { "kalibr.yaml" }, .cameras = "cam0,cam2" },
  [KITTI] = { .names = { "kitti.txt" } },
  [ZED] = { .names = { "zed.conf" } },
  [OWN_KEYS] = { .names = { "own-keys.json" } },
  [NUMPY] = { .names = { "numpy.npz" } },
  [OST] = { .names = { "ost.txt" } },
  [ROS_ECHO] = { .names = { "ros1-echo-left.yaml", "ros2-echo-right.yaml" } },
  [OPENVINS] = { .names = { "openvins.yaml" } },
  [ORBSLAM] = { .names = { "orbslam.yaml" } },
  [VINS] = { .names = { "vins.yaml" }, .beside = { "vins-left.yaml", "vins-right.yaml" } },
  [BASALT] = { .names = { "basalt.json" } },
  [DEPTHAI] = { .names = { "depthai.json" } },
  [MIDDLEBURY] = { .names = { "middlebury.txt" } },
  [ORBSLAM_RECTIFIED] = { .names = { "orbslam-rectified.yaml" } },
  [KITTI_OBJECT] = { .names = { "kitti-object.txt" }, .size = "672x376" },
};

static const gchar *
path_of (const gchar *name)
{
  return name ? g_test_get_filename (G_TEST_DIST, "data", "calibration", name, NULL) : NULL;
}

GString *
read_data_file (const gchar *name)
{
  g_autofree gchar *text = NULL;
  gsize size = 0;

  assert_ok (g_file_get_contents (path_of (name), &text, &size, &error));
  return g_string_new_len (text, (gssize) size);
}

GString *
sample_text (gint sample, gint file)
{
  return read_data_file (samples[sample].names[file]);
}

GcvCalibrationParams
sample_settings (gint sample)
{
  return (GcvCalibrationParams){ .struct_size = sizeof (GcvCalibrationParams),
    .path = path_of (samples[sample].names[0]),
    .extra_path = path_of (samples[sample].names[1]),
    .unit = samples[sample].unit,
    .size = samples[sample].size,
    .cameras = samples[sample].cameras };
}

/* G_TEST_OPTION_ISOLATE_DIRS would give one, but it leaks. */
static gchar *scratch_folder;

gint
run_with_scratch_folder (void)
{
  assert_ok (scratch_folder = g_dir_make_tmp ("gcv-calibration-XXXXXX", &error));
  const gint status = g_test_run ();
  g_autoptr (GDir) files = g_dir_open (scratch_folder, 0, NULL);

  for (const gchar *name; (name = g_dir_read_name (files));) {
    g_autofree gchar *path = g_build_filename (scratch_folder, name, NULL);

    (void) g_unlink (path);
  }
  (void) g_rmdir (scratch_folder);
  return status;
}

const gchar *
write_scratch_file (const gchar *name, const GString *text)
{
  g_autofree gchar *path = g_build_filename (scratch_folder, name, NULL);

  /* Replacing a file would wait for the disk. */
  (void) g_unlink (path);
  assert_ok (g_file_set_contents (path, text->str, (gssize) text->len, &error));
  return g_intern_string (path);
}

GcvCalibrationParams
edited_settings (gint sample, gint file, const GString *text)
{
  GcvCalibrationParams settings = sample_settings (sample);

  for (gint i = 0; i < 2 && samples[sample].beside[i]; i++) {
    g_autoptr (GString) other = read_data_file (samples[sample].beside[i]);

    write_scratch_file (samples[sample].beside[i], other);
  }
  *(file == 0 ? &settings.path : &settings.extra_path) = write_scratch_file ("edited", text);
  return settings;
}

void
replace (GString *text, const gchar *before, const gchar *after)
{
  if (g_string_replace (text, before, after, 0) == 0)
    g_error ("The sample has no %s", before);
}

GcvCalibrationParams
replaced_settings (gint sample, gint file, const gchar *before, const gchar *after)
{
  g_autoptr (GString) text = sample_text (sample, file);

  replace (text, before, after);
  return edited_settings (sample, file, text);
}

GcvCalibrationParams
text_settings (const gchar *text)
{
  g_autoptr (GString) copy = g_string_new (text);

  return edited_settings (OPENCV_XML, 0, copy);
}

GcvCalibration *
load (GcvCalibrationParams settings, GError **error)
{
  settings.struct_size = sizeof settings;
  return gcv_calibration_load (&settings, RIG_WIDTH, RIG_HEIGHT, error);
}

GcvCalibration *
calibration_of (GcvCalibrationParams settings)
{
  GcvCalibration *calibration = NULL;

  assert_ok (calibration = load (settings, &error));
  return calibration;
}

GcvRectification
rectification_of (GcvCalibrationParams settings)
{
  g_autoptr (GcvCalibration) calibration = calibration_of (settings);

  return calibration->rectification;
}

gboolean
is_same_camera (GcvCamera actual, GcvCamera expected)
{
  return fabs (actual.focal_x - expected.focal_x) < 1e-5
      && fabs (actual.focal_y - expected.focal_y) < 1e-5
      && fabs (actual.center_x - expected.center_x) < 1e-5
      && fabs (actual.center_y - expected.center_y) < 1e-5
      && fabs (actual.baseline - expected.baseline) < 1e-9
      && fabs (actual.disparity_offset - expected.disparity_offset) < 1e-9;
}

static gboolean
is_same_lens (const GcvLens *a, const GcvLens *b)
{
  for (gint i = 0; i < GCV_MAX_DISTORTION_TERMS; i++)
    if (a->distortion[i] != b->distortion[i])
      return FALSE;
  return a->model == b->model && a->pinhole.focal_x == b->pinhole.focal_x
      && a->pinhole.focal_y == b->pinhole.focal_y && a->pinhole.center_x == b->pinhole.center_x
      && a->pinhole.center_y == b->pinhole.center_y;
}

gboolean
is_same_rig (GcvRectification actual, GcvRectification expected)
{
  for (gint side = 0; side < 2; side++) {
    const GcvWarp *a = &actual.warps[side], *b = &expected.warps[side];
    const GcvMatrix turn
        = gcv_matrix_multiply (a->to_rectified, gcv_matrix_transpose (b->to_rectified));

    if (!is_same_lens (&a->lens, &b->lens) || !(gcv_matrix_deviation (turn) < 1e-8))
      return FALSE;
  }
  return is_same_camera (actual.camera, expected.camera);
}

void
assert_warns (const GcvCalibration *calibration, const gchar *words)
{
  const gchar *const *warnings = gcv_calibration_get_warnings (calibration);

  if (words)
    assert_says (warnings[0] ? warnings[0] : "No warning", words);
  g_assert_cmpstr (warnings[words != NULL], ==, NULL);
}

void
assert_refused (
    GcvCalibrationParams settings, const gchar *file, const gchar *cause, const gchar *remedy)
{
  g_autoptr (GError) error = NULL;

  if (load (settings, &error))
    g_error ("Not refused: %s", cause);
  assert_says (error->message, file);
  assert_says (error->message, cause);
  assert_says (error->message, remedy);
}
