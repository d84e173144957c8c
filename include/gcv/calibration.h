/* A stereo rig's calibration, read from the files of the usual tools. */
#pragma once

#include <gcv/camera.h>

G_BEGIN_DECLS

/**
 * GcvCalibrationParams:
 * @struct_size: set by %GCV_CALIBRATION_PARAMS_INIT, so that fields can be appended
 * @swap: the file's second camera is the left one
 * @path: the file that a calibration tool wrote. `calibration.md` in the manual lists the tools.
 * @extra_path: (nullable): the right camera's file, or OpenCV's extrinsics
 * @unit: (nullable): the length unit of OpenCV's matrices: "m", "cm", "mm", "in", or a length such
 *   as "24.5mm". The default is the unit that the file implies, or else metres.
 * @size: (nullable): the size of one view, such as "1280x720", for a file that states none, several
 *   or a wrong one
 * @cameras: (nullable): the left and the right camera of a file that numbers them, such as "2,3"
 * @alpha: from 0, which leaves no empty border, to 1, which loses no pixel. -1 takes the file's own
 *   rectification if it has one, and else 0.
 * @keys: (nullable): which keys hold what, for a file whose own names leave that open, such as
 *   "K1=front/matrix,K2=back/matrix"
 *
 * Messages name these fields by the properties of `cudasgm`: `swap-views`, `calibration`,
 * `calibration-extra`, `calibration-unit`, `calibration-size`, `calibration-cameras`,
 * `rectify-alpha` and `calibration-keys`.
 */
typedef struct {
  guint struct_size;
  gboolean swap;
  const gchar *path;
  const gchar *extra_path;
  const gchar *unit;
  const gchar *size;
  const gchar *cameras;
  gdouble alpha;
  const gchar *keys;
} GcvCalibrationParams;

/**
 * GCV_CALIBRATION_PARAMS_INIT:
 *
 * The defaults. Start every #GcvCalibrationParams from it.
 */
#define GCV_CALIBRATION_PARAMS_INIT \
  { \
    sizeof (GcvCalibrationParams), FALSE, NULL, NULL, NULL, NULL, NULL, -1, NULL \
  }

/**
 * GcvCalibration:
 *
 * A rig and its rectification, for views of one size. It never changes, so threads may share it.
 */
typedef struct _GcvCalibration GcvCalibration;

/**
 * gcv_calibration_load: (skip)
 * @width: of one view. The calibration is scaled to it, and must have the same aspect.
 * @height: of one view. If both are 0, the size is the one that the rig was calibrated at.
 *
 * Reads the files and works out the rectification. This needs neither a GPU nor gst_init().
 *
 * Returns: the calibration, or %NULL with @error set
 */
GCV_API GcvCalibration *gcv_calibration_load (
    const GcvCalibrationParams *params, gint width, gint height, GError **error);

/**
 * gcv_calibration_get_size: (skip)
 * @width: (out): of a view, before and after rectification
 * @height: (out): its height
 */
GCV_API void gcv_calibration_get_size (
    const GcvCalibration *calibration, gint *width, gint *height);

/**
 * gcv_calibration_get_camera: (skip)
 *
 * Returns: (transfer none): the rectified left camera, which turns disparities into metres
 */
GCV_API const GcvCamera *gcv_calibration_get_camera (const GcvCalibration *calibration);

/**
 * gcv_calibration_get_rotation: (skip)
 * @rotation: (out) (array fixed-size=9): by rows, the rotation that takes a point from the raw left
 *   camera's frame into the rectified one's. It is the identity if the views are rectified already.
 */
GCV_API void gcv_calibration_get_rotation (const GcvCalibration *calibration, gdouble rotation[9]);

/**
 * gcv_calibration_is_rectified: (skip)
 *
 * Returns: whether the views are rectified already, so that a #GcvRectifier would only copy them
 */
GCV_API gboolean gcv_calibration_is_rectified (const GcvCalibration *calibration);

/**
 * gcv_calibration_get_description: (skip)
 *
 * Returns: (transfer none): the kind of file and the lenses that were read, in words for a person
 */
GCV_API const gchar *gcv_calibration_get_description (const GcvCalibration *calibration);

/**
 * gcv_calibration_get_warnings: (skip)
 *
 * Returns: (transfer none): a sentence for each thing that loading had to assume or ignore, such as
 *   a unit that the file does not state. The array ends with %NULL.
 */
GCV_API const gchar *const *gcv_calibration_get_warnings (const GcvCalibration *calibration);

/**
 * gcv_calibration_ref: (skip)
 *
 * Returns: @calibration, with one more reference
 */
GCV_API GcvCalibration *gcv_calibration_ref (GcvCalibration *calibration);

/**
 * gcv_calibration_unref: (skip)
 * @calibration: (nullable): it is freed with its last reference
 */
GCV_API void gcv_calibration_unref (GcvCalibration *calibration);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvCalibration, gcv_calibration_unref)

G_END_DECLS
