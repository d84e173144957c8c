#include "calibration/calibration.h"

#include "calibration/checks.h"
#include "calibration/choices.h"
#include "calibration/file.h"
#include "calibration/recognise.h"
#include "calibration/sizes.h"
#include "rig/calibration.h"

/* Every format with several sizes has this one, or one near it. */
#define USUAL_WIDTH 1280
#define USUAL_HEIGHT 720

typedef struct {
  const GcvCalibrationParams *params;
  const GcvFormat *format;
  GcvReading reading;
  GcvDocument *documents[2];
} Load;

static void
clear_load (Load *load)
{
  for (gint i = 0; i < 2; i++)
    g_clear_pointer (&load->documents[i], gcv_document_free);
  g_clear_pointer (&load->reading.warnings, g_ptr_array_unref);
  g_clear_pointer (&load->reading.keys, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Load, clear_load)

static gboolean
choose_format (Load *load, GError **error)
{
  const GcvNode **files = load->reading.files;

  /* Who names the keys asks for the plain matrices, whatever else the file has. */
  load->format = load->reading.keys ? &gcv_opencv_format : gcv_recognise (files[0], error);
  if (!load->format)
    return FALSE;
  if (load->params->cameras && !load->format->numbers_cameras)
    return gcv_node_fail (files[0], error,
        "is from %s, which does not number its cameras. Unset calibration-cameras",
        load->format->name);
  if (files[1] == files[0] || load->reading.keys)
    return TRUE;
  if (load->format->most_files < 2)
    return gcv_node_fail (files[0], error,
        "is from %s, which needs no second file. Unset calibration-extra", load->format->name);

  const GcvFormat *second = gcv_recognise (files[1], error);
  if (!second)
    return FALSE;

  /* A tool's file that lacks some keys looks like plain matrices. Its own reader says which. */
  if (load->format == &gcv_opencv_format && second->most_files == 2)
    load->format = second;
  return second == load->format || second == &gcv_opencv_format
      || gcv_node_fail (files[1], error,
          "is from %s, but the first is from %s. Give two files of one calibration", second->name,
          load->format->name);
}

/* Four terms are a pinhole's or a fisheye's, and nothing in the numbers tells which. */
static void
settle_model (GcvReading *reading)
{
  for (gint side = 0; side < 2; side++) {
    GcvLens *lens = &reading->cameras[side].lens;

    if (reading->lens_given && reading->guessed_model && lens->model == GCV_LENS_PINHOLE)
      lens->model = reading->given_lens;
  }
  if (reading->lens_given && reading->given_lens != reading->cameras->lens.model)
    gcv_warn (reading, reading->files[0],
        "settles the model of its lenses, so the one in calibration-keys is ignored");
  if (reading->guessed_model && !reading->lens_given)
    gcv_warn (reading, reading->files[0],
        "has 4 distortion terms, which are read as a pinhole's. If they are from cv::fisheye, set "
        "calibration-keys=lens=fisheye or add the key fisheye_model as 1; else lens=pinhole, or 0");
}

/* The views' size may be 0x0, for unknown. */
static gboolean
open_and_read (Load *load, gint width, gint height, GError **error)
{
  const gchar *paths[2] = { load->params->path, load->params->extra_path };
  GcvReading *reading = &load->reading;

  *reading = (GcvReading){ .numbers = { 0, 1 },
    .width = width > 0 ? width : USUAL_WIDTH,
    .height = width > 0 ? height : USUAL_HEIGHT,
    .warnings = g_ptr_array_new_with_free_func (g_free) };
  for (gint i = 0; i < 2 && paths[i]; i++) {
    load->documents[i] = gcv_document_load (paths[i], error);
    if (!load->documents[i])
      return FALSE;
    reading->files[i] = reading->files[1] = load->documents[i]->root;
  }
  if (!gcv_parse_choices (load->params, reading, error) || !choose_format (load, error)
      || !load->format->read (reading, error))
    return FALSE;
  settle_model (reading);
  return gcv_settle_size (reading, width, height, error);
}

static gboolean
read_at_calibrated_size (Load *load, gint *width, gint *height, GError **error)
{
  if (!open_and_read (load, 0, 0, error))
    return FALSE;

  /* Where the caller names no size, none of the file's is a wrong guess. */
  load->reading.guessed_size &= load->reading.size_given;
  *width = load->reading.cameras->width;
  *height = load->reading.cameras->height;
  return *width > 0
      || gcv_node_fail (load->reading.files[0], error,
          "states no picture size. Give the views' size, or set calibration-size");
}

gboolean
gcv_calibration_read_size (const GcvCalibrationParams *params, gint *width, gint *height)
{
  g_auto (Load) load = { .params = params };

  return params->path && read_at_calibrated_size (&load, width, height, NULL);
}

/* A size of 0x0 becomes the calibrated one. */
static gboolean
read_for_size (Load *load, gint *width, gint *height, GError **error)
{
  if (*width != 0 || *height != 0)
    return gcv_check_size (*width, *height, error) && open_and_read (load, *width, *height, error);
  return read_at_calibrated_size (load, width, height, error)
      && gcv_check_size (*width, *height, error);
}

static gboolean
rectify (Load *load, GcvRectification *result, GError **error)
{
  GcvRigCamera *cameras = load->reading.cameras;

  if (load->params->swap) {
    const GcvRigCamera other = cameras[0];
    cameras[0] = cameras[1];
    cameras[1] = other;
  }
  if (!gcv_check_placement (&load->reading, load->format, load->params->swap, error))
    return FALSE;
  if (cameras[0].rectified.focal_x < 0 || cameras[0].rectified.focal_y < 0)
    gcv_warn_of_broken_rectification (&load->reading, load->reading.files[1]);
  return gcv_rig_rectify (cameras, load->params->alpha, result)
      || gcv_node_fail (load->reading.files[0], error,
          "leaves no picture that both cameras see. Check calibration-size, or calibrate again");
}

static gchar *
describe (const Load *load)
{
  static const gchar *const models[] = {
    [GCV_LENS_PINHOLE] = "pinhole",
    [GCV_LENS_FISHEYE] = "fisheye",
    [GCV_LENS_OMNI] = "omni",
    [GCV_LENS_DOUBLE_SPHERE] = "double sphere",
    [GCV_LENS_EXTENDED_UNIFIED] = "extended unified",
  };
  const GcvLens *left = &load->reading.cameras[0].lens, *right = &load->reading.cameras[1].lens;

  return g_strdup_printf (
      "%s; the left lens is %s with a focal length of %.0f pixels, and the right one %s with %.0f",
      load->format->name, models[left->model], left->pinhole.focal_x, models[right->model],
      right->pinhole.focal_x);
}

GcvCalibration *
gcv_calibration_load (const GcvCalibrationParams *params, gint width, gint height, GError **error)
{
  GcvCalibrationParams checked = GCV_CALIBRATION_PARAMS_INIT;
  g_auto (Load) load = { .params = &checked };
  GcvRectification rectification;

  if (!gcv_read_params (&checked, params, error)
      || !(checked.path || gcv_fail (error, GCV_ERROR_SETTINGS, "The calibration's path is NULL"))
      || !gcv_check_real ("rectify-alpha", checked.alpha, -1, 1, error)
      || !read_for_size (&load, &width, &height, error)
      || !gcv_convert_to_metres (&load.reading, load.format, checked.unit, error)
      || !gcv_fit_to_views (&load.reading, width, height, error)
      || !rectify (&load, &rectification, error))
    return NULL;

  g_ptr_array_add (load.reading.warnings, NULL);

  GcvCalibration *calibration = gcv_calibration_new (
      width, height, &rectification, (GStrv) g_ptr_array_steal (load.reading.warnings, NULL));
  calibration->description = describe (&load);
  return calibration;
}
