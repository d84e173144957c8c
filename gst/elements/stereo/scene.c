#include "elements/stereo/scene.h"

#include <gcv/sgm.h>

guint
gcv_scene_noise (guint x, guint y, guint seed)
{
  guint hash = x * 0x9e3779b1U + y * 0x85ebca77U + seed * 0xc2b2ae3dU;

  hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
  hash = (hash ^ hash >> 13) * 0x297a2d39U;
  return hash >> 24;
}

/* Detail at three scales, over a brightness of the surface's own. */
static guint8
texture (guint surface, guint x, guint y)
{
  return 16 + 24 * surface
      + (2 * gcv_scene_noise (x, y, surface) + gcv_scene_noise (x / 3, y / 3, surface + 8)
            + gcv_scene_noise (x / 11, y / 11, surface + 16))
      / 7;
}

/* Goes from 0 to @span and back. */
static gint
bounce (guint64 distance, gint span)
{
  const gint phase = (gint) (distance % (2 * (guint64) span));

  return phase < span ? phase : 2 * span - phase;
}

void
gcv_scene_init (GcvScene *scene, gint width, gint height, guint64 frame)
{
  /* Narrow views get a shallower scene, so that they still overlap. */
  const gint nearest = MIN (width / 6, GCV_SCENE_DISPARITIES - 4);

  scene->width = width;
  scene->height = height;
  for (gint i = 0; i < GCV_SCENE_BOXES; i++) {
    GcvSceneBox *box = &scene->boxes[i];

    box->width = width / (4 + i);
    box->height = height / (3 + i);
    box->x = bounce (frame * (i + 1) + (guint64) width * (i + 1) / 4, width - box->width);
    box->y = bounce (frame + (guint64) height * (3 * i + 1) / 10, height - box->height);
    box->disparity = nearest * (i + 3) / (GCV_SCENE_BOXES + 2);
  }
}

GcvScenePoint
gcv_scene_look (const GcvScene *scene, gboolean from_right, gint x, gint y)
{
  for (gint i = GCV_SCENE_BOXES - 1; i >= 0; i--) {
    const GcvSceneBox *box = &scene->boxes[i];
    const gint box_x = x + (from_right ? box->disparity : 0) - box->x, box_y = y - box->y;

    if (box_x >= 0 && box_x < box->width && box_y >= 0 && box_y < box->height)
      return (GcvScenePoint){ texture (i + 1, box_x, box_y), box->disparity * GCV_DISPARITY_SCALE };
  }

  /* The floor comes nearer down the lower half. */
  const gint wall = scene->boxes[0].disparity / 4;
  const gint disparity = wall + MAX (2 * y - scene->height, 0) * 2 * wall / scene->height;
  return (GcvScenePoint){ texture (0, x + (from_right ? disparity : 0), y),
    disparity * GCV_DISPARITY_SCALE };
}
