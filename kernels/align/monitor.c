#include "align/monitor.h"

#include <math.h>

#include "align/faults.h"

/* Frames between measurements. A knock is confirmed by its ninth frame, and corrected in the next. */
#define REPORT_PERIOD 30
#define CORRECT_PERIOD 8
/* One to confirm a knock, and one to confirm the fault that it is. */
#define MAX_EXTRA_LOOKS 2

#define MIN_CORRELATION 0.8F
/* No match is better than this in pixels, however alike its windows are. */
#define LEAST_DEVIATION 0.1F
/* Pixels by which a sound match may miss, in a picture up to this side. */
#define TOLERANCE 0.25F
#define TOLERANCE_SIDE 700
/* The weight that earlier measurements keep beside a new one. */
#define MEMORY 0.5
/* In pixels: a fit this far from the estimate is a knock, or something that moves. */
#define KNOCK 0.3
#define MAX_ROW_ERROR 0.5
/* A camera that repeats a few frames is only slow. */
#define FROZEN_FRAMES 15

G_STATIC_ASSERT (GCV_SURVEY_MAX_CELLS <= GCV_MAX_ROW_MATCHES);

static const GcvRowModel no_error;

static void
set_unknown (GcvAlignment *alignment)
{
  alignment->row_error = alignment->uncorrected_row_error = alignment->highest_disparity = NAN;
  alignment->matches = 0;
}

void
gcv_monitor_reset (GcvMonitor *self)
{
  *self = (GcvMonitor){ .is_due = TRUE };
  set_unknown (&self->alignment);
}

gboolean
gcv_monitor_next_frame (GcvMonitor *self, const GcvAlignerParams *params)
{
  return ++self->frames_since_measurement >= (params->correct ? CORRECT_PERIOD : REPORT_PERIOD)
      || self->is_due;
}

static const GcvRowModel *
model_in_use (const GcvMonitor *self, const GcvAlignerParams *params)
{
  return params->correct && self->has_estimate ? &self->estimate.model : &no_error;
}

static void
set_correction (GcvMonitor *self, const GcvAlignerParams *params, const GcvSurveyShape *shape)
{
  self->alignment.correction
      = gcv_row_model_to_correction (model_in_use (self, params), shape->width, shape->height);
}

void
gcv_monitor_configure (
    GcvMonitor *self, const GcvAlignerParams *params, const GcvSurveyShape *shape)
{
  set_correction (self, params, shape);
  self->is_due = TRUE;
}

/* A larger picture has more blur, and more of the lens that the model cannot follow. */
static gfloat
tolerance_for (const GcvSurveyShape *shape)
{
  return TOLERANCE * MAX (sqrtf ((gfloat) (shape->width * shape->height)) / TOLERANCE_SIDE, 1);
}

static gint
collect_matches (const GcvSurveyShape *shape, const GcvSurvey *survey, GcvRowMatch *matches)
{
  const gfloat pixel = 1.0F / GCV_FLOW_SCALE;
  gint count = 0;

  for (const GcvFlowPoint *p = survey->points; p < survey->points + shape->n_cells; p++)
    if (p->is_alive && p->correlation >= MIN_CORRELATION)
      matches[count++] = (GcvRowMatch){
        .x = (2 * pixel * (gfloat) p->to.x + 1) / (gfloat) shape->width - 1,
        .y = (2 * pixel * (gfloat) p->from.y + 1) / (gfloat) shape->height - 1,
        .row_error = pixel * (gfloat) (p->to.y - p->from.y),
        .disparity = pixel * (gfloat) (p->from.x - p->to.x),
        .weight = 1 / (p->variance_y + LEAST_DEVIATION * LEAST_DEVIATION),
      };
  return count;
}

