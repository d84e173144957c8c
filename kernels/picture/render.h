/* Draws results as pictures. */
#pragma once

#include <gcv/segtree.h>

#include "picture/picture.h"

G_BEGIN_DECLS

typedef enum {
  GCV_DRAW_HEATMAP,
  GCV_DRAW_DISPARITY,
  GCV_DRAW_DISPARITY8,
  GCV_DRAW_CONFIDENCE,
  GCV_DRAW_CORNERS,
  GCV_DRAW_STRENGTH,
  GCV_DRAW_LABELS,
  GCV_DRAW_REGIONS,
  GCV_DRAW_PALETTE,
  GCV_DRAW_BOUNDARIES,
  GCV_DRAW_DEPTH,
  GCV_DRAW_KITTI,
  GCV_DRAW_RECTIFIED,
  /* The marks of overlay.h, over the view and over black to its right. */
  GCV_DRAW_OVERLAY,
} GcvDrawing;

typedef struct {
  GcvDrawing drawing;
  /* Starts at (0, 0). Grey for values; RGB or YUV for colours. */
  GcvPicture target;
  /* For the drawings that show them. */
  GcvMappedPicture views[2];
  /* The result plane that is shown; for keypoints, their marks. */
  GcvPlane values;
  gint min_disparity, num_disparities;
  /* Depth in millimetres is the scale over the sum of the offset and the disparity in sixteenths.
   */
  gdouble depth_scale, depth_offset;
  const GcvRegion *regions;
} GcvRendering;

gboolean gcv_render (
    GcvBackend backend, const GcvRendering *rendering, GcvStream stream, GError **error);

G_END_DECLS
