/* The base of the elements that turn a frame's results into bytes. */
#pragma once

#include <gst/base/gstbasetransform.h>

#include "base/input_watch.h"

#define GCV_TYPE_ENCODER (gcv_encoder_get_type ())
GType gcv_encoder_get_type (void);

typedef struct {
  GstBaseTransform parent;
  GstCaps *caps;
  GstVideoInfo info;
  /* Of this run. */
  GcvInputWatch watch;
  guint64 frames;
  gboolean failed;
} GcvEncoder;

typedef struct {
  GstBaseTransformClass parent_class;
  /* Optional: a plane of @input's metas, if the job is to run where that is and not on the CPU. */
  GstMemory *(*find_plane) (GstBuffer *input);
  /* The output of @job is the buffer of @frame. */
  GstMemory *(*encode) (GcvEncoder *encoder, GcvJob *job, const GcvFrame *frame, GError **error);
} GcvEncoderClass;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvEncoder, gst_object_unref)

void gcv_encoder_class_set_media_type (GcvEncoderClass *klass, const gchar *media_type);
