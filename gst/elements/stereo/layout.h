/* Where a stream keeps its two views. */
#pragma once

#include "memory/frame.h"

typedef enum {
  GCV_LAYOUT_AUTO,
  GCV_LAYOUT_SEPARATE,
  GCV_LAYOUT_SIDE_BY_SIDE,
  GCV_LAYOUT_TOP_BOTTOM,
} GcvLayout;

GType gcv_layout_get_type (void);

/* What the multiview caps say; GCV_LAYOUT_AUTO with @error set for a packing that we cannot read.
 */
GcvLayout gcv_layout_from_info (const GstVideoInfo *info, GError **error);

/* Whether the caps say anything of views, if only that there is one. */
gboolean gcv_layout_is_marked (const GstVideoInfo *info);
gboolean gcv_layout_is_right_first (const GstVideoInfo *info);

/* Turns the pads' frames into the left and the right view. */
gboolean gcv_layout_arrange (GcvLayout layout, gboolean swap, GcvFrame views[2], GError **error);

/* The width of a pixel of @view over its height. */
gdouble gcv_layout_get_pixel_aspect (const GcvFrame *view);

/* Makes the caps of a frame those of its one @view. */
void gcv_layout_describe_view (const GcvFrame *view, GstStructure *caps);
