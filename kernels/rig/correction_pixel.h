/* The functions of correction.h, a pixel at a time. */
#pragma once

#include "common/for_each.h"
#include "rig/correction.h"

typedef struct {
  GcvFixedCorrection correction;
  const GcvMapEntry *map;
  GcvMapEntry *folded;
} GcvFoldArgs;

GCV_INLINE GcvMapEntry
gcv_map_entry_between (GcvMapEntry a, GcvMapEntry b, gint weight)
{
  const GcvMapEntry outside = { GCV_MAP_OUTSIDE, GCV_MAP_OUTSIDE };

  if (weight == 0)
    return a;
  if (a.x == GCV_MAP_OUTSIDE || b.x == GCV_MAP_OUTSIDE)
    return outside;
  a.x += ((b.x - a.x) * weight + GCV_MAP_SCALE / 2) >> GCV_MAP_BITS;
  a.y += ((b.y - a.y) * weight + GCV_MAP_SCALE / 2) >> GCV_MAP_BITS;
  return a;
}

GCV_INLINE void
gcv_fold_pixel (const GcvFoldArgs *args, gint x, gint y)
{
  const gint width = args->correction.width, height = args->correction.height;
  GcvMapEntry at = gcv_correction_offset (&args->correction, 2 * x, y, GCV_MAP_BITS);

  at.x = gcv_clamp (at.x + x * GCV_MAP_SCALE, 0, (width - 1) * GCV_MAP_SCALE);
  at.y = gcv_clamp (at.y + y * GCV_MAP_SCALE, 0, (height - 1) * GCV_MAP_SCALE);
  if (args->map) {
    const gint weight_x = at.x & (GCV_MAP_SCALE - 1), weight_y = at.y & (GCV_MAP_SCALE - 1);
    const GcvMapEntry *upper = &args->map[(at.y >> GCV_MAP_BITS) * width + (at.x >> GCV_MAP_BITS)];
    const GcvMapEntry *lower = weight_y > 0 ? upper + width : upper;

    at = gcv_map_entry_between (gcv_map_entry_between (upper[0], upper[weight_x > 0], weight_x),
        gcv_map_entry_between (lower[0], lower[weight_x > 0], weight_x), weight_y);
  }
  args->folded[y * width + x] = at;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_fold_pixel, GcvFoldArgs)

/* This many pixels of a row take the offset at their middle, and so share their weights. */
#define GCV_CUBIC_SPAN 16
#define GCV_CUBIC_PHASE_BITS 5
#define GCV_CUBIC_PHASES (1 << GCV_CUBIC_PHASE_BITS)
#define GCV_CUBIC_WEIGHT_BITS 6

typedef struct {
  GcvFixedCorrection correction;
  gint bit_depth;
  GcvPlane input, output;
} GcvResampleArgs;

/* The offset of the first of four samples, and their weights. */
typedef struct {
  gint first;
  gint16 weights[4];
} GcvCubicTaps;

/* Keys's cubic with a = -3/4, which keeps more fine detail than -1/2. */
GCV_INLINE GcvCubicTaps
gcv_cubic_taps (gint offset)
{
  const gint t = offset & (GCV_CUBIC_PHASES - 1), rest = GCV_CUBIC_PHASES - t;
  const gint shift = 3 * GCV_CUBIC_PHASE_BITS + 2 - GCV_CUBIC_WEIGHT_BITS, half = 1 << (shift - 1);
  const gint before = -((3 * t * rest * rest + half) >> shift);
  const gint after = -((3 * t * t * rest + half) >> shift);
  const gint second
      = (t * (3 * GCV_CUBIC_PHASES * GCV_CUBIC_PHASES + t * (6 * GCV_CUBIC_PHASES - 5 * t)) + half)
      >> shift;
  const GcvCubicTaps taps = { (offset >> GCV_CUBIC_PHASE_BITS) - 1,
    { (gint16) before, (gint16) ((1 << GCV_CUBIC_WEIGHT_BITS) - before - second - after),
        (gint16) second, (gint16) after } };

  return taps;
}

GCV_INLINE GcvMapEntry
gcv_span_offset (const GcvResampleArgs *args, gint x, gint y)
{
  return gcv_correction_offset (&args->correction,
      2 * (x - x % GCV_CUBIC_SPAN) + GCV_CUBIC_SPAN - 1, y, GCV_CUBIC_PHASE_BITS);
}

GCV_INLINE gint
gcv_cubic_round (gint sum)
{
  const gint shift = 2 * GCV_CUBIC_WEIGHT_BITS;

  return (sum + (1 << (shift - 1))) >> shift;
}

/* Pixels that a thread takes together, since they share most of their samples. */
#define GCV_CUBIC_RUN 4

GCV_INLINE void
gcv_resample_run (const GcvResampleArgs *args, gint run, gint y)
{
  const gint x = run * GCV_CUBIC_RUN;
  const gint width = args->correction.width, height = args->correction.height;
  const GcvMapEntry offset = gcv_span_offset (args, x, y);
  const GcvCubicTaps across = gcv_cubic_taps (offset.x), down = gcv_cubic_taps (offset.y);
  gint columns[GCV_CUBIC_RUN + 3] = { 0 };

  for (gint row = 0; row < 4; row++)
    for (gint i = 0; i < GCV_CUBIC_RUN + 3; i++)
      columns[i] += down.weights[row]
          * gcv_gray_at (args->input, args->bit_depth,
              gcv_clamp (x + across.first + i, 0, width - 1),
              gcv_clamp (y + down.first + row, 0, height - 1));
  for (gint i = 0; i < GCV_CUBIC_RUN; i++) {
    gint sum = 0;

    for (gint column = 0; column < 4; column++)
      sum += across.weights[column] * columns[i + column];
    if (x + i < width)
      gcv_set_gray (args->output, args->bit_depth, x + i, y,
          gcv_clamp (gcv_cubic_round (sum), 0, (1 << args->bit_depth) - 1));
  }
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_resample_run, GcvResampleArgs)
