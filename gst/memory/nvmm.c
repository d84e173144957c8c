/* NVMM, the memory of NVIDIA's own elements. A buffer holds a description of its surface, so it is
 * opened into one whose memories are the surface's planes. */
#include <gcv/metas.h>

#include "common/check.h"
#include "common/device.h"
#include "memory/allocator.h"
#include "memory/kind.h"
#include "memory/nvmm/egl.h"
#include "memory/nvmm/pool.h"

/* The planes share it, and the last one closes it. */
typedef struct {
  GstMapInfo map;
  /* Where the planes are. It holds a reference to the owner. */
  GcvContext context;
  gpointer egl_resource;
  guint8 *planes[GCV_SURFACE_PLANES];
} OpenSurface;

static G_DEFINE_QUARK (GcvOpenSurface, open_surface);

static void
close_surface (gpointer data)
{
  OpenSurface *self = data;

  if (self->egl_resource && gcv_context_push (self->context, NULL)) {
    gcv_egl_unregister ((GcvSurface *) self->map.data, self->egl_resource);
    gcv_context_pop (self->context);
  }
  gst_clear_object (&self->context.owner);
  if (self->map.memory)
    gst_memory_unmap (self->map.memory, &self->map);
}

static void
release_surface (gpointer self)
{
  g_atomic_rc_box_release_full (self, close_surface);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (OpenSurface, release_surface)

static gboolean
check_surface (const GstMapInfo *map, const GstVideoInfo *info, GError **error)
{
  const GcvSurface *surface = (const GcvSurface *) map->data;

  /* A picture under the wrong caps is larger than any version's description. */
  if (map->size < offsetof (GcvSurface, reserved) || map->size > 2 * sizeof *surface
      || !surface->frames)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "The caps say NVMM, but the buffer's %zu bytes are no NvBufSurface. Put nvvidconv or "
        "nvvideoconvert upstream",
        map->size);
  if (surface->n_filled > 1)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "The NVMM buffer is a batch of %u frames. Put this element before nvstreammux, or after "
        "nvstreamdemux",
        surface->n_filled);
  if (surface->frames->is_block_linear || surface->memory == GCV_SURFACE_HANDLE
      || surface->memory > GCV_SURFACE_SYSTEM)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "The NVMM surface is block-linear, or of another kind that CUDA cannot address by rows. "
        "Put nvvidconv bl-output=false upstream, and ask it for another format such as RGBA");
  if (surface->frames->planes.count != GST_VIDEO_INFO_N_PLANES (info))
    return gcv_fail (error, GCV_ERROR_INPUT, "The NVMM surface has %u planes, which is not %s",
        surface->frames->planes.count, GST_VIDEO_INFO_NAME (info));
  return TRUE;
}

static gboolean
find_planes (OpenSurface *self, GcvContext wanted, GError **error)
{
  GcvSurface *surface = (GcvSurface *) self->map.data;
  const GcvSurfaceFrame *frame = surface->frames;
  const gboolean is_array = surface->memory == GCV_SURFACE_ARRAY
      || (surface->memory == GCV_SURFACE_DEFAULT && !frame->data);

  self->context.source = &gcv_primary_contexts;
  /* An EGL image can be brought into any context. */
  if (is_array && wanted.handle) {
    self->context = wanted;
    gst_object_ref (wanted.owner);
  } else if (surface->memory != GCV_SURFACE_SYSTEM
      && !gcv_primary_contexts.ensure (NULL, (gint) surface->device_id, &self->context, error)) {
    return FALSE;
  }

  if (!is_array) {
    for (guint i = 0; i < frame->planes.count; i++)
      self->planes[i] = frame->data + frame->planes.offset[i];
  } else if (gcv_context_push (self->context, error)) {
    self->egl_resource = gcv_egl_register (surface, self->planes, error);
    gcv_context_pop (self->context);
  }
  return !is_array || self->egl_resource;
}

