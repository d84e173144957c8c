#pragma once

#include <gst/gst.h>

GST_DEBUG_CATEGORY_EXTERN (gcv_debug);
#define GST_CAT_DEFAULT gcv_debug
