#pragma once

#include <gst/gst.h>

/* Posts a GCV_ERROR unless *@failed is set already, and returns the flow that ends the stream. */
GstFlowReturn gcv_post_failure (GstElement *element, const GError *error, gboolean *failed);
