#include "calibration/samples.h"

#include <glib/gstdio.h>

#include "support/testing.h"

const Sample samples[N_SAMPLES] = {
  [OPENCV_XML] = { .names = { "opencv.xml" } },
  [OPENCV_YAML] = { .names = { "opencv-intrinsics.yml", "opencv-extrinsics.yml" }, .unit = "cm" },
  [ROS] = { .names = { "ros-left.yaml", "ros-right.yaml" } },
  [EUROC] = { .names = { "euroc-left.yaml", "euroc-right.yaml" } },
  [KALIBR] = { .names = { "kalibr.yaml" }, .cameras = "cam0,cam2" },
  [KITTI] = { .names = { "kitti.txt" } },
  [ZED] = { .names = { "zed.conf" } },
  [MIDDLEBURY] = { .names = { "middlebury.txt" } },
};

static const gchar *
path_of (gint sample, gint file)
{
  const gchar *name = samples[sample].names[file];

  return name ? g_test_get_filename (G_TEST_DIST, "data", "calibration", name, NULL) : NULL;
}

GString *
sample_text (gint sample, gint file)
{
  g_autofree gchar *text = NULL;

  assert_ok (g_file_get_contents (path_of (sample, file), &text, NULL, &error));
  return g_string_new (text);
}

GcvCalibrationParams
sample_settings (gint sample)
{
  return (GcvCalibrationParams){ .struct_size = sizeof (GcvCalibrationParams),
    .path = path_of (sample, 0),
    .extra_path = path_of (sample, 1),
    .unit = samples[sample].unit,
    .cameras = samples[sample].cameras };
}

GcvCalibrationParams
edited_settings (gint sample, gint file, const GString *text)
{
  GcvCalibrationParams settings = sample_settings (sample);
  g_autofree gchar *path = g_build_filename (g_get_user_cache_dir (), "edited", NULL);

  /* GTest gives each test a cache folder, and removes it. */
  g_mkdir_with_parents (g_get_user_cache_dir (), 0700);
  /* Replacing a file would wait for the disk. */
  (void) g_unlink (path);
  assert_ok (g_file_set_contents (path, text->str, (gssize) text->len, &error));
  *(file == 0 ? &settings.path : &settings.extra_path) = g_intern_string (path);
  return settings;
}

gboolean
load (const GcvCalibrationParams *settings, GcvRectification *result, GError **error)
{
  GcvCalibrationParams params = *settings;

  params.struct_size = sizeof params;

  g_autoptr (GcvCalibration) calibration
      = gcv_calibration_load (&params, RIG_WIDTH, RIG_HEIGHT, error);
  if (calibration)
    *result = calibration->rectification;
  return calibration != NULL;
}
