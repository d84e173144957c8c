/* The instruction sets of the CPU backend.
 *
 * A file named *_vector.c is compiled once for each, and names its functions with GCV_VECTOR(). */
#pragma once

#include "common/threads.h"

G_BEGIN_DECLS

/* The baseline is SSE2 on x86-64, and NEON on Arm. */
typedef enum {
  GCV_ISA_BASELINE,
  GCV_ISA_AVX2,
  GCV_ISA_AVX512,
} GcvIsa;

/* The best that this processor runs, and that GCV_ISA in the environment allows. */
GcvIsa gcv_isa (void);
const gchar *gcv_isa_name (GcvIsa isa);
/* For tests, in the place of GCV_ISA. */
void gcv_limit_isa (GcvIsa best);

/* In bytes. */
#define GCV_MAX_VECTOR_SIZE 64
static inline gint
gcv_vector_size (GcvIsa isa)
{
  return 16 << isa;
}

#define GCV_VECTOR(name) G_PASTE (name, GCV_ISA_SUFFIX)

#if GCV_HAVE_AVX
#define GCV_DECLARE_VECTOR(type, name, parameters) \
  type name##_baseline parameters, name##_avx2 parameters, name##_avx512 parameters
#define GCV_FOR_ISA(isa, name) \
  ((isa) == GCV_ISA_AVX512 ? name##_avx512 : (isa) == GCV_ISA_AVX2 ? name##_avx2 : name##_baseline)
#else
#define GCV_DECLARE_VECTOR(type, name, parameters) type name##_baseline parameters
#define GCV_FOR_ISA(isa, name) ((void) (isa), name##_baseline)
#endif

#define GCV_DECLARE_VECTOR_TASK(name) \
  GCV_DECLARE_VECTOR (void, name, (gconstpointer data, gint index, gint worker))

G_END_DECLS
