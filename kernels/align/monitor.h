/* What the aligner makes of its surveys over time: when to measure, the estimate, and the faults.
 * It runs on the host for every backend. */
#pragma once

#include <gcv/aligner.h>

#include "align/fit.h"
#include "align/survey.h"

/* What a survey is of. */
typedef struct {
  gint width, height, level, n_cells;
} GcvSurveyShape;

typedef struct {
  guint32 checksum;
  /* Frames since it was seen to change. */
  guint64 still_frames;
  gboolean has_changed;
} GcvViewHistory;

typedef struct {
  GcvAlignment alignment;

  guint64 frames_since_measurement, period;
  gboolean has_measured;

  gboolean has_estimate;
  GcvRowFit estimate;
  /* The last fit, if it was far from the estimate. */
  gboolean has_challenger;
  GcvRowFit challenger;
  /* What the last measurement saw, confirmed or not. */
  GcvRigFaults suspected;
  /* Measurements in a row that were made to confirm the one before. */
  gint extra_looks;
  GcvViewHistory views[2];
} GcvMonitor;

void gcv_monitor_reset (GcvMonitor *self);
gboolean gcv_monitor_next_frame (GcvMonitor *self);
void gcv_monitor_update (GcvMonitor *self, const GcvAlignerParams *params,
    const GcvSurveyShape *shape, const GcvSurvey *survey);
/* Brings the correction in line with new @params, and makes the next frame due. */
void gcv_monitor_configure (
    GcvMonitor *self, const GcvAlignerParams *params, const GcvSurveyShape *shape);
