/* Memory that lives on the device and comes to the host only when it is mapped there.
 *
 * Upstream's CUDA memory holds neither grey pictures nor plain arrays. Ours passes for system
 * memory, so any element can read it, while ours find it still on the device. Its host side is
 * pinned, so it also serves upstream elements, for fast uploads. */
#pragma once

#include <gcv/types.h>

#include "memory/fence.h"

#define GCV_TYPE_ALLOCATOR (gcv_allocator_get_type ())
G_DECLARE_FINAL_TYPE (GcvAllocator, gcv_allocator, GCV, ALLOCATOR, GstAllocator)

/* With @context current. */
GcvAllocator *gcv_allocator_new (GcvContext context);
GcvContext gcv_allocator_get_context (GcvAllocator *self);

/* Freed memory is kept for the next request of its size. With no allocator, gives host memory. */
GstMemory *gcv_allocator_alloc (GcvAllocator *self, gsize size, GError **error);

/* The same for memory that the host is going to use too. Where the GPU shares the host's memory,
 * both use one copy. Other planes do not, because such a GPU does not cache that copy. */
GstMemory *gcv_allocator_alloc_for_host (GcvAllocator *self, gsize size, GError **error);

/* Takes @size bytes from g_malloc(). */
static inline GstMemory *
gcv_memory_new_take (gpointer data, gsize size)
{
  return gst_memory_new_wrapped (0, data, size, 0, size, data, g_free);
}

/* Whether kernels can read ordinary host memory as it is, and as fast as a copy would. */
gboolean gcv_allocator_reads_host_memory (GcvAllocator *self);

/* Frees what is kept. Once @closed, later returns are freed too. */
void gcv_allocator_trim (GcvAllocator *self, gboolean closed);

/* Cuts memory from gcv_allocator_alloc(), which nobody else has yet, to the bytes in use. */
void gcv_memory_truncate (GstMemory *memory, gsize size);

/* A stream for work on memory of ours that is on the device. */
GcvStream gcv_memory_get_stream (GstMemory *memory);

/* Says that memory of ours is being written until @fence, which mappings then wait for. */
void gcv_memory_set_fence (GstMemory *memory, GcvFence *fence);

/* gst_memory_map(), but says why the copy that it needs has failed. On the device it does not wait
 * for a fence, but has @stream do so. Other kinds of memory are simply mapped. */
gboolean gcv_memory_map (
    GstMemory *memory, GstMapInfo *map, GstMapFlags flags, GcvStream stream, GError **error);
/* Makes the copy that a mapping on the device would. A failure shows there. */
void gcv_memory_upload (GstMemory *memory);
/* Whether it was copied to the device since the last call. */
gboolean gcv_memory_take_upload (GstMemory *memory);
