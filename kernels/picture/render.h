/* Draws results as pictures. */
#pragma once

#include <gcv/segtree.h>

#include "picture/picture.h"

G_BEGIN_DECLS

/* The values of the elements' `output` property. */
typedef enum {
  GCV_OUTPUT_VIEW,
  GCV_OUTPUT_HEATMAP,
  GCV_OUTPUT_DISPARITY,
  GCV_OUTPUT_DISPARITY8,
  GCV_OUTPUT_CONFIDENCE,
  GCV_OUTPUT_CORNERS,
  GCV_OUTPUT_STRENGTH,
  GCV_OUTPUT_LABELS,
  GCV_OUTPUT_REGIONS,
  GCV_OUTPUT_PALETTE,
  GCV_OUTPUT_BOUNDARIES,
  GCV_N_OUTPUTS,
} GcvOutput;

typedef struct {
  GcvOutput output;
  /* Starts at (0, 0). Grey for values; RGB or YUV for drawings. */
  GcvPicture target;
  /* For outputs that draw on it. */
  GcvPicture view;
  /* The result plane that this output shows; for keypoints, their marks. */
  GcvPlane values;
  gint min_disparity, num_disparities;
  const GcvRegion *regions;
} GcvRendering;

/* Any output but GCV_OUTPUT_VIEW. */
gboolean gcv_render (
    GcvBackend backend, const GcvRendering *rendering, GcvStream stream, GError **error);

G_END_DECLS
