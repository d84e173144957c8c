#pragma once
#include <gcv/types.h>
G_BEGIN_DECLS
typedef struct {
  gdouble shift, roll, scale;
  gdouble keystone_x, keystone_y;
} GcvCorrection;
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
typedef struct {
  gdouble row_error, uncorrected_row_error;
  gdouble highest_disparity;
  GcvCorrection correction;
  guint32 matches;
  GcvRigFaults faults;
} GcvAlignment;
G_END_DECLS
