#include "base/input_watch.h"

#include "base/flips.h"
#include "debug.h"
#include "metas/meta.h"
#include "picture/brightest.h"

#define GST_CAT_DEFAULT gcv_base_debug

/* The deepest samples that cameras put in the low bits. */
#define MAX_SENSOR_BITS 14
/* Below this a picture is dark at any depth, and says nothing. */
#define MIN_BRIGHTEST 128
/* Time for a camera's exposure to settle. */
#define MAX_DIM_FRAMES 60
/* A flip may be switched on with no event. */
#define FRAMES_PER_FLIP_SEARCH 32

static void
warn_of_depth (GcvInputWatch *self)
{
  const guint bits = g_bit_storage (self->brightest);

  self->depth_is_settled = TRUE;
  GST_ELEMENT_WARNING (self->element, STREAM, FORMAT,
      ("The 16-bit picture uses only its low %u bits, so it counts as nearly black. Set bit-depth "
       "to the camera's depth, such as %u, or to 16 if the scene is that dark",
          bits, GST_ROUND_UP_2 (bits)),
      (NULL));
}

/* A short stream, such as one picture, is judged at its end. */
static GstPadProbeReturn
watch_for_eos (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GcvInputWatch *self = data;

  if (GST_EVENT_TYPE (gst_pad_probe_info_get_event (info)) == GST_EVENT_EOS
      && !self->depth_is_settled && self->dim_frames > 0)
    warn_of_depth (self);
  return GST_PAD_PROBE_OK;
}

void
gcv_input_watch_init (GcvInputWatch *self, GstElement *element, GstPad *srcpad)
{
  *self = (GcvInputWatch){ .element = element, .srcpad = srcpad };
  gst_pad_add_probe (srcpad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, watch_for_eos, self, NULL);
}

void
gcv_input_watch_reset (GcvInputWatch *self)
{
  *self = (GcvInputWatch){ .element = self->element, .srcpad = self->srcpad };
}

static gboolean
is_rendering (GstBuffer *buffer)
{
  return gst_buffer_get_meta (buffer, gcv_rendered_meta_get_info ()->api) != NULL;
}

void
gcv_input_watch_check_scene (GcvInputWatch *self, GstBuffer *input)
{
  if (self->warned_of_rendering || !input || !is_rendering (input))
    return;
  self->warned_of_rendering = TRUE;
  GST_ELEMENT_WARNING (self->element, STREAM, FORMAT,
      ("The input picture is a rendering of results, not the scene. Set output=view upstream"),
      (NULL));
}

gboolean
gcv_input_watch_check_depth (
    GcvInputWatch *self, GcvJob *job, const GcvFrame *frame, GError **error)
{
  GcvPicture picture;
  gint brightest = 0;

  if (job->bit_depth != 0)
    self->dim_frames = 0;
  if (self->depth_is_settled || job->bit_depth != 0 || !GST_VIDEO_INFO_IS_GRAY (frame->info)
      || gcv_frame_bit_depth (frame, job) != 16 || is_rendering (frame->buffer))
    return TRUE;

  guint16 *columns = gcv_job_new_readback (job, frame->region.w * sizeof *columns, error);
  if (!columns || !gcv_frame_read (frame, job, &picture, error)
      || !gcv_find_brightest (job->backend, &picture, columns, job->stream, error)
      || !gcv_job_wait (job, error))
    return FALSE;
  for (gint x = 0; x < picture.width; x++)
    brightest = MAX (brightest, columns[x]);

  self->brightest = MAX (self->brightest, brightest);
  self->dim_frames += brightest >= MIN_BRIGHTEST;
  if (brightest >= 1 << MAX_SENSOR_BITS)
    self->depth_is_settled = TRUE;
  else if (self->dim_frames >= MAX_DIM_FRAMES)
    warn_of_depth (self);
  return TRUE;
}

void
gcv_input_watch_check_metas (GcvInputWatch *self, const GcvJob *job)
{
  if (self->warned_of_flip || !job->meta_source
      || self->frames_with_metas++ % FRAMES_PER_FLIP_SEARCH != 0)
    return;

  g_autoptr (GstElement) flip = gcv_find_flip (self->srcpad, job->meta_source);
  if (!flip)
    return;
  self->warned_of_flip = TRUE;
  GST_ELEMENT_WARNING (self->element, STREAM, FORMAT,
      ("%s mirrors or turns the picture but not the results of %s, so they no longer fit it. Flip "
       "before %s or after this element",
          GST_OBJECT_NAME (flip), job->meta_source, job->meta_source),
      (NULL));
}
