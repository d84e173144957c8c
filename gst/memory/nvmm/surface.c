#include "memory/nvmm/surface.h"

#include <dlfcn.h>

/* DeepStream's libraries have the plain name, and JetPack's a version too. */
static gpointer
find (const gchar *library_name, const gchar *function)
{
  g_autofree gchar *versioned = g_strconcat (library_name, ".1.0.0", NULL);
  gpointer library = dlopen (library_name, RTLD_LAZY);

  if (!library)
    library = dlopen (versioned, RTLD_LAZY);
  return library ? dlsym (library, function) : NULL;
}

static gpointer
load (gpointer table)
{
  *(GcvSurfaceLibrary *) table = (GcvSurfaceLibrary){
    .new_pool = find ("libnvdsbufferpool.so", "gst_nvds_buffer_pool_new"),
    .map_egl_image = find ("libnvbufsurface.so", "NvBufSurfaceMapEglImage"),
    .unmap_egl_image = find ("libnvbufsurface.so", "NvBufSurfaceUnMapEglImage"),
  };
  return table;
}

GcvSurfaceLibrary *
gcv_surface_library_get (void)
{
  static GOnce once = G_ONCE_INIT;
  static GcvSurfaceLibrary library;

  return g_once (&once, load, &library);
}
