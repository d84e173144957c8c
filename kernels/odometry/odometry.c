/* Each frame is fitted to a keyframe, which stays while the view hardly changes. So the errors of a
 * rig that stands still do not add up. */
#include <math.h>
#include <string.h>

#include "common/arena.h"
#include "common/check.h"
#include "common/trace.h"
#include "odometry/fit.h"

#define MIN_INLIERS 6
/* A motion that has less of the vote could be that of anything in view. */
#define MIN_INLIER_SHARE 0.5
/* The standard deviations from which a step says too little: in baselines, and in radians. */
#define MAX_TRANSLATION_NOISE 0.5
#define MAX_ROTATION_NOISE 0.01
/* A frame becomes the keyframe once the tracks have moved this many pixels on average, or the old
 * one has under this share of them. */
#define KEYFRAME_FLOW 4
#define KEYFRAME_SHARE 0.6
/* A track that disagreed in the last frame is probably on something that moves. */
#define TRUST_IN_OUTLIERS 0.05F
#define TRUST_IN_NEWCOMERS 0.5F
/* The motion in pixels that doubles a track's variance. */
#define DEFORMING_FLOW 10
/* A camera that has turned a little since its calibration offsets all disparities, which shows
 * while the rig moves. In pixels: how large that may be, and how far off one frame's estimate is at
 * best. */
#define USUAL_OFFSET 0.3
#define OFFSET_NOISE 0.5
/* The estimate follows about this many frames that show it. */
#define OFFSET_FRAMES 100
#define FIRST_NOISE 0.25
/* No track is further than this many focal lengths from the axis, or that much nearer than a
 * baseline. */
#define MAX_COORDINATE 100

/* A track as the keyframe had it, in pixels. */
typedef struct {
  guint64 id;
  gfloat x, y, disparity, trust;
} Landmark;

struct _GcvOdometry {
  gint min_inliers;
  guint64 frames;
  /* From the keyframe's camera and the last frame's to the first's, and the last step. In metres.
   */
  GcvTransform key, last, step;
  gdouble noise, offset, offset_weight;
  gint n_landmarks;
  Landmark landmarks[GCV_MAX_TRACKS];

  GcvMatches matches;
  /* For each match. */
  gint landmark_of[GCV_MAX_TRACKS], track_of[GCV_MAX_TRACKS];
  /* For each track. */
  gfloat trust[GCV_MAX_TRACKS];
};

static void
reproject_plainly (const GcvMotionTrial *trial, GcvMatchGroup *groups, gint count,
    gboolean linearises, GcvMatchSums *sums)
{
  for (gint i = 0; i < count * GCV_MATCH_LANES; i++)
    gcv_reproject_match (
        trial, &groups[i / GCV_MATCH_LANES], i % GCV_MATCH_LANES, linearises, sums);
}

GcvOdometry *
gcv_odometry_new (GcvBackend backend, const GcvOdometryParams *params, GError **error)
{
  g_autoptr (GcvOdometry) self
      = gcv_check_engine (backend == GCV_BACKEND_CUDA ? GCV_BACKEND_CPU : backend, 1, 1, error)
      ? gcv_host_alloc (sizeof *self, error)
      : NULL;

  if (!self || !gcv_odometry_configure (self, params, error))
    return NULL;
  self->matches.reproject = backend == GCV_BACKEND_REFERENCE
      ? reproject_plainly
      : GCV_FOR_ISA (gcv_isa (), gcv_reproject);
  gcv_odometry_reset (self);
  return g_steal_pointer (&self);
}

gboolean
gcv_odometry_configure (GcvOdometry *odometry, const GcvOdometryParams *params, GError **error)
{
  g_return_val_if_fail (odometry != NULL, FALSE);

  GcvOdometryParams next = GCV_ODOMETRY_PARAMS_INIT;
  const GcvCamera *camera = &next.camera;

  if (!gcv_read_params (&next, params, error)
      || !gcv_check_range ("min-inliers", next.min_inliers, MIN_INLIERS, GCV_MAX_TRACKS, error))
    return FALSE;
  if (!(camera->focal_x > 0 && camera->focal_y > 0 && camera->baseline > 0)
      || !isfinite ((gfloat) (camera->focal_x + camera->focal_y + camera->baseline
          + camera->center_x + camera->center_y + camera->disparity_offset)))
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "Odometry needs a camera with a focal length and a baseline, which must be finite");
  odometry->min_inliers = next.min_inliers;
  odometry->matches.camera = *camera;
  return TRUE;
}

