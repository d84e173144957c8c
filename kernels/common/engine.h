/* What all engines do alike.
 *
 * An engine has a table of functions for each implementation, and chooses one when it is made.
 * Its entry points check their arguments and call through that table. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

static inline gconstpointer
gcv_choose_functions (
    GcvBackend backend, gconstpointer cuda, gconstpointer cpu, gconstpointer reference)
{
  if (backend == GCV_BACKEND_CUDA)
    return cuda;
  return backend == GCV_BACKEND_CPU ? cpu : reference;
}

/* The table for @backend. A build without CUDA need not define the one named as @cuda. */
#if GCV_HAVE_CUDA
#define GCV_CHOOSE_FUNCTIONS(backend, cuda, cpu, reference) \
  gcv_choose_functions (backend, &(cuda), &(cpu), &(reference))
#else
#define GCV_CHOOSE_FUNCTIONS(backend, cuda, cpu, reference) \
  gcv_choose_functions (backend, NULL, &(cpu), &(reference))
#endif

G_END_DECLS
