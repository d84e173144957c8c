#include "elements/stereo/warnings.h"

#include "debug.h"

#define GST_CAT_DEFAULT gcv_calibration_debug
#define WARN(...) GST_ELEMENT_WARNING (element, STREAM, FAILED, (__VA_ARGS__), (NULL))

void
gcv_warn_of_rig (GstElement *element, GcvRigFaults faults, const GcvAlignment *alignment,
    const GcvStereoRig *rig, const GcvSgmParams *matching)
{
  static const gchar *const sides[] = { "left", "right" };

  if (faults & GCV_RIG_FAULT_ROWS)
    WARN ("The rows of the two views are %.1f pixels apart, which spoils depth. Set "
          "alignment=correct, or %s.",
        alignment->row_error,
        rig->calibration ? "calibrate the rig again" : "give the rig's calibration");
  if (faults & GCV_RIG_FAULT_UNMATCHED)
    WARN ("The two views do not show the same things on the same rows, and are too far apart to "
          "align. %s",
        rig->rectifier ? "Check that the calibration is this rig's, and that the cameras are not "
                         "swapped."
                       : "Set calibration, if they are not rectified.");
  /* swap-views would exchange the cameras' calibrations too. */
  if (faults & GCV_RIG_FAULT_SWAPPED)
    WARN ("The views seem to be swapped: things lie further right in the right one. %s",
        rig->calibration
            ? "Exchange the cameras' links."
            : "Toggle swap-views, or lower min-disparity if the cameras are turned inwards.");
  if (faults & GCV_RIG_FAULT_TOO_NEAR)
    WARN ("The scene is nearer than the search range: its disparities reach %.0f, but the search "
          "ends at %d. Raise num-disparities or min-disparity.",
        alignment->highest_disparity, matching->min_disparity + matching->num_disparities - 1);
  for (gint side = 0; side < 2; side++) {
    if (faults & GCV_RIG_FAULT_LEFT_COVERED << side)
      WARN ("The %s camera seems to be covered: it shows no detail, but the %s one does. Check its "
            "lens and its exposure.",
          sides[side], sides[!side]);
    if (faults & GCV_RIG_FAULT_LEFT_FROZEN << side)
      WARN ("The %s camera seems to be frozen: its picture stays the same, but the %s one changes. "
            "Check its source.",
          sides[side], sides[!side]);
  }
}
