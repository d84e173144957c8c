#include "calibration/calibration.h"

#include <math.h>

#include "calibration/file.h"
#include "calibration/formats.h"
#include "common/check.h"
#include "rig/calibration.h"

/* In metres. A wider rig is more likely one whose unit was forgotten. */
#define MAX_LIKELY_BASELINE 1.5
#define MIN_BASELINE 1e-6
#define MAX_VERGENCE (G_PI / 3)
/* Every format with several sizes has this one, or one near it. */
#define USUAL_WIDTH 1280
#define USUAL_HEIGHT 720

/* Those whose keys others share come last. */
static const GcvFormat *const formats[] = { &gcv_zed_format, &gcv_kitti_format, &gcv_euroc_format,
  &gcv_ros_format, &gcv_opencv_format, &gcv_middlebury_format, &gcv_kalibr_format };

typedef struct {
  const GcvCalibrationParams *params;
  const GcvFormat *format;
  GcvReading reading;
  GPtrArray *warnings;
  GcvDocument *documents[2];
} Load;

static void
clear_load (Load *load)
{
  for (gint i = 0; i < 2; i++)
    g_clear_pointer (&load->documents[i], gcv_document_free);
  g_clear_pointer (&load->warnings, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Load, clear_load)

#define WARN(load, ...) g_ptr_array_add ((load)->warnings, g_strdup_printf (__VA_ARGS__))

static gboolean
parse_two_numbers (const gchar *text, const gchar *pattern, gint *first, gint *second)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (regex, text, 0, &match))
    return FALSE;
  for (gint i = 0; i < 2; i++) {
    g_autofree gchar *digits = g_match_info_fetch (match, i + 1);
    *(i == 0 ? first : second) = (gint) g_ascii_strtoll (digits, NULL, 10);
  }
  return TRUE;
}

static gboolean
parse_choices (const GcvCalibrationParams *params, GcvReading *reading, GError **error)
{
  if (params->size
      && !parse_two_numbers (params->size, "^ *([1-9]\\d{0,4}) *x *([1-9]\\d{0,4}) *$",
          &reading->width, &reading->height))
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "calibration-size is \"%s\", but must be one view's size, such as 1280x720", params->size);
  if (params->cameras
      && (!parse_two_numbers (params->cameras, "^ *(?:cam)?(\\d{1,3}) *, *(?:cam)?(\\d{1,3}) *$",
              &reading->numbers[0], &reading->numbers[1])
          || reading->numbers[0] == reading->numbers[1]))
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "calibration-cameras is \"%s\", but must be two cameras' numbers, such as 2,3",
        params->cameras);
  return TRUE;
}

/* Metres, or 0 with @error set. */
static gdouble
parse_unit (const gchar *text, GError **error)
{
  static const struct {
    const gchar *name;
    gdouble metres;
  } units[] = { { "", 1 }, { "m", 1 }, { "cm", 0.01 }, { "mm", 0.001 }, { "in", 0.0254 } };
  g_autofree gchar *stripped = g_strstrip (g_strdup (text));
  gchar *name = NULL;
  const gdouble count = g_ascii_isalpha (*stripped) ? 1 : g_ascii_strtod (stripped, &name);

  name = name ? g_strchug (name) : stripped;
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_equal (name, units[i].name) && count > 1e-9 && count < 1e9)
      return count * units[i].metres;
  return gcv_fail (error, GCV_ERROR_SETTINGS,
      "calibration-unit is \"%s\", but must be m, cm, mm, in, or a length such as 24.5mm", text);
}

static const GcvFormat *
recognise (const GcvNode *file, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (gcv_node_find (file, formats[i]->signature))
      return formats[i];
  gcv_node_fail (file, error,
      "is cut off or of no known kind. Give a stereo calibration from OpenCV, ROS, Kalibr, EuRoC, "
      "KITTI, Middlebury or ZED");
  return NULL;
}

