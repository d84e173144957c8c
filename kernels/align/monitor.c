#include "align/monitor.h"

#include <math.h>

#include "align/faults.h"

/* Frames between measurements. At the short period, a knock is confirmed by its ninth frame. */
#define LONG_PERIOD 30
#define SHORT_PERIOD 8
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
/* A fit that is this many tolerances from the estimate is a knock, or something that moves. */
#define KNOCK 1.2
#define MAX_ROW_ERROR 0.5
/* A camera that repeats a few frames is only slow. */
#define FROZEN_FRAMES 8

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
  *self = (GcvMonitor){ 0 };
  set_unknown (&self->alignment);
}

gboolean
gcv_monitor_next_frame (GcvMonitor *self)
{
  return ++self->frames_since_measurement >= self->period;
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
  self->period = 1;
}

/* A larger picture has more blur, and more of the lens that the model cannot follow. */
static gfloat
tolerance_for (const GcvSurveyShape *shape)
{
  return TOLERANCE * MAX (sqrtf ((gfloat) (shape->width * shape->height)) / TOLERANCE_SIDE, 1);
}

static void
collect_matches (const GcvSurveyShape *shape, const GcvSurvey *survey, GcvRowMatches *matches)
{
  const gfloat pixel = 1.0F / GCV_FLOW_SCALE;

  matches->count = 0;
  matches->tolerance = tolerance_for (shape);
  for (const GcvFlowPoint *p = survey->points; p < survey->points + shape->n_cells; p++)
    if (p->is_alive && p->correlation >= MIN_CORRELATION)
      matches->items[matches->count++] = (GcvRowMatch){
        .x = (2 * pixel * (gfloat) p->to.x + 1) / (gfloat) shape->width - 1,
        .y = (2 * pixel * (gfloat) p->from.y + 1) / (gfloat) shape->height - 1,
        .row_error = pixel * (gfloat) (p->to.y - p->from.y),
        .disparity = pixel * (gfloat) (p->from.x - p->to.x),
        .weight = 1 / (p->variance_y + LEAST_DEVIATION * LEAST_DEVIATION),
      };
}

/* A roll leaves the middle where it was, so this asks the matches that moved most. */
static gboolean
is_knocked (const GcvRowFit *from, const GcvRowFit *to, const GcvRowMatches *matches)
{
  return gcv_row_model_distance (&from->model, &to->model, matches, 90)
      > KNOCK * matches->tolerance;
}

/* Small changes are followed smoothly. A large one is taken whole, once two fits in a row agree. */
static void
follow (GcvMonitor *self, const GcvRowFit *fit, const GcvRowMatches *matches)
{
  const gboolean had_challenger = self->has_challenger;

  self->has_challenger = FALSE;
  if (!self->has_estimate) {
    self->estimate = *fit;
    self->has_estimate = TRUE;
  } else if (!is_knocked (&self->estimate, fit, matches)) {
    gcv_row_fit_merge (&self->estimate, MEMORY, fit);
  } else if (had_challenger && !is_knocked (&self->challenger, fit, matches)) {
    self->estimate = self->challenger;
    gcv_row_fit_merge (&self->estimate, MEMORY, fit);
  } else {
    self->challenger = *fit;
    self->has_challenger = TRUE;
  }
}

/* Returns the view that has stayed the same while the other changed, or NULL. Two that stay the
 * same are a still picture, and one that is all of one grey may just be dark. */
static const GcvViewHistory *
find_still_view (GcvMonitor *self, const GcvSurveyShape *shape, const GcvSurvey *survey)
{
  gboolean is_same[2], is_blank[2];

  for (gint side = 0; side < 2; side++) {
    GcvViewHistory *view = &self->views[side];
    guint32 checksum = 0, roughness = 0;

    for (gint i = 0; i < shape->n_cells; i++) {
      checksum += survey->cells[i].views[side].checksum;
      roughness |= survey->cells[i].views[side].fine;
    }
    is_same[side] = self->has_measured && checksum == view->checksum;
    is_blank[side] = roughness == 0;
    view->checksum = checksum;
    view->has_changed |= self->has_measured && !is_same[side];
    view->still_frames = is_same[side] ? view->still_frames + self->frames_since_measurement : 0;
  }
  for (gint side = 0; side < 2; side++)
    if (is_same[side] && !is_blank[side] && !is_same[!side])
      return &self->views[side];
  return NULL;
}

static GcvRigFaults
take_fit (GcvMonitor *self, const GcvAlignerParams *params, const GcvRowFit *fit,
    const GcvRowMatches *matches)
{
  GcvAlignment *alignment = &self->alignment;
  const GcvRigFaults faults = gcv_find_range_faults (params, matches);

  follow (self, fit, matches);
  alignment->matches = matches->count;
  alignment->highest_disparity = gcv_find_highest_disparity (matches);
  alignment->uncorrected_row_error = gcv_row_model_distance (&fit->model, &no_error, matches, 50);
  alignment->row_error
      = gcv_row_model_distance (&fit->model, model_in_use (self, params), matches, 50);

  /* Swapped views go through each other's rectification, which spoils their rows too. */
  if (alignment->row_error > MAX_ROW_ERROR && !(params->correct && self->has_challenger)
      && !(faults & GCV_RIG_FAULT_SWAPPED))
    return faults | GCV_RIG_FAULT_ROWS;
  return faults;
}

/* Returns the faults that show in @survey. */
static GcvRigFaults
take_survey (GcvMonitor *self, const GcvAlignerParams *params, const GcvSurveyShape *shape,
    const GcvSurvey *survey, const GcvViewHistory *still)
{
  const GcvRigFaults frozen = still && still->still_frames >= FROZEN_FRAMES
      ? GCV_RIG_FAULT_LEFT_FROZEN << (still - self->views)
      : 0;
  /* Against a picture of the past, the rig's motion would pass for a row error. */
  const gboolean is_stale = still && still->has_changed;
  GcvRowMatches matches;
  GcvRowFit fit;

  collect_matches (shape, survey, &matches);
  if (!is_stale && gcv_row_fit (&matches, self->has_estimate ? &self->estimate.model : NULL, &fit))
    return frozen | take_fit (self, params, &fit, &matches);

  const GcvRigFaults faults = gcv_find_view_faults (shape->level, survey->cells, shape->n_cells);
  set_unknown (&self->alignment);
  self->has_challenger = FALSE;
  return frozen | (still ? faults & ~GCV_RIG_FAULT_UNMATCHED : faults);
}

void
gcv_monitor_update (GcvMonitor *self, const GcvAlignerParams *params, const GcvSurveyShape *shape,
    const GcvSurvey *survey)
{
  const GcvViewHistory *still = find_still_view (self, shape, survey);
  const GcvRigFaults seen = take_survey (self, params, shape, survey, still);

  set_correction (self, params, shape);
  /* A fault must show twice in a row, except in the first pair, which may be the only one. */
  self->alignment.faults = self->has_measured ? seen & self->suspected : seen;
  self->suspected = seen;

  /* Extra looks are limited, so that a restless scene cannot have every frame measured. */
  const gboolean looks_again = (self->has_challenger || seen != self->alignment.faults)
      && self->extra_looks < MAX_EXTRA_LOOKS;
  /* A camera's first frames are often too dark. */
  const gboolean looks_soon
      = params->correct || !self->has_measured || (still && still->still_frames < FROZEN_FRAMES);
  self->period = looks_again ? 1 : looks_soon ? SHORT_PERIOD : LONG_PERIOD;
  self->extra_looks = looks_again ? self->extra_looks + 1 : 0;
  self->has_measured = TRUE;
  self->frames_since_measurement = 0;
}
