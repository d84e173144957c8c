#pragma once
#include <gcv/types.h>
#include <gst/gst.h>
G_BEGIN_DECLS
GCV_API gboolean gcv_register_elements (GstPlugin *plugin);
G_END_DECLS
