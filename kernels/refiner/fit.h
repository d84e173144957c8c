/* Fits a node's plane by reweighted least squares. */
#pragma once

#include "refiner/node.h"

/* The window reaches this many taps each way, and has a tap at every other node. */
#define GCV_FIT_RADIUS 5
#define GCV_FIT_TAP_NODES 2
#define GCV_FIT_TAP_PIXELS (GCV_FIT_TAP_NODES * GCV_NODE_SPACING)
#define GCV_FIT_COLOR_STEP 8
/* Taps further than this from the plane count for nothing. The first pass starts from a level
 * plane, so it must be the more tolerant. */
#define GCV_FIT_FIRST_TOLERANCE 64
#define GCV_FIT_LAST_TOLERANCE 32
#define GCV_FIT_MAX_SLOPE (2 * GCV_DISPARITY_SCALE * GCV_PLANE_SCALE)
/* Covariances are in 256ths. */
#define GCV_FIT_UNIT 256
/* A square pixel, added to the variances so that taps along one line leave the slope across it. */
#define GCV_FIT_DAMPING (GCV_FIT_UNIT / (GCV_FIT_TAP_PIXELS * GCV_FIT_TAP_PIXELS))

/* Weighted sums over the taps (i, j), where z is a tap's distance from the plane. */
typedef struct {
  gint one, i, j, z, ii, ij, jj, iz, jz;
  /* How much of the window has the node's colour, with GCV_FIT_UNIT for each tap. */
  gint likeness;
} GcvFitSums;

typedef struct {
  const GcvNodeSample *samples;
  gint columns, rows, column, row;
} GcvFitWindow;

GCV_INLINE GcvFitSums
gcv_fit_sum (const GcvFitWindow *window, const GcvNodePlane *plane, gint tolerance)
{
  GcvFitSums sums = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 };

  for (gint j = -GCV_FIT_RADIUS; j <= GCV_FIT_RADIUS; j++) {
    const gint row = window->row + j * GCV_FIT_TAP_NODES;
    gint one = 0, sum_i = 0, sum_z = 0;

    if (row < 0 || row >= window->rows)
      continue;
    const GcvNodeSample *centre = window->samples + (row * window->columns + window->column);
    for (gint i = -GCV_FIT_RADIUS; i <= GCV_FIT_RADIUS; i++) {
      if ((guint) (window->column + i * GCV_FIT_TAP_NODES) >= (guint) window->columns)
        continue;
      const GcvNodeSample tap = centre[i * GCV_FIT_TAP_NODES];
      const gint halvings = gcv_color_halvings (tap.color, plane->color, GCV_FIT_COLOR_STEP, 16);
      const gint z
          = tap.disparity - gcv_plane_at (plane, i * GCV_FIT_TAP_PIXELS, j * GCV_FIT_TAP_PIXELS);
      const gint weight = tap.weight * MAX (tolerance - ABS (z), 0) >> halvings;

      one += weight;
      sum_i += weight * i;
      sum_z += weight * z;
      sums.ii += weight * i * i;
      sums.iz += weight * z * i;
      sums.likeness += GCV_FIT_UNIT >> halvings;
    }
    sums.one += one;
    sums.i += sum_i;
    sums.j += one * j;
    sums.z += sum_z;
    sums.ij += sum_i * j;
    sums.jj += one * j * j;
    sums.jz += sum_z * j;
  }
  return sums;
}

GCV_INLINE gint64
gcv_fit_covariance (gint64 one, gint64 u, gint64 v, gint64 uv)
{
  return GCV_FIT_UNIT * (one * uv - u * v) / (one * one);
}

/* Changes @slope by @change sixteenths a tap over @determinant, and returns by how much. */
GCV_INLINE gint64
gcv_fit_tilt (gint16 *slope, gint64 change, gint64 determinant)
{
  const gint old = *slope;

  *slope = (gint16) gcv_clamp (
      old + (gint) (GCV_PLANE_SCALE / GCV_FIT_TAP_PIXELS * change / determinant),
      -GCV_FIT_MAX_SLOPE, GCV_FIT_MAX_SLOPE);
  return *slope - old;
}

GCV_INLINE void
gcv_fit_pass (const GcvFitWindow *window, GcvNodePlane *plane, gint tolerance)
{
  const GcvFitSums s = gcv_fit_sum (window, plane, tolerance);

  plane->support = 1 + s.one * (GCV_FIT_UNIT / tolerance) / s.likeness;
  if (s.one == 0)
    return;

  const gint64 ii = gcv_fit_covariance (s.one, s.i, s.i, s.ii) + GCV_FIT_DAMPING,
               jj = gcv_fit_covariance (s.one, s.j, s.j, s.jj) + GCV_FIT_DAMPING,
               ij = gcv_fit_covariance (s.one, s.i, s.j, s.ij),
               iz = gcv_fit_covariance (s.one, s.i, s.z, s.iz),
               jz = gcv_fit_covariance (s.one, s.j, s.z, s.jz), determinant = ii * jj - ij * ij;
  const gint64 tilt_x = gcv_fit_tilt (&plane->slope_x, iz * jj - jz * ij, determinant),
               tilt_y = gcv_fit_tilt (&plane->slope_y, jz * ii - iz * ij, determinant);

  plane->disparity += (gint) (((gint64) GCV_PLANE_SCALE * s.z
                                  - GCV_FIT_TAP_PIXELS * (tilt_x * s.i + tilt_y * s.j))
      / s.one);
}

GCV_INLINE GcvNodePlane
gcv_fit_plane (const GcvFitWindow *window)
{
  const GcvNodeSample own = window->samples[window->row * window->columns + window->column];
  GcvNodePlane plane = { own.color, own.disparity * GCV_PLANE_SCALE, 0, 0, 0 };

  if (own.weight > 0) {
    gcv_fit_pass (window, &plane, GCV_FIT_FIRST_TOLERANCE);
    gcv_fit_pass (window, &plane, GCV_FIT_LAST_TOLERANCE);
  }
  return plane;
}