static GstMemory *
wrap_plane (OpenSurface *self, guint index, gsize size)
{
  GstMemory *memory = gst_memory_new_wrapped (
      0, self->planes[index], size, 0, size, g_atomic_rc_box_acquire (self), release_surface);

  if (self->context.handle)
    gst_mini_object_set_qdata (GST_MINI_OBJECT (memory), open_surface_quark (), self, NULL);
  return memory;
}

static GstMemory *
download_plane (const OpenSurface *self, guint index, gsize size, GError **error)
{
  g_autoptr (GstMemory) memory = gcv_allocator_alloc (NULL, size, error);
  GstMapInfo map;

  if (!memory || !gcv_context_push (self->context, error))
    return NULL;
  gst_memory_map (memory, &map, GST_MAP_WRITE);
  const gboolean copied = gcv_stream_copy (NULL, map.data, self->planes[index], size, error)
      && gcv_stream_wait (NULL, error);
  gst_memory_unmap (memory, &map);
  gcv_context_pop (self->context);
  return copied ? g_steal_pointer (&memory) : NULL;
}

static GstBuffer *
open_buffer (GstBuffer *buffer, const GstVideoInfo *info, GcvContext wanted, GError **error)
{
  g_autoptr (OpenSurface) self = g_atomic_rc_box_new0 (OpenSurface);
  g_autoptr (GstBuffer) planes = gst_buffer_new ();
  gsize offsets[GST_VIDEO_MAX_PLANES] = { 0 };
  gint strides[GST_VIDEO_MAX_PLANES] = { 0 };

  if (gst_buffer_n_memory (buffer) > 0)
    gst_memory_map (gst_buffer_peek_memory (buffer, 0), &self->map, GST_MAP_READ);
  if (!check_surface (&self->map, info, error) || !find_planes (self, wanted, error))
    return NULL;

  GcvSurface *surface = (GcvSurface *) self->map.data;
  const GcvSurfaceFrame *frame = surface->frames;

  /* One that comes fresh from a pool is about to be filled. */
  if (surface->n_filled == 0)
    surface->n_filled = 1;
  for (guint i = 0; i < frame->planes.count; i++) {
    const gsize size = (gsize) frame->planes.pitch[i] * frame->planes.height[i];
    GstMemory *plane = self->context.handle && !wanted.handle
        ? download_plane (self, i, size, error)
        : wrap_plane (self, i, size);
    if (!plane)
      return NULL;
    offsets[i] = gst_buffer_get_size (planes);
    strides[i] = (gint) frame->planes.pitch[i];
    gst_buffer_append_memory (planes, plane);
  }
  gst_buffer_add_video_meta_full (planes, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT (info),
      frame->width, frame->height, frame->planes.count, offsets, strides);
  return g_steal_pointer (&planes);
}

static gboolean
holds (GstMemory *memory)
{
  return gst_mini_object_get_qdata (GST_MINI_OBJECT (memory), open_surface_quark ()) != NULL;
}

static GcvContext
get_context (GstMemory *memory)
{
  const OpenSurface *surface
      = gst_mini_object_get_qdata (GST_MINI_OBJECT (memory), open_surface_quark ());

  return surface->context;
}

/* NVIDIA's elements finish their work before they push. */
static gboolean
map (GstMemory *memory, GstMapInfo *info, GstMapFlags flags, GcvStream stream, GError **error)
{
  return gst_memory_map (memory, info, flags);
}

/* Downstream's pool may give block-linear surfaces. */
static gboolean
accepts_pool (GstBufferPool *pool, GcvContext context)
{
  return FALSE;
}

const GcvMemoryKind gcv_nvmm_memory = {
  .feature = "memory:NVMM",
  .formats = "NV12, I420, P010_10LE, YUY2, UYVY, RGBA, BGRx, RGB, BGR, GRAY8, GRAY16_LE",
  .contexts = &gcv_primary_contexts,
  .open = open_buffer,
  .holds = holds,
  .get_context = get_context,
  .map = map,
  .can_allocate = gcv_nvmm_can_allocate,
  .new_pool = gcv_nvmm_pool_new,
  .configure_pool = gcv_nvmm_pool_configure,
  .accepts_pool = accepts_pool,
};
