/* A fault is one error on the bus, and the end of the stream until it is flushed or restarted. */
#pragma once

#include <gst/base/gstbasetransform.h>

/* Posts a GCV_ERROR unless *@failed is set already, and returns the flow that ends the stream. */
GstFlowReturn gcv_post_failure (GstElement *element, const GError *error, gboolean *failed);

/* The base class's sink_event(), for a transform that may have *@failed. */
gboolean gcv_transform_pass_event (GstBaseTransform *transform, GstEvent *event, gboolean *failed);
