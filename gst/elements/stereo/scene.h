/* A textured wall, a floor, and boxes that move in front of them, as a rectified pair sees them. */
#pragma once

#include <glib.h>

/* Every disparity in the scene is a whole number below this. */
#define GCV_SCENE_DISPARITIES 64
#define GCV_SCENE_BOXES 3

typedef struct {
  gint x, y, width, height, disparity;
} GcvSceneBox;

typedef struct {
  gint width, height;
  /* Nearest last, in the left view's coordinates. */
  GcvSceneBox boxes[GCV_SCENE_BOXES];
} GcvScene;

typedef struct {
  guint8 gray;
  /* In sixteenths. */
  gint disparity;
} GcvScenePoint;

/* From 0 to 255. */
guint gcv_scene_noise (guint x, guint y, guint seed);

void gcv_scene_init (GcvScene *scene, gint width, gint height, guint64 frame);

GcvScenePoint gcv_scene_look (const GcvScene *scene, gboolean from_right, gint x, gint y);
