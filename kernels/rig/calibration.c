#include "rig/calibration.h"

GcvCalibration *
gcv_calibration_new (gint width, gint height, const GcvRectification *rectification, GStrv warnings)
{
  GcvCalibration *calibration = g_atomic_rc_box_new (GcvCalibration);

  *calibration = (GcvCalibration){ width, height, *rectification, warnings, NULL };
  return calibration;
}

GcvCalibration *
gcv_calibration_ref (GcvCalibration *calibration)
{
  g_return_val_if_fail (calibration != NULL, NULL);
  return g_atomic_rc_box_acquire (calibration);
}

static void
clear (gpointer calibration)
{
  g_strfreev (((GcvCalibration *) calibration)->warnings);
  g_free (((GcvCalibration *) calibration)->description);
}

void
gcv_calibration_unref (GcvCalibration *calibration)
{
  if (calibration)
    g_atomic_rc_box_release_full (calibration, clear);
}

void
gcv_calibration_get_size (const GcvCalibration *calibration, gint *width, gint *height)
{
  g_return_if_fail (calibration && width && height);
  *width = calibration->width;
  *height = calibration->height;
}

const GcvCamera *
gcv_calibration_get_camera (const GcvCalibration *calibration)
{
  g_return_val_if_fail (calibration != NULL, NULL);
  return &calibration->rectification.camera;
}

void
gcv_calibration_get_rotation (const GcvCalibration *calibration, gdouble rotation[9])
{
  g_return_if_fail (calibration && rotation);
  for (gint i = 0; i < 3; i++) {
    const GcvVector row = calibration->rectification.warps[0].to_rectified.rows[i];

    *rotation++ = row.x;
    *rotation++ = row.y;
    *rotation++ = row.z;
  }
}

gboolean
gcv_calibration_is_rectified (const GcvCalibration *calibration)
{
  g_return_val_if_fail (calibration != NULL, FALSE);
  return !calibration->rectification.needs_warps;
}

const gchar *const *
gcv_calibration_get_warnings (const GcvCalibration *calibration)
{
  g_return_val_if_fail (calibration != NULL, NULL);
  return (const gchar *const *) calibration->warnings;
}

const gchar *
gcv_calibration_get_description (const GcvCalibration *calibration)
{
  g_return_val_if_fail (calibration != NULL, NULL);
  return calibration->description;
}
