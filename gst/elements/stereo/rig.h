/* An element's knowledge of its cameras: from calibration files, from properties, or none. */
#pragma once

#include "calibration/calibration.h"
#include "memory/frame.h"
#include "rig/rectifier.h"

typedef struct {
  GcvCalibrationParams calibration;
  gdouble focal_length, baseline, disparity_offset, center_x, center_y;
} GcvRigSettings;

typedef struct {
  /* What the rest was made for; a width of 0 for nothing. */
  GcvRigSettings settings;
  gint width, height;
  gdouble pixel_aspects[2];

  /* A baseline of 0 if unknown. */
  GcvCamera camera;
  /* From the raw left camera to the rectified one, if there are files. */
  gdouble rotation[9];
  /* NULL without files. */
  GcvCalibration *calibration;
  /* NULL if the views come rectified. */
  GcvRectifier *rectifier;
} GcvStereoRig;

/* @offset is that of the GcvRigSettings in the instance. */
void gcv_stereo_rig_install_properties (gpointer klass, gsize offset);

/* Reads the files again if the settings or the size changed, and tells the bus what came of it. */
gboolean gcv_stereo_rig_describe (GcvStereoRig *self, GstElement *element,
    const GcvRigSettings *settings, const GcvFrame views[2], GError **error);
/* The same, and gives @views the maps that rectify them. */
gboolean gcv_stereo_rig_update (GcvStereoRig *self, GstElement *element,
    const GcvRigSettings *settings, GcvBackend backend, GcvFrame views[2], GError **error);

/* Makes the caps of a raw view those of the rectified one. */
void gcv_stereo_rig_describe_view (const GcvStereoRig *self, GstStructure *caps);

/* Forgets the files, so that they are read again. */
void gcv_stereo_rig_clear (GcvStereoRig *self);
