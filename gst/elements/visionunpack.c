/**
 * SECTION:element-visionunpack
 *
 * Turns the buffers of #visionpack back into frames with their metas and timestamps. It drops and
 * counts those that are damaged.
 *
 * |[
 * gst-launch-1.0 filesrc location=drive.gcv ! gdpdepay ! visionunpack ! visionrender \
 *   ! videoconvert ! autovideosink
 * ]|
 */
#include "base/caps.h"
#include "base/error.h"
#include "base/fields.h"
#include "common/check.h"
#include "elements/elements.h"
#include "elements/pack/packet.h"
#include "memory/kinds.h"

/* Room for a 4K frame with every meta. */
#define DEFAULT_MAX_SIZE (256 << 20)

G_DECLARE_FINAL_TYPE (GcvVisionUnpack, gcv_vision_unpack, GCV, VISION_UNPACK, GstElement)

typedef struct {
  guint64 frames, damaged, lost;
} Stats;

/* Since the last flush. */
typedef struct {
  gboolean has_frame, has_segment, has_failed;
  guint64 next_number;
  GstSegment segment;
  /* The running time at which the last frame ends. */
  GstClockTime end;
} Stream;

/* The caps come with each buffer, which GstBaseTransform has no place for. */
struct _GcvVisionUnpack {
  GstElement parent;
  GstPad *sinkpad, *srcpad;
  /* Under the object lock. */
  guint64 max_size;
  Stats stats;
  Stream stream;
};

GCV_DEFINE_ELEMENT (visionunpack, GcvVisionUnpack, gcv_vision_unpack, GST_TYPE_ELEMENT)

static void
count_missing (GcvVisionUnpack *self, guint64 *counter, guint64 count, const gchar *cause)
{
  GST_DEBUG_OBJECT (self, "%" G_GUINT64_FORMAT " frames are missing. %s", count, cause);
  if (self->stats.damaged == 0 && self->stats.lost == 0)
    GST_ELEMENT_WARNING (self, STREAM, DECODE,
        ("A frame is damaged or lost. %s. The property stats counts such frames", cause), (NULL));
  GCV_ASSIGN_LOCKED (self, *counter, *counter + count);
}

/* Now if upstream is live, and else right after the last frame. */
static GstClockTime
find_start (GcvVisionUnpack *self)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean is_live = FALSE;

  if (gst_pad_peer_query (self->sinkpad, query))
    gst_query_parse_latency (query, &is_live, NULL, NULL);

  const GstClockTime now = gst_element_get_current_running_time (GST_ELEMENT (self));
  return is_live && GST_CLOCK_TIME_IS_VALID (now) ? now : self->stream.end;
}

static gboolean
forward_if_after_segment (GstPad *pad, GstEvent **event, gpointer srcpad)
{
  if (GST_EVENT_TYPE (*event) > GST_EVENT_SEGMENT)
    gst_pad_push_event (srcpad, gst_event_ref (*event));
  return TRUE;
}

/* Frames keep the sender's timestamps, so the segment is what makes them due here. */
static void
start_segment (GcvVisionUnpack *self, GstClockTime pts)
{
  g_autoptr (GstEvent) upstream = gst_pad_get_sticky_event (self->sinkpad, GST_EVENT_SEGMENT, 0);
  GstSegment *segment = &self->stream.segment;

  gst_segment_init (segment, GST_FORMAT_TIME);
  segment->start = segment->time = segment->position = GST_CLOCK_TIME_IS_VALID (pts) ? pts : 0;
  segment->base = find_start (self);

  GstEvent *event = gst_event_new_segment (segment);
  if (upstream)
    gst_event_set_seqnum (event, gst_event_get_seqnum (upstream));
  gst_pad_push_event (self->srcpad, event);
  gst_pad_sticky_events_foreach (self->sinkpad, forward_if_after_segment, self->srcpad);
  self->stream.has_segment = TRUE;
}

static GstFlowReturn
push_frame (GcvVisionUnpack *self, GstBuffer *frame, GstCaps *caps, guint64 number)
{
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (self->srcpad);
  const GstClockTime pts = GST_BUFFER_PTS (frame), duration = GST_BUFFER_DURATION (frame);
  Stream *stream = &self->stream;

  if (stream->has_frame && number > stream->next_number)
    count_missing (self, &self->stats.lost, number - stream->next_number, "It did not arrive");
  if (stream->has_frame && number != stream->next_number)
    GST_BUFFER_FLAG_SET (frame, GST_BUFFER_FLAG_DISCONT);
  if (!current || !gst_caps_is_equal (caps, current))
    gst_pad_push_event (self->srcpad, gst_event_new_caps (caps));
  /* The sender has started again, or has gone back in time. */
  if (!stream->has_segment || number < stream->next_number || pts < stream->segment.position)
    start_segment (self, pts);

  if (GST_CLOCK_TIME_IS_VALID (pts)) {
    stream->segment.position = pts;
    stream->end = stream->segment.base + pts - stream->segment.start
        + (GST_CLOCK_TIME_IS_VALID (duration) ? duration : 0);
  }
  stream->has_frame = TRUE;
  stream->next_number = number + 1;
  GCV_ASSIGN_LOCKED (self, self->stats.frames, self->stats.frames + 1);
  return gst_pad_push (self->srcpad, frame);
}

