/* The steps of planes.c, a node or a pixel at a time. */
#pragma once

#include "refiner/fit.h"
#include "refiner/gaps.h"

#define GCV_VOTE_COLOR_STEP 16
#define GCV_VOTE_MOST_HALVINGS 7
/* Under the median: holes tend to be hidden background, and matching widens near objects. */
#define GCV_VOTE_PERCENTILE 40
/* Votes this close to the one chosen are of the same surface. */
#define GCV_VOTE_TOLERANCE 32

#define GCV_FILL_RAYS 16
/* Rays pass over weaker planes. Those are mostly false matches, which come and go on video. */
#define GCV_FILL_LEAST_SUPPORT 24
/* A plane is level beyond this many pixels, since the error of its slope grows with distance. */
#define GCV_FILL_SLOPE_REACH 64
#define GCV_FILL_SUPPORT 6

/* A node hears those within this many columns and rows of nodes. */
#define GCV_SETTLE_REACH 2
#define GCV_SETTLE_SIDE (2 * GCV_SETTLE_REACH + 1)
#define GCV_SETTLE_VOTES (GCV_SETTLE_SIDE * GCV_SETTLE_SIDE)

/* A pixel hears the nodes within this many columns and rows, and its own match. */
#define GCV_PICK_REACH 2
#define GCV_PICK_SIDE (GCV_PICK_REACH + 1)
#define GCV_PICK_VOTES (GCV_PICK_SIDE * GCV_PICK_SIDE + 1)

typedef struct {
  GcvRefinerFrame frame;
  /* Of nodes. */
  gint columns, rows;
  GcvNodeSample *samples;
  GcvNodePlane *fitted, *filled, *settled;
  GcvGapLines gaps[2];
} GcvPlanesArgs;

typedef struct {
  gint disparity, weight;
} GcvVote;

GCV_INLINE gboolean
gcv_planes_has_node (const GcvPlanesArgs *args, gint column, gint row)
{
  return (guint) column < (guint) args->columns && (guint) row < (guint) args->rows;
}

GCV_INLINE gint
gcv_vote_weight (const GcvNodePlane *plane, guint32 color)
{
  return plane->support << (GCV_VOTE_MOST_HALVINGS
             - gcv_color_halvings (
                 plane->color, color, GCV_VOTE_COLOR_STEP, GCV_VOTE_MOST_HALVINGS));
}

/* The least disparity with GCV_VOTE_PERCENTILE of the weight at or below it, or G_MAXINT without
 * any weight. Comparing all pairs, unlike sorting, lets a kernel keep the votes in registers. */
GCV_INLINE gint
gcv_vote_percentile (const GcvVote *votes, gint count)
{
  gint total = 0, least = G_MAXINT;

  for (gint i = 0; i < count; i++)
    total += votes[i].weight;
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
  for (gint i = 0; i < count; i++) {
    gint below = 0;

    for (gint other = 0; other < count; other++)
      below += votes[other].disparity <= votes[i].disparity ? votes[other].weight : 0;
    if (below > 0 && 100 * below >= GCV_VOTE_PERCENTILE * total)
      least = MIN (least, votes[i].disparity);
  }
  return least;
}

GCV_INLINE void
gcv_planes_sample (const GcvPlanesArgs *args, gint column, gint row)
{
  const GcvRefinerFrame *frame = &args->frame;
  const gint x = column * GCV_NODE_SPACING, y = row * GCV_NODE_SPACING;
  const gint disparity = gcv_refiner_match_at (frame, x, y);
  const GcvNodeSample sample = { gcv_node_color (&frame->guide, x, y), (gint16) disparity,
    (guint16) gcv_match_weight (disparity, gcv_refiner_confidence_at (frame, x, y)) };

  args->samples[row * args->columns + column] = sample;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_planes_sample, GcvPlanesArgs)

GCV_INLINE void
gcv_planes_fit (const GcvPlanesArgs *args, gint column, gint row)
{
  const GcvFitWindow window = { args->samples, args->columns, args->rows, column, row };

  args->fitted[row * args->columns + column] = gcv_fit_plane (&window);
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_planes_fit, GcvPlanesArgs)

/* In nodes, along the columns for @axis 0 and along the rows for 1. */
GCV_INLINE gint
gcv_ray_step (gint ray, gint axis)
{
  const gint directions[GCV_FILL_RAYS / 2][2]
      = { { 1, 0 }, { 2, 1 }, { 1, 1 }, { 1, 2 }, { 0, 1 }, { -1, 2 }, { -1, 1 }, { -2, 1 } };

  return (ray % 2 ? -1 : 1) * directions[ray / 2][axis];
}

/* The vote of the first plane that a ray meets. Its strides grow, so that no ray is long. */
GCV_INLINE GcvVote
gcv_planes_cast_ray (
    const GcvPlanesArgs *args, gint column, gint row, guint32 color, gint dx, gint dy)
{
  GcvVote vote = { 0, 0 };

  for (gint t = 1, probe = 1; gcv_planes_has_node (args, column + t * dx, row + t * dy);
       t += 1 + t / 4, probe++) {
    const GcvNodePlane plane = args->fitted[(row + t * dy) * args->columns + column + t * dx];

    if (plane.support >= GCV_FILL_LEAST_SUPPORT) {
      vote.disparity = gcv_plane_at (&plane,
          gcv_clamp (-t * dx * GCV_NODE_SPACING, -GCV_FILL_SLOPE_REACH, GCV_FILL_SLOPE_REACH),
          gcv_clamp (-t * dy * GCV_NODE_SPACING, -GCV_FILL_SLOPE_REACH, GCV_FILL_SLOPE_REACH));
      vote.weight = gcv_div_up (gcv_vote_weight (&plane, color), probe);
      break;
    }
  }
  return vote;
}

