#include "rig/correction.h"

#include <math.h>
#include <string.h>

#include "common/engine.h"
#include "common/trace.h"
#include "rig/correction_pixel.h"

/* Columns that a span reads, rounded up to whole vectors. */
#define SPAN_COLUMNS (GCV_CUBIC_SPAN + 8)

typedef struct {
  GCV_PIXEL_SIGNATURE ((*fold), GcvFoldArgs);
  GCV_PIXEL_SIGNATURE ((*resample), GcvResampleArgs);
} Functions;

static inline GcvCubicTaps
look_up (const GcvCubicTaps *phases, gint offset)
{
  GcvCubicTaps taps = phases[offset & (GCV_CUBIC_PHASES - 1)];

  taps.first += offset >> GCV_CUBIC_PHASE_BITS;
  return taps;
}

/* In loops that a compiler vectorises. Columns of 8-bit samples sum in 16 bits. */
#define DEFINE_RESAMPLE_SPAN(name, Sample, Sum) \
  static inline void name ( \
      const GcvResampleArgs *args, const GcvCubicTaps *phases, gint x, gint y) \
  { \
    const gint width = args->correction.width, height = args->correction.height; \
    const Sum white = (Sum) ((1 << args->bit_depth) - 1); \
    const GcvMapEntry offset = gcv_span_offset (args, x, y); \
    const GcvCubicTaps across = look_up (phases, offset.x), down = look_up (phases, offset.y); \
    const gint first = x + across.first; \
    Sample edges[4][SPAN_COLUMNS], span[GCV_CUBIC_SPAN]; \
    const Sample *rows[4]; \
    Sum columns[SPAN_COLUMNS]; \
    for (gint row = 0; row < 4; row++) { \
      const Sample *from \
          = GCV_ROW (const Sample, args->input, gcv_clamp (y + down.first + row, 0, height - 1)); \
      const gboolean is_inside = first >= 0 && first + SPAN_COLUMNS <= width; \
      for (gint i = 0; !is_inside && i < SPAN_COLUMNS; i++) \
        edges[row][i] = from[gcv_clamp (first + i, 0, width - 1)]; \
      rows[row] = is_inside ? from + first : edges[row]; \
    } \
    for (gint i = 0; i < SPAN_COLUMNS; i++) \
      columns[i] = (Sum) (down.weights[0] * rows[0][i] + down.weights[1] * rows[1][i] \
          + down.weights[2] * rows[2][i] + down.weights[3] * rows[3][i]); \
    for (gint i = 0; i < GCV_CUBIC_SPAN; i++) { \
      const Sum value = (Sum) gcv_cubic_round (across.weights[0] * columns[i] \
          + across.weights[1] * columns[i + 1] + across.weights[2] * columns[i + 2] \
          + across.weights[3] * columns[i + 3]); \
      const Sum positive = MAX (value, 0); \
      span[i] = (Sample) MIN (positive, white); \
    } \
    if (x + GCV_CUBIC_SPAN <= width) \
      memcpy (GCV_ROW (Sample, args->output, y) + x, span, sizeof span); \
    else \
      memcpy (GCV_ROW (Sample, args->output, y) + x, span, (width - x) * sizeof *span); \
  }
DEFINE_RESAMPLE_SPAN (resample_span_8, guint8, gint16)
DEFINE_RESAMPLE_SPAN (resample_span_16, guint16, gint32)

static GCV_PIXEL_SIGNATURE (resample_by_spans, GcvResampleArgs)
{
  const GcvResampleArgs own = *args;
  GcvCubicTaps phases[GCV_CUBIC_PHASES];

  for (gint i = 0; i < GCV_CUBIC_PHASES; i++)
    phases[i] = gcv_cubic_taps (i);
  for (gint y = 0; y < height; y++)
    for (gint x = 0; x < own.correction.width; x += GCV_CUBIC_SPAN)
      if (own.bit_depth > 8)
        resample_span_16 (&own, phases, x, y);
      else
        resample_span_8 (&own, phases, x, y);
  return TRUE;
}

static const Functions reference_functions = { gcv_fold_pixel_loop, gcv_resample_run_loop };
static const Functions cpu_functions = { gcv_fold_pixel_loop, resample_by_spans };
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
