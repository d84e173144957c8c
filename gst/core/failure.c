#include "core/failure.h"

#include <gcv/types.h>

/* Upstream would send none behind a tee, or in a segment seek. */
static void
push_eos (GstPad *srcpad)
{
  g_autoptr (GstEvent) segment = gst_pad_get_sticky_event (srcpad, GST_EVENT_SEGMENT, 0);

  if (!segment)
    return;

  GstEvent *eos = gst_event_new_eos ();
  gst_event_set_seqnum (eos, gst_event_get_seqnum (segment));
  gst_pad_push_event (srcpad, eos);
}

GstFlowReturn
gcv_post_failure (GstElement *element, const GError *error, gboolean *failed)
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

  if (!*failed) {
    *failed = TRUE;
    gst_element_message_full (element, GST_MESSAGE_ERROR, kinds[error->code].domain,
        kinds[error->code].code, g_strconcat (error->message, ".", NULL), NULL, __FILE__,
        GST_FUNCTION, __LINE__);
    /* An aggregator sends its own. */
    if (GST_IS_BASE_TRANSFORM (element))
      push_eos (GST_BASE_TRANSFORM_SRC_PAD (element));
  }
  /* On GST_FLOW_ERROR every source would add an "Internal data stream error" of its own. */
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
