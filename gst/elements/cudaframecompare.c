/**
 * SECTION:element-cudaframecompare
 *
 * Compares each frame with the one before it, and attaches a #GcvCompareMeta. It can drop repeats,
 * and posts a `GcvFrozen` element message when a camera freezes and when it recovers.
 *
 * |[
 * gst-launch-1.0 -m videotestsrc pattern=black num-buffers=9 ! cudaframecompare frozen-after=5 \
 *   ! fakesink
 * ]|
 */
#include "base/filter.h"
#include "compare/history.h"
#include "elements/elements.h"
#include "metas/compare.h"

G_DECLARE_FINAL_TYPE (
    GcvCudaFrameCompare, gcv_cuda_frame_compare, GCV, CUDA_FRAME_COMPARE, GcvFilter)

typedef struct {
  gboolean drop_repeats;
  gint frozen_after;
} Settings;

struct _GcvCudaFrameCompare {
  GcvFilter parent;
  Settings settings, committed, active;
  GcvHistory *history;
  guint64 repeats;
  gboolean frozen;
};

GCV_DEFINE_ELEMENT (cudaframecompare, GcvCudaFrameCompare, gcv_cuda_frame_compare, GCV_TYPE_FILTER)

static GcvHistoryParams
packed_layout (const GstVideoInfo *info)
{
  const GstVideoFormatInfo *format = info->finfo;
  GcvHistoryParams params
      = { sizeof params, format->format, .n_channels = (gint) format->n_components };

  for (guint plane = 0; plane < format->n_planes; plane++) {
    gint pitch = 0, rows = 0;

    for (gint i = 0; i < params.n_channels; i++)
      if (format->plane[i] == plane) {
        pitch = MAX (pitch, GST_VIDEO_INFO_COMP_WIDTH (info, i) * format->pixel_stride[i]);
        rows = GST_VIDEO_INFO_COMP_HEIGHT (info, i);
      }
    for (gint i = 0; i < params.n_channels; i++)
      if (format->plane[i] == plane) {
        params.offsets[i] = params.size + (gint) gcv_component_offset (format, i);
        params.pitches[i] = pitch;
      }
    params.size += pitch * rows;
  }
  return params;
}

static gboolean
analyse (GstElement *element, GcvJob *job, const GcvFrame *view, GError **error)
{
  GcvCudaFrameCompare *self = GCV_CUDA_FRAME_COMPARE (element);
  const GcvHistoryParams params = packed_layout (view->info);
  GcvPicture picture;

  if (!GCV_ENSURE_ENGINE (
          history, self->history, job->backend, error, view->region.w, view->region.h, &params))
    return FALSE;

  GcvComparison *result = gcv_job_new_readback (job, sizeof *result, error);
  if (!result || !gcv_frame_read (view, job, &picture, error)
      || !gcv_history_add (self->history, &picture, result, job->stream, error)
      || !gcv_job_wait (job, error))
    return FALSE;

  GcvCompareMeta *meta
      = gcv_meta_add (job->output, gcv_compare_meta_get_info (), picture.width, picture.height);
  meta->comparison = *result;
  meta->repeats = self->repeats = result->order == 0 ? self->repeats + 1 : 0;
  GST_LOG_OBJECT (self, "%" G_GUINT64_FORMAT " repeats", self->repeats);
  return TRUE;
}

static void
reset (GstElement *element)
{
  GcvHistory *history = GCV_CUDA_FRAME_COMPARE (element)->history;

  if (history)
    gcv_history_reset (history);
}

static void
release (GstElement *element)
{
  g_clear_pointer (&GCV_CUDA_FRAME_COMPARE (element)->history, gcv_history_free);
}

static gboolean
review (GcvFilter *filter, GstBuffer *output)
{
  GcvCudaFrameCompare *self = GCV_CUDA_FRAME_COMPARE (filter);
  const gboolean was_frozen = self->frozen && filter->core.stats.frames > 1;
  const guint64 limit = self->active.frozen_after;

  self->frozen = self->repeats > 0 && (was_frozen || (limit > 0 && self->repeats >= limit));
  if (self->frozen != was_frozen)
    gst_element_post_message (GST_ELEMENT (self),
        gst_message_new_element (GST_OBJECT (self),
            gst_structure_new ("GcvFrozen", "frozen", G_TYPE_BOOLEAN, self->frozen, "timestamp",
                G_TYPE_UINT64, GST_BUFFER_PTS (output), NULL)));
  return self->repeats == 0 || !self->active.drop_repeats;
}

static void
gcv_cuda_frame_compare_class_init (GcvCudaFrameCompareClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "CUDA frame comparer",
      "Filter/Analyzer/Video/Hardware", "Finds repeated frames and frozen cameras", GCV_AUTHOR);
  klass->parent_class.core.analyse = analyse;
  klass->parent_class.core.reset = reset;
  klass->parent_class.core.release = release;
  klass->parent_class.core.ignores_bit_depth = TRUE;
  klass->parent_class.review = review;

  GCV_INSTALL (klass, GcvCudaFrameCompare, settings.drop_repeats, boolean, "drop-repeats",
      "Drop repeats", "Send a gap in place of a frame that equals the one before", FALSE);
  GCV_INSTALL (klass, GcvCudaFrameCompare, settings.frozen_after, int, "frozen-after",
      "Frozen after", "Post a message after this many repeats in a row (0: never)", 0, G_MAXINT,
      30);
}

static void
gcv_cuda_frame_compare_init (GcvCudaFrameCompare *self)
{
  GCV_SETTINGS_ADD (&self->parent.core.all_settings, self);
}
