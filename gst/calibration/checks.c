#include "calibration/checks.h"

#include <math.h>

#include "calibration/choices.h"

/* In metres, from a phone's to a car's. Outside them, a forgotten unit is more likely. */
#define MIN_LIKELY_BASELINE 0.01
#define MAX_LIKELY_BASELINE 0.6
/* How much further a baseline may go where the unit is known. */
#define KNOWN_UNIT_LATITUDE 5
#define MIN_BASELINE 1e-6
#define MAX_VERGENCE (G_PI / 3)
/* In degrees. Rectifying turns the views by this, and loses much of them. */
#define MAX_LIKELY_STAGGER 20

gboolean
gcv_convert_to_metres (
    GcvReading *reading, const GcvFormat *format, const gchar *given_unit, GError **error)
{
  const GcvNode *file = reading->files[0];
  const gdouble stated = format->unit > 0 ? format->unit : reading->unit;
  gdouble unit = given_unit ? gcv_parse_unit (given_unit, error) : (stated > 0 ? stated : 1);

  if (unit == 0)
    return FALSE;
  if (format->unit > 0 && unit != stated) {
    gcv_warn (reading, file, "is from %s, which has a unit of its own: calibration-unit is ignored",
        format->name);
    unit = stated;
  } else if (stated > 0 && fabs (unit / stated - 1) > 1e-9) {
    gcv_warn (reading, file,
        "implies a unit of %g m, but calibration-unit is used. Unset it, unless the file is wrong",
        stated);
  }

  const gdouble baseline = gcv_get_baseline (reading->cameras) * unit;
  if (format->unit == 0 && !given_unit
      && (baseline < MIN_LIKELY_BASELINE || baseline > MAX_LIKELY_BASELINE))
    gcv_warn (reading, file,
        "%s its baseline is %.4g m. If that is wrong, set calibration-unit to the unit of the "
        "board's squares, or to their size",
        stated > 0 ? "implies a unit by which" : "states no unit, and in metres", baseline);
  else if (baseline >= MIN_BASELINE
      && (baseline < MIN_LIKELY_BASELINE / KNOWN_UNIT_LATITUDE
          || baseline > MAX_LIKELY_BASELINE * KNOWN_UNIT_LATITUDE))
    gcv_warn (reading, file, "gives a baseline of %.4g m. If that is wrong, correct %s", baseline,
        format->unit > 0 ? "the unit of its lengths" : "calibration-unit");

  for (gint side = 0; side < 2; side++) {
    GcvTransform *pose = &reading->cameras[side].pose;

    pose->translation = gcv_vector_scale (pose->translation, unit);
  }
  return TRUE;
}

static gboolean
fail_for_order (const GcvReading *reading, gboolean swapped, GError **error)
{
  const GcvNode *file = reading->files[1];

  if (swapped)
    return gcv_node_fail (file, error,
        "has the left camera first, so the cameras are now swapped. Set swap-views=false; if the "
        "pictures are the wrong way round, exchange their links");
  if (reading->computed_baseline)
    return gcv_node_fail (reading->signed_baseline, error,
        "has the wrong sign, or the cameras are swapped: it puts the right camera on the left. If "
        "it is as the calibrator wrote it, set swap-views=true. Negate Tx, its fourth number, only "
        "if a person or a driver filled it in");
  if (reading->signed_baseline && !reading->confirmed_order)
    return gcv_node_fail (reading->signed_baseline, error,
        "has the wrong sign: it puts the right camera on the left. Negate %s. Only if the cameras "
        "were exchanged during calibration, set swap-views=true instead",
        gcv_node_read (reading->signed_baseline, NULL, (gdouble[12]){ 0 }, 12, NULL)
            ? "Tx, its fourth number, which is -fx times the baseline"
            : "it");
  return gcv_node_fail (file, error,
      "has the cameras swapped: the first is on the right. Set swap-views=true%s",
      reading->confirmed_order
          ? ""
          : ". But if the first is on the left, the pose is inverted or Tx has the wrong sign: "
            "OpenCV's T has a negative x");
}

gboolean
gcv_check_placement (GcvReading *reading, const GcvFormat *format, gboolean swapped, GError **error)
{
  const GcvNode *file = reading->files[1];
  const GcvTransform relative = gcv_rig_relative_pose (reading->cameras);
  const GcvVector shift = relative.translation, *rows = relative.rotation.rows;
  const gchar *or_choose = format->numbers_cameras ? ", or correct calibration-cameras" : "";
  const gdouble baseline = gcv_vector_length (shift);

  if (baseline < MIN_BASELINE)
    return gcv_node_fail (file, error,
        "gives a zero baseline. Calibrate the two cameras together as a stereo pair%s",
        file != reading->files[0] ? ", and give each one's own file" : "");
  if (fabs (shift.y) > fabs (shift.x) && fabs (shift.y) >= fabs (shift.z))
    return gcv_node_fail (file, error,
        "describes a vertical rig, which is not supported. Turn both views with videoflip, and "
        "calibrate on the turned pictures");
  if (rows[0].x + rows[1].y + rows[2].z < 1 + 2 * cos (MAX_VERGENCE))
    return gcv_node_fail (file, error,
        "describes cameras that are not turned the same way. Calibrate again%s", or_choose);
  if (fabs (shift.z) > fabs (shift.x))
    return gcv_node_fail (file, error,
        "describes cameras that are not side by side: the baseline lies along the optical axis. "
        "Calibrate again%s",
        or_choose);
  if (shift.x >= 0)
    return fail_for_order (reading, swapped, error);

  /* The mean of both cameras' views of it, so that turning them inwards does not count. */
  const gdouble ahead = (shift.z - gcv_transform_invert (relative).translation.z) / 2;
  const gdouble stagger = asin (MIN (fabs (ahead) / baseline, 1)) * 180 / G_PI;
  if (stagger > MAX_LIKELY_STAGGER)
    gcv_warn (reading, file,
        "has a baseline that leans %.0f degrees along the optical axis. Unless one camera is that "
        "far ahead of the other, calibrate again",
        stagger);
  return TRUE;
}
