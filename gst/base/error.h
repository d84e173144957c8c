/* A fault is one error on the bus, and the end of the stream until it is flushed or restarted. */
#pragma once

#include <gst/base/gstbasetransform.h>

/* Posts a GCV_ERROR as coming from where it was raised. Returns the flow that ends the stream. */
GstFlowReturn gcv_post_error (GstElement *element, const GError *error);

/* With the sequence number of the pad's segment. Without a segment it does nothing. */
void gcv_push_eos (GstPad *srcpad);

/* Posts @error and sends EOS, unless the transform has *@failed already. */
GstFlowReturn gcv_transform_fail (
    GstBaseTransform *transform, const GError *error, gboolean *failed);

/* The base class's sink_event(), for a transform that may have *@failed. */
gboolean gcv_transform_pass_event (GstBaseTransform *transform, GstEvent *event, gboolean *failed);