/* Small changes are followed smoothly. A large one is taken whole, once two fits in a row agree. */
static void
follow (GcvMonitor *self, const GcvRowFit *fit, const GcvRowMatch *matches, gint count)
{
  const gboolean had_challenger = self->has_challenger;

  self->has_challenger = FALSE;
  if (!self->has_estimate) {
    self->estimate = *fit;
    self->has_estimate = TRUE;
  } else if (gcv_row_model_distance (&fit->model, &self->estimate.model, matches, count) < KNOCK) {
    gcv_row_fit_merge (&self->estimate, MEMORY, fit);
  } else if (had_challenger
      && gcv_row_model_distance (&fit->model, &self->challenger.model, matches, count) < KNOCK) {
    self->estimate = self->challenger;
    gcv_row_fit_merge (&self->estimate, MEMORY, fit);
  } else {
    self->challenger = *fit;
    self->has_challenger = TRUE;
  }
}

/* Two views that both stay the same are a still picture, and no fault. */
static GcvRigFaults
find_frozen (GcvMonitor *self, const GcvSurveyShape *shape, const GcvSurvey *survey)
{
  gboolean changed[2];
  GcvRigFaults faults = 0;

  for (gint side = 0; side < 2; side++) {
    GcvViewHistory *view = &self->views[side];
    guint32 checksum = 0;

    for (gint i = 0; i < shape->n_cells; i++)
      checksum += survey->cells[i].views[side].checksum;
    changed[side] = !self->has_measured || checksum != view->checksum;
    view->checksum = checksum;
    view->still_frames = changed[side] ? 0 : view->still_frames + self->frames_since_measurement;
  }
  for (gint side = 0; side < 2; side++)
    if (self->views[side].still_frames >= FROZEN_FRAMES && changed[!side])
      faults |= GCV_RIG_FAULT_LEFT_FROZEN << side;
  return faults;
}

static GcvRigFaults
take_matches (GcvMonitor *self, const GcvAlignerParams *params, const GcvRowFit *fit,
    const GcvRowMatch *matches, gint count)
{
  GcvAlignment *alignment = &self->alignment;
  const GcvRigFaults faults = gcv_find_range_faults (params, matches, count);

  follow (self, fit, matches, count);
  alignment->matches = count;
  alignment->highest_disparity = gcv_find_highest_disparity (matches, count);
  alignment->uncorrected_row_error
      = gcv_row_model_distance (&fit->model, &no_error, matches, count);
  alignment->row_error
      = gcv_row_model_distance (&fit->model, model_in_use (self, params), matches, count);

  /* Swapped views go through each other's rectification, which spoils their rows too. */
  if (alignment->row_error > MAX_ROW_ERROR && !self->has_challenger
      && !(faults & GCV_RIG_FAULT_SWAPPED))
    return faults | GCV_RIG_FAULT_ROWS;
  return faults;
}

void
gcv_monitor_update (GcvMonitor *self, const GcvAlignerParams *params, const GcvSurveyShape *shape,
    const GcvSurvey *survey)
{
  GcvRowMatch matches[GCV_SURVEY_MAX_CELLS];
  GcvRowFit fit;
  const gint count = gcv_row_fit (matches, collect_matches (shape, survey, matches),
      tolerance_for (shape), self->has_estimate ? &self->estimate.model : NULL, &fit);
  GcvRigFaults seen = find_frozen (self, shape, survey);

  if (count > 0) {
    seen |= take_matches (self, params, &fit, matches, count);
  } else {
    set_unknown (&self->alignment);
    self->has_challenger = FALSE;
    seen |= gcv_find_view_faults (shape->level, survey->cells, shape->n_cells);
  }
  set_correction (self, params, shape);

  /* A fault must show twice in a row, except in the first pair, which may be the only one. */
  self->alignment.faults = self->has_measured ? seen & self->suspected : seen;
  self->suspected = seen;
  /* Extra looks are limited, so that a restless scene cannot have every frame measured. */
  self->is_due = (self->has_challenger || seen != self->alignment.faults)
      && self->extra_looks < MAX_EXTRA_LOOKS;
  self->extra_looks = self->is_due ? self->extra_looks + 1 : 0;
  self->has_measured = TRUE;
  self->frames_since_measurement = 0;
}
