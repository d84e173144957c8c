/* Preloaded, this confines a process to GCV_TEST_SMS of the GPU's multiprocessors. A green context
 * takes the place of each one that GStreamer makes, and of the tests' own. */
#define _GNU_SOURCE
#include <cuda.h>
#include <dlfcn.h>
#include <errno.h>
#include <gmodule.h>

#define DRIVER(name) \
  ((__typeof__ (name) *) dlsym (dlopen ("libcuda.so.1", RTLD_LAZY), G_STRINGIFY (name)))
#define CHECK(name, ...) g_assert_cmpint (DRIVER (name) (__VA_ARGS__), ==, CUDA_SUCCESS)

static CUresult
create_context (CUcontext *context, guint flags, CUdevice device)
{
  const guint wanted = g_ascii_strtoull (g_getenv ("GCV_TEST_SMS"), NULL, 10);
  CUdevResource whole, part;
  CUdevResourceDesc description = NULL;
  CUgreenCtx green = NULL;
  guint parts = 1;

  CHECK (cuDeviceGetDevResource, device, &whole, CU_DEV_RESOURCE_TYPE_SM);
  CHECK (cuDevSmResourceSplitByCount, &part, &parts, &whole, NULL, 0, wanted);
  g_assert_cmpuint (part.sm.smCount, ==, wanted);
  CHECK (cuDevResourceGenerateDesc, &description, &part, 1);
  CHECK (cuGreenCtxCreate, &green, description, device, CU_GREEN_CTX_DEFAULT_STREAM);
  CHECK (cuCtxFromGreenCtx, context, green);
  return DRIVER (cuCtxPushCurrent) (*context);
}

/* Destroying one makes the runtime refuse calls in the others, so they are kept to the end. */
static CUresult
destroy_context (CUcontext context)
{
  return CUDA_SUCCESS;
}

/* GStreamer looks up the driver's functions with this. */
gboolean
g_module_symbol (GModule *module, const gchar *symbol_name, gpointer *symbol)
{
  __typeof__ (g_module_symbol) *real = dlsym (RTLD_NEXT, "g_module_symbol");

  if (!real (module, symbol_name, symbol))
    return FALSE;
  if (g_str_equal (symbol_name, "cuCtxCreate_v2"))
    *symbol = create_context;
  else if (g_str_equal (symbol_name, "cuCtxDestroy_v2"))
    *symbol = destroy_context;
  return TRUE;
}

__attribute__ ((constructor)) static void
confine_main_thread (void)
{
  CUcontext context = NULL;

  if (g_str_has_prefix (program_invocation_short_name, "test-")
      || g_str_equal (program_invocation_short_name, "bench")) {
    CHECK (cuInit, 0);
    create_context (&context, 0, 0);
  }
}
