#include "metas/keypoints.h"

#include "outputs/outputs.h"
#include "picture/keypoints.h"

static gboolean
draw (const GcvOutput *self, GcvJob *job, const GcvFrame *views, const GcvFrame *target,
    GError **error)
{
  const gboolean circles = self->drawing == GCV_DRAW_CORNERS;
  GcvKeypointList list = { .width = target->region.w, .height = target->region.h };
  const GcvKeypointMeta *meta
      = gcv_meta_require (job, gcv_keypoint_meta_get_info (), list.width, list.height, error);
  GcvRendering rendering = { 0 };

  if (!meta)
    return FALSE;
  list.count = (gint) meta->counts.listed;
  list.keypoints = gcv_job_read (job, meta->base.planes[GCV_PLANE_KEYPOINTS], error);
  return list.keypoints
      && gcv_job_new_plane (
          job, list.width * sizeof (guint32), list.height, &rendering.values, error)
      && gcv_keypoints_mark (job->backend, &list, circles, rendering.values, job->stream, error)
      && gcv_output_render (self, job, views, circles ? 1 : 0, target, &rendering, error);
}

const GcvOutput gcv_keypoint_outputs[] = {
  { GCV_OUTPUT_CORNERS, "corners", "The picture with a circle around each keypoint",
      GCV_COLOR_OUTPUT, draw, .drawing = GCV_DRAW_CORNERS },
  { GCV_OUTPUT_STRENGTH, "strength", "Each keypoint's strength as 8-bit grey, on black",
      GCV_GRAY8_OUTPUT, draw, .drawing = GCV_DRAW_STRENGTH },
  { 0 },
};
