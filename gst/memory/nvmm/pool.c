#include "memory/nvmm/pool.h"

#include "memory/nvmm/surface.h"

gboolean
gcv_nvmm_can_allocate (void)
{
  return gcv_surface_library_get ()->new_pool != NULL;
}

GstBufferPool *
gcv_nvmm_pool_new (GcvContext context)
{
  GstBufferPool *pool = gcv_surface_library_get ()->new_pool ();

  return g_object_is_floating (pool) ? gst_object_ref_sink (pool) : pool;
}

static gboolean
set_config (GstBufferPool *pool, GstCaps *caps, GcvContext context, guint size)
{
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (config, caps, size, 0, 0);
  /* clang-format off */
  gst_structure_set (config,
      "memtype", G_TYPE_UINT, GCV_SURFACE_DEFAULT,
      "gpu-id", G_TYPE_UINT, gcv_primary_context_get_device_id (context),
      "batch-size", G_TYPE_UINT, 1,
      "bl-output", G_TYPE_UINT, FALSE, NULL);
  /* clang-format on */
  return gst_buffer_pool_set_config (pool, config);
}

/* A pool reuses only buffers of the size that it was told. That is the size of an NvBufSurface,
 * which differs between NVIDIA's releases, so a first buffer is made to learn it. */
gboolean
gcv_nvmm_pool_configure (GstBufferPool *pool, GstCaps *caps, GcvContext context)
{
  GstBuffer *buffer = NULL;

  if (!set_config (pool, caps, context, G_MAXINT) || !gst_buffer_pool_set_active (pool, TRUE))
    return FALSE;

  const guint size = gst_buffer_pool_acquire_buffer (pool, &buffer, NULL) == GST_FLOW_OK
      ? gst_buffer_get_size (buffer)
      : 0;
  gst_clear_buffer (&buffer);
  return gst_buffer_pool_set_active (pool, FALSE) && size > 0
      && set_config (pool, caps, context, size);
}
