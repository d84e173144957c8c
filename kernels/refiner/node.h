/* The nodes of planes.c, and how their colours and confidences become weights. */
#pragma once

#include <gcv/sgm.h>

#include "picture/pixels.h"

#define GCV_NODE_SPACING 2
/* Planes have this many more bits of precision than disparities. */
#define GCV_PLANE_BITS 6
#define GCV_PLANE_SCALE (1 << GCV_PLANE_BITS)
/* A match that is surer than this weighs no more. */
#define GCV_FULL_CONFIDENCE 128

/* A node's pixel. Each of these structs moves in one load. */
typedef struct __attribute__ ((aligned (8))) {
  guint32 color;
  gint16 disparity;
  /* 0 for a hole. */
  guint16 weight;
} GcvNodeSample;

typedef struct __attribute__ ((aligned (16))) {
  guint32 color;
  /* At the node, and its change with each column and row. */
  gint32 disparity;
  gint16 slope_x, slope_y;
  /* The mean weight of the matches behind the plane, or 0 if there is no plane. */
  gint32 support;
} GcvNodePlane;

GCV_INLINE guint32
gcv_node_color (const GcvPicture *guide, gint x, gint y)
{
  return gcv_pack_color (gcv_read_color (guide, x, y));
}

/* A weight halves with every @step in the summed differences of two colours, up to @most times. */
GCV_INLINE gint
gcv_color_halvings (guint32 a, guint32 b, guint step, guint most)
{
#ifdef __CUDA_ARCH__
  const guint difference = __vsadu4 (a, b);
#else
  guint difference = 0;
  for (gint shift = 0; shift < 24; shift += 8)
    difference += gcv_distance ((guint8) (a >> shift), (guint8) (b >> shift));
#endif
  return (gint) MIN (difference / step, most);
}

GCV_INLINE gint
gcv_match_weight (gint disparity, gint confidence)
{
  return disparity == GCV_DISPARITY_HOLE ? 0 : MIN (confidence, GCV_FULL_CONFIDENCE) + 1;
}

/* The plane's disparity this many pixels from its node, rounded to sixteenths. */
GCV_INLINE gint
gcv_plane_at (const GcvNodePlane *plane, gint dx, gint dy)
{
  return (plane->disparity + plane->slope_x * dx + plane->slope_y * dy + GCV_PLANE_SCALE / 2)
      >> GCV_PLANE_BITS;
}
