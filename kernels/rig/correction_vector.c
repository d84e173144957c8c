/* The resampling of correction_pixel.h, a span at a time. */
#include <string.h>

#include "rig/cpu.h"

/* Columns that a span reads, rounded up to whole vectors. */
#define SPAN_COLUMNS (GCV_CUBIC_SPAN + 8)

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

static const GcvCubicTaps *
get_phases (void)
{
  static GcvCubicTaps phases[GCV_CUBIC_PHASES];
  static gsize is_filled;

  if (g_once_init_enter (&is_filled)) {
    for (gint i = 0; i < GCV_CUBIC_PHASES; i++)
      phases[i] = gcv_cubic_taps (i);
    g_once_init_leave (&is_filled, TRUE);
  }
  return phases;
}

GCV_ROW_SIGNATURE (gcv_resample_row)
{
  const GcvResampleArgs args = *(const GcvResampleArgs *) data;
  const GcvCubicTaps *phases = get_phases ();

  for (gint x = 0; x < args.correction.width; x += GCV_CUBIC_SPAN)
    if (args.bit_depth > 8)
      resample_span_16 (&args, phases, x, y);
    else
      resample_span_8 (&args, phases, x, y);
}
