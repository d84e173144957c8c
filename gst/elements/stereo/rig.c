#include "elements/stereo/rig.h"

#include <math.h>

#include "base/core.h"
#include "common/check.h"
#include "debug.h"
#include "elements/stereo/layout.h"

#define GST_CAT_DEFAULT gcv_calibration_debug

/* Focal lengths that differ by less are those of square pixels. */
#define SQUARE_TOLERANCE 0.01
/* For center-x and center-y. */
#define MIDDLE (-1)

void
gcv_stereo_rig_install_properties (gpointer klass, gsize offset)
{
#define INSTALL(field, kind, ...) \
  gcv_install_field (klass, offset + offsetof (GcvRigSettings, field), \
      g_param_spec_##kind (__VA_ARGS__, GCV_FIELD_PLAYING))
  INSTALL (calibration.path, string, "calibration", "Calibration",
      "The rig's file, as OpenCV, NumPy, ROS, Kalibr, a SLAM system or the camera's maker wrote it",
      NULL);
  INSTALL (calibration.extra_path, string, "calibration-extra", "Second calibration file",
      "The right camera's file, or OpenCV's extrinsics", NULL);
  INSTALL (calibration.unit, string, "calibration-unit", "Calibration unit",
      "For a file that states no unit: m, cm, mm, in, or a length such as 24.5mm (unset: m)", NULL);
  INSTALL (calibration.size, string, "calibration-size", "Calibration size",
      "The size of one view, as WIDTHxHEIGHT, if the file states none, several or a wrong one",
      NULL);
  INSTALL (calibration.cameras, string, "calibration-cameras", "Calibration cameras",
      "The numbers of the left and the right camera, for a file with several, such as 2,3", NULL);
  INSTALL (calibration.keys, string, "calibration-keys", "Calibration keys",
      "Which keys hold what, if their names leave it open, such as K1=front/matrix,K2=back/matrix",
      NULL);
  INSTALL (calibration.alpha, double, "rectify-alpha", "Rectification alpha",
      "From 0, no empty border, to 1, no pixel lost (-1: the file's own rectification, else 0)", -1,
      1, -1);
  INSTALL (focal_length, double, "focal-length", "Focal length",
      "In pixel widths, for rectified input without a file (0: unknown)", 0, 1e9, 0);
  INSTALL (baseline, double, "baseline", "Baseline",
      "In metres, for rectified input without a file (0: unknown)", 0, 1e9, 0);
  INSTALL (disparity_offset, double, "disparity-offset", "Disparity offset",
      "Pixels added to a disparity to find its depth, for rectified input without a file", -1e6,
      1e6, 0);
  INSTALL (center_x, double, "center-x", "Center x",
      "The column of the optical axis, for rectified input without a file (-1: the middle)", -1e6,
      1e6, MIDDLE);
  INSTALL (center_y, double, "center-y", "Center y",
      "The row of the optical axis, for rectified input without a file (-1: the middle)", -1e6, 1e6,
      MIDDLE);
#undef INSTALL
}

static gboolean
describe_by_properties (GcvStereoRig *self, GstElement *element, GError **error)
{
  const GcvRigSettings *settings = &self->settings;

  if (settings->calibration.extra_path)
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "calibration-extra is set without calibration. Give the first file too");
  if ((settings->focal_length > 0) != (settings->baseline > 0))
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "Depth needs both focal-length and baseline. Set %s too",
        settings->baseline > 0 ? "focal-length" : "baseline");
  if (self->pixel_aspects[0] != self->pixel_aspects[1])
    GST_ELEMENT_WARNING (element, STREAM, FORMAT,
        ("The views have pixel aspect ratios of %.4g and %.4g, so they are not a rectified pair. "
         "Scale both alike, or set calibration",
            self->pixel_aspects[0], self->pixel_aspects[1]),
        (NULL));
  self->camera
      = (GcvCamera){ settings->focal_length, settings->focal_length * self->pixel_aspects[0],
          settings->center_x == MIDDLE ? (self->width - 1) / 2.0 : settings->center_x,
          settings->center_y == MIDDLE ? (self->height - 1) / 2.0 : settings->center_y,
          settings->baseline, settings->disparity_offset };
  return TRUE;
}

