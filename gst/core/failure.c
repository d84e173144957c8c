#include "core/failure.h"

#include <gcv/types.h>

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

  /* Some frames may follow the one that ended the stream. */
  if (!*failed)
    gst_element_message_full (element, GST_MESSAGE_ERROR, kinds[error->code].domain,
        kinds[error->code].code, g_strconcat (error->message, ".", NULL), NULL, __FILE__,
        GST_FUNCTION, __LINE__);
  *failed = TRUE;
  /* On GST_FLOW_ERROR every source would add an "Internal data stream error" of its own. */
  return GST_FLOW_EOS;
}
