/* The base of the elements with one sink pad. */
#pragma once

#include <gst/base/gstbasetransform.h>

#include "base/core.h"

#define GCV_TYPE_FILTER (gcv_filter_get_type ())
GType gcv_filter_get_type (void);

typedef struct {
  GstBaseTransform parent;
  GcvCore core;
  GstCaps *input_caps;
  GstVideoInfo input_info;
  gboolean failed;
} GcvFilter;

typedef struct {
  GstBaseTransformClass parent_class;
  GcvCoreClass core;
  /* Optional: sees each finished buffer, and returns FALSE to send a gap in its place. */
  gboolean (*review) (GcvFilter *filter, GstBuffer *output);
} GcvFilterClass;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvFilter, gst_object_unref)
