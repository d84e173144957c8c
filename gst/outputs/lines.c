#include "outputs/lines.h"

#include "common/arena.h"

gpointer
gcv_output_get_history (const GcvOutput *self, GcvJob *job, gsize size, GError **error)
{
  const GQuark key = g_quark_from_static_string (self->description);
  gpointer history = g_object_get_qdata (G_OBJECT (job->element), key);

  if (!history && (history = gcv_host_alloc (size, error)))
    g_object_set_qdata_full (G_OBJECT (job->element), key, history, g_free);
  return history;
}

GcvLine *
gcv_output_new_lines (GcvJob *job, gint count, GError **error)
{
  return gcv_job_new_readback (job, count * sizeof (GcvLine), error);
}

gboolean
gcv_output_render_lines (const GcvOutput *self, GcvJob *job, const GcvFrame *views,
    const GcvFrame *target, const GcvLine *lines, gint count, GError **error)
{
  GcvOverlay overlay = { lines, .width = target->region.w, .height = target->region.h };

  return gcv_job_new_plane (
             job, overlay.width * sizeof (guint32), overlay.height, &overlay.marks, error)
      && gcv_overlay_clear_everywhere (
          job->backend, &overlay, overlay.width, overlay.height, job->stream, error)
      && gcv_overlay_draw_everywhere (job->backend, &overlay, count, job->stream, error)
      && gcv_output_render (
          self, job, views, 1, target, &(GcvRendering){ .values = overlay.marks }, error);
}
