/* Follows points from one picture to another, by pyramidal Lucas-Kanade.
 *
 * The windows are compared after matching their mean and contrast, so exposure may differ. To check
 * a point backwards, follow it again with the pyramids and its ends exchanged. */
#pragma once

#include "flow/pyramid.h"

G_BEGIN_DECLS

#define GCV_FLOW_BITS 8
#define GCV_FLOW_SCALE (1 << GCV_FLOW_BITS)
#define GCV_FLOW_MAX_WINDOW 31

/* In 1/GCV_FLOW_SCALE of a pixel. Pixel centres lie at whole numbers. */
typedef struct {
  gint32 x, y;
} GcvFlowPlace;

typedef struct {
  /* Both lie inside the picture. @to holds a guess before, and the result after. */
  GcvFlowPlace from, to;
  /* A point without this is skipped. It is cleared if the window has no corner, leaves the picture
   * or does not settle. */
  gboolean is_alive;
  /* Of the two windows, up to 1. */
  gfloat correlation;
  /* Of @to in square pixels, if what differs between the windows is noise. */
  gfloat variance_x, variance_y;
} GcvFlowPoint;

typedef struct {
  /* Of one size. The search starts at their top level. */
  GcvPyramid from, to;
  /* The side of the window: odd, from 3 to GCV_FLOW_MAX_WINDOW. */
  gint window;
  GcvFlowPoint *points;
} GcvFlowArgs;

/* Every backend gives the same bits. With CUDA this only queues work on @stream. */
gboolean gcv_flow_follow (
    GcvBackend backend, const GcvFlowArgs *args, gint count, GcvStream stream, GError **error);

G_END_DECLS
