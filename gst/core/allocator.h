/* Memory that lives on the device and comes to the host only when it is mapped there.
 *
 * Upstream's CUDA memory holds neither grey pictures nor plain arrays. Ours passes for system
 * memory, so any element can read it, while ours find it still on the device. */
#pragma once

#include "core/gstcuda.h"

#define GCV_TYPE_ALLOCATOR (gcv_allocator_get_type ())
G_DECLARE_FINAL_TYPE (GcvAllocator, gcv_allocator, GCV, ALLOCATOR, GstAllocator)

GcvAllocator *gcv_allocator_new (GstCudaContext *context);

/* Freed memory is kept for the next request of its size. With no allocator, gives host memory. */
GstMemory *gcv_allocator_alloc (GcvAllocator *self, gsize size, GError **error);

/* Frees what is kept. Once @closed, later returns are freed too. */
void gcv_allocator_trim (GcvAllocator *self, gboolean closed);

/* Cuts memory from gcv_allocator_alloc(), which nobody else has yet, to the bytes in use. */
void gcv_memory_truncate (GstMemory *memory, gsize size);

/* The context of our memory or of upstream's CUDA memory, else NULL. */
GstCudaContext *gcv_memory_context (GstMemory *memory);
