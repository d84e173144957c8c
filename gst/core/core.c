#include "core/core.h"

#include "common/check.h"
#include "core/debug.h"
#include "metas/meta.h"

/* More than a default queue holds. */
#define MAX_FRAMES_DEFERRED 256

static const GEnumValue backends[] = {
  { GCV_BACKEND_AUTO, "CUDA, or the CPU where there is no GPU", "auto" },
  { GCV_BACKEND_CUDA, "CUDA", "cuda" },
  { GCV_BACKEND_CPU, "The CPU reference", "cpu" },
  { 0, NULL, NULL },
};

static GType
backend_type (void)
{
  static gsize type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, g_enum_register_static ("GcvBackend", backends));
  return type;
}

static void
get_property (GObject *object, guint offset, GValue *value, GParamSpec *spec)
{
  GcvStats stats;

  if (spec->value_type != GST_TYPE_STRUCTURE) {
    gcv_get_field (object, offset, value, spec);
    return;
  }
  GCV_ASSIGN_LOCKED (object, stats, G_STRUCT_MEMBER (GcvStats, object, offset));
  /* clang-format off */
  g_value_take_boxed (value, gst_structure_new ("application/x-cudavision-stats",
      "backend", G_TYPE_STRING, backends[stats.backend].value_nick,
      "frames", G_TYPE_UINT64, stats.frames,
      "dropped", G_TYPE_UINT64, stats.dropped,
      "uploads", G_TYPE_UINT64, stats.uploads,
      "processing-time", G_TYPE_UINT64, stats.processing_time, NULL));
  /* clang-format on */
}

static G_DEFINE_QUARK (GcvCore, core)

static void
dispatch_properties_changed (GObject *object, guint count, GParamSpec **specs)
{
  GcvCore *self = g_object_get_qdata (object, core_quark ());

  gcv_settings_commit (&self->all_settings, self->element);
  G_OBJECT_CLASS (g_type_class_peek (GST_TYPE_ELEMENT))
      ->dispatch_properties_changed (object, count, specs);
}

void
gcv_install_bit_depth (GstElementClass *klass, gsize offset)
{
  gcv_install_field (klass, offset,
      g_param_spec_int ("bit-depth", "Bit depth",
          "Low bits in use in 16-bit input, 8 to 16 (0: all)", 0, 16, 0, GCV_FIELD_PLAYING));
}

