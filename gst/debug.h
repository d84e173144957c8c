/* The debug category of each layer. A file sets GST_CAT_DEFAULT to its own. */
#pragma once

#include <gst/gst.h>

extern GstDebugCategory *gcv_base_debug, *gcv_outputs_debug, *gcv_metas_debug, *gcv_memory_debug,
    *gcv_pairing_debug, *gcv_calibration_debug;

/* May be called more than once, from any thread. */
void gcv_debug_init (void);
