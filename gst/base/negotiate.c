#include "base/negotiate.h"

#include "base/caps.h"
#include "common/check.h"
#include "common/device.h"
#include "debug.h"

#define GST_CAT_DEFAULT gcv_base_debug

/* More than a default queue holds. */
#define MAX_FRAMES_DEFERRED 256
/* What v4l2src allows for a peer that names no figure. It does so no more once we name one. */
#define MIN_HELD_DOWNSTREAM 2
/* V4L2's limit. Upstream allocates them all at once, so a long latency must not ask for more. */
#define MAX_HELD 32

GstCaps *
gcv_core_transform_caps (GcvCore *self, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  GST_OBJECT_LOCK (self->element);
  const gboolean running = self->device.backend != GCV_BACKEND_AUTO;
  const GcvBackend backend = running ? self->device.backend : self->settings.backend;
  /* Upstream hears of a new output at once; downstream with the first frame that has it. */
  const GcvOutput *output = running && direction == GST_PAD_SINK
      ? self->output
      : gcv_core_find_output (self, self->settings.output);
  GST_OBJECT_UNLOCK (self->element);

  g_autoptr (GstCaps) result = direction == GST_PAD_SINK
      ? gcv_output_caps (
          output, caps, backend == GCV_BACKEND_AUTO || gcv_backend_is_on_device (backend))
      : gcv_input_caps (output, caps);
  return filter ? gst_caps_intersect_full (filter, result, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&result);
}

GstCaps *
gcv_core_choose_caps (GcvCore *self, GstCaps *input, GError **error)
{
  g_autoptr (GstCaps) complete = gst_caps_copy (input);

  /* Or downstream's whole range would be open to fixation. */
  if (!gst_structure_has_field (gst_caps_get_structure (input, 0), "pixel-aspect-ratio"))
    gst_caps_set_simple (complete, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);

  g_autoptr (GstCaps) ours = gcv_core_transform_caps (self, GST_PAD_SINK, complete, NULL);
  g_autoptr (GstCaps) theirs = gst_pad_peer_query_caps (self->srcpad, NULL);
  /* A view stays in its memory if it can. Anything else is made to downstream's liking. */
  g_autoptr (GstCaps) common = self->output->value == GCV_OUTPUT_VIEW
      ? gst_caps_intersect_full (ours, theirs, GST_CAPS_INTERSECT_FIRST)
      : gst_caps_intersect_full (theirs, ours, GST_CAPS_INTERSECT_FIRST);

  GST_DEBUG_OBJECT (self->element,
      "output=%s can be %" GST_PTR_FORMAT ", and downstream takes %" GST_PTR_FORMAT,
      self->output->name, ours, theirs);
  if (!gst_caps_is_empty (common))
    return gst_caps_fixate (g_steal_pointer (&common));

  if (gst_caps_is_empty (ours)) {
    gcv_fail (error, GCV_ERROR_INPUT,
        "output=%s would be over %d pixels wide. Scale the views down, or choose another output",
        self->output->name, GCV_MAX_SIZE);
    return NULL;
  }

  g_autofree gchar *offer = gst_structure_to_string (gst_caps_get_structure (ours, 0));
  gcv_fail (error, GCV_ERROR_INPUT,
      "Downstream does not take output=%s, which is %s %s, or choose another output",
      self->output->name, offer,
      g_strcmp0 (self->output->formats, GCV_GRAY16_OUTPUT) == 0
          ? "Have it take format=GRAY16_LE at that size, since videoconvert would cut the values "
            "to 8 bits"
          : "Put videoconvert or videoscale in between");
  return NULL;
}

static gboolean
ask_to_reconfigure (GstElement *element, GstPad *sinkpad, gpointer unused)
{
  gst_pad_push_event (sinkpad, gst_event_new_reconfigure ());
  return TRUE;
}

void
gcv_core_reconfigure_upstream (GcvCore *self)
{
  gst_element_foreach_sink_pad (self->element, ask_to_reconfigure, NULL);
}

gboolean
gcv_core_update_output (GcvCore *self, GstCaps *input)
{
  const GcvOutput *before = self->output;

  GCV_ASSIGN_LOCKED (self->element, self->output, gcv_core_find_output (self, self->active.output));
  if (self->output != before && self->pool.caps) {
    g_autoptr (GstCaps) caps = gcv_core_choose_caps (self, input, NULL);

    /* A view needs upstream to supply a format that downstream takes, which takes some frames. */
    if (!caps && self->frames_deferred < MAX_FRAMES_DEFERRED) {
      GST_DEBUG_OBJECT (self->element, "output=%s waits for upstream", self->output->name);
      if (self->frames_deferred++ == 0)
        gcv_core_reconfigure_upstream (self);
      GCV_ASSIGN_LOCKED (self->element, self->output, before);
      return FALSE;
    }
  }
  self->frames_deferred = 0;
  return self->output != before;
}

gboolean
gcv_core_may_pass_input (GcvCore *self)
{
  gint output = 0;

  GCV_ASSIGN_LOCKED (self->element, output, self->settings.output);
  return output == GCV_OUTPUT_VIEW;
}

guint
gcv_count_held_buffers (guint64 queued, gboolean passes, guint downstream)
{
  const guint64 held = queued + 1 + (passes ? MAX (downstream, MIN_HELD_DOWNSTREAM) : 0);

  return (guint) MIN (held, MAX_HELD);
}
