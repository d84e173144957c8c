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
  GCV_OUTPUT_DEPTH,
  GCV_OUTPUT_RECTIFIED,
  GCV_N_OUTPUTS,
} GcvOutput;

typedef struct {
  GcvOutput output;
  /* Starts at (0, 0). Grey for values; RGB or YUV for drawings. */
  GcvPicture target;
  /* For the outputs that show them. */
  GcvMappedPicture views[2];
  /* The result plane that this output shows; for keypoints, their marks. */
  GcvPlane values;
  gint min_disparity, num_disparities;
  /* Depth in millimetres is the scale over the sum of the offset and the disparity in sixteenths.
   */
  gdouble depth_scale, depth_offset;
  const GcvRegion *regions;
} GcvRendering;

/* Any output but GCV_OUTPUT_VIEW. */
gboolean gcv_render (
    GcvBackend backend, const GcvRendering *rendering, GcvStream stream, GError **error);

G_END_DECLS
