/* System memory: anybody's on the host, and that of our allocator, which may be on a device too. */
#include <gst/video/video.h>

#include "memory/allocator.h"
#include "memory/kind.h"

static gboolean
holds (GstMemory *memory)
{
  return GCV_IS_ALLOCATOR (memory->allocator);
}

static GcvContext
get_context (GstMemory *memory)
{
  return holds (memory) ? gcv_allocator_get_context (GCV_ALLOCATOR (memory->allocator))
                        : (GcvContext){ 0 };
}

static GstBufferPool *
new_pool (GcvContext context)
{
  return gst_video_buffer_pool_new ();
}

const GcvMemoryKind gcv_system_memory = {
  .feature = GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY,
  .formats = "GRAY8, GRAY16_LE, GRAY16_BE, " GCV_COLOR_FORMATS ", xRGB, xBGR, NV16, YVYU",
  .holds = holds,
  .get_context = get_context,
  .map = gcv_memory_map,
  .new_pool = new_pool,
};
