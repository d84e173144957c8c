#include "memory/nvmm/pool.h"

#include <gst/video/video.h>

#include "memory/nvmm/surface.h"

G_DECLARE_FINAL_TYPE (GcvNvmmPool, gcv_nvmm_pool, GCV, NVMM_POOL, GstBufferPool)

struct _GcvNvmmPool {
  GstBufferPool parent;
  GcvSurfaceRequest request;
};

G_DEFINE_TYPE (GcvNvmmPool, gcv_nvmm_pool, GST_TYPE_BUFFER_POOL)

/* An NvBufSurfaceColorFormat. NVIDIA's elements take the matrix and the range from it. */
static gint
color_format (const GstVideoInfo *info)
{
  /* BT.601 and then BT.709, each limited and then full. */
  static const gint numbers[][4] = {
    [GST_VIDEO_FORMAT_NV12] = { 6, 7, 33, 34 },
    [GST_VIDEO_FORMAT_I420] = { 2, 4, 31, 32 },
    [GST_VIDEO_FORMAT_P010_10LE] = { 29, 37, 38, 39 },
    [GST_VIDEO_FORMAT_YUY2] = { 14, 15, 14, 15 },
    [GST_VIDEO_FORMAT_UYVY] = { 10, 11, 10, 11 },
    [GST_VIDEO_FORMAT_RGBA] = { 19 },
    [GST_VIDEO_FORMAT_BGRx] = { 24 },
    [GST_VIDEO_FORMAT_RGB] = { 27 },
    [GST_VIDEO_FORMAT_BGR] = { 28 },
    [GST_VIDEO_FORMAT_GRAY8] = { 1 },
    [GST_VIDEO_FORMAT_GRAY16_LE] = { 92 },
  };
  const gint variant = 2 * (info->colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_BT709)
      + (info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255);

  return numbers[GST_VIDEO_INFO_FORMAT (info)][GST_VIDEO_INFO_IS_YUV (info) ? variant : 0];
}

static gboolean
set_config (GstBufferPool *pool, GstStructure *config)
{
  GcvSurfaceRequest *request = &GCV_NVMM_POOL (pool)->request;
  GstCaps *caps = NULL;
  GstVideoInfo info;

  if (!gst_buffer_pool_config_get_params (config, &caps, NULL, NULL, NULL)
      || !gst_video_info_from_caps (&info, caps))
    return FALSE;
  request->width = info.width;
  request->height = info.height;
  request->color_format = color_format (&info);
  gst_structure_set (config, "size", G_TYPE_UINT, (guint) sizeof (GcvSurface), NULL);
  return GST_BUFFER_POOL_CLASS (gcv_nvmm_pool_parent_class)->set_config (pool, config);
}

static void
destroy_surface (gpointer surface)
{
  gcv_surface_library_get ()->destroy (surface);
}

static GstFlowReturn
alloc_buffer (GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  GcvSurface *surface = NULL;

  if (gcv_surface_library_get ()->create (&surface, 1, &GCV_NVMM_POOL (pool)->request) != 0)
    return GST_FLOW_ERROR;
  surface->n_filled = 1;
  *buffer = gst_buffer_new_wrapped_full (
      0, surface, sizeof *surface, 0, sizeof *surface, surface, destroy_surface);
  return GST_FLOW_OK;
}

static void
gcv_nvmm_pool_class_init (GcvNvmmPoolClass *klass)
{
  GST_BUFFER_POOL_CLASS (klass)->set_config = set_config;
  GST_BUFFER_POOL_CLASS (klass)->alloc_buffer = alloc_buffer;
}

static void
gcv_nvmm_pool_init (GcvNvmmPool *self)
{
}

GstBufferPool *
gcv_nvmm_pool_new (GcvContext context)
{
  GcvNvmmPool *self = gst_object_ref_sink (g_object_new (gcv_nvmm_pool_get_type (), NULL));

  self->request.device_id = gcv_primary_context_get_device_id (context);
  return GST_BUFFER_POOL (self);
}
