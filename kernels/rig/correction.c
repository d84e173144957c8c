#include "rig/correction.h"

#include <math.h>

#include "common/engine.h"
#include "common/trace.h"
#include "rig/cpu.h"

typedef struct {
  GCV_PIXEL_SIGNATURE ((*fold), GcvFoldArgs);
  GCV_PIXEL_SIGNATURE ((*resample), GcvResampleArgs);
} Functions;

static const Functions reference_functions = { gcv_fold_pixel_loop, gcv_resample_run_loop };
static const Functions cpu_functions = { gcv_fold_pixel_threads, gcv_resample_row_threads };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { gcv_fold_pixel_launch, gcv_resample_run_launch };
#endif

static const Functions *
functions_for (GcvBackend backend)
{
  return GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
}

gboolean
gcv_correction_is_none (const GcvCorrection *c)
{
  return c->shift == 0 && c->roll == 0 && c->scale == 0 && c->keystone_x == 0 && c->keystone_y == 0;
}

GcvFixedCorrection
gcv_correction_to_fixed (const GcvCorrection *c, gint width, gint height)
{
  const gdouble one = ldexp (1, GCV_CORRECTION_BITS);

  return (GcvFixedCorrection){ llrint (c->shift * one), llrint (c->roll * one / 2),
    llrint (c->scale * one / 2), llrint (c->keystone_x * one / 4), llrint (c->keystone_y * one / 4),
    width, height };
}

gboolean
gcv_correction_fold (GcvBackend backend, const GcvCorrection *correction, const GcvMapEntry *map,
    GcvMapEntry *folded, gint width, gint height, GcvStream stream, GError **error)
{
  GCV_TRACE ("fold correction");
  const GcvFoldArgs args = { gcv_correction_to_fixed (correction, width, height), map, folded };

  return functions_for (backend)->fold (&args, width, height, stream, error);
}

gboolean
gcv_correction_resample (GcvBackend backend, const GcvCorrection *correction, gint bit_depth,
    GcvPlane input, GcvPlane output, gint width, gint height, GcvStream stream, GError **error)
{
  GCV_TRACE ("correct");
  const GcvResampleArgs args
      = { gcv_correction_to_fixed (correction, width, height), bit_depth, input, output };

  return functions_for (backend)->resample (
      &args, gcv_div_up (width, GCV_CUBIC_RUN), height, stream, error);
}
