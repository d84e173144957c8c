/* A synthetic stereo pair whose row error is known exactly. */
#pragma once

#include <gcv/alignment.h>

#include "support/image.h"

typedef struct {
  gint width, height, bit_depth;
  /* Of the scene, and of the sensors' noise. */
  guint32 scene, frame;
  /* How far the rig has turned, in pixels. */
  gdouble pan_x, pan_y;
  /* That of the top row. It grows by 10 down the picture. */
  gdouble disparity;
  /* What is wrong with the right view. */
  GcvCorrection error;
  /* For each view, in 8-bit grey levels: how far the scene goes from the mean. */
  gdouble contrast[2];
  gdouble brightness, noise;
  /* A thing in the middle, as a fraction of each side, that has moved down between the exposures.
   */
  gdouble mover_size, mover_rows;
  /* How deep an empty border curves into each side, as a fraction of it. */
  gdouble border;
} Shot;

/* A sound rig in good light. */
Shot shot_new (gint width, gint height, guint32 scene);

/* @side is 0 for the left view. */
Image *shot_render (const Shot *shot, gint side, gint padding);

/* Up to 4 rows, 0.3 degrees and 0.5%. */
GcvCorrection random_rig_error (GRand *random);

/* The most by which two corrections differ in rows, over the picture less a tenth on each side. */
gdouble rows_between (const GcvCorrection *a, const GcvCorrection *b, gint width, gint height);

/* The formula of GcvCorrection: where the corrected pixel (*x, *y) comes from. */
void find_source (const GcvCorrection *c, gint width, gint height, gdouble *x, gdouble *y);
