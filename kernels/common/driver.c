#include "common/driver.h"

#include <dlfcn.h>

static gpointer
load (gpointer table)
{
  gpointer library = dlopen ("libcuda.so.1", RTLD_LAZY);

  if (library)
    *(GcvDriver *) table = (GcvDriver){
      .init = dlsym (library, "cuInit"),
      .get_device = dlsym (library, "cuDeviceGet"),
      .retain_primary = dlsym (library, "cuDevicePrimaryCtxRetain"),
      .release_primary = dlsym (library, "cuDevicePrimaryCtxRelease_v2"),
      .push_context = dlsym (library, "cuCtxPushCurrent_v2"),
      .pop_context = dlsym (library, "cuCtxPopCurrent_v2"),
      .get_context = dlsym (library, "cuCtxGetCurrent"),
      .get_resource = dlsym (library, "cuCtxGetDevResource"),
      .register_egl_image = dlsym (library, "cuGraphicsEGLRegisterImage"),
      .get_egl_frame = dlsym (library, "cuGraphicsResourceGetMappedEglFrame"),
      .unregister_resource = dlsym (library, "cuGraphicsUnregisterResource"),
    };
  return table;
}

GcvDriver *
gcv_driver_get (void)
{
  static GOnce once = G_ONCE_INIT;
  static GcvDriver driver;

  return g_once (&once, load, &driver);
}