static gboolean
read_files (Load *load, GError **error)
{
  const GcvNode **files = load->reading.files;
  const GcvFormat *format = load->format = recognise (files[0], error);
  const GcvFormat *second = format ? recognise (files[1], error) : NULL;
  const gint count = files[0] == files[1] ? 1 : 2;

  if (!second)
    return FALSE;
  if (count < format->least_files)
    return gcv_node_fail (files[0], error,
        "describes one camera, as %s does. Give the right camera's file as calibration-extra",
        format->name);
  if (count > format->most_files)
    return gcv_node_fail (files[0], error,
        "is from %s, which needs no second file. Unset calibration-extra", format->name);
  if (second != format)
    return gcv_node_fail (files[1], error,
        "is from %s, but the first is from %s. Give two files of one calibration", second->name,
        format->name);
  if (load->params->cameras && !format->numbers_cameras)
    return gcv_node_fail (files[0], error,
        "is from %s, which does not number its cameras. Unset calibration-cameras", format->name);
  return format->read (&load->reading, error);
}

static gboolean
convert_to_metres (Load *load, GError **error)
{
  const gchar *given = load->params->unit;
  GcvRigCamera *cameras = load->reading.cameras;
  gdouble unit = given ? parse_unit (given, error) : 1;
  const gdouble baseline = gcv_vector_length (gcv_rig_relative_pose (cameras).translation);

  if (unit == 0)
    return FALSE;
  if (load->format->unit > 0 && given && unit != load->format->unit)
    WARN (load, "calibration-unit is ignored, because %s files have a unit of their own",
        load->format->name);
  if (load->format->unit > 0)
    unit = load->format->unit;
  else if (!given && baseline > MAX_LIKELY_BASELINE)
    WARN (load,
        "The calibration file %s states no unit, and in metres its baseline is %.4g m. If that is "
        "wrong, set calibration-unit",
        load->params->path, baseline);

  for (gint side = 0; side < 2; side++)
    cameras[side].pose.translation = gcv_vector_scale (cameras[side].pose.translation, unit);
  return TRUE;
}

static gboolean
fit_to_frame (Load *load, gint width, gint height, GError **error)
{
  GcvReading *reading = &load->reading;
  const GcvRigCamera *first = reading->cameras;
  const gboolean size_given = load->params->size != NULL;

  if (first->width == 0 && !size_given)
    WARN (load,
        "The calibration file %s states no picture size, and is taken to have the views' %dx%d. "
        "Set calibration-size to the size that it was made at",
        load->params->path, width, height);
  else if (reading->guessed_size)
    WARN (load,
        "The calibration file %s has no mode of %dx%d, so that of %dx%d is scaled. Set "
        "calibration-size to the size that the camera captures",
        load->params->path, reading->width, reading->height, first->width, first->height);
  else if (first->width != 0 && size_given
      && (first->width != reading->width || first->height != reading->height))
    WARN (load, "calibration-size is ignored, because %s states its size: %dx%d",
        load->params->path, first->width, first->height);

  for (gint side = 0; side < 2; side++) {
    GcvRigCamera *camera = &reading->cameras[side];

    if (camera->width == 0) {
      camera->width = reading->width;
      camera->height = reading->height;
    }
    if (!gcv_same_aspect (camera->width, camera->height, width, height))
      return gcv_node_fail (reading->files[side], error,
          "is for %dx%d pictures, but each view is %dx%d, another aspect. Capture at the "
          "calibrated size or a scaling of it, or calibrate at this one",
          camera->width, camera->height, width, height);
    gcv_rig_camera_resize (camera, width, height);
  }
  return TRUE;
}

static gboolean
check_placement (const Load *load, GError **error)
{
  const GcvNode *file = load->reading.files[1];
  const GcvPose relative = gcv_rig_relative_pose (load->reading.cameras);
  const GcvVector shift = relative.translation;

  if (gcv_vector_length (shift) < MIN_BASELINE)
    return gcv_node_fail (file, error,
        "gives a zero baseline. Calibrate the two cameras together as a stereo pair%s",
        load->format->least_files == 2 ? ", and give each one's own file" : "");
  if (fabs (shift.y) > fabs (shift.x) && fabs (shift.y) >= fabs (shift.z))
    return gcv_node_fail (file, error,
        "describes a vertical rig, which is not supported. Turn both views with videoflip, and "
        "calibrate on the turned pictures");
  if (fabs (shift.z) > fabs (shift.x)
      || relative.rotation.rows[0].x + relative.rotation.rows[1].y + relative.rotation.rows[2].z
          < 1 + 2 * cos (MAX_VERGENCE))
    return gcv_node_fail (file, error,
        "describes cameras that are not side by side and turned the same way. Calibrate again%s",
        load->format->numbers_cameras ? ", or correct calibration-cameras" : "");
  if (shift.x < 0)
    return TRUE;
  return gcv_node_fail (file, error,
      load->params->swap
          ? "has the left camera first, so the cameras are now swapped. Set swap-views=false; if "
            "the pictures are the wrong way round, exchange their links"
          : "has the cameras swapped: the first is on the right. Set swap-views=true");
}