void
gcv_odometry_reset (GcvOdometry *odometry)
{
  g_return_if_fail (odometry != NULL);
  odometry->key = odometry->last = odometry->step = GCV_NO_MOTION;
  odometry->noise = FIRST_NOISE;
  odometry->offset = 0;
  odometry->offset_weight = 1 / (USUAL_OFFSET * USUAL_OFFSET);
  odometry->frames = 0;
  odometry->n_landmarks = 0;
}

void
gcv_odometry_free (GcvOdometry *odometry)
{
  g_free (odometry);
}

/* As reprojection.h has them. NaN stays so, and so does what no camera can see. */
static gfloat
normalise (gdouble pixels, gdouble origin, gdouble focal_length)
{
  return fabs (pixels - origin) < MAX_COORDINATE * focal_length
      ? (gfloat) ((pixels - origin) / focal_length)
      : NAN;
}

static void
add_match (GcvMatches *matches, gdouble offset, const Landmark *landmark, const GcvTrack *track)
{
  const GcvCamera *camera = &matches->camera;
  const gint i = matches->count;
  const gfloat disparity
      = normalise (track->disparity, -camera->disparity_offset - offset, camera->focal_x);

  if (i % GCV_MATCH_LANES == 0)
    matches->groups[i / GCV_MATCH_LANES] = (GcvMatchGroup){ 0 };

  const gfloat values[] = { normalise (landmark->x, camera->center_x, camera->focal_x),
    normalise (landmark->y, camera->center_y, camera->focal_y),
    normalise (landmark->disparity, -camera->disparity_offset - offset, camera->focal_x),
    normalise (track->x, camera->center_x, camera->focal_x),
    normalise (track->y, camera->center_y, camera->focal_y) };
  if (isnan (values[0] + values[1] + values[2] + values[3] + values[4]))
    return;
  GCV_MATCH (matches, i, key_x) = values[0];
  GCV_MATCH (matches, i, key_y) = values[1];
  GCV_MATCH (matches, i, key_disparity) = values[2];
  GCV_MATCH (matches, i, x) = values[3];
  GCV_MATCH (matches, i, y) = values[4];
  GCV_MATCH (matches, i, disparity) = isnan (disparity) ? 0 : disparity;
  GCV_MATCH (matches, i, has_disparity) = isnan (disparity) ? 0 : 1;
  GCV_MATCH (matches, i, precision) = 1
      / (1
          + (powf (track->x - landmark->x, 2) + powf (track->y - landmark->y, 2))
              / (DEFORMING_FLOW * DEFORMING_FLOW));
  GCV_MATCH (matches, i, trust) = landmark->trust;
  matches->count++;
}

/* Both lists are in the order of their ids. */
static void
match_landmarks (GcvOdometry *self, const GcvTrack *tracks, gint count)
{
  self->matches.count = 0;
  for (gint track = 0, landmark = 0; track < count; track++) {
    while (landmark < self->n_landmarks && self->landmarks[landmark].id < tracks[track].id)
      landmark++;
    self->trust[track] = TRUST_IN_NEWCOMERS;
    self->track_of[self->matches.count] = track;
    self->landmark_of[self->matches.count] = landmark;
    if (landmark < self->n_landmarks && self->landmarks[landmark].id == tracks[track].id)
      add_match (&self->matches, self->offset, &self->landmarks[landmark], &tracks[track]);
  }
}

static gint
count_usable (const GcvTrack *tracks, gint count)
{
  gint usable = 0;

  for (gint i = 0; i < count; i++)
    usable += !isnan (tracks[i].disparity);
  return usable;
}

