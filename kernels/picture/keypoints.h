/* Between keypoint lists and planes. */
#pragma once

#include <gcv/fast.h>

G_BEGIN_DECLS

typedef struct {
  const GcvKeypoint *keypoints;
  gint count;
  /* The frame that they were found in. */
  gint width, height;
} GcvKeypointList;

/* Fills a plane of guint32 with 0 and, for each keypoint, its strength at its pixel or, with
 * @rings, its level + 1 on the circle around it. The greatest value wins where they meet. */
gboolean gcv_keypoints_mark (GcvBackend backend, const GcvKeypointList *list, gboolean rings,
    GcvPlane marks, GcvStream stream, GError **error);

/* The gint16 of @plane at each keypoint. */
gboolean gcv_keypoints_sample (GcvBackend backend, const GcvKeypointList *list, GcvPlane plane,
    gint16 *values, GcvStream stream, GError **error);

G_END_DECLS
