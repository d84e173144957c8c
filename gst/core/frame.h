/* Video buffers as the pictures and grey planes that the kernels take. */
#pragma once

#include <gst/video/video.h>

#include "core/job.h"
#include "picture/picture.h"
#include "rig/rectifier.h"

/* A buffer, or the part of one that holds a view. It owns nothing. */
typedef struct GcvFrame {
  GstBuffer *buffer;
  GstCaps *caps;
  const GstVideoInfo *info;
  GstVideoRectangle region;
  /* For a view that is still to be rectified: its rig, and 0 for the left or 1 for the right. */
  GcvCalibration *rig;
  gint side;
} GcvFrame;

gboolean gcv_caps_are_cuda (const GstCaps *caps);

GcvFrame gcv_frame_whole (GstBuffer *buffer, GstCaps *caps, const GstVideoInfo *info);
/* Whether the view is its buffer's picture, all of it and as it is. */
gboolean gcv_frame_is_whole (const GcvFrame *frame);

/* Whether the caps alone describe where the buffer's pixels are. */
gboolean gcv_frame_has_plain_layout (const GcvFrame *frame);

gboolean gcv_frame_read (const GcvFrame *frame, GcvJob *job, GcvPicture *picture, GError **error);
/* With the map that rectifies it, if it has a rig. */
gboolean gcv_frame_read_mapped (
    const GcvFrame *frame, GcvJob *job, GcvMappedPicture *mapped, GError **error);
GcvRectifier *gcv_frame_get_rectifier (const GcvFrame *frame, GcvJob *job, GError **error);

gboolean gcv_frame_write (const GcvFrame *frame, GcvJob *job, GcvPicture *picture, GError **error);

/* The bits in use in each of its grey samples. */
gint gcv_frame_bit_depth (const GcvFrame *frame, const GcvJob *job);

/* Rectified, if it has a rig. Converts only where the frame holds no such plane already. */
gboolean gcv_frame_read_gray (
    const GcvFrame *frame, GcvJob *job, gint bit_depth, GcvPlane *gray, GError **error);