GCV_INLINE void
gcv_planes_fill (const GcvPlanesArgs *args, gint column, gint row)
{
  GcvNodePlane plane = args->fitted[row * args->columns + column];

  if (plane.support == 0) {
    GcvVote votes[GCV_FILL_RAYS];

    for (gint ray = 0; ray < GCV_FILL_RAYS; ray++)
      votes[ray] = gcv_planes_cast_ray (
          args, column, row, plane.color, gcv_ray_step (ray, 0), gcv_ray_step (ray, 1));

    const gint disparity = gcv_vote_percentile (votes, GCV_FILL_RAYS);
    if (disparity != G_MAXINT) {
      plane.disparity = disparity * GCV_PLANE_SCALE;
      plane.support = GCV_FILL_SUPPORT;
    }
  }
  args->filled[row * args->columns + column] = plane;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_planes_fill, GcvPlanesArgs)

/* Its support is 0 outside the frame. */
GCV_INLINE GcvNodePlane
gcv_planes_get (const GcvPlanesArgs *args, const GcvNodePlane *planes, gint column, gint row)
{
  const GcvNodePlane none = { 0, 0, 0, 0, 0 };

  return gcv_planes_has_node (args, column, row) ? planes[row * args->columns + column] : none;
}

GCV_INLINE void
gcv_planes_settle (const GcvPlanesArgs *args, gint column, gint row)
{
  const GcvNodePlane own = args->filled[row * args->columns + column];
  GcvVote votes[GCV_SETTLE_VOTES];
  gint supports[GCV_SETTLE_VOTES];

  for (gint i = 0; i < GCV_SETTLE_VOTES; i++) {
    const gint dx = i % GCV_SETTLE_SIDE - GCV_SETTLE_REACH,
               dy = i / GCV_SETTLE_SIDE - GCV_SETTLE_REACH;
    const GcvNodePlane plane = gcv_planes_get (args, args->filled, column - dx, row - dy);

    votes[i].disparity = gcv_plane_at (&plane, dx * GCV_NODE_SPACING, dy * GCV_NODE_SPACING);
    votes[i].weight = gcv_vote_weight (&plane, own.color);
    supports[i] = plane.support;
  }

  const gint chosen = gcv_vote_percentile (votes, GCV_SETTLE_VOTES);
  GcvNodePlane settled = own;

  if (own.support > 0 && gcv_distance (chosen, gcv_plane_at (&own, 0, 0)) > GCV_VOTE_TOLERANCE) {
    const GcvNodePlane level = { own.color, chosen * GCV_PLANE_SCALE, 0, 0, 0 };

    settled = level;
    for (gint i = 0; i < GCV_SETTLE_VOTES; i++)
      settled.support = MAX (settled.support, votes[i].disparity == chosen ? supports[i] : 0);
  }
  args->settled[row * args->columns + column] = settled;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_planes_settle, GcvPlanesArgs)

GCV_INLINE gint
gcv_planes_disparity (const GcvPlanesArgs *args, gint x, gint y)
{
  const GcvRefinerFrame *frame = &args->frame;
  const gint own = gcv_refiner_match_at (frame, x, y);
  const guint32 color = gcv_node_color (&frame->guide, x, y);
  GcvVote votes[GCV_PICK_VOTES];

  for (gint i = 0; i < GCV_PICK_VOTES - 1; i++) {
    const gint column = (x + GCV_PICK_REACH) / GCV_NODE_SPACING - i % GCV_PICK_SIDE,
               row = (y + GCV_PICK_REACH) / GCV_NODE_SPACING - i / GCV_PICK_SIDE;
    const gint dx = x - column * GCV_NODE_SPACING, dy = y - row * GCV_NODE_SPACING;
    const GcvNodePlane plane = gcv_planes_get (args, args->settled, column, row);

    votes[i].disparity = gcv_plane_at (&plane, dx, dy);
    votes[i].weight = MAX (dx, dy) <= GCV_PICK_REACH ? gcv_vote_weight (&plane, color) : 0;
  }
  votes[GCV_PICK_VOTES - 1].disparity = own;
  votes[GCV_PICK_VOTES - 1].weight = gcv_match_weight (own, gcv_refiner_confidence_at (frame, x, y))
      << GCV_VOTE_MOST_HALVINGS;

  const gint picked = gcv_vote_percentile (votes, GCV_PICK_VOTES);
  gint sum = 0, total = 0;

  if (picked == G_MAXINT)
    return GCV_DISPARITY_HOLE;

  const gint low = picked - GCV_VOTE_TOLERANCE;
  for (gint i = 0; i < GCV_PICK_VOTES; i++)
    if (gcv_distance (votes[i].disparity, picked) <= GCV_VOTE_TOLERANCE) {
      sum += votes[i].weight * (votes[i].disparity - low);
      total += votes[i].weight;
    }
  return gcv_clamp (low + (sum + total / 2) / total,
      frame->params.min_disparity * GCV_DISPARITY_SCALE,
      frame->params.max_disparity * GCV_DISPARITY_SCALE);
}

GCV_INLINE void
gcv_planes_pick (const GcvPlanesArgs *args, gint x, gint y)
{
  const GcvRefinerFrame *frame = &args->frame;
  const gboolean stays_hole = gcv_refiner_match_at (frame, x, y) == GCV_DISPARITY_HOLE
      && gcv_gaps_stays_hole (args->gaps, frame->params.max_fill, x, y);

  gcv_refiner_write (
      frame, x, y, stays_hole ? GCV_DISPARITY_HOLE : gcv_planes_disparity (args, x, y));
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_planes_pick, GcvPlanesArgs)
