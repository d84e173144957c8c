/* The buffers that leave a source pad: the input itself where it can pass, else new ones. */
#pragma once

#include "memory/frame.h"
#include "memory/kind.h"

typedef struct {
  GstCaps *caps;
  GstVideoInfo info;
  const GcvMemoryKind *kind;
  /* Whether the rest has been settled with downstream since the caps were set. */
  gboolean negotiated;
  gboolean takes_video_meta, takes_crop_meta;
  /* How many buffers downstream says that it holds. */
  guint min_buffers;
  /* NULL for system memory, which comes from the device's allocator. */
  GstBufferPool *pool;
  /* If downstream hands frames to another process. */
  GstAllocator *shared_memory;
} GcvOutputPool;

/* NULL caps clear it. */
gboolean gcv_output_pool_set_caps (GcvOutputPool *self, GstCaps *caps);

/* FALSE if a flush kept downstream from answering. */
gboolean gcv_output_pool_negotiate (GcvOutputPool *self, GstPad *srcpad, const GcvDevice *device);

/* Whether downstream can read the buffer of @view as it is. */
gboolean gcv_output_pool_can_pass (const GcvOutputPool *self, const GcvFrame *view);

/* Takes such a buffer, and gives one with the same picture that metas can be added to. */
GstBuffer *gcv_output_pool_pass (const GcvOutputPool *self, GstBuffer *input);

/* An unfilled buffer with the timing of @view, and those of its metas that still hold. */
GstFlowReturn gcv_output_pool_new_buffer (GcvOutputPool *self, const GcvDevice *device,
    const GcvFrame *view, GstBuffer **buffer, GError **error);

/* Moves a finished buffer's picture into shared memory, if downstream asked for that. */
gboolean gcv_output_pool_share (const GcvOutputPool *self, GstBuffer *buffer, GError **error);

/* Asks downstream afresh how many buffers it holds. It waits as a push on @srcpad would. */
guint gcv_output_pool_query_min_buffers (const GcvOutputPool *self, GstPad *srcpad);

/* Answers upstream's allocation query: with the @held buffers that it must do without, and with
 * an @allocator by offering device or pinned memory. */
gboolean gcv_propose_allocation (GcvAllocator *allocator, guint held, GstQuery *query);
