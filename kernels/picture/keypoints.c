#include "picture/keypoints.h"

#include "picture/keypoints_item.h"

gboolean
gcv_keypoints_mark (GcvBackend backend, const GcvKeypointList *list, gboolean rings, GcvPlane marks,
    GcvStream stream, GError **error)
{
  const GcvKeypointArgs args = { .list = *list, .plane = marks, .rings = rings };

  return gcv_clear_mark_everywhere (backend, &args, list->width, list->height, stream, error)
      && gcv_mark_keypoint_everywhere (backend, &args, list->count, stream, error);
}

gboolean
gcv_keypoints_sample (GcvBackend backend, const GcvKeypointList *list, GcvPlane plane,
    gint16 *values, GcvStream stream, GError **error)
{
  const GcvKeypointArgs args = { .list = *list, .plane = plane, .values = values };

  return gcv_sample_keypoint_everywhere (backend, &args, list->count, stream, error);
}
