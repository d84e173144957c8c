#include "memory/context.h"

#include <dlfcn.h>

#include "common/check.h"

/* The runtime has no such calls, and linking the driver would make the plugin need one. */
static gint (*push_current) (gpointer context);
static gint (*pop_current) (gpointer *context);

static gpointer
load_driver (gpointer unused)
{
  gpointer driver = dlopen ("libcuda.so.1", RTLD_LAZY);

  if (driver) {
    push_current = dlsym (driver, "cuCtxPushCurrent_v2");
    pop_current = dlsym (driver, "cuCtxPopCurrent_v2");
  }
  return driver;
}

gboolean
gcv_context_push (GcvContext context, GError **error)
{
  static GOnce once = G_ONCE_INIT;

  return !context.handle
      || (g_once (&once, load_driver, NULL) && push_current (context.handle) == 0)
      || gcv_fail (error, GCV_ERROR_CUDA, "Could not make the CUDA context current");
}

void
gcv_context_pop (GcvContext context)
{
  if (context.handle)
    pop_current (NULL);
}
