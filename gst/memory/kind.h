/* A kind of memory that frames can come and leave in. */
#pragma once

#include <gcv/types.h>
#include <gst/video/video.h>

#include "memory/context.h"

#define GCV_COLOR_FORMATS \
  "NV12, I420, Y42B, Y444, YUY2, UYVY, RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, RGB, BGR, " \
  "YV12, NV21, P010_10LE"

typedef struct {
  /* Its caps feature, and the video formats that it can hold. */
  const gchar *feature, *formats;
  /* Where the contexts that can reach it come from. NULL if any can. */
  const GcvContextSource *contexts;

  /* Optional, if a buffer only describes its picture: gives one whose memories hold the picture,
   * for reading and writing in @context or for reading on the host. It must not outlive @buffer. */
  GstBuffer *(*open) (
      GstBuffer *buffer, const GstVideoInfo *info, GcvContext context, GError **error);
  gboolean (*holds) (GstMemory *memory);
  /* The host's, if there is no device pointer to be had. */
  GcvContext (*get_context) (GstMemory *memory);
  /* Like gst_memory_map(), and waits for writers that are not on @stream. May leave @error unset.
   */
  gboolean (*map) (
      GstMemory *memory, GstMapInfo *map, GstMapFlags flags, GcvStream stream, GError **error);
  /* Optional: the stream that the memory's users queue their work on, or NULL. */
  GcvStream (*get_stream) (GstMemory *memory);

  /* Optional: whether this host has what new_pool() needs. */
  gboolean (*can_allocate) (void);
  GstBufferPool *(*new_pool) (GcvContext context);
  /* Optional, if the usual configuration of a video pool will not do. */
  gboolean (*configure_pool) (GstBufferPool *pool, GstCaps *caps, GcvContext context);
  /* Whether downstream's pool gives this kind in @context. NULL if frames come from our allocator.
   */
  gboolean (*accepts_pool) (GstBufferPool *pool, GcvContext context);
} GcvMemoryKind;

/* system.c, cuda.c and nvmm.c */
extern const GcvMemoryKind gcv_system_memory, gcv_cuda_memory, gcv_nvmm_memory;
extern const GcvContextSource gcv_gstcuda_contexts;
