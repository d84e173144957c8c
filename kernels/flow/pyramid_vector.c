/* pyramid_pixel.h in loops for the compiler to vectorise. */
#include "flow/cpu.h"

GCV_ROW_SIGNATURE (gcv_halve_row)
{
  const GcvHalveArgs *args = data;
  const gint index = y / args->to->height, row = y % args->to->height;
  const GcvLevel from = args->from[index];
  guint8 *to = GCV_ROW (guint8, args->to[index].plane, row);
  const guint8 *rows[4];
  guint16 sums[GCV_MAX_SIZE + 3];

  for (gint i = 0; i < 4; i++)
    rows[i] = GCV_ROW (const guint8, from.plane, gcv_clamp (2 * row - 1 + i, 0, from.height - 1));
  for (gint x = 0; x < from.width; x++)
    sums[x + 1] = (guint16) gcv_halving_filter (rows[0][x], rows[1][x], rows[2][x], rows[3][x]);
  sums[0] = sums[1];
  sums[from.width + 1] = sums[from.width + 2] = sums[from.width];
  for (gint x = 0; x < width; x++)
    to[x] = gcv_halving_round (
        gcv_halving_filter (sums[2 * x], sums[2 * x + 1], sums[2 * x + 2], sums[2 * x + 3]));
}
