#include "common/trace.h"

/* Some distributions package NVTX apart from the compiler. */
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) 0
#define nvtxRangePop()
#endif

gint
gcv_trace_begin (const gchar *name)
{
  return nvtxRangePushA (name);
}

void
gcv_trace_end (const gint *range)
{
  nvtxRangePop ();
}
