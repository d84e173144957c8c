#pragma once
#include <gcv/camera.h>
G_BEGIN_DECLS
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
#define GCV_CALIBRATION_PARAMS_INIT \
  { \
    sizeof (GcvCalibrationParams), FALSE, NULL, NULL, NULL, NULL, NULL, -1, NULL \
  }
typedef struct _GcvCalibration GcvCalibration;
GCV_API GcvCalibration *gcv_calibration_load (
    const GcvCalibrationParams *params, gint width, gint height, GError **error);
GCV_API void gcv_calibration_get_size (
    const GcvCalibration *calibration, gint *width, gint *height);
GCV_API const GcvCamera *gcv_calibration_get_camera (const GcvCalibration *calibration);
GCV_API void gcv_calibration_get_rotation (const GcvCalibration *calibration, gdouble rotation[9]);
GCV_API gboolean gcv_calibration_is_rectified (const GcvCalibration *calibration);
GCV_API const gchar *gcv_calibration_get_description (const GcvCalibration *calibration);
GCV_API const gchar *const *gcv_calibration_get_warnings (const GcvCalibration *calibration);
GCV_API GcvCalibration *gcv_calibration_ref (GcvCalibration *calibration);
GCV_API void gcv_calibration_unref (GcvCalibration *calibration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvCalibration, gcv_calibration_unref)
G_END_DECLS
