#define _GNU_SOURCE
#include "kernels/variants.h"

#include <sched.h>

#include "common/isa.h"
#include "support/testing.h"

typedef struct {
  void (*test) (GcvBackend backend);
  GcvIsa isa;
} Variant;

#if GCV_HAVE_AVX
#define N_ISAS (GCV_ISA_AVX512 + 1)
#else
#define N_ISAS 1
#endif

static GcvIsa outer_isa;
static gint outer_limit;

/* So that every machine tests a pool of several threads. */
int __wrap_sched_getaffinity (pid_t process, size_t size, cpu_set_t *allowed);

int
__wrap_sched_getaffinity (pid_t process, size_t size, cpu_set_t *allowed)
{
  CPU_ZERO (allowed);
  for (gint core = 0; core < TESTED_CORES; core++)
    CPU_SET (core, allowed);
  return 0;
}

static void
run_on_isa (gconstpointer data)
{
  static const gint limits[] = { 0, 2, 3 };
  const Variant *variant = data;
  const GcvIsa usual = gcv_isa ();

  gcv_limit_isa (variant->isa);
  if (gcv_isa () == variant->isa) {
    gcv_limit_threads (limits[variant->isa]);
    share_cases (variant->isa, N_ISAS);
    variant->test (GCV_BACKEND_CPU);
    share_cases (0, 1);
    gcv_limit_threads (0);
  } else {
    g_test_skip ("The processor lacks these instructions");
  }
  gcv_limit_isa (usual);
}

void
add_for_variants (const gchar *path, void (*test) (GcvBackend backend))
{
  for (GcvIsa isa = 0; isa < N_ISAS; isa++) {
    g_autofree gchar *name = g_strconcat (path, "/cpu-", gcv_isa_name (isa), NULL);

    g_test_add_data_func_full (
        name, g_memdup2 (&(Variant){ test, isa }, sizeof (Variant)), run_on_isa, g_free);
  }
  add_for_cuda (path, test);
}

void
begin_plainest_variant (void)
{
  outer_isa = gcv_isa ();
  outer_limit = gcv_limit_threads (1);
  gcv_limit_isa (GCV_ISA_BASELINE);
}

void
end_plainest_variant (void)
{
  gcv_limit_threads (outer_limit);
  gcv_limit_isa (outer_isa);
}
