#include "outputs/output.h"

#include "debug.h"
#include "metas/meta.h"

#define GST_CAT_DEFAULT gcv_outputs_debug

static gboolean
map_pictures (GcvJob *job, const GcvFrame *views, gint n_views, const GcvFrame *target,
    GcvRendering *rendering, GError **error)
{
  for (gint i = 0; i < n_views; i++) {
    rendering->views[i].map = views[i].map;
    if (!gcv_frame_read (&views[i], job, &rendering->views[i].picture, error))
      return FALSE;
  }
  return gcv_frame_write (target, job, &rendering->target, error);
}

gboolean
gcv_output_render (const GcvOutput *self, GcvJob *job, const GcvFrame *views, gint n_views,
    const GcvFrame *target, GcvRendering *rendering, GError **error)
{
  GST_LOG_OBJECT (job->element, "drawing %s as %s", self->name, GST_VIDEO_INFO_NAME (target->info));
  rendering->drawing = self->drawing;
  if (rendering->values.data)
    gcv_meta_add (
        target->buffer, gcv_rendered_meta_get_info (), target->region.w, target->region.h);
  return map_pictures (job, views, n_views, target, rendering, error)
      && gcv_render (job->backend, rendering, job->stream, error);
}

static gboolean
copy_view (const GcvOutput *self, GcvJob *job, const GcvFrame *views, const GcvFrame *target,
    GError **error)
{
  GcvRendering copy = { 0 };

  GST_LOG_OBJECT (job->element, "copying the view");
  return map_pictures (job, views, 1, target, &copy, error)
      && gcv_picture_copy (job->backend, copy.views, &copy.target, job->stream, error);
}

const GcvOutput gcv_view_outputs[] = {
  { GCV_OUTPUT_VIEW, "view", "The input picture", .draw = copy_view },
  { 0 },
};
