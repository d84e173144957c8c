/* The list of our metas. */
#pragma once

#include <gst/gst.h>

/* @plugin may be NULL. */
void gcv_metas_register_with (GstPlugin *plugin);
