#include "memory/nvmm/surface.h"

#include <dlfcn.h>

static gpointer
load (gpointer table)
{
  /* DeepStream's has the first name, and JetPack's the second. */
  gpointer library = dlopen ("libnvbufsurface.so", RTLD_LAZY);

  if (!library)
    library = dlopen ("libnvbufsurface.so.1.0.0", RTLD_LAZY);
  if (library)
    *(GcvSurfaceLibrary *) table = (GcvSurfaceLibrary){
      .create = dlsym (library, "NvBufSurfaceCreate"),
      .destroy = dlsym (library, "NvBufSurfaceDestroy"),
      .map_egl_image = dlsym (library, "NvBufSurfaceMapEglImage"),
      .unmap_egl_image = dlsym (library, "NvBufSurfaceUnMapEglImage"),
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