static void
make_keyframe (GcvOdometry *self, const GcvTrack *tracks, gint count)
{
  self->key = self->last;
  self->n_landmarks = 0;
  for (gint i = 0; i < count; i++)
    if (!isnan (tracks[i].disparity))
      self->landmarks[self->n_landmarks++] = (Landmark){ tracks[i].id, tracks[i].x, tracks[i].y,
        tracks[i].disparity, self->trust[i] };
}

static GcvTransform
scale_motion (GcvTransform motion, gdouble factor)
{
  return (GcvTransform){ motion.rotation, gcv_vector_scale (motion.translation, factor) };
}

static gboolean
is_precise (const GcvMotionFit *fit)
{
  for (gint i = 0; i < GCV_FREEDOMS; i++)
    if (!(sqrt (fit->covariance[i][i]) < (i < 3 ? MAX_TRANSLATION_NOISE : MAX_ROTATION_NOISE)))
      return FALSE;
  return TRUE;
}

/* Returns the inliers, or 0 if the motion is not to be believed. */
static gint
fit_to_keyframe (GcvOdometry *self, GcvMotionFit *fit)
{
  GcvMatches *matches = &self->matches;
  const GcvTransform guess = gcv_transform_chain (self->step, self->last);
  gdouble votes = 0, inlier_votes = 0, inlier_trust = 0;
  gint inliers = 0;

  fit->motion = scale_motion (
      gcv_transform_chain (self->key, gcv_transform_invert (guess)), 1 / matches->camera.baseline);
  fit->noise = self->noise;
  if (matches->count < self->min_inliers || !gcv_fit_motion (matches, fit) || !is_precise (fit))
    return 0;
  for (gint i = 0; i < matches->count; i++) {
    votes += GCV_MATCH (matches, i, vote);
    if (GCV_MATCH (matches, i, error) < GCV_INLIER_ERROR) {
      inliers++;
      inlier_votes += GCV_MATCH (matches, i, vote);
      inlier_trust += GCV_MATCH (matches, i, trust);
    }
  }
  /* The last is for a frame in which only the tracks on something that moves are left. */
  return inliers >= self->min_inliers && inlier_votes >= MIN_INLIER_SHARE * votes
          && inlier_trust >= TRUST_IN_NEWCOMERS * (gdouble) inliers
      ? inliers
      : 0;
}

/* Returns how far the inliers have moved since the keyframe, on average and in pixels. */
static gdouble
update_trust (GcvOdometry *self, gint inliers)
{
  const GcvMatches *matches = &self->matches;
  gdouble flow = 0;

  for (gint i = 0; i < matches->count; i++) {
    const gboolean agrees = GCV_MATCH (matches, i, error) < GCV_INLIER_ERROR;

    self->trust[self->track_of[i]] = self->landmarks[self->landmark_of[i]].trust
        = agrees ? 1 : TRUST_IN_OUTLIERS;
    if (agrees)
      flow += fabsf (GCV_MATCH (matches, i, x) - GCV_MATCH (matches, i, key_x))
          + fabsf (GCV_MATCH (matches, i, y) - GCV_MATCH (matches, i, key_y));
  }
  return flow * matches->camera.focal_x / inliers;
}

/* The fit's small motion moves the camera the other way, along its own axes. Both halves change
 * their sign, so only the axes and the unit remain. */
static void
write_covariance (const GcvOdometry *self, const GcvMotionFit *fit, gdouble *covariance)
{
  const GcvMatrix turn = self->step.rotation;

  for (gint i = 0; i < GCV_FREEDOMS; i += 3)
    for (gint j = 0; j < GCV_FREEDOMS; j += 3) {
      const gdouble unit = pow (self->matches.camera.baseline, (i == 0) + (j == 0));
      const GcvMatrix block = gcv_matrix_multiply (
          gcv_matrix_multiply (
              turn, gcv_matrix_from_rows (*fit->covariance + i * GCV_FREEDOMS + j, GCV_FREEDOMS)),
          gcv_matrix_transpose (turn));

      for (gint row = 0; row < 3; row++)
        gcv_vector_write (
            gcv_vector_scale (block.rows[row], unit), &covariance[(i + row) * GCV_FREEDOMS + j]);
    }
  for (gint i = 0; i < GCV_FREEDOMS; i++)
    for (gint j = 0; j < i; j++)
      covariance[i * GCV_FREEDOMS + j] = covariance[j * GCV_FREEDOMS + i];
}