static gboolean
open_and_read (Load *load, gint width, gint height, GError **error)
{
  const gchar *paths[2] = { load->params->path, load->params->extra_path };

  load->reading = (GcvReading){ .numbers = { 0, 1 }, .width = width, .height = height };
  for (gint i = 0; i < 2 && paths[i]; i++) {
    load->documents[i] = gcv_document_load (paths[i], error);
    if (!load->documents[i])
      return FALSE;
    load->reading.files[i] = load->reading.files[1] = load->documents[i]->root;
  }
  return parse_choices (load->params, &load->reading, error) && read_files (load, error);
}

static gboolean
find_calibrated_size (const Load *load, gint *width, gint *height, GError **error)
{
  const GcvRigCamera *camera = load->reading.cameras;

  *width = camera->width > 0 ? camera->width : load->reading.width;
  *height = camera->width > 0 ? camera->height : load->reading.height;
  return camera->width > 0 || load->params->size
      || gcv_node_fail (load->reading.files[0], error,
          "states no picture size. Give the views' size, or set calibration-size");
}

gboolean
gcv_calibration_read_size (const GcvCalibrationParams *params, gint *width, gint *height)
{
  g_auto (Load) load = { .params = params };

  return params->path && open_and_read (&load, USUAL_WIDTH, USUAL_HEIGHT, NULL)
      && find_calibrated_size (&load, width, height, NULL);
}

/* A size of 0x0 becomes the calibrated one. */
static gboolean
read_for_size (Load *load, gint *width, gint *height, GError **error)
{
  if (*width != 0 || *height != 0)
    return gcv_check_size (*width, *height, error) && open_and_read (load, *width, *height, error);
  if (!open_and_read (load, USUAL_WIDTH, USUAL_HEIGHT, error))
    return FALSE;

  /* Where the caller names no size, none of the file's is a wrong guess. */
  if (!load->params->size)
    load->reading.guessed_size = FALSE;
  return find_calibrated_size (load, width, height, error)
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
  if (!check_placement (load, error))
    return FALSE;
  return gcv_rig_rectify (cameras, load->params->alpha, result)
      || gcv_node_fail (load->reading.files[0], error,
          "leaves no picture that both cameras see. Check calibration-size, or calibrate again");
}

GcvCalibration *
gcv_calibration_load (const GcvCalibrationParams *params, gint width, gint height, GError **error)
{
  GcvCalibrationParams checked = GCV_CALIBRATION_PARAMS_INIT;
  g_auto (Load) load = { .params = &checked, .warnings = g_ptr_array_new_with_free_func (g_free) };
  GcvRectification rectification;

  if (!gcv_read_params (&checked, params, error)
      || !(checked.path || gcv_fail (error, GCV_ERROR_SETTINGS, "The calibration's path is NULL"))
      || !gcv_check_real ("rectify-alpha", checked.alpha, -1, 1, error)
      || !read_for_size (&load, &width, &height, error) || !convert_to_metres (&load, error)
      || !fit_to_frame (&load, width, height, error) || !rectify (&load, &rectification, error))
    return NULL;

  if (load.reading.guessed_model)
    WARN (&load,
        "The calibration file %s has 4 distortion terms, which are read as a pinhole's. Add the "
        "key fisheye_model to it: 1 if they are from cv::fisheye, else 0",
        checked.path);
  g_ptr_array_add (load.warnings, NULL);
  return gcv_calibration_new (
      width, height, &rectification, (GStrv) g_ptr_array_steal (load.warnings, NULL));
}
