/* How well a motion explains the tracks, and the equations that improve it.
 *
 * A match is a point seen in the keyframe and now. Coordinates are those of a camera with a focal
 * length of 1, and lengths are in baselines, so a disparity is an inverse depth. A point is moved
 * from the keyframe and compared with both views now. Its first disparity is as uncertain as the
 * second, so it is estimated too and then eliminated, as in bundle adjustment.
 *
 * Sums are kept apart by a match's lane, so that they are the same for every width of vector. */
#pragma once

#include "common/inline.h"
#include "common/isa.h"

#define GCV_MATCH_LANES 16
/* A translation, and then a turn about each axis. */
#define GCV_FREEDOMS 6
/* The last unknown is an offset of all disparities. */
#define GCV_UNKNOWNS (GCV_FREEDOMS + 1)
/* The upper triangle of the normal matrix, by rows, and then the right-hand side. */
#define GCV_NORMAL_TERMS (GCV_UNKNOWNS * (GCV_UNKNOWNS + 3) / 2)

typedef gfloat GcvMatchLanes[GCV_MATCH_LANES];

typedef struct {
  GcvMatchLanes key_x, key_y, key_disparity, x, y, disparity;
  /* 1, or 0 where there is none now. */
  GcvMatchLanes has_disparity;
  /* Of x and y, up to 1. A window that has moved far has changed its shape too. */
  GcvMatchLanes precision;
  /* Its weight in the equations and in the cost: up to 1, and 0 for a lane with no match. */
  GcvMatchLanes trust, vote;
  /* Results: the squared error in standard deviations, and its part in the left view. */
  GcvMatchLanes error, flow_error;
} GcvMatchGroup;

typedef struct {
  /* From the keyframe to now. */
  gfloat rotation[3][3], translation[3];
  /* The inverse variances of a track's x and y, and of a disparity. */
  gfloat x_weight, y_weight, disparity_weight;
  /* The inverse of the squared error at which a match counts a quarter. */
  gfloat strictness;
} GcvMotionTrial;

typedef struct {
  GcvMatchLanes cost, terms[GCV_NORMAL_TERMS];
} GcvMatchSums;

/* Writes the errors of @count groups, and adds to the cost and, with @linearises, the terms. */
typedef void (*GcvReprojectFunction) (const GcvMotionTrial *trial, GcvMatchGroup *groups,
    gint count, gboolean linearises, GcvMatchSums *sums);
GCV_DECLARE_VECTOR (void, gcv_reproject,
    (const GcvMotionTrial *trial, GcvMatchGroup *groups, gint count, gboolean linearises,
        GcvMatchSums *sums));

/* A match's x, y and disparity now: as the motion has them, how far off that is, how they change
 * with the first disparity, and their weights. */
typedef struct {
  gfloat at[3], off[3], slope[3], weight[3];
  /* The weight of the first disparity, given all four measurements. */
  gfloat depth_weight;
  gboolean is_ahead;
} GcvProjection;

/* Nearer than this share of its first depth, a point counts as behind the camera. */
#define GCV_NEAREST_DEPTH 0.05F

static inline __attribute__ ((always_inline)) GcvProjection
gcv_project (
    const GcvMotionTrial *trial, const GcvMatchGroup *group, gint lane, gfloat key_disparity)
{
  const gfloat *t = trial->translation;
  gfloat moved[3];

  for (gint i = 0; i < 3; i++)
    moved[i] = trial->rotation[i][0] * group->key_x[lane]
        + trial->rotation[i][1] * group->key_y[lane] + trial->rotation[i][2] + t[i] * key_disparity;

  const gfloat scale = 1 / MAX (moved[2], GCV_NEAREST_DEPTH), x = moved[0] * scale,
               y = moved[1] * scale, disparity = key_disparity * scale;
  GcvProjection p = { { x, y, disparity },
    { group->x[lane] - x, group->y[lane] - y, group->disparity[lane] - disparity },
    { (t[0] - x * t[2]) * scale, (t[1] - y * t[2]) * scale, (1 - disparity * t[2]) * scale },
    { trial->x_weight * group->precision[lane], trial->y_weight * group->precision[lane],
        trial->disparity_weight * group->has_disparity[lane] },
    trial->disparity_weight, moved[2] > GCV_NEAREST_DEPTH };

  for (gint i = 0; i < 3; i++)
    p.depth_weight += p.weight[i] * p.slope[i] * p.slope[i];
  return p;
}

static inline __attribute__ ((always_inline)) void
gcv_add_terms (const GcvProjection *p, gfloat weight, gint lane, GcvMatchSums *sums)
{
  const gfloat x = p->at[0], y = p->at[1], d = p->at[2];
  /* By unknown, the change of x, y and disparity. */
  const gfloat jacobian[GCV_UNKNOWNS][3] = { { d, 0, 0 }, { 0, d, 0 }, { -x * d, -y * d, -d * d },
    { -x * y, -1 - y * y, -d * y }, { 1 + x * x, x * y, d * x }, { -y, x, 0 },
    { p->slope[0], p->slope[1], p->slope[2] - 1 } };
  const gfloat depth_variance = weight / p->depth_weight;
  gfloat with_depth[GCV_UNKNOWNS];
  gint term = 0;

#pragma GCC unroll 7
  for (gint i = 0; i < GCV_UNKNOWNS; i++)
    with_depth[i] = jacobian[i][0] * p->weight[0] * p->slope[0]
        + jacobian[i][1] * p->weight[1] * p->slope[1] + jacobian[i][2] * p->weight[2] * p->slope[2];
#pragma GCC unroll 7
  for (gint i = 0; i < GCV_UNKNOWNS; i++) {
    const gfloat row[] = { jacobian[i][0] * p->weight[0] * weight,
      jacobian[i][1] * p->weight[1] * weight, jacobian[i][2] * p->weight[2] * weight };

#pragma GCC unroll 7
    for (gint j = i; j < GCV_UNKNOWNS; j++)
      sums->terms[term++][lane] += row[0] * jacobian[j][0] + row[1] * jacobian[j][1]
          + row[2] * jacobian[j][2] - with_depth[i] * depth_variance * with_depth[j];
    sums->terms[GCV_NORMAL_TERMS - GCV_UNKNOWNS + i][lane]
        += row[0] * p->off[0] + row[1] * p->off[1] + row[2] * p->off[2];
  }
}

/* The cost and the weights are Geman and McClure's. */
static inline __attribute__ ((always_inline)) void
gcv_reproject_match (const GcvMotionTrial *trial, GcvMatchGroup *group, gint lane,
    gboolean linearises, GcvMatchSums *sums)
{
  const GcvProjection first = gcv_project (trial, group, lane, group->key_disparity[lane]);
  gfloat correction = 0;

  for (gint i = 0; i < 3; i++)
    correction += first.weight[i] * first.slope[i] * first.off[i];
  correction /= first.depth_weight;

  const GcvProjection p = gcv_project (trial, group, lane, group->key_disparity[lane] + correction);
  const gfloat flow_error = p.weight[0] * p.off[0] * p.off[0] + p.weight[1] * p.off[1] * p.off[1];
  const gfloat error = flow_error + p.weight[2] * p.off[2] * p.off[2]
      + trial->disparity_weight * correction * correction + (p.is_ahead ? 0 : 1e12F);
  const gfloat agreement = 1 / (1 + error * trial->strictness);

  group->error[lane] = error;
  group->flow_error[lane] = flow_error;
  sums->cost[lane] += group->vote[lane] * (1 - agreement);
  if (linearises)
    gcv_add_terms (&p, group->trust[lane] * agreement * agreement, lane, sums);
}
