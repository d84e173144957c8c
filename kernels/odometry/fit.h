/* The motion that most matches agree on. */
#pragma once

#include <gcv/odometry.h>

#include "odometry/reprojection.h"
#include "rig/geometry.h"

typedef struct {
  GcvReprojectFunction reproject;
  GcvCamera camera;
  gint count;
  GcvMatchGroup groups[GCV_MAX_TRACKS / GCV_MATCH_LANES];
  /* Room to select among their errors. */
  guint64 ranks[GCV_MAX_TRACKS];
} GcvMatches;

/* A member of the match with this index. */
#define GCV_MATCH(matches, index, member) \
  ((matches)->groups[(index) / GCV_MATCH_LANES].member[(index) % GCV_MATCH_LANES])

typedef struct {
  /* Takes points from the keyframe to now, in baselines. */
  GcvTransform motion;
  /* Of a small motion that would follow it. */
  gdouble covariance[GCV_FREEDOMS][GCV_FREEDOMS];
  /* The standard deviation of a track's x and y, in pixels. */
  gdouble noise;
  /* What this frame alone would add to all disparities, in pixels, and the inverse of its variance.
   */
  gdouble offset, offset_weight;
} GcvMotionFit;

/* The squared error, in standard deviations, up to which a match agrees. */
#define GCV_INLIER_ERROR 16

/* @fit holds a guess of the motion and the noise. Leaves each match's error. FALSE if the matches
 * do not fix a motion. */
gboolean gcv_fit_motion (GcvMatches *matches, GcvMotionFit *fit);