static gboolean
describe_by_files (GcvStereoRig *self, GstElement *element, GError **error)
{
  const GcvRigSettings *settings = &self->settings;
  GcvCalibrationParams params = settings->calibration;

  if (settings->focal_length > 0 || settings->baseline > 0 || settings->disparity_offset != 0
      || settings->center_x != MIDDLE || settings->center_y != MIDDLE)
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "focal-length, baseline, center-x, center-y and disparity-offset stand in for a "
        "calibration file. Unset them, or calibration");
  params.struct_size = sizeof params;
  self->calibration = gcv_calibration_load (&params, self->width, self->height, error);
  if (!self->calibration)
    return FALSE;

  GST_INFO_OBJECT (element, "read %s for views of %dx%d, which %s", params.path, self->width,
      self->height,
      gcv_calibration_is_rectified (self->calibration) ? "are rectified" : "need rectifying");
  self->camera = *gcv_calibration_get_camera (self->calibration);
  gcv_calibration_get_rotation (self->calibration, self->rotation);
  for (const gchar *const *text = gcv_calibration_get_warnings (self->calibration); *text; text++)
    GST_ELEMENT_WARNING (element, LIBRARY, SETTINGS, ("%s.", *text), (NULL));
  /* gst-launch-1.0 prints only the second text. */
  GST_ELEMENT_INFO (element, LIBRARY, SETTINGS, ("The baseline is %.5g m.", self->camera.baseline),
      ("%s: baseline %.5g m, focal length %.5g px at %dx%d; a disparity of 128 is %.3g m away",
          settings->calibration.path, self->camera.baseline, self->camera.focal_x, self->width,
          self->height, gcv_camera_get_distance (&self->camera, 128)));
  return TRUE;
}

static gboolean
same_settings (const GcvRigSettings *a, const GcvRigSettings *b)
{
  const GcvCalibrationParams *c = &a->calibration, *d = &b->calibration;

  return c->path == d->path && c->extra_path == d->extra_path && c->unit == d->unit
      && c->size == d->size && c->cameras == d->cameras && c->keys == d->keys
      && c->alpha == d->alpha && c->swap == d->swap && a->focal_length == b->focal_length
      && a->baseline == b->baseline && a->disparity_offset == b->disparity_offset
      && a->center_x == b->center_x && a->center_y == b->center_y;
}

gboolean
gcv_stereo_rig_describe (GcvStereoRig *self, GstElement *element, const GcvRigSettings *settings,
    const GcvFrame views[2], GError **error)
{
  const gint width = views->region.w, height = views->region.h;
  const gdouble left = gcv_layout_get_pixel_aspect (&views[0]);
  const gdouble right = gcv_layout_get_pixel_aspect (&views[1]);

  if (self->width == width && self->height == height && self->pixel_aspects[0] == left
      && self->pixel_aspects[1] == right && same_settings (&self->settings, settings))
    return TRUE;

  gcv_calibration_unref (self->calibration);
  *self = (GcvStereoRig){ *settings, width, height, { left, right }, .rectifier = self->rectifier };
  if (settings->calibration.path ? describe_by_files (self, element, error)
                                 : describe_by_properties (self, element, error))
    return TRUE;
  self->width = 0;
  return FALSE;
}

gboolean
gcv_stereo_rig_update (GcvStereoRig *self, GstElement *element, const GcvRigSettings *settings,
    GcvBackend backend, GcvFrame views[2], GError **error)
{
  const GcvRectifierParams params = GCV_RECTIFIER_PARAMS_INIT;

  if (!gcv_stereo_rig_describe (self, element, settings, views, error))
    return FALSE;
  if (!self->calibration || gcv_calibration_is_rectified (self->calibration)) {
    g_clear_pointer (&self->rectifier, gcv_rectifier_free);
    return TRUE;
  }
  if (!GCV_ENSURE_ENGINE (rectifier, self->rectifier, backend, error, self->calibration, &params))
    return FALSE;
  views[0].map = gcv_rectifier_get_map (self->rectifier, GCV_SIDE_LEFT);
  views[1].map = gcv_rectifier_get_map (self->rectifier, GCV_SIDE_RIGHT);
  return TRUE;
}

void
gcv_stereo_rig_describe_view (const GcvStereoRig *self, GstStructure *caps)
{
  if (self->rectifier && fabs (self->camera.focal_y / self->camera.focal_x - 1) < SQUARE_TOLERANCE)
    gst_structure_set (caps, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);
}

void
gcv_stereo_rig_clear (GcvStereoRig *self)
{
  g_clear_pointer (&self->calibration, gcv_calibration_unref);
  self->width = 0;
}
