#include "base/filter.h"

#include "base/caps.h"
#include "base/error.h"
#include "base/negotiate.h"
#include "base/process.h"

#define GCV_FILTER(object) G_TYPE_CHECK_INSTANCE_CAST (object, GCV_TYPE_FILTER, GcvFilter)
#define GCV_FILTER_GET_CLASS(object) \
  G_TYPE_INSTANCE_GET_CLASS (object, GCV_TYPE_FILTER, GcvFilterClass)
#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gcv_filter_parent_class)

G_DEFINE_ABSTRACT_TYPE (GcvFilter, gcv_filter, GST_TYPE_BASE_TRANSFORM)

static gboolean
start (GstBaseTransform *transform)
{
  GCV_FILTER (transform)->failed = FALSE;
  return gcv_core_start (&GCV_FILTER (transform)->core);
}

static gboolean
stop (GstBaseTransform *transform)
{
  GcvFilter *self = GCV_FILTER (transform);

  gst_clear_caps (&self->input_caps);
  gcv_core_stop (&self->core);
  return TRUE;
}

static void
constructed (GObject *object)
{
  GcvFilter *self = GCV_FILTER (object);

  G_OBJECT_CLASS (gcv_filter_parent_class)->constructed (object);
  gcv_core_init (
      &self->core, &GCV_FILTER_GET_CLASS (self)->core, GST_ELEMENT (self), self->parent.srcpad);
}

static void
finalize (GObject *object)
{
  gcv_core_stop (&GCV_FILTER (object)->core);
  G_OBJECT_CLASS (gcv_filter_parent_class)->finalize (object);
}

static void
set_context (GstElement *element, GstContext *context)
{
  GcvCore *core = &GCV_FILTER (element)->core;

  gcv_device_accept_context (&core->device, element, context, &core->settings.device_id);
  GST_ELEMENT_CLASS (gcv_filter_parent_class)->set_context (element, context);
}

static gboolean
propose_allocation (GcvCore *core, GstQuery *query)
{
  const gboolean passes = gcv_core_may_pass_input (core);
  const guint downstream
      = passes ? gcv_output_pool_query_min_buffers (&core->pool, core->srcpad) : 0;

  return gcv_propose_allocation (
      core->device.allocator, gcv_count_held_buffers (0, passes, downstream), query);
}

/* Upstream hears of a new output at once. The base class would carry the query's filter downstream
 * under the old one, and the answer back under the new one, so it is asked without the filter. */
static gboolean
answer_caps_query (GstBaseTransform *transform, GstQuery *query)
{
  g_autoptr (GstQuery) unfiltered = gst_query_new_caps (NULL);
  GstCaps *filter = NULL, *all = NULL;

  if (!PARENT_CLASS->query (transform, GST_PAD_SINK, unfiltered))
    return FALSE;
  gst_query_parse_caps (query, &filter);
  gst_query_parse_caps_result (unfiltered, &all);

  g_autoptr (GstCaps) result = filter
      ? gst_caps_intersect_full (filter, all, GST_CAPS_INTERSECT_FIRST)
      : gst_caps_ref (all);
  gst_query_set_caps_result (query, result);
  return TRUE;
}

static gboolean
query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  GcvFilter *self = GCV_FILTER (transform);

  if (direction == GST_PAD_SINK && GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return propose_allocation (&self->core, query);
  if (direction == GST_PAD_SINK && GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    return answer_caps_query (transform, query);
  return gcv_device_answer_query (&self->core.device, GST_ELEMENT (self), query)
      || PARENT_CLASS->query (transform, direction, query);
}

static GstCaps *
transform_caps (
    GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  return gcv_core_transform_caps (&GCV_FILTER (transform)->core, direction, caps, filter);
}

static GstCaps *
fixate_caps (
    GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps, GstCaps *candidates)
{
  GstCaps *chosen = gcv_core_choose_caps (&GCV_FILTER (transform)->core, caps, NULL);

  gst_caps_unref (candidates);
  return chosen ? chosen : gst_caps_new_empty ();
}

static gboolean
set_caps (GstBaseTransform *transform, GstCaps *input, GstCaps *output)
{
  GcvFilter *self = GCV_FILTER (transform);

  gst_caps_replace (&self->input_caps, input);
  return gst_video_info_from_caps (&self->input_info, input)
      && gcv_output_pool_set_caps (&self->core.pool, output);
}

static void
activate_settings (GcvFilter *self, GstCaps *input)
{
  gcv_settings_activate (&self->core.all_settings, GST_ELEMENT (self));
  if (gcv_core_update_output (&self->core, input))
    gst_base_transform_reconfigure_src (&self->parent);
}

static gboolean
sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstCaps *caps = NULL;

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT)
    GCV_FILTER (transform)->core.needs_reset = TRUE;
  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    gst_event_parse_caps (event, &caps);
    activate_settings (GCV_FILTER (transform), caps);
  }
  return gcv_transform_pass_event (transform, event, &GCV_FILTER (transform)->failed);
}

