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

/* Defines replace_engine (engine, fresh), which moves a new engine into an old one's place. If
 * @fresh is NULL, because it could not be made, the old one is untouched and the result is FALSE.
 * So an engine must hold no pointer to itself. */
#define GCV_DEFINE_REPLACE_ENGINE(Type, free_engine) \
  static gboolean replace_engine (Type *engine, Type *fresh) \
  { \
    if (!fresh) \
      return FALSE; \
    const Type old = *engine; \
    *engine = *fresh; \
    *fresh = old; \
    free_engine (fresh); \
    return TRUE; \
  }

G_END_DECLS
