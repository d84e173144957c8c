#pragma once

#include <gcv/types.h>
#include <gst/gst.h>

G_BEGIN_DECLS

/**
 * gcv_register_elements:
 * @plugin: (nullable): the plugin to own them, or %NULL
 *
 * Makes the elements available to an application that links to the library, whether or not the
 * `cudavision` plugin is installed. Call it after gst_init().
 */
GCV_API gboolean gcv_register_elements (GstPlugin *plugin);

G_END_DECLS
