/* How well the rows of a stereo pair agree. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/**
 * GcvCorrection:
 * @shift: rows by which the right view lies too low
 * @roll: radians by which it is turned clockwise
 * @scale: the fraction by which it is too large
 * @keystone_x: how that fraction grows with each column
 * @keystone_y: how it grows with each row
 *
 * What to undo in the right view. The corrected pixel that lies u columns and v rows from the
 * middle of the picture comes from `u + scale * u - roll * v` and
 * `v + shift + roll * u + (scale + keystone_x * u + keystone_y * v) * v`.
 *
 * Callers may fill one in: its layout is final.
 */
typedef struct {
  gdouble shift, roll, scale;
  gdouble keystone_x, keystone_y;
} GcvCorrection;

/**
 * GcvRigFaults:
 * @GCV_RIG_FAULT_ROWS: the row error is over half a pixel
 * @GCV_RIG_FAULT_UNMATCHED: both views show detail, but not the same on nearby rows
 * @GCV_RIG_FAULT_SWAPPED: things lie further right in the right view, below the search range
 * @GCV_RIG_FAULT_TOO_NEAR: a good part of the scene lies above the search range
 * @GCV_RIG_FAULT_LEFT_COVERED: the left view shows no detail, but the right one does
 * @GCV_RIG_FAULT_RIGHT_COVERED: the reverse
 * @GCV_RIG_FAULT_LEFT_FROZEN: the left view stays the same while the right one changes
 * @GCV_RIG_FAULT_RIGHT_FROZEN: the reverse
 */
typedef enum {
  GCV_RIG_FAULT_ROWS = 1 << 0,
  GCV_RIG_FAULT_UNMATCHED = 1 << 1,
  GCV_RIG_FAULT_SWAPPED = 1 << 2,
  GCV_RIG_FAULT_TOO_NEAR = 1 << 3,
  GCV_RIG_FAULT_LEFT_COVERED = 1 << 4,
  GCV_RIG_FAULT_RIGHT_COVERED = 1 << 5,
  GCV_RIG_FAULT_LEFT_FROZEN = 1 << 6,
  GCV_RIG_FAULT_RIGHT_FROZEN = 1 << 7,
} GcvRigFaults;

/**
 * GcvAlignment:
 * @row_error: the median distance in pixels between a point's rows in the two views, after
 *   @correction. It is NaN if unknown.
 * @uncorrected_row_error: the same before @correction
 * @highest_disparity: that of the nearest things that were matched, in pixels, or NaN
 * @correction: the one in use. It is all zeros if there is none.
 * @matches: how many points are behind the figures; 0 if they are unknown
 * @faults: what is wrong with the rig now
 *
 * The result of the last measurement. Only the library makes these, and it may append fields.
 */
typedef struct {
  gdouble row_error, uncorrected_row_error;
  gdouble highest_disparity;
  GcvCorrection correction;
  guint32 matches;
  GcvRigFaults faults;
} GcvAlignment;

G_END_DECLS
