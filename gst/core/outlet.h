/* The buffers that leave a source pad: the input itself where it can pass, else new ones. */
#pragma once

#include "core/outputs.h"

typedef struct {
  GstCaps *caps;
  GstVideoInfo info;
  /* Whether the rest has been settled with downstream since the caps were set. */
  gboolean configured;
  gboolean takes_video_meta, takes_crop_meta;
  /* For CUDA memory. System memory comes from the device's allocator. */
  GstBufferPool *pool;
  /* If downstream hands frames to another process. */
  GstAllocator *shared_memory;
} GcvOutlet;

/* NULL caps clear it. */
gboolean gcv_outlet_set_caps (GcvOutlet *self, GstCaps *caps);

/* FALSE if a flush kept downstream from answering. */
gboolean gcv_outlet_configure (GcvOutlet *self, GstPad *srcpad, const GcvDevice *device);

/* Whether downstream can read the buffer of @view as it is. */
gboolean gcv_outlet_can_pass (const GcvOutlet *self, const GcvFrame *view);

/* An unfilled buffer with the timing of @view, and those of its metas that still hold. */
GstFlowReturn gcv_outlet_new_buffer (GcvOutlet *self, const GcvDevice *device, const GcvFrame *view,
    GstBuffer **buffer, GError **error);

/* Moves a finished buffer's picture into shared memory, if downstream asked for that. */
gboolean gcv_outlet_share (const GcvOutlet *self, GstBuffer *buffer, GError **error);

/* Answers upstream's allocation query: with CUDA, by offering device or pinned memory. */
gboolean gcv_propose_allocation (const GcvDevice *device, GstQuery *query);
