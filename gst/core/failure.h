/* A fault is one error on the bus, and the end of the stream until it is flushed or restarted. */
#pragma once

#include <gst/gst.h>

/* Posts a GCV_ERROR unless *@failed is set already, and returns the flow that ends the stream. */
GstFlowReturn gcv_post_failure (GstElement *element, const GError *error, gboolean *failed);

/* For each event on a transform's sink pad. If it returns TRUE, it has taken @event. */
gboolean gcv_failure_takes_event (GstEvent *event, gboolean *failed);
