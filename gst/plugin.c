/* The elements live in the library, beside the engines and metas that they share with applications.
 */
#include <gcv/elements.h>

/* So that this file is built again when the list changes. GStreamer would keep the old one in its
 * registry. */
#include "elements/elements.h"

#define PACKAGE "gst-cudavision"

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, cudavision, "Real-time vision on CUDA",
    gcv_register_elements, GCV_VERSION, "LGPL", PACKAGE, "Unknown package origin")