void
gcv_core_class_init (GstElementClass *klass, gsize core_offset)
{
  G_OBJECT_CLASS (klass)->dispatch_properties_changed = dispatch_properties_changed;
  G_OBJECT_CLASS (klass)->get_property = get_property;
  gcv_install_field (klass, core_offset + offsetof (GcvCore, settings.backend),
      g_param_spec_enum ("backend", "Backend", "Where to run", backend_type (), GCV_BACKEND_AUTO,
          GCV_FIELD_READY));
  gcv_install_field (klass, core_offset + offsetof (GcvCore, settings.device_id),
      g_param_spec_int ("cuda-device-id", "CUDA device ID",
          "The GPU to use (-1: the pipeline's, else the first)", -1, G_MAXINT, -1,
          GCV_FIELD_READY));
  gcv_install_bit_depth (klass, core_offset + offsetof (GcvCore, settings.bit_depth));
  gcv_install_field (klass, core_offset + offsetof (GcvCore, stats),
      g_param_spec_boxed ("stats", "Statistics",
          "The backend, frames, drops, uploads and processing time of this run", GST_TYPE_STRUCTURE,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

void
gcv_core_class_set_outputs (
    GstElementClass *klass, gsize core_offset, guint outputs, GcvOutput initial)
{
  g_autofree gchar *name = g_strconcat (G_OBJECT_CLASS_NAME (klass), "Output", NULL);

  gcv_install_field (klass, core_offset + offsetof (GcvCore, settings.output),
      g_param_spec_enum ("output", "Output",
          "The picture that leaves; the results travel as metas with any",
          gcv_output_register_enum (name, outputs), (gint) initial, GCV_FIELD_PLAYING));
}

void
gcv_add_pad_template (GstElementClass *klass, const gchar *name, GstPadDirection direction,
    GstPadPresence presence, GType pad_type)
{
  g_autoptr (GstCaps) caps = gcv_template_caps ();

  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new_with_gtype (name, direction, presence, caps, pad_type));
}

void
gcv_core_init (GcvCore *self, GstElement *element, GstPad *srcpad)
{
  self->element = element;
  self->srcpad = srcpad;
  GCV_SETTINGS_ADD (&self->all_settings, self);
  g_object_set_qdata (G_OBJECT (element), core_quark (), self);
}

void
gcv_core_activate_settings (GcvCore *self)
{
  gcv_settings_activate (&self->all_settings, self->element);
}

gboolean
gcv_core_start (GcvCore *self)
{
  g_autoptr (GError) error = NULL;

  gcv_settings_commit (&self->all_settings, self->element);
  gcv_core_activate_settings (self);
  GCV_ASSIGN_LOCKED (self->element, self->output, self->active.output);
  self->failed = FALSE;
  self->frames_deferred = 0;
  if (!gcv_device_open (
          &self->device, self->element, self->active.backend, self->active.device_id, &error)) {
    gcv_core_fail (self, error);
    gcv_core_stop (self);
    return FALSE;
  }
  GCV_ASSIGN_LOCKED (self->element, self->stats, (GcvStats){ .backend = self->device.backend });
  self->warned_of_rendering = FALSE;
  return TRUE;
}

static void
free_engines (GcvCore *self)
{
  if (!gcv_device_enter (&self->device, NULL))
    return;
  for (gint i = 0; i < GCV_N_ENGINE_SLOTS; i++)
    gcv_engine_slot_clear (&self->engines[i]);
  gcv_device_leave (&self->device);
}

void
gcv_core_stop (GcvCore *self)
{
  if (self->device.backend != GCV_BACKEND_AUTO && self->stats.frames > 0)
    GST_INFO_OBJECT (self->element,
        "ran %" G_GUINT64_FORMAT " frames on the %s backend, the fastest in %.3f ms",
        self->stats.frames, backends[self->stats.backend].value_nick,
        (gdouble) self->stats.fastest_time / GST_MSECOND);
  free_engines (self);
  gcv_outlet_set_caps (&self->outlet, NULL);
  gcv_device_close (&self->device, self->element);
}

void
gcv_core_set_context (GcvCore *self, GstContext *context)
{
  GST_OBJECT_LOCK (self->element);
  gcv_context_accept (self->element, context, self->settings.device_id, &self->device.context);
  GST_OBJECT_UNLOCK (self->element);
}

gboolean
gcv_core_answer_context_query (GcvCore *self, GstQuery *query)
{
  GstCudaContext *context = NULL;

  if (GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT)
    return FALSE;
  GCV_ASSIGN_LOCKED (
      self->element, context, self->device.context ? gst_object_ref (self->device.context) : NULL);

  const gboolean answered = gcv_context_answer (self->element, query, context);
  gst_clear_object (&context);
  return answered;
}

GstCaps *
gcv_core_transform_caps (GcvCore *self, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  GST_OBJECT_LOCK (self->element);
  const gboolean running = self->device.backend != GCV_BACKEND_AUTO;
  const GcvBackend backend = running ? self->device.backend : self->settings.backend;
  /* Upstream hears of a new output at once; downstream with the first frame that has it. */
  const GcvOutput output
      = running && direction == GST_PAD_SINK ? self->output : self->settings.output;
  GST_OBJECT_UNLOCK (self->element);

  g_autoptr (GstCaps) result = direction == GST_PAD_SINK
      ? gcv_output_caps (output, caps, backend != GCV_BACKEND_CPU)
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
  g_autoptr (GstCaps) common = self->output == GCV_OUTPUT_VIEW
      ? gst_caps_intersect_full (ours, theirs, GST_CAPS_INTERSECT_FIRST)
      : gst_caps_intersect_full (theirs, ours, GST_CAPS_INTERSECT_FIRST);

  if (!gst_caps_is_empty (common))
    return gst_caps_fixate (g_steal_pointer (&common));

  if (gst_caps_is_empty (ours)) {
    gcv_fail (error, GCV_ERROR_INPUT,
        "output=%s would be over %d pixels wide. Scale the views down, or choose another output",
        gcv_output_name (self->output), GCV_MAX_SIZE);
    return NULL;
  }

  g_autofree gchar *offer = gst_structure_to_string (gst_caps_get_structure (ours, 0));
  gcv_fail (error, GCV_ERROR_INPUT,
      "Downstream does not take output=%s, which is %s Put videoconvert or videoscale in between, "
      "or choose another output",
      gcv_output_name (self->output), offer);
  return NULL;
}

static gboolean
ask_to_reconfigure (GstElement *element, GstPad *sinkpad, gpointer unused)
{
  gst_pad_push_event (sinkpad, gst_event_new_reconfigure ());
  return TRUE;
}

gboolean
gcv_core_update_output (GcvCore *self, GstCaps *input)
{
  const GcvOutput before = self->output;

  GCV_ASSIGN_LOCKED (self->element, self->output, self->active.output);
  if (self->output != before && self->outlet.caps) {
    g_autoptr (GstCaps) caps = gcv_core_choose_caps (self, input, NULL);

    /* A view needs upstream to supply a format that downstream takes, which takes some frames. */
    if (!caps && self->frames_deferred < MAX_FRAMES_DEFERRED) {
      if (self->frames_deferred++ == 0)
        gst_element_foreach_sink_pad (self->element, ask_to_reconfigure, NULL);
      GCV_ASSIGN_LOCKED (self->element, self->output, before);
      return FALSE;
    }
  }
  self->frames_deferred = 0;
  return self->output != before;
}

static void
warn_of_rendering (GcvCore *self, GstBuffer *input)
{
  if (self->warned_of_rendering || !input
      || !gst_buffer_get_meta (input, gcv_rendered_meta_get_info ()->api))
    return;
  self->warned_of_rendering = TRUE;
  GST_ELEMENT_WARNING (self->element, STREAM, FORMAT,
      ("The picture being analysed is a rendering of results, not the scene. Set output=view "
       "upstream"),
      (NULL));
}

static gboolean
run_job (
    GcvCore *self, const GcvFrame *views, GcvAnalyseFunc analyse, GstBuffer *output, GError **error)
{
  const GcvFrame target = gcv_frame_whole (output, self->outlet.caps, &self->outlet.info);
  const GstClockTime start = gst_util_get_timestamp ();
  GcvJob job;

  if (!gcv_job_begin (&job, &self->device, views->buffer, output, error))
    return FALSE;
  job.bit_depth = self->active.bit_depth;
  job.engines = self->engines;
  job.target = &target;

  const gboolean queued = (!analyse || analyse (self->element, &job, views, error))
      && (output == views->buffer || self->paints_view
          || gcv_output_draw (self->output, &job, views, &target, error));
  if (!gcv_job_end (&job, queued ? error : NULL) || !queued) {
    /* One that stopped half way is unfit for the frames after a flush. */
    free_engines (self);
    return FALSE;
  }

  const GstClockTime elapsed = gst_util_get_timestamp () - start;
  GST_OBJECT_LOCK (self->element);
  self->stats.fastest_time
      = self->stats.frames == 0 ? elapsed : MIN (elapsed, self->stats.fastest_time);
  self->stats.frames++;
  self->stats.uploads += job.uploads;
  self->stats.processing_time += elapsed;
  GST_OBJECT_UNLOCK (self->element);
  return TRUE;
}

GstFlowReturn
gcv_core_process (
    GcvCore *self, GstBuffer *input, GcvFrame views[2], GcvAnalyseFunc analyse, GstBuffer **output)
{
  g_autoptr (GstBuffer) held = input;
  g_autoptr (GError) error = NULL;
  GstFlowReturn flow = GST_FLOW_OK;

  *output = NULL;
  for (gint i = 0; analyse && i < 2; i++)
    warn_of_rendering (self, views[i].buffer);
  if (!gcv_outlet_configure (&self->outlet, self->srcpad, &self->device))
    return GST_FLOW_FLUSHING;

  if (self->output == GCV_OUTPUT_VIEW && !self->paints_view
      && gcv_outlet_can_pass (&self->outlet, views)) {
    const gboolean is_both = views[1].buffer == input;

    *output = views[0].buffer = gst_buffer_make_writable (g_steal_pointer (&held));
    if (is_both)
      views[1].buffer = *output;
  } else {
    flow = gcv_outlet_new_buffer (&self->outlet, &self->device, views, output, &error);
  }

  if (flow == GST_FLOW_OK
      && (!run_job (self, views, analyse, *output, &error)
          || !gcv_outlet_share (&self->outlet, *output, &error)))
    gst_clear_buffer (output);
  return error ? gcv_core_fail (self, error) : flow;
}

void
gcv_core_count_drop (GcvCore *self)
{
  GST_OBJECT_LOCK (self->element);
  self->stats.dropped++;
  GST_OBJECT_UNLOCK (self->element);
}

GstFlowReturn
gcv_core_fail (GcvCore *self, const GError *error)
{
  return gcv_post_failure (self->element, error, &self->failed);
}
