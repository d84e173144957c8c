/* A room with papered walls and pillars, as a rectified pair sees it that moves through it. */
#pragma once

#include <gcv/camera.h>

#include "elements/stereo/scene.h"
#include "rig/geometry.h"

typedef enum {
  /* Not in the room, but before the boxes of scene.h. */
  GCV_CAMERA_FIXED,
  GCV_CAMERA_FLY,
  GCV_CAMERA_TURN,
  GCV_CAMERA_SHAKE,
} GcvCameraPath;

typedef struct {
  GcvCamera camera;
  /* From the left camera to the room. */
  GcvTransform pose;
  /* Whether a board passes before the camera, and the place of its middle in the camera's axes. */
  gboolean has_board;
  GcvVector board;
} GcvRoom;

/* The identity in frame 0. */
GcvTransform gcv_camera_path_at (GcvCameraPath path, guint64 frame);

void gcv_room_init (
    GcvRoom *room, gint width, gint height, GcvCameraPath path, gboolean has_board, guint64 frame);

GcvScenePoint gcv_room_look (const GcvRoom *room, gboolean from_right, gdouble x, gdouble y);
