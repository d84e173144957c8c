/* gstcuda.h for a build without CUDA. */
#include "core/gstcuda.h"

#include "common/device.h"

gboolean
gcv_context_ensure (GstElement *element, gint device_id, GstCudaContext **context, GError **error)
{
  return gcv_device_count (error) > 0;
}

void
gcv_context_accept (
    GstElement *element, GstContext *offer, gint device_id, GstCudaContext **context)
{
}

gboolean
gcv_context_answer (GstElement *element, GstQuery *query, GstCudaContext *context)
{
  return FALSE;
}

gboolean
gcv_context_push (GstCudaContext *context, GError **error)
{
  return gcv_device_count (error) > 0;
}

void
gcv_context_pop (void)
{
}

GstCudaContext *
gcv_cuda_memory_context (GstMemory *memory)
{
  return NULL;
}

GstCudaContext *
gcv_cuda_pool_context (GstBufferPool *pool)
{
  return NULL;
}

GcvStream
gcv_cuda_memory_stream (GstMemory *memory, GstCudaContext *context)
{
  return NULL;
}

void
gcv_cuda_memory_await (GstMemory *memory, GcvStream stream)
{
}

GstBufferPool *
gcv_cuda_pool_new (GstCudaContext *context)
{
  return NULL;
}