static GstFlowReturn
submit_input_buffer (GstBaseTransform *transform, gboolean discont, GstBuffer *buffer)
{
  GcvFilter *self = GCV_FILTER (transform);

  gcv_core_count (&self->core, (GcvStats){ .received = 1, .dropped_frames = self->failed });
  if (self->failed) {
    gst_buffer_unref (buffer);
    return GST_FLOW_EOS;
  }
  activate_settings (self, self->input_caps);
  if (self->input_caps && gst_pad_needs_reconfigure (transform->srcpad)) {
    g_autoptr (GError) error = NULL;
    g_autoptr (GstCaps) caps = gcv_core_choose_caps (&self->core, self->input_caps, &error);

    if (!caps) {
      gst_buffer_unref (buffer);
      return gcv_transform_fail (transform, error, &self->failed);
    }
    /* The base class would not set unchanged caps again, but downstream's pools may be new. */
    gcv_output_pool_set_caps (&self->core.pool, caps);
  }

  const GstFlowReturn flow = PARENT_CLASS->submit_input_buffer (transform, discont, buffer);
  if (flow == GST_BASE_TRANSFORM_FLOW_DROPPED)
    gcv_core_count (&self->core, (GcvStats){ .dropped = 1, .dropped_frames = 1 });
  return flow;
}

static void
replace_by_gap (GcvFilter *self, GstBuffer **output)
{
  g_autoptr (GstBuffer) buffer = g_steal_pointer (output);

  gcv_core_count (&self->core, (GcvStats){ .dropped = 1, .dropped_frames = 1 });
  if (GST_BUFFER_PTS_IS_VALID (buffer))
    gst_pad_push_event (self->core.srcpad,
        gst_event_new_gap (GST_BUFFER_PTS (buffer), GST_BUFFER_DURATION (buffer)));
}

static GstFlowReturn
generate_output (GstBaseTransform *transform, GstBuffer **output)
{
  GcvFilter *self = GCV_FILTER (transform);
  g_autoptr (GstBuffer) input = g_steal_pointer (&transform->queued_buf);

  /* The base class calls again after each push. */
  gcv_core_finish_frame (&self->core);
  *output = NULL;
  if (!input)
    return GST_FLOW_OK;
  if (!self->input_caps)
    return GST_FLOW_NOT_NEGOTIATED;

  GcvFrame views[2] = { gcv_frame_whole (input, self->input_caps, &self->input_info) };
  const GcvFilterClass *klass = GCV_FILTER_GET_CLASS (self);
  g_autoptr (GError) error = NULL;
  const GstFlowReturn flow = gcv_core_follow_memory (&self->core, views, &error)
      ? gcv_core_process (&self->core, g_steal_pointer (&input), views, output, &error)
      : GST_FLOW_ERROR;

  if (error)
    return gcv_transform_fail (transform, error, &self->failed);
  if (flow == GST_FLOW_OK && klass->review && !klass->review (self, *output))
    replace_by_gap (self, output);
  return flow;
}

static void
gcv_filter_class_init (GcvFilterClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = constructed;
  G_OBJECT_CLASS (klass)->finalize = finalize;
  element_class->set_context = set_context;
  transform_class->start = start;
  transform_class->stop = stop;
  transform_class->query = query;
  transform_class->transform_caps = transform_caps;
  transform_class->fixate_caps = fixate_caps;
  transform_class->set_caps = set_caps;
  transform_class->sink_event = sink_event;
  transform_class->submit_input_buffer = submit_input_buffer;
  transform_class->generate_output = generate_output;

  gcv_add_pad_template (element_class, "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_TYPE_PAD);
  gcv_add_pad_template (element_class, "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_TYPE_PAD);
  gcv_core_class_init (&klass->core, element_class, offsetof (GcvFilter, core));
}

static void
gcv_filter_init (GcvFilter *self)
{
  /* In place keeps the base class from making pools: the core decides for each frame. */
  gst_base_transform_set_passthrough (&self->parent, FALSE);
  gst_base_transform_set_in_place (&self->parent, TRUE);
  gst_base_transform_set_prefer_passthrough (&self->parent, FALSE);
  gst_base_transform_set_qos_enabled (&self->parent, TRUE);
}
