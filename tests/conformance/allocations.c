/* The linker's --wrap sends the library's calls here. Upstream's come through its loader. */
#define _GNU_SOURCE
#include "conformance/allocations.h"

static GMutex lock;
static Allocations total;
static gint until_failure = -1;
static Failure failed;
/* Those launched since a failure was asked for, if they count. */
static GHashTable *kernels;

Allocations
allocations_so_far (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return total;
}

void
allocations_fail_after (gint successes, gboolean loading_counts)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  until_failure = successes;
  failed = NONE_FAILED;
  kernels = loading_counts ? g_hash_table_new (NULL, NULL) : NULL;
}

Failure
allocations_recover (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  until_failure = -1;
  g_clear_pointer (&kernels, g_hash_table_unref);
  return failed;
}

static gboolean
may_allocate (gsize size, Failure failure)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (until_failure >= 0 && until_failure-- == 0) {
    failed = failure;
    return FALSE;
  }
  total.count++;
  total.bytes += size;
  return TRUE;
}

#define WRAP(Result, name, ...) \
  Result __real_##name (__VA_ARGS__); \
  Result __wrap_##name (__VA_ARGS__); \
  Result __wrap_##name (__VA_ARGS__)

WRAP (gpointer, g_try_malloc0, gsize size)
{
  return may_allocate (size, OURS_FAILED) ? __real_g_try_malloc0 (size) : NULL;
}

#if GCV_HAVE_CUDA
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <gmodule.h>

/* A real refusal, with whatever that leaves behind in the driver. */
#define TOO_MUCH ((gsize) 1 << 46)

static cudaError_t
count_live (cudaError_t status, gint change)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  total.live += status == cudaSuccess ? change : 0;
  return status;
}

WRAP (cudaError_t, cudaMalloc, gpointer *data, gsize size)
{
  return count_live (
      __real_cudaMalloc (data, may_allocate (size, OURS_FAILED) ? size : TOO_MUCH), 1);
}

WRAP (cudaError_t, cudaHostAlloc, gpointer *data, gsize size, guint flags)
{
  return may_allocate (size, OURS_FAILED) ? count_live (__real_cudaHostAlloc (data, size, flags), 1)
                                          : cudaErrorMemoryAllocation;
}

WRAP (cudaError_t, cudaFree, gpointer data)
{
  return count_live (__real_cudaFree (data), -1);
}

WRAP (cudaError_t, cudaFreeHost, gpointer data)
{
  return count_live (__real_cudaFreeHost (data), -1);
}

static gboolean
needs_loading (gconstpointer kernel)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return kernels && g_hash_table_add (kernels, (gpointer) kernel);
}

WRAP (cudaError_t, cudaLaunchKernelExC, const cudaLaunchConfig_t *config, gconstpointer kernel,
    gpointer *arguments)
{
  gpointer unused = NULL;

  if (needs_loading (kernel) && !may_allocate (0, OURS_FAILED))
    return __real_cudaMalloc (&unused, TOO_MUCH);
  return __real_cudaLaunchKernelExC (config, kernel, arguments);
}

/* The driver's results are numbered like the runtime's. */
static cudaError_t (*driver_alloc) (
    guint64 *data, gsize *pitch, gsize width, gsize rows, guint item);
static cudaError_t (*driver_free) (guint64 data);

static cudaError_t
pool_alloc (guint64 *data, gsize *pitch, gsize width, gsize rows, guint item)
{
  rows = may_allocate (width * rows, POOL_FAILED) ? rows : TOO_MUCH / width;
  return count_live (driver_alloc (data, pitch, width, rows, item), 1);
}

static cudaError_t
pool_free (guint64 data)
{
  return count_live (driver_free (data), -1);
}

/* Takes the place of GModule's own, with which upstream looks up the driver's functions. */
__attribute__ ((visibility ("default"))) gboolean
g_module_symbol (GModule *module, const gchar *symbol_name, gpointer *symbol)
{
  __typeof__ (g_module_symbol) *real = dlsym (RTLD_NEXT, "g_module_symbol");

  if (!real (module, symbol_name, symbol))
    return FALSE;
  if (g_str_equal (symbol_name, "cuMemAllocPitch_v2")) {
    driver_alloc = *symbol;
    *symbol = pool_alloc;
  } else if (g_str_equal (symbol_name, "cuMemFree_v2")) {
    driver_free = *symbol;
    *symbol = pool_free;
  }
  return TRUE;
}
#endif
