/* Writes the matches to the caller's planes, through the median of stage_pixel.h. */
#include "common/vector.h"
#include "sgm/cpu.h"

GCV_VECTOR_INLINE GcvI16s
middle_of (GcvI16s a, GcvI16s b, GcvI16s c)
{
  return gcv_max_i16 (gcv_min_i16 (a, b), gcv_min_i16 (gcv_max_i16 (a, b), c));
}

/* Holes count as the lowest and the highest value in turn, which leaves the lower median of the
 * matches in the middle. */
GCV_VECTOR_INLINE GcvI16s
median_at (const gint16 *matches, gint pitch)
{
  const GcvI16s centre = gcv_load_i16 (matches);
  GcvI16s holes = { 0 }, is_odd = { 0 }, middles[3];
  GcvI16s highest_low = gcv_splat_i16 (G_MININT16), lowest_high = gcv_splat_i16 (G_MAXINT16);

  G_STATIC_ASSERT (GCV_DISPARITY_HOLE == G_MININT16);
  for (gint dy = -1; dy <= 1; dy++) {
    GcvI16s row[3];

    for (gint i = 0; i < 3; i++) {
      const GcvI16s loaded = gcv_load_i16 (matches + (gssize) dy * pitch + i - 1);
      const GcvI16s value = gcv_select_i16 (loaded == GCV_SGM_OUTSIDE, centre, loaded),
                    is_hole = value == GCV_DISPARITY_HOLE;

      row[i] = value ^ (is_hole & is_odd);
      is_odd ^= is_hole;
      holes -= is_hole;
    }
    highest_low = gcv_max_i16 (highest_low, gcv_min_i16 (gcv_min_i16 (row[0], row[1]), row[2]));
    lowest_high = gcv_min_i16 (lowest_high, gcv_max_i16 (gcv_max_i16 (row[0], row[1]), row[2]));
    middles[dy + 1] = middle_of (row[0], row[1], row[2]);
  }
  return gcv_select_i16 ((centre == GCV_DISPARITY_HOLE) & (holes > 4), centre,
      middle_of (highest_low, middle_of (middles[0], middles[1], middles[2]), lowest_high));
}

void
GCV_VECTOR (gcv_sgm_write_band) (gconstpointer data, gint index, gint worker)
{
  const GcvSgmPass *pass = data;
  const GcvSgmCpu *cpu = pass->cpu;
  const gint width = cpu->config.width, rows = gcv_rows_per_task (width);
  gint16 *medians = gcv_sgm_cpu_scratch (cpu, worker).samples;

  for (gint y = index * rows; y < MIN ((index + 1) * rows, cpu->config.height); y++) {
    const gint16 *results = gcv_sgm_cpu_matches (cpu, y);

    if (cpu->config.params.median) {
      for (gint x = 0; x < width; x += GCV_LANES_16)
        gcv_store_i16 (medians + x, median_at (results + x, cpu->pitch));
      results = medians;
    }
    memcpy (GCV_ROW (gint16, pass->frame->disparity, y), results, width * sizeof *results);
    if (!pass->frame->confidence.data)
      continue;

    const guint8 *from = cpu->confidences + (gsize) y * cpu->pitch;
    guint8 *restrict to = GCV_ROW (guint8, pass->frame->confidence, y);
    for (gint x = 0; x < width; x++)
      to[x] = from[x] * (results[x] != GCV_DISPARITY_HOLE);
  }
}
