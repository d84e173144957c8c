#include "base/core.h"

#include "base/error.h"
#include "common/device.h"
#include "debug.h"

#define GST_CAT_DEFAULT gcv_base_debug

static const GEnumValue backends[] = {
  { GCV_BACKEND_AUTO, "CUDA, or the CPU where there is no GPU", "auto" },
  { GCV_BACKEND_CUDA, "CUDA", "cuda" },
  { GCV_BACKEND_CPU, "The CPU", "cpu" },
  { GCV_BACKEND_REFERENCE, "The plain code that the others are tested against", "reference" },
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

static G_DEFINE_QUARK (GcvCore, core);

static void
get_property (GObject *object, guint offset, GValue *value, GParamSpec *spec)
{
  const GcvCore *self = g_object_get_qdata (object, core_quark ());
  GcvStats stats;

  if (spec->value_type != GST_TYPE_STRUCTURE) {
    gcv_get_field (object, offset, value, spec);
    return;
  }
  GCV_ASSIGN_LOCKED (object, stats, G_STRUCT_MEMBER (GcvStats, object, offset));
  /* clang-format off */
  GstStructure *fields = gst_structure_new ("application/x-cudavision-stats",
      "backend", G_TYPE_STRING, backends[stats.backend].value_nick,
      "frames", G_TYPE_UINT64, stats.frames,
      "dropped", G_TYPE_UINT64, stats.dropped,
      "received", G_TYPE_UINT64, stats.received,
      "dropped-frames", G_TYPE_UINT64, stats.dropped_frames,
      "uploads", G_TYPE_UINT64, stats.uploads,
      "processing-time", G_TYPE_UINT64, stats.processing_time, NULL);
  /* clang-format on */
  if (self->klass->add_stats)
    self->klass->add_stats (self->element, fields);
  g_value_take_boxed (value, fields);
}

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
gcv_core_class_init (GcvCoreClass *self, GstElementClass *klass, gsize core_offset)
{
  self->core_offset = core_offset;
  G_OBJECT_CLASS (klass)->dispatch_properties_changed = dispatch_properties_changed;
  G_OBJECT_CLASS (klass)->get_property = get_property;
  gcv_install_field (klass, core_offset + offsetof (GcvCore, settings.backend),
      g_param_spec_enum ("backend", "Backend", "Where to run", backend_type (), GCV_BACKEND_AUTO,
          GCV_FIELD_READY));
  gcv_install_field (klass, core_offset + offsetof (GcvCore, settings.device_id),
      g_param_spec_int ("cuda-device-id", "CUDA device ID",
          "The GPU to use (-1: the pipeline's, else the first)", -1, G_MAXINT, -1,
          GCV_FIELD_READY));
  gcv_install_field (klass, core_offset + offsetof (GcvCore, settings.threads),
      g_param_spec_int ("threads", "Threads",
          "The most threads that work on a frame with backend=cpu (0: one for each core)", 0,
          G_MAXINT, 0, GCV_FIELD_PLAYING));
  gcv_install_bit_depth (klass, core_offset + offsetof (GcvCore, settings.bit_depth));
  gcv_install_field (klass, core_offset + offsetof (GcvCore, settings.keep_metas),
      g_param_spec_boolean ("keep-metas", "Keep metas",
          "Send the results on with the picture; turn it off before a video encoder", TRUE,
          GCV_FIELD_PLAYING));
  gcv_install_field (klass, core_offset + offsetof (GcvCore, stats),
      g_param_spec_boxed ("stats", "Statistics",
          "The backend, frames, drops, uploads and processing time of this run", GST_TYPE_STRUCTURE,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

void
gcv_core_class_install_outputs (
    GcvCoreClass *self, gpointer klass, gint initial, const GcvOutput *const *tables)
{
  g_autofree gchar *name = g_strconcat (G_OBJECT_CLASS_NAME (klass), "Output", NULL);
  GArray *values = g_array_new (TRUE, TRUE, sizeof (GEnumValue));

  self->outputs = g_ptr_array_new ();
  for (; *tables; tables++)
    for (const GcvOutput *row = *tables; row->name; row++) {
      g_ptr_array_set_size (self->outputs, MAX ((gint) self->outputs->len, row->value + 1));
      self->outputs->pdata[row->value] = (gpointer) row;
    }

  for (guint i = 0; i < self->outputs->len; i++) {
    const GcvOutput *row = self->outputs->pdata[i];

    if (row)
      g_array_append_vals (values, &(GEnumValue){ row->value, row->description, row->name }, 1);
  }
  /* A static type keeps its values for good. */
  const GType type = g_enum_register_static (name, (gpointer) g_array_free (values, FALSE));
  gcv_install_field (klass, self->core_offset + offsetof (GcvCore, settings.output),
      g_param_spec_enum ("output", "Output",
          "The picture that leaves; the results travel as metas with any", type, initial,
          GCV_FIELD_PLAYING));
}

const GcvOutput *
gcv_core_find_output (const GcvCore *self, gint value)
{
  return self->klass->outputs ? self->klass->outputs->pdata[value] : gcv_view_outputs;
}

void
gcv_core_init (GcvCore *self, const GcvCoreClass *klass, GstElement *element, GstPad *srcpad)
{
  self->klass = klass;
  self->element = element;
  self->srcpad = srcpad;
  gcv_input_watch_init (&self->watch, element, srcpad);
  GCV_SETTINGS_ADD (&self->all_settings, self);
  g_object_set_qdata (G_OBJECT (element), core_quark (), self);
}

gboolean
gcv_core_start (GcvCore *self)
{
  g_autoptr (GError) error = NULL;

  gcv_settings_commit (&self->all_settings, self->element);
  gcv_settings_activate (&self->all_settings, self->element);
  GCV_ASSIGN_LOCKED (self->element, self->output, gcv_core_find_output (self, self->active.output));
  self->frames_deferred = 0;
  gcv_input_watch_reset (&self->watch);
  if (!gcv_device_open (
          &self->device, self->element, self->active.backend, self->active.device_id, &error)) {
    gcv_post_error (self->element, error);
    gcv_core_stop (self);
    return FALSE;
  }
  GST_INFO_OBJECT (self->element, "backend=%s", backends[self->device.backend].value_nick);
  GCV_ASSIGN_LOCKED (self->element, self->stats, (GcvStats){ .backend = self->device.backend });
  return TRUE;
}

gboolean
gcv_core_has_successor (GcvCore *self)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (self->srcpad);
  g_autoptr (GstElement) element = peer ? gst_pad_get_parent_element (peer) : NULL;
  const GcvCore *next = element ? g_object_get_qdata (G_OBJECT (element), core_quark ()) : NULL;
  GcvBackend backend = GCV_BACKEND_AUTO;

  if (next)
    GCV_ASSIGN_LOCKED (element, backend, next->device.backend);
  return gcv_backend_is_on_device (backend);
}

void
gcv_core_finish_frame (GcvCore *self)
{
  g_autoptr (GcvFence) fence = g_steal_pointer (&self->fence);

  /* A failure is for the element that has the frame to report. */
  if (fence)
    gcv_fence_finish (fence, NULL);
}

void
gcv_core_release_engines (GcvCore *self)
{
  gcv_core_finish_frame (self);
  if (!self->klass->release || !gcv_context_push (self->device.context, NULL))
    return;
  self->klass->release (self->element);
  gcv_context_pop (self->device.context);
}

void
gcv_core_stop (GcvCore *self)
{
  if (self->device.backend != GCV_BACKEND_AUTO && self->stats.frames > 0)
    GST_INFO_OBJECT (self->element,
        "ran %" G_GUINT64_FORMAT " frames on the %s backend, the fastest in %.3f ms",
        self->stats.frames, backends[self->stats.backend].value_nick,
        (gdouble) self->stats.fastest_time / GST_MSECOND);
  gcv_core_release_engines (self);
  gcv_output_pool_set_caps (&self->pool, NULL);
  gcv_backlog_clear (&self->backlog);
  gcv_device_close (&self->device, self->element);
}

void
gcv_core_count (GcvCore *self, GcvStats more)
{
  GST_OBJECT_LOCK (self->element);
  self->stats.received += more.received;
  self->stats.dropped += more.dropped;
  self->stats.dropped_frames += more.dropped_frames;
  GST_OBJECT_UNLOCK (self->element);
}
