#include "base/process.h"

#include "base/chain.h"
#include "base/negotiate.h"
#include "common/device.h"
#include "common/trace.h"
#include "debug.h"
#include "memory/kinds.h"
#include "metas/meta.h"

#define GST_CAT_DEFAULT gcv_base_debug

/* The output's memory needs its own kind of context, and the input's is read in place in its own.
 */
static const GcvContextSource *
choose_context_source (const GcvCore *self, const GcvFrame *view)
{
  const GcvContextSource *const choices[] = {
    self->pool.kind->contexts,
    gcv_memory_kind_of_caps (view->caps, 0)->contexts,
    gst_buffer_n_memory (view->buffer) > 0
        ? gcv_memory_get_context (gst_buffer_peek_memory (view->buffer, 0)).source
        : NULL,
    self->device.context.source,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (choices); i++)
    if (choices[i])
      return choices[i];
  return gcv_context_source;
}

gboolean
gcv_core_follow_memory (GcvCore *self, const GcvFrame *view, GError **error)
{
  const GcvContextSource *source = choose_context_source (self, view);

  if (!gcv_backend_is_on_device (self->device.backend) || source == self->device.context.source)
    return TRUE;
  gcv_core_release_engines (self);
  gcv_output_pool_set_caps (&self->pool, self->pool.caps);
  if (!gcv_device_move (&self->device, self->element, source, self->active.device_id, error))
    return FALSE;
  /* The pinned pool that upstream took is in the old context. */
  if (gcv_memory_kind_of_caps (view->caps, 0) == &gcv_system_memory)
    gcv_core_reconfigure_upstream (self);
  return TRUE;
}

static void
count_frame (GcvCore *self, guint uploads, GstClockTime elapsed)
{
  GcvStats *stats = &self->stats;

  GST_OBJECT_LOCK (self->element);
  stats->fastest_time = stats->frames == 0 ? elapsed : MIN (elapsed, stats->fastest_time);
  stats->frames++;
  stats->uploads += uploads;
  stats->processing_time += elapsed;
  GST_OBJECT_UNLOCK (self->element);
}

static gboolean
analyse (GcvCore *self, GcvJob *job, const GcvFrame *views, GError **error)
{
  /* Where there are two, the first may be data that the second guides, such as depth. */
  const GcvFrame *scene = views[1].buffer ? &views[1] : &views[0];

  if (!self->klass->analyse)
    return TRUE;
  return self->klass->analyse (self->element, job, views, error)
      && (self->klass->ignores_bit_depth
          || gcv_input_watch_check_depth (&self->watch, job, scene, error));
}

/* The view needs no results, and comes first so that they can still be under way when it leaves. */
static gboolean
queue_work (GcvCore *self, GcvJob *job, const GcvFrame *views, const GcvOutput *output,
    gboolean has_successor, GError **error)
{
  const GcvFrame target = gcv_frame_whole (job->output, self->pool.caps, &self->pool.info);

  if (output == gcv_view_outputs)
    return output->draw (output, job, views, &target, error)
        && (!has_successor || gcv_job_mark_picture (job, error))
        && analyse (self, job, views, error);
  return analyse (self, job, views, error)
      && (!output || output->draw (output, job, views, &target, error));
}

static gboolean
hand_over (GcvCore *self, GcvJob *job, const GcvFrame *views, GError **error)
{
  self->fence = gcv_job_hand_over (job, error);
  if (!self->fence)
    return FALSE;
  GST_LOG_OBJECT (self->element, "handing the frame over unfinished");
  for (gint i = 0; i < 2; i++)
    if (views[i].buffer && views[i].buffer != job->output)
      gcv_fence_hold (
          self->fence, gst_buffer_ref (views[i].buffer), (GDestroyNotify) gst_buffer_unref);
  gcv_chain_attach (job->output, self->fence);
  return TRUE;
}

