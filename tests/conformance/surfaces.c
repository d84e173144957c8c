#include "conformance/surfaces.h"

#include "common/device.h"
#include "common/driver.h"
#include "memory/context.h"
#include "support/samples.h"
#include "support/testing.h"

typedef struct {
  GcvSurface surface;
  GcvSurfaceFrame frame;
  GcvContext context;
  guint8 *pixels;
} Surface;

static gint egl_objects;

gint
surfaces_count_egl_objects (void)
{
  return g_atomic_int_get (&egl_objects);
}

static gint
map_egl_image (GcvSurface *surface, gint index)
{
  g_assert_null (surface->frames->egl_image);
  surface->frames->egl_image = surface;
  g_atomic_int_inc (&egl_objects);
  return 0;
}

static gint
unmap_egl_image (GcvSurface *surface, gint index)
{
  g_assert_nonnull (surface->frames->egl_image);
  g_atomic_int_add (&egl_objects, -1);
  return 0;
}

static gint
register_egl_image (gpointer *resource, gpointer image, guint flags)
{
  *resource = image;
  g_atomic_int_inc (&egl_objects);
  return 0;
}

static gint
get_egl_frame (GcvEglFrame *frame, gpointer resource, guint index, guint level)
{
  const Surface *self = resource;

  *frame = (GcvEglFrame){ .n_planes = self->frame.planes.count, .is_pitch_linear = TRUE };
  for (guint i = 0; i < frame->n_planes; i++)
    frame->planes[i] = self->pixels + self->frame.planes.offset[i];
  return 0;
}

static gint
unregister_resource (gpointer resource)
{
  g_assert_nonnull (((Surface *) resource)->frame.egl_image);
  g_atomic_int_add (&egl_objects, -1);
  return 0;
}

static void
stand_in_for_egl (void)
{
  gcv_surface_library_get ()->map_egl_image = map_egl_image;
  gcv_surface_library_get ()->unmap_egl_image = unmap_egl_image;
  gcv_driver_get ()->register_egl_image = register_egl_image;
  gcv_driver_get ()->get_egl_frame = get_egl_frame;
  gcv_driver_get ()->unregister_resource = unregister_resource;
}

static void
free_surface (gpointer data)
{
  Surface *self = data;

  assert_ok (gcv_context_push (self->context, &error));
  (self->context.handle ? gcv_device_free : g_free) (self->pixels);
  gcv_context_pop (self->context);
  gst_clear_object (&self->context.owner);
  g_free (self);
}

static void
copy_planes (Surface *self, const GstVideoFrame *from)
{
  g_autoptr (GByteArray) pixels = g_byte_array_new ();
  const guint8 padding[32] = { 0xaa };

  self->frame.planes.count = GST_VIDEO_FRAME_N_PLANES (from);
  for (guint i = 0; i < self->frame.planes.count; i++) {
    const gsize stride = GST_VIDEO_FRAME_PLANE_STRIDE (from, i);

    self->frame.planes.offset[i] = pixels->len;
    self->frame.planes.pitch[i] = stride + sizeof padding;
    self->frame.planes.height[i] = GST_VIDEO_FRAME_COMP_HEIGHT (from, i);
    for (guint y = 0; y < self->frame.planes.height[i]; y++) {
      g_byte_array_append (pixels, (guint8 *) from->data[i] + y * stride, stride);
      g_byte_array_append (pixels, padding, sizeof padding);
    }
  }
  self->frame.size = pixels->len;
  self->pixels = g_byte_array_steal (pixels, NULL);
}

static void
move_to_device (Surface *self)
{
  g_autofree guint8 *host = self->pixels;

  assert_ok (gcv_primary_contexts.ensure (NULL, 0, &self->context, &error)
      && gcv_context_push (self->context, &error)
      && (self->pixels = gcv_device_alloc (self->frame.size, &error))
      && gcv_stream_copy (NULL, self->pixels, host, self->frame.size, &error)
      && gcv_stream_wait (NULL, &error));
  gcv_context_pop (self->context);
}

GstSample *
sample_to_surface (GstSample *sample, GcvSurfaceMemory memory)
{
  g_autoptr (GstCaps) caps = gst_caps_copy (gst_sample_get_caps (sample));
  GstVideoInfo info = sample_info (sample);
  Surface *self = g_new0 (Surface, 1);
  GstVideoFrame frame;

  self->surface
      = (GcvSurface){ .batch_size = 1, .n_filled = 1, .memory = memory, .frames = &self->frame };
  self->frame.width = info.width;
  self->frame.height = info.height;
  g_assert_true (gst_video_frame_map (&frame, &info, gst_sample_get_buffer (sample), GST_MAP_READ));
  copy_planes (self, &frame);
  gst_video_frame_unmap (&frame);
  if (memory != GCV_SURFACE_SYSTEM)
    move_to_device (self);
  if (memory == GCV_SURFACE_ARRAY)
    stand_in_for_egl ();
  else
    self->frame.data = self->pixels;

  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped_full (
      0, self, sizeof self->surface, 0, sizeof self->surface, self, free_surface);
  gst_caps_set_features (caps, 0, gst_caps_features_from_string ("memory:NVMM"));
  return gst_sample_new (buffer, caps, NULL, NULL);
}

GcvSurface *
sample_peek_surface (GstSample *sample)
{
  GstMapInfo map;

  g_assert_true (gst_buffer_map (gst_sample_get_buffer (sample), &map, GST_MAP_READ));
  GcvSurface *surface = (GcvSurface *) map.data;
  gst_buffer_unmap (gst_sample_get_buffer (sample), &map);
  return surface;
}
