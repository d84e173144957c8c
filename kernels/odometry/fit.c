#include "odometry/fit.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "common/ranks.h"
#include "common/symmetric.h"

/* In pixels. A track's noise is measured, within these bounds. */
#define MIN_NOISE 0.08
#define MAX_NOISE 0.6
#define DISPARITY_NOISE 0.2
/* The error that all disparities may share, which scales the translation. */
#define DISPARITY_BIAS 0.1
/* Neighbouring tracks err alike, so the equations promise more than they keep. */
#define COVARIANCE_FACTOR 4
/* The squared error, in standard deviations, at which a match counts a quarter. */
#define ROBUST_ERROR 8
#define FAR_OFF_ERROR 100

#define SAMPLE_SIZE 3
#define SAMPLE_STEPS 3
#define MIN_SAMPLES 16
#define MAX_SAMPLES 256
/* The chance that no sample is clean, at which sampling stops. */
#define MAX_RISK 1e-3
#define REFINING_STEPS 6

typedef struct {
  gdouble matrix[GCV_FREEDOMS][GCV_FREEDOMS], vector[GCV_FREEDOMS];
  /* The offset's column of the matrix, and its right-hand side. */
  gdouble with_offset[GCV_UNKNOWNS], offset_side;
} Equations;

static GcvMotionTrial
make_trial (const GcvCamera *camera, const GcvTransform *motion, gdouble noise, gdouble strictness)
{
  const GcvVector *r = motion->rotation.rows, t = motion->translation;

  return (GcvMotionTrial){ { { (gfloat) r[0].x, (gfloat) r[0].y, (gfloat) r[0].z },
                               { (gfloat) r[1].x, (gfloat) r[1].y, (gfloat) r[1].z },
                               { (gfloat) r[2].x, (gfloat) r[2].y, (gfloat) r[2].z } },
    { (gfloat) t.x, (gfloat) t.y, (gfloat) t.z }, (gfloat) pow (camera->focal_x / noise, 2),
    (gfloat) pow (camera->focal_y / noise, 2), (gfloat) pow (camera->focal_x / DISPARITY_NOISE, 2),
    (gfloat) strictness };
}

static gdouble
sum_lanes (const GcvMatchLanes lanes, gint count)
{
  gdouble sum = 0;

  for (gint lane = 0; lane < count; lane++)
    sum += lanes[lane];
  return sum;
}

static Equations
linearise (const GcvMatches *matches, GcvMatchGroup *groups, gint count, GcvMotionTrial trial)
{
  const gint lanes = MIN (count, GCV_MATCH_LANES);
  GcvMatchSums sums = { 0 };
  Equations equations = { 0 };

  matches->reproject (&trial, groups, gcv_div_up (count, GCV_MATCH_LANES), TRUE, &sums);
  const GcvMatchLanes *term = sums.terms, *sides = sums.terms + GCV_NORMAL_TERMS - GCV_UNKNOWNS;
  for (gint i = 0; i < GCV_UNKNOWNS; i++) {
    for (gint j = i; j < GCV_FREEDOMS; j++)
      equations.matrix[i][j] = sum_lanes (*term++, lanes);
    equations.with_offset[i] = sum_lanes (*term++, lanes);
    *(i < GCV_FREEDOMS ? &equations.vector[i] : &equations.offset_side)
        = sum_lanes (sides[i], lanes);
  }
  return equations;
}

/* One step of Gauss and Newton. */
static gboolean
improve (GcvTransform *motion, Equations equations)
{
  const gdouble *step = equations.vector;

  if (!gcv_solve_symmetric (GCV_FREEDOMS, *equations.matrix, equations.vector)
      || !isfinite (step[0] + step[1] + step[2] + step[3] + step[4] + step[5]))
    return FALSE;
  *motion = gcv_transform_chain (*motion,
      (GcvTransform){ gcv_rotation_from_vector ((GcvVector){ step[3], step[4], step[5] }),
          { step[0], step[1], step[2] } });
  return TRUE;
}

static gdouble
find_cost (GcvMatches *matches, const GcvTransform *motion, gdouble noise)
{
  const GcvMotionTrial trial = make_trial (&matches->camera, motion, noise, 1.0 / ROBUST_ERROR);
  GcvMatchSums sums;

  memset (sums.cost, 0, sizeof sums.cost);
  matches->reproject (
      &trial, matches->groups, gcv_div_up (matches->count, GCV_MATCH_LANES), FALSE, &sums);
  return sum_lanes (sums.cost, GCV_MATCH_LANES);
}

/* The same numbers for every frame, so that a result depends on its input alone. */
static gint
draw (guint32 *seed, gint count)
{
  *seed = *seed * 1664525 + 1013904223;
  return (gint) ((guint64) *seed * count >> 32);
}

/* Each of its matches is the more trusted of two. */
static gboolean
fit_sample (const GcvMatches *matches, guint32 *seed, GcvTransform *motion)
{
  GcvMatchGroup sample = { 0 };

  for (gint lane = 0; lane < SAMPLE_SIZE; lane++) {
    const gint first = draw (seed, matches->count), second = draw (seed, matches->count);
    const gint index
        = GCV_MATCH (matches, second, trust) > GCV_MATCH (matches, first, trust) ? second : first;

#define COPY(member) sample.member[lane] = GCV_MATCH (matches, index, member)
    COPY (key_x), COPY (key_y), COPY (key_disparity), COPY (x), COPY (y), COPY (disparity),
        COPY (has_disparity), COPY (precision);
#undef COPY
    sample.trust[lane] = 1;
  }
  for (gint step = 0; step < SAMPLE_STEPS; step++)
    if (!improve (motion,
            linearise (matches, &sample, SAMPLE_SIZE,
                make_trial (&matches->camera, motion, MAX_NOISE, 0))))
      return FALSE;
  return TRUE;
}

