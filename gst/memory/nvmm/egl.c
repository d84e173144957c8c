#include "memory/nvmm/egl.h"

#include "common/check.h"
#include "common/driver.h"

/* A surface has room for one image, which elements behind a tee need at the same time. So each
 * image that we made is listed once for each user. One that its producer made is left alone. */
G_LOCK_DEFINE_STATIC (images);
static GSList *images;

static gpointer
ref_image (GcvSurface *surface)
{
  const GcvSurfaceLibrary *library = gcv_surface_library_get ();
  GcvSurfaceFrame *frame = surface->frames;

  G_LOCK (images);
  if (frame->egl_image ? g_slist_find (images, frame) != NULL
                       : library->map_egl_image && library->map_egl_image (surface, 0) == 0)
    images = g_slist_prepend (images, frame);
  gpointer image = frame->egl_image;
  G_UNLOCK (images);
  return image;
}

static void
unref_image (GcvSurface *surface)
{
  G_LOCK (images);
  if (g_slist_find (images, surface->frames)) {
    images = g_slist_remove (images, surface->frames);
    if (!g_slist_find (images, surface->frames)) {
      gcv_surface_library_get ()->unmap_egl_image (surface, 0);
      surface->frames->egl_image = NULL;
    }
  }
  G_UNLOCK (images);
}

void
gcv_egl_unregister (GcvSurface *surface, gpointer resource)
{
  if (resource)
    gcv_driver_get ()->unregister_resource (resource);
  unref_image (surface);
}

gpointer
gcv_egl_register (GcvSurface *surface, guint8 *planes[GCV_SURFACE_PLANES], GError **error)
{
  const GcvDriver *driver = gcv_driver_get ();
  gpointer image = ref_image (surface), resource = NULL;
  GcvEglFrame frame;

  if (!image || !driver->register_egl_image) {
    gcv_fail (error, GCV_ERROR_INPUT,
        "The NVMM surface has no EGL image. Over SSH, unset DISPLAY; or ask nvvidconv for "
        "video/x-raw in system memory");
  } else if (driver->register_egl_image (&resource, image, 0) != 0
      || driver->get_egl_frame (&frame, resource, 0, 0) != 0 || !frame.is_pitch_linear
      || frame.n_planes != surface->frames->planes.count) {
    gcv_fail (error, GCV_ERROR_CUDA,
        "CUDA cannot address the NVMM surface's EGL image. Ask nvvidconv for format=RGBA, or for "
        "video/x-raw in system memory");
  } else {
    memcpy (planes, frame.planes, sizeof frame.planes);
    return resource;
  }
  gcv_egl_unregister (surface, resource);
  return NULL;
}
