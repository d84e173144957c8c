/* Draws the scenes of stereotestsrc, and attaches what is true of them. */
#pragma once

#include <gst/gst.h>

#include "elements/stereo/room.h"

typedef struct {
  gint width, height;
  guint64 frame;
  GcvCameraPath path;
  GcvScene scene;
  GcvRoom room;
} GcvTestViews;

void gcv_test_views_init (GcvTestViews *self, gint width, gint height, GcvCameraPath path,
    gboolean has_board, guint64 frame);
void gcv_test_views_draw (const GcvTestViews *self, gboolean right, GcvPlane view);
/* The left view's disparity, and with a camera that moves its geometry and pose. */
gboolean gcv_test_views_attach_truth (const GcvTestViews *self, GstBuffer *buffer, GError **error);
