/* ROS camera_info: as the calibrator saves it, in YAML or ost.txt, or as the topic is echoed. */
#include "calibration/formats.h"
#include "calibration/lenses.h"

#define DISTORTION "distortion_coefficients|D|distortion"
#define PROJECTION "projection_matrix|P|projection"

static gboolean
read_window (const GcvNode *record, GcvWindow *window, GError **error)
{
  gdouble v[6] = { 0 };

  if (!gcv_node_read_scalars (record, "roi/", "x_offset y_offset width height",
          gcv_node_find (record, "roi/x_offset") ? 4 : 0, v, error)
      || !gcv_node_read_scalars (record, "binning_", "x y", 0, v + 4, error))
    return FALSE;
  for (gint i = 0; i < 6; i++)
    if (v[i] < 0 || v[i] > G_MAXUINT16)
      return gcv_node_fail (record, error, "has %g in its roi or binning. Correct it", v[i]);
  *window
      = (GcvWindow){ (gint) v[0], (gint) v[1], (gint) v[2], (gint) v[3], (gint) v[4], (gint) v[5] };
  return TRUE;
}

/* Some versions of the calibrator write camera_model, which others use for the camera's make. */
static const GcvNode *
find_model (const GcvNode *record)
{
  const GcvNode *other = gcv_node_find (record, "camera_model");
  const GcvNode *usual = gcv_node_find (record, "distortion_model");
  GcvLensModel model;

  return !usual && gcv_find_lens_model (other, &model) ? other : usual;
}

/* A driver that rectifies its pictures leaves the list empty. The calibrator's ost.txt never does.
 */
static gboolean
read_lens (GcvReading *reading, const GcvNode *record, GcvLens *lens, GError **error)
{
  const GcvNode *terms = gcv_node_find (record, DISTORTION);
  const GcvNode *model = find_model (record);
  const GcvNode *data = terms ? gcv_node_get_data (terms) : NULL;
  const gint count = data ? gcv_node_scan (data, NULL, 0) : -1;

  if (model && !gcv_read_lens_model (model, NULL, lens, error))
    return FALSE;
  if (model && lens->model != GCV_LENS_PINHOLE && lens->model != GCV_LENS_FISHEYE)
    return gcv_node_fail (model, error,
        "is \"%.40s\", for whose terms ROS has no place. Give the calibration tool's own file, or "
        "calibrate with plumb_bob or equidistant",
        model->text->str);
  reading->guessed_model |= !model && count == 4;
  return (count == 0 && !gcv_node_find (record, "[image]"))
      || gcv_read_distortion (record, DISTORTION, lens, error);
}

static gboolean
read_camera (GcvReading *reading, const GcvNode *record, gint side, GError **error)
{
  GcvRigCamera *camera = &reading->cameras[side];
  GcvVector shift;

  if (!gcv_read_size (reading, record, "image_width|width", "image_height|height", camera, error)
      || !gcv_read_camera_matrix (record, "camera_matrix|K", &camera->lens.pinhole, error)
      || !read_lens (reading, record, &camera->lens, error)
      || !gcv_read_rotation (
          record, "rectification_matrix|R|rectification", &camera->to_rectified, error)
      || !gcv_read_projection (record, PROJECTION, &camera->rectified, &shift, error)
      || !read_window (record, &reading->windows[side], error))
    return FALSE;
  gcv_place_by_rectification (camera, shift);
  /* The left camera is the one whose Tx is 0, so a first file with another is the right one's. */
  if (side == 1 && gcv_vector_length (reading->cameras[0].pose.translation) == 0) {
    reading->signed_baseline = gcv_node_find (record, PROJECTION);
    reading->computed_baseline = gcv_matrix_deviation (camera->to_rectified) > 0;
  }
  return TRUE;
}

/* In one file for both cameras, the first record with another projection. */
static const GcvNode *
find_second_camera (const GcvNode *file)
{
  const GPtrArray *records = file->document->records;
  const GcvNode *first = gcv_node_find (file, PROJECTION);

  for (guint i = 1; first && i < records->len; i++) {
    const GcvNode *other = gcv_node_find (records->pdata[i], PROJECTION);

    if (other && !g_str_has_prefix (first->text->str, other->text->str))
      return records->pdata[i];
  }
  return NULL;
}

static gboolean
read_ros (GcvReading *reading, GError **error)
{
  const GcvNode *const *files = reading->files;
  const GcvNode *second = files[0] == files[1] ? find_second_camera (files[0]) : files[1];

  return read_camera (reading, files[0], 0, error)
      && (second ? read_camera (reading, second, 1, error)
                 : gcv_fail_for_one_camera (files[0], error));
}

const GcvFormat gcv_ros_format = { "ROS camera_info", read_ros, 2, 1, FALSE };
