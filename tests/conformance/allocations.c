/* The linker's --wrap sends the library's calls here. */
#include "conformance/allocations.h"

static GMutex lock;
static Allocations total;
static gint until_failure = -1;
static gboolean failed;

Allocations
allocations_so_far (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return total;
}

void
allocations_fail_after (gint successes)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  until_failure = successes;
  failed = FALSE;
}

gboolean
allocations_recover (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  until_failure = -1;
  return failed;
}

static gboolean
may_allocate (gsize size)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (until_failure >= 0 && until_failure-- == 0) {
    failed = TRUE;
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
  return may_allocate (size) ? __real_g_try_malloc0 (size) : NULL;
}

#if GCV_HAVE_CUDA
#include <cuda_runtime_api.h>

static cudaError_t
count_live (cudaError_t status, gint change)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  total.live += status == cudaSuccess ? change : 0;
  return status;
}

WRAP (cudaError_t, cudaMalloc, gpointer *data, gsize size)
{
  /* A real refusal, with whatever that leaves behind in the runtime. */
  return count_live (__real_cudaMalloc (data, may_allocate (size) ? size : (gsize) 1 << 46), 1);
}

WRAP (cudaError_t, cudaHostAlloc, gpointer *data, gsize size, guint flags)
{
  return may_allocate (size) ? count_live (__real_cudaHostAlloc (data, size, flags), 1)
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
#endif
