/* The size that a rig was calibrated at, and how it is fitted to the views. */
#pragma once

#include "calibration/formats.h"

/* How far the principal point is from the picture's middle, in shares of its size, if the size is
 * read in the best of the ways in which files give it. */
gdouble gcv_least_misfit (const GcvPinhole *pinhole, gdouble width, gdouble height);

/* Gives the cameras the size of the pictures that they send, if that is known: by the file or
 * calibration-size, and after any roi and binning. The views' size may be 0x0. */
gboolean gcv_settle_size (GcvReading *reading, gint width, gint height, GError **error);
/* Scales the cameras to the views. */
gboolean gcv_fit_to_views (GcvReading *reading, gint width, gint height, GError **error);
