/* All that we use of GStreamer's CUDA library, and so all that differs between its versions. A
 * build without CUDA has no context, and no memory is CUDA memory there. */
#pragma once

#include <gcv/metas.h>

typedef struct _GstCudaContext GstCudaContext;

#define GCV_CUDA_MEMORY_FEATURE "memory:CUDAMemory"

/* Keeps a *@context on the right device, else finds the application's or a neighbour's, else makes
 * one. */
gboolean gcv_context_ensure (
    GstElement *element, gint device_id, GstCudaContext **context, GError **error);
void gcv_context_accept (
    GstElement *element, GstContext *offer, gint device_id, GstCudaContext **context);
gboolean gcv_context_answer (GstElement *element, GstQuery *query, GstCudaContext *context);

gboolean gcv_context_push (GstCudaContext *context, GError **error);
void gcv_context_pop (void);

/* NULL for other kinds of memory or pool. */
GstCudaContext *gcv_cuda_memory_context (GstMemory *memory);
GstCudaContext *gcv_cuda_pool_context (GstBufferPool *pool);

/* The stream of CUDA memory in @context, or NULL. */
GcvStream gcv_cuda_memory_stream (GstMemory *memory, GstCudaContext *context);
/* Waits for the writers of mapped CUDA memory, unless they are on @stream. */
void gcv_cuda_memory_await (GstMemory *memory, GcvStream stream);

GstBufferPool *gcv_cuda_pool_new (GstCudaContext *context);