static GstBuffer *
read_packet (
    GcvVisionUnpack *self, GstBuffer *packet, GstCaps **caps, guint64 *number, GError **error)
{
  guint64 max_size = 0;
  GstMapInfo map;

  if (!gst_pad_has_current_caps (self->sinkpad)) {
    gcv_fail (error, GCV_ERROR_SETTINGS,
        "The input has no caps. Put gdpdepay or rtpgstdepay before this element");
    return NULL;
  }
  if (!gst_buffer_map (packet, &map, GST_MAP_READ)) {
    gcv_fail (error, GCV_ERROR_INPUT, "Its buffer cannot be mapped");
    return NULL;
  }
  GCV_ASSIGN_LOCKED (self, max_size, self->max_size);

  GstBuffer *frame = gcv_packet_read (map.data, map.size, max_size, caps, number, error);
  gst_buffer_unmap (packet, &map);
  return frame;
}

static GstFlowReturn
chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GcvVisionUnpack *self = GCV_VISION_UNPACK (parent);
  g_autoptr (GstBuffer) packet = buffer;
  g_autoptr (GstCaps) caps = NULL;
  g_autoptr (GError) error = NULL;
  guint64 number = 0;

  if (self->stream.has_failed)
    return GST_FLOW_EOS;

  GstBuffer *frame = read_packet (self, packet, &caps, &number, &error);
  if (frame)
    return push_frame (self, frame, caps, number);
  if (error->code == GCV_ERROR_INPUT) {
    count_missing (self, &self->stats.damaged, 1, error->message);
    return GST_FLOW_OK;
  }
  self->stream.has_failed = TRUE;
  gcv_post_error (GST_ELEMENT (self), error);
  gcv_push_eos (self->srcpad);
  return GST_FLOW_EOS;
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  Stream *stream = &GCV_VISION_UNPACK (parent)->stream;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_STOP:
      *stream = (Stream){ 0 };
      G_GNUC_FALLTHROUGH;
    case GST_EVENT_STREAM_START:
    case GST_EVENT_EOS:
      return gst_pad_event_default (pad, parent, event);
    case GST_EVENT_SEGMENT:
      stream->has_segment = FALSE;
      break;
    case GST_EVENT_CAPS:
      break;
    default:
      /* Sticky ones follow the segment when it goes out. */
      if (!GST_EVENT_IS_SERIALIZED (event) || stream->has_segment)
        return gst_pad_event_default (pad, parent, event);
  }
  gst_event_unref (event);
  return TRUE;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  GcvVisionUnpack *self = GCV_VISION_UNPACK (element);

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED) {
    self->stream = (Stream){ 0 };
    GCV_ASSIGN_LOCKED (self, self->stats, (Stats){ 0 });
  }
  return GST_ELEMENT_CLASS (gcv_vision_unpack_parent_class)->change_state (element, transition);
}

static void
get_property (GObject *object, guint offset, GValue *value, GParamSpec *spec)
{
  Stats stats;

  if (offset != offsetof (GcvVisionUnpack, stats)) {
    gcv_get_field (object, offset, value, spec);
    return;
  }
  GCV_ASSIGN_LOCKED (object, stats, GCV_VISION_UNPACK (object)->stats);
  g_value_take_boxed (value,
      gst_structure_new ("application/x-cudavision-stats", "frames", G_TYPE_UINT64, stats.frames,
          "damaged", G_TYPE_UINT64, stats.damaged, "lost", G_TYPE_UINT64, stats.lost, NULL));
}

static void
gcv_vision_unpack_class_init (GcvVisionUnpackClass *klass)
{
  static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE (
      "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS (GCV_PACKET_CAPS));
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  g_autoptr (GstCaps) frames = gcv_template_caps_in (&gcv_system_memory);

  gst_element_class_set_static_metadata (element_class, "Vision frame unpacker",
      "Decoder/Video/Metadata", "Restores the frames and metas that visionpack has packed",
      GCV_AUTHOR);
  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, frames));
  element_class->change_state = change_state;
  G_OBJECT_CLASS (klass)->get_property = get_property;
  GCV_INSTALL (klass, GcvVisionUnpack, max_size, uint64, "max-size", "Maximum size",
      "The most bytes that a frame and its metas may unpack to", 0, G_MAXUINT64, DEFAULT_MAX_SIZE);
  gcv_install_field (klass, offsetof (GcvVisionUnpack, stats),
      g_param_spec_boxed ("stats", "Statistics",
          "The frames of this run that were whole, damaged and lost", GST_TYPE_STRUCTURE,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

static GstPad *
add_pad (GcvVisionUnpack *self, const gchar *name)
{
  GstPad *pad = gst_pad_new_from_template (
      gst_element_class_get_pad_template (GST_ELEMENT_GET_CLASS (self), name), name);

  gst_element_add_pad (GST_ELEMENT (self), pad);
  return pad;
}

static void
gcv_vision_unpack_init (GcvVisionUnpack *self)
{
  self->sinkpad = add_pad (self, "sink");
  self->srcpad = add_pad (self, "src");
  gst_pad_set_chain_function (self->sinkpad, chain);
  gst_pad_set_event_function (self->sinkpad, sink_event);
  gst_pad_use_fixed_caps (self->srcpad);
}
