/* The base of the elements that write a file of points for each frame. */
#pragma once

#include "base/encoder.h"
#include "rig/cloud.h"

#define GCV_TYPE_CLOUD_ENCODER (gcv_cloud_encoder_get_type ())
GType gcv_cloud_encoder_get_type (void);

typedef struct {
  GcvEncoder parent;
  /* Under the object lock. */
  gint bit_depth, step;
} GcvCloudEncoder;

typedef struct {
  GcvEncoderClass parent_class;
  GcvPointColor color;
  /* Returns the length of the text. */
  gint (*print_header) (gchar *text, gsize room, gsize points);
} GcvCloudEncoderClass;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvCloudEncoder, gst_object_unref)
