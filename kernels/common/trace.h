/* Named ranges for the timeline of Nsight Systems. Without a profiler they do nothing. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/* GCV_TRACE (name) opens an NVTX range until the end of its scope. */
#if GCV_HAVE_CUDA
#define GCV_TRACE(name) \
  G_GNUC_UNUSED __attribute__ ((cleanup (gcv_trace_end))) const gint G_PASTE ( \
      gcv_range_, __LINE__) \
      = gcv_trace_begin (name)
#else
#define GCV_TRACE(name) (void) (name)
#endif

gint gcv_trace_begin (const gchar *name);
void gcv_trace_end (const gint *range);

G_END_DECLS
