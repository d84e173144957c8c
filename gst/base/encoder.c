#include "base/encoder.h"

#include "base/caps.h"
#include "base/error.h"
#include "common/trace.h"
#include "memory/kinds.h"
#include "memory/pool.h"

#define GCV_ENCODER(object) G_TYPE_CHECK_INSTANCE_CAST (object, GCV_TYPE_ENCODER, GcvEncoder)

G_DEFINE_ABSTRACT_TYPE (GcvEncoder, gcv_encoder, GST_TYPE_BASE_TRANSFORM)

#define GCV_ENCODER_GET_CLASS(object) \
  G_TYPE_INSTANCE_GET_CLASS (object, GCV_TYPE_ENCODER, GcvEncoderClass)

static gboolean
stop (GstBaseTransform *transform)
{
  GcvEncoder *self = GCV_ENCODER (transform);

  gst_clear_caps (&self->caps);
  gcv_input_watch_reset (&self->watch);
  self->frames = 0;
  self->failed = FALSE;
  return TRUE;
}

static GstCaps *
transform_caps (
    GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) all = gst_pad_get_pad_template_caps (
      direction == GST_PAD_SINK ? transform->srcpad : transform->sinkpad);

  return gst_caps_intersect_full (filter ? filter : all, all, GST_CAPS_INTERSECT_FIRST);
}

static gboolean
set_caps (GstBaseTransform *transform, GstCaps *input, GstCaps *output)
{
  gst_caps_replace (&GCV_ENCODER (transform)->caps, input);
  return gst_video_info_from_caps (&GCV_ENCODER (transform)->info, input);
}

static gboolean
query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  if (direction == GST_PAD_SINK && GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return gcv_propose_allocation (NULL, 1, query);
  return GST_BASE_TRANSFORM_CLASS (gcv_encoder_parent_class)->query (transform, direction, query);
}

static gboolean
sink_event (GstBaseTransform *transform, GstEvent *event)
{
  return gcv_transform_pass_event (transform, event, &GCV_ENCODER (transform)->failed);
}

static GcvDevice
choose_device (GcvEncoder *self, GstBuffer *input)
{
  const GcvEncoderClass *klass = GCV_ENCODER_GET_CLASS (self);
  const GcvContextSource *needed = gcv_memory_kind_of_caps (self->caps, 0)->contexts;
  const GcvDevice host = { .backend = GCV_BACKEND_CPU };
  GstMemory *plane = klass->find_plane ? klass->find_plane (input) : NULL;
  const GcvDevice device = plane ? gcv_device_of (plane) : host;

  return !needed || needed == device.context.source ? device : host;
}

/* The bytes are on the host when it returns. */
static GstMemory *
encode (GcvEncoder *self, GstBuffer *input, GError **error)
{
  GCV_TRACE (G_OBJECT_TYPE_NAME (self));
  const GcvFrame frame = gcv_frame_whole (input, self->caps, &self->info);
  const GcvDevice device = choose_device (self, input);
  GstMapInfo map;
  GcvJob job;

  if (!gcv_job_begin (&job, &device, input, input, error))
    return NULL;
  job.element = GST_ELEMENT (self);

  g_autoptr (GstMemory) bytes = GCV_ENCODER_GET_CLASS (self)->encode (self, &job, &frame, error);
  if (!gcv_job_end (&job, bytes ? error : NULL) || !bytes
      || !gcv_memory_map (bytes, &map, GST_MAP_READ, NULL, error))
    return NULL;
  gst_memory_unmap (bytes, &map);
  gcv_input_watch_check_metas (&self->watch, &job);
  return g_steal_pointer (&bytes);
}

static GstFlowReturn
generate_output (GstBaseTransform *transform, GstBuffer **output)
{
  GcvEncoder *self = GCV_ENCODER (transform);
  g_autoptr (GstBuffer) input = g_steal_pointer (&transform->queued_buf);
  g_autoptr (GError) error = NULL;

  *output = NULL;
  if (!input)
    return GST_FLOW_OK;
  if (self->failed)
    return GST_FLOW_EOS;
  if (!self->caps)
    return GST_FLOW_NOT_NEGOTIATED;

  GstMemory *bytes = encode (self, input, &error);
  if (!bytes)
    return gcv_transform_fail (transform, error, &self->failed);

  self->frames++;
  *output = gst_buffer_new ();
  gst_buffer_append_memory (*output, bytes);
  GST_BUFFER_PTS (*output) = GST_BUFFER_PTS (input);
  GST_BUFFER_DURATION (*output) = GST_BUFFER_DURATION (input);
  return GST_FLOW_OK;
}

static void
gcv_encoder_class_init (GcvEncoderClass *klass)
{
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  transform_class->stop = stop;
  transform_class->transform_caps = transform_caps;
  transform_class->set_caps = set_caps;
  transform_class->query = query;
  transform_class->sink_event = sink_event;
  transform_class->generate_output = generate_output;
  gcv_add_pad_template (
      GST_ELEMENT_CLASS (klass), "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_TYPE_PAD);
}

void
gcv_encoder_class_set_media_type (GcvEncoderClass *klass, const gchar *media_type)
{
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple (media_type);

  gst_element_class_add_pad_template (
      GST_ELEMENT_CLASS (klass), gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
}

static void
gcv_encoder_init (GcvEncoder *self)
{
  gcv_input_watch_init (&self->watch, GST_ELEMENT (self), self->parent.srcpad);
  /* In place keeps the base class from making pools. */
  gst_base_transform_set_passthrough (&self->parent, FALSE);
  gst_base_transform_set_in_place (&self->parent, TRUE);
}