static void
update_offset (GcvOdometry *self, const GcvMotionFit *fit)
{
  const gdouble weight
      = fit->offset_weight / (1 + fit->offset_weight * OFFSET_NOISE * OFFSET_NOISE);

  self->offset += CLAMP (fit->offset, -1, 1) * weight / (self->offset_weight + weight);
  self->offset_weight
      = fmin (self->offset_weight + weight, OFFSET_FRAMES / (OFFSET_NOISE * OFFSET_NOISE));
}

/* Returns whether the keyframe can stay. */
static gboolean
take_step (GcvOdometry *self, const GcvMotionFit *fit, gint usable, GcvPose *pose)
{
  GcvTransform now = gcv_transform_chain (
      gcv_transform_invert (scale_motion (fit->motion, self->matches.camera.baseline)), self->key);
  gdouble q[4];

  /* Or rounding would add up until it is no rotation. */
  gcv_rotation_to_quaternion (now.rotation, q);
  now.rotation = gcv_rotation_from_quaternion ((GcvVector){ q[0], q[1], q[2] }, q[3]);
  self->step = gcv_transform_chain (now, gcv_transform_invert (self->last));
  self->last = now;
  self->noise = fit->noise;
  write_covariance (self, fit, pose->covariance);

  /* Frames that share a keyframe would count its errors again and again. */
  const gboolean has_moved = update_trust (self, (gint) pose->inliers) >= KEYFRAME_FLOW;
  if (has_moved)
    update_offset (self, fit);
  return !has_moved && self->matches.count >= KEYFRAME_SHARE * usable;
}

static gboolean
check_tracks (const GcvTrack *tracks, gint count, GError **error)
{
  if (!gcv_check_range ("count", count, 0, GCV_MAX_TRACKS, error)
      || (count > 0 && !gcv_check_array ("tracks", tracks, _Alignof(GcvTrack), error)))
    return FALSE;
  for (gint i = 1; i < count; i++)
    if (tracks[i].id <= tracks[i - 1].id)
      return gcv_fail (error, GCV_ERROR_INPUT,
          "The id of track %d is not above the one before. Sort the tracks by id", i);
  return TRUE;
}

gboolean
gcv_odometry_update (
    GcvOdometry *odometry, const GcvTrack *tracks, gint count, GcvPose *pose, GError **error)
{
  g_return_val_if_fail (odometry != NULL && pose != NULL, FALSE);

  GCV_TRACE ("odometry");
  GcvMotionFit fit;

  if (!check_tracks (tracks, count, error))
    return FALSE;
  match_landmarks (odometry, tracks, count);
  *pose = (GcvPose){ .frames = odometry->frames++, .inliers = fit_to_keyframe (odometry, &fit) };

  const gint usable = count_usable (tracks, count);
  if (pose->inliers == 0)
    odometry->step = GCV_NO_MOTION;
  if (pose->inliers == 0 && (pose->frames > 0 || usable < odometry->min_inliers)) {
    pose->state = GCV_POSE_LOST;
    odometry->noise = FIRST_NOISE;
    for (gint i = 0; i < GCV_FREEDOMS; i++)
      pose->covariance[i * GCV_FREEDOMS + i] = GCV_POSE_UNKNOWN;
  }
  if (pose->inliers == 0 || !take_step (odometry, &fit, usable, pose))
    make_keyframe (odometry, tracks, count);

  gcv_transform_write (odometry->last, pose->position, pose->orientation);
  gcv_transform_write (odometry->step, pose->step_position, pose->step_orientation);
  return TRUE;
}
