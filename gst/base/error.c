#include "base/error.h"

#include "common/check.h"

void
gcv_push_eos (GstPad *srcpad)
{
  g_autoptr (GstEvent) segment = gst_pad_get_sticky_event (srcpad, GST_EVENT_SEGMENT, 0);

  if (!segment)
    return;

  GstEvent *eos = gst_event_new_eos ();
  gst_event_set_seqnum (eos, gst_event_get_seqnum (segment));
  gst_pad_push_event (srcpad, eos);
}

GstFlowReturn
gcv_post_error (GstElement *element, const GError *error)
{
  const struct {
    GQuark domain;
    gint code;
  } kinds[] = {
    [GCV_ERROR_SETTINGS] = { GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS },
    [GCV_ERROR_INPUT] = { GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT },
    [GCV_ERROR_NO_DEVICE] = { GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND },
    [GCV_ERROR_NO_MEMORY] = { GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT },
    [GCV_ERROR_CUDA] = { GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED },
  };
  GcvPlace place = GCV_HERE;

  gcv_error_get_place (error, &place.file, &place.function, &place.line);
  gst_element_message_full (element, GST_MESSAGE_ERROR, kinds[error->code].domain,
      kinds[error->code].code, g_strconcat (error->message, ".", NULL), NULL, place.file,
      place.function, place.line);
  /* On GST_FLOW_ERROR every source would add an "Internal data stream error" of its own. */
  return GST_FLOW_EOS;
}

GstFlowReturn
gcv_transform_fail (GstBaseTransform *transform, const GError *error, gboolean *failed)
{
  if (!*failed) {
    *failed = TRUE;
    gcv_post_error (GST_ELEMENT (transform), error);
    /* Upstream would send none behind a tee, or in a segment seek. */
    gcv_push_eos (transform->srcpad);
  }
  return GST_FLOW_EOS;
}

gboolean
gcv_transform_pass_event (GstBaseTransform *transform, GstEvent *event, gboolean *failed)
{
  const GstBaseTransformClass *base = g_type_class_peek (GST_TYPE_BASE_TRANSFORM);

  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    *failed = FALSE;
  if (!GST_EVENT_IS_SERIALIZED (event) || !*failed)
    return base->sink_event (transform, event);

  /* A new stream would reopen downstream, which refuses all else. Upstream must not hear of that,
   * or it would add an error of its own. */
  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    gst_event_unref (event);
  else
    base->sink_event (transform, event);
  return TRUE;
}