/* What moves by itself is mostly in front of what stands still, so far points have more say in
 * which motion is the rig's. Returns the sum of the votes. */
static gdouble
deal_votes (GcvMatches *matches)
{
  gfloat mean = FLT_EPSILON, sum = 0;

  for (gint i = 0; i < matches->count; i++)
    mean += fabsf (GCV_MATCH (matches, i, key_disparity)) / (gfloat) matches->count;
  for (gint i = 0; i < matches->count; i++)
    sum += GCV_MATCH (matches, i, vote) = GCV_MATCH (matches, i, trust) * mean
        / (mean + fabsf (GCV_MATCH (matches, i, key_disparity)));
  return sum;
}

/* RANSAC, with the guess as one more sample. */
static GcvTransform
find_start (GcvMatches *matches, const GcvMotionFit *guess, gdouble votes)
{
  GcvTransform best = guess->motion;
  gdouble least = find_cost (matches, &best, guess->noise);
  guint32 seed = 1;

  for (gint i = 0; i < MAX_SAMPLES
       && (i < MIN_SAMPLES || pow (1 - pow (1 - least / votes, SAMPLE_SIZE), i) > MAX_RISK);
       i++) {
    GcvTransform motion = guess->motion;
    const gdouble cost = fit_sample (matches, &seed, &motion)
        ? find_cost (matches, &motion, guess->noise)
        : INFINITY;

    if (cost < least) {
      least = cost;
      best = motion;
    }
  }
  return best;
}

/* From the median error of those that are not far off. @noise is what the errors are in. */
static gdouble
measure_noise (GcvMatches *matches, gdouble noise)
{
  /* Of a sum of two squares. */
  const gdouble usual_median = 2 * G_LN2;
  gfloat median = 0;
  gint count = 0;

  /* The bits of a float that is not negative order as it does. */
  for (gint i = 0; i < matches->count; i++) {
    guint32 bits = 0;

    memcpy (&bits, &GCV_MATCH (matches, i, flow_error), sizeof bits);
    matches->ranks[count] = (guint64) bits << 32;
    count += GCV_MATCH (matches, i, error) < FAR_OFF_ERROR;
  }
  if (count == 0)
    return noise;
  memcpy (&median, &(guint32){ gcv_select_rank (matches->ranks, count, count / 2) >> 32 },
      sizeof median);
  return fmax (MIN_NOISE, fmin (noise * sqrt (median / usual_median), MAX_NOISE));
}

static void
find_covariance (const GcvMatches *matches, const Equations *equations, GcvMotionFit *fit)
{
  const gdouble translation[]
      = { fit->motion.translation.x, fit->motion.translation.y, fit->motion.translation.z };
  gdouble squares = 0, sum = 0;

  for (gint i = 0; i < GCV_FREEDOMS; i++) {
    Equations column = *equations;

    memset (column.vector, 0, sizeof column.vector);
    column.vector[i] = COVARIANCE_FACTOR;
    gcv_solve_symmetric (GCV_FREEDOMS, *column.matrix, column.vector);
    memcpy (fit->covariance[i], column.vector, sizeof column.vector);
  }

  /* Near points weigh most in the translation. */
  for (gint i = 0; i < matches->count; i++) {
    const gdouble disparity = GCV_MATCH (matches, i, error) < GCV_INLIER_ERROR
        ? fabsf (GCV_MATCH (matches, i, key_disparity))
        : 0;

    sum += disparity;
    squares += disparity * disparity;
  }

  const gdouble scale_error = DISPARITY_BIAS / matches->camera.focal_x * sum / squares;
  for (gint i = 0; i < 3; i++)
    for (gint j = 0; j < 3; j++)
      fit->covariance[i][j] += scale_error * scale_error * translation[i] * translation[j];
}

/* With the motion eliminated. */
static void
find_offset (const GcvCamera *camera, Equations equations, GcvMotionFit *fit)
{
  gdouble through_motion[GCV_FREEDOMS], weight = equations.with_offset[GCV_FREEDOMS],
                                        side = equations.offset_side;

  memcpy (through_motion, equations.with_offset, sizeof through_motion);
  gcv_solve_symmetric (GCV_FREEDOMS, *equations.matrix, through_motion);
  for (gint i = 0; i < GCV_FREEDOMS; i++) {
    weight -= through_motion[i] * equations.with_offset[i];
    side -= through_motion[i] * equations.vector[i];
  }
  fit->offset_weight = fmax (weight, 0) / (COVARIANCE_FACTOR * camera->focal_x * camera->focal_x);
  fit->offset = weight > 0 ? side / weight * camera->focal_x : 0;
}

gboolean
gcv_fit_motion (GcvMatches *matches, GcvMotionFit *fit)
{
  Equations equations;

  fit->motion = find_start (matches, fit, deal_votes (matches));
  for (gint step = 0; step < REFINING_STEPS; step++) {
    equations = linearise (matches, matches->groups, matches->count,
        make_trial (&matches->camera, &fit->motion, fit->noise, 1.0 / ROBUST_ERROR));
    if (!improve (&fit->motion, equations))
      return FALSE;
    if (step % 2 == 1 && step < REFINING_STEPS - 1)
      fit->noise = measure_noise (matches, fit->noise);
  }
  find_covariance (matches, &equations, fit);
  find_offset (&matches->camera, equations, fit);
  return TRUE;
}