static gboolean
end_job (GcvCore *self, GcvJob *job, const GcvFrame *views, gboolean has_successor, GError **error)
{
  if (has_successor && gcv_job_can_hand_over (job))
    return hand_over (self, job, views, error);
  return gcv_job_end (job, error) && gcv_chain_finish (job->output, error);
}

/* @output is NULL if @buffer has its picture already. */
static gboolean
run_job (GcvCore *self, const GcvFrame *views, const GcvOutput *output, GstBuffer *buffer,
    GError **error)
{
  GCV_TRACE (G_OBJECT_TYPE_NAME (self->element));
  const GstClockTime start = gst_util_get_timestamp ();
  const gboolean has_successor = gcv_core_has_successor (self);
  GcvJob job;

  if (!gcv_job_begin (&job, &self->device, views->buffer, buffer, error))
    return FALSE;
  job.element = self->element;
  job.bit_depth = self->active.bit_depth;
  if (self->needs_reset && self->klass->reset)
    self->klass->reset (self->element);
  self->needs_reset = FALSE;

  const gint outer_limit = gcv_limit_threads (self->active.threads);
  const gboolean queued = queue_work (self, &job, views, output, has_successor, error);
  gcv_limit_threads (outer_limit);
  if (!queued)
    gcv_job_end (&job, NULL);
  if (!queued || !end_job (self, &job, views, has_successor, error)) {
    /* One that stopped half way is unfit for the frames after a flush. */
    gcv_core_release_engines (self);
    return FALSE;
  }

  const GstClockTime elapsed = gst_util_get_timestamp () - start;
  GST_LOG_OBJECT (self->element, "frame at %" GST_TIME_FORMAT " took %.3f ms and %u uploads, %s",
      GST_TIME_ARGS (GST_BUFFER_PTS (buffer)), (gdouble) elapsed / GST_MSECOND, job.uploads,
      output ? "into a new buffer" : "in place");
  count_frame (self, job.uploads, elapsed);
  gcv_input_watch_check_metas (&self->watch, &job);
  return TRUE;
}

static gboolean
fill_buffer (GcvCore *self, const GcvFrame *views, const GcvOutput *output, GstBuffer *buffer,
    GError **error)
{
  if (!run_job (self, views, output, buffer, error))
    return FALSE;
  if (self->active.keep_metas)
    gcv_backlog_add (&self->backlog, self->element, buffer);
  else
    gcv_meta_remove_all (buffer);
  return gcv_output_pool_share (&self->pool, buffer, error);
}

GstFlowReturn
gcv_core_process (
    GcvCore *self, GstBuffer *input, GcvFrame views[2], GstBuffer **buffer, GError **error)
{
  const GcvOutput *output = self->klass->select_output
      ? self->klass->select_output (self->element, self->output)
      : self->output;
  g_autoptr (GstBuffer) held = input;
  GstFlowReturn flow = GST_FLOW_OK;

  *buffer = NULL;
  for (gint i = 0; self->klass->analyse && !self->klass->takes_renderings && i < 2; i++)
    gcv_input_watch_check_scene (&self->watch, views[i].buffer);
  if (!gcv_output_pool_negotiate (&self->pool, self->srcpad, &self->device))
    return GST_FLOW_FLUSHING;

  self->passed_input = output == gcv_view_outputs && gcv_output_pool_can_pass (&self->pool, views);
  if (self->passed_input) {
    const gboolean is_both = views[1].buffer == input;

    output = NULL;
    *buffer = views[0].buffer = gcv_output_pool_pass (&self->pool, g_steal_pointer (&held));
    if (is_both)
      views[1].buffer = *buffer;
  } else {
    flow = gcv_output_pool_new_buffer (&self->pool, &self->device, views, buffer, error);
  }

  if (flow == GST_FLOW_OK && !fill_buffer (self, views, output, *buffer, error)) {
    gst_clear_buffer (buffer);
    flow = GST_FLOW_ERROR;
  }
  if (error && g_error_matches (*error, GCV_ERROR, GCV_ERROR_NO_MEMORY))
    gcv_backlog_explain_shortage (&self->backlog, self->element);
  return flow;
}
