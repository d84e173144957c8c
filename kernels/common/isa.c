#include "common/isa.h"

static const gchar *const names[] = { "baseline", "avx2", "avx512" };

/* Negative until the environment has been read. */
static gint limit = -1;

const gchar *
gcv_isa_name (GcvIsa isa)
{
  return names[isa];
}

/* These are the features that meson.build enables. */
static GcvIsa
best_supported (void)
{
#if GCV_HAVE_AVX
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("bmi2")
      && __builtin_cpu_supports ("popcnt"))
    return __builtin_cpu_supports ("avx512bw") && __builtin_cpu_supports ("avx512vl")
        ? GCV_ISA_AVX512
        : GCV_ISA_AVX2;
#endif
  return GCV_ISA_BASELINE;
}

static GcvIsa
read_limit (void)
{
  const gchar *name = g_getenv ("GCV_ISA");

  for (GcvIsa isa = 0; isa < G_N_ELEMENTS (names); isa++)
    if (g_strcmp0 (name, names[isa]) == 0)
      return isa;
  if (name && *name)
    g_message ("GCV_ISA=%s is ignored: it must be baseline, avx2 or avx512", name);
  return GCV_ISA_AVX512;
}

void
gcv_limit_isa (GcvIsa best)
{
  g_atomic_int_set (&limit, MIN (best, best_supported ()));
}

GcvIsa
gcv_isa (void)
{
  if (g_atomic_int_get (&limit) < 0)
    gcv_limit_isa (read_limit ());
  return g_atomic_int_get (&limit);
}
