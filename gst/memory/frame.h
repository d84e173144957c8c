/* Video buffers as the pictures and grey planes that the kernels take. */
#pragma once

#include <gst/video/video.h>

#include "memory/job.h"
#include "picture/picture.h"

/* A buffer, or the part of one that holds a view. It owns nothing. */
typedef struct {
  GstBuffer *buffer;
  GstCaps *caps;
  const GstVideoInfo *info;
  GstVideoRectangle region;
  /* For a view that is still to be rectified: the map that does it. */
  const GcvMapEntry *map;
} GcvFrame;

GcvFrame gcv_frame_whole (GstBuffer *buffer, GstCaps *caps, const GstVideoInfo *info);
/* Whether the view is its buffer's picture, all of it and as it is. */
gboolean gcv_frame_is_whole (const GcvFrame *frame);

/* Whether the caps alone describe where the buffer's pixels are. */
gboolean gcv_frame_has_plain_layout (const GcvFrame *frame);

gboolean gcv_frame_read (const GcvFrame *frame, GcvJob *job, GcvPicture *picture, GError **error);
gboolean gcv_frame_write (const GcvFrame *frame, GcvJob *job, GcvPicture *picture, GError **error);

/* Where in its plane a component's first sample starts, in bytes. */
guint gcv_component_offset (const GstVideoFormatInfo *format, gint component);

/* The bits in use in each of its grey samples. */
gint gcv_frame_bit_depth (const GcvFrame *frame, const GcvJob *job);

/* Rectified, if it has a map. Converts only where the frame holds no such plane already. */
gboolean gcv_frame_read_gray (
    const GcvFrame *frame, GcvJob *job, gint bit_depth, GcvPlane *gray, GError **error);
