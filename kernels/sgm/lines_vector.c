/* Sums the penalties of the paths along columns and diagonals. Neighbouring lines go together: they
 * share cache lines, and one fills the time that another waits for its least value. */
#include "sgm/path_vector.h"

#define BUNDLE GCV_SGM_BUNDLE
#define CACHE_LINE 64
/* Rows are too far apart for the processor to see the pattern. */
#define PREFETCH_ROWS 4

/* The columns come first, and find nothing there. */
GCV_VECTOR_INLINE void
add_to_volume (Shape shape, const GcvSgmCpu *cpu, gsize cell, const guint8 *down, const guint8 *up,
    gboolean is_first)
{
  guint8 *low = cpu->low_bytes + cell, *high = cpu->high_bytes + cell;

  for (gint d = 0; d < shape.lanes; d += GCV_VECTOR_SIZE) {
    const GcvU8s one = gcv_load_u8 (down + d), both = one + gcv_load_u8 (up + d),
                 carry = -(GcvU8s) (both < one);

    if (is_first) {
      gcv_stream_u8 (low + d, both);
      if (shape.volume_overflows)
        gcv_stream_u8 (high + d, carry);
      continue;
    }

    const GcvU8s sum = gcv_load_u8 (low + d) + both;
    gcv_store_u8 (low + d, sum);
    if (shape.volume_overflows)
      gcv_store_u8 (high + d, gcv_load_u8 (high + d) + carry - (GcvU8s) (sum < both));
  }
}

GCV_VECTOR_INLINE void
prefetch_volume (Shape shape, const GcvSgmCpu *cpu, gint x, gint y)
{
  const gsize cell = ((gsize) y * cpu->config.width + x) * shape.lanes;

  for (gint i = 0; i < BUNDLE * shape.lanes; i += CACHE_LINE) {
    __builtin_prefetch (cpu->low_bytes + cell + i, 1);
    if (shape.volume_overflows)
      __builtin_prefetch (cpu->high_bytes + cell + i, 1);
  }
}

GCV_VECTOR_INLINE void
prefetch_census (Shape shape, const GcvSgmCpu *cpu, gint x, gint y)
{
  const gint digits = shape.words * 16 / DIGIT_BITS, width = cpu->config.width;
  const gsize pitch = cpu->pitch;

  for (gint word = 0; word < shape.words; word++)
    __builtin_prefetch (cpu->left_census + (y * shape.words + word) * pitch + x);
  for (gint digit = 0; digit < digits; digit++)
    for (gint d = 0; d <= shape.lanes; d += CACHE_LINE)
      __builtin_prefetch (cpu->right_census + (y * digits + digit) * pitch + width - 1 - x + d);
}

/* The bundle's first line is at column @origin in row 0, which may be outside the frame. */
GCV_VECTOR_INLINE void
sum_bundle (Shape shape, const GcvSgmPass *pass, GcvSgmScratch scratch, gint origin)
{
  /* A copy, which the compiler knows that no store changes. */
  const GcvSgmCpu cpu = *pass->cpu;
  const gint width = cpu.config.width, slant = pass->slant;
  const GcvPlane view = pass->frame->left;
  _Alignas(GCV_VECTOR_SIZE) guint8 penalties[GCV_SGM_MAX_DISPARITIES];
  gint samples[BUNDLE] = { 0 };
  Path paths[BUNDLE];

  for (gint line = 0; line < BUNDLE; line++)
    start_path (shape, &paths[line]);
  for (gint y = 0; y < cpu.config.height; y++) {
    const gint left = origin + slant * y, ahead = left + slant * PREFETCH_ROWS;

    if (gcv_sgm_inside (&cpu.config, ahead, y + PREFETCH_ROWS))
      prefetch_census (shape, &cpu, ahead, y + PREFETCH_ROWS);
    for (gint line = MAX (-left, 0); line < MIN (BUNDLE, width - left); line++) {
      const gint x = left + line, pixel = y * BUNDLE + line,
                 sample = gcv_gray_at (view, cpu.config.params.bit_depth, x, y);
      guint8 *costs = scratch.costs + (gsize) pixel * shape.lanes;

      scratch.p2s[pixel] = p2_between (pass, sample, samples[line]);
      samples[line] = sample;
      find_costs (shape, &cpu, x, y, costs);
      step_path (shape, &cpu, &paths[line], costs, scratch.p2s[pixel],
          scratch.penalties + (gsize) pixel * shape.lanes);
    }
  }

  for (gint line = 0; line < BUNDLE; line++)
    start_path (shape, &paths[line]);
  for (gint y = cpu.config.height - 1; y >= 0; y--) {
    const gint left = origin + slant * y, ahead = left - slant * PREFETCH_ROWS;

    if (slant != 0 && gcv_sgm_inside (&cpu.config, ahead, y - PREFETCH_ROWS))
      prefetch_volume (shape, &cpu, ahead, y - PREFETCH_ROWS);
    for (gint line = MAX (-left, 0); line < MIN (BUNDLE, width - left); line++) {
      const gint pixel = y * BUNDLE + line;
      const gsize cell = ((gsize) y * width + left + line) * shape.lanes;

      step_path (shape, &cpu, &paths[line], scratch.costs + (gsize) pixel * shape.lanes,
          scratch.p2s[pixel + BUNDLE], penalties);
      add_to_volume (shape, &cpu, cell, scratch.penalties + (gsize) pixel * shape.lanes, penalties,
          slant == 0);
    }
  }
}

void
GCV_VECTOR (gcv_sgm_sum_bundle) (gconstpointer data, gint index, gint worker)
{
  const GcvSgmPass *pass = data;
  const GcvSgmCpu *cpu = pass->cpu;

  CALL_WITH_SHAPE (sum_bundle, cpu, pass, gcv_sgm_cpu_scratch (cpu, worker),
      index * BUNDLE - (pass->slant > 0 ? cpu->config.height - 1 : 0));
  gcv_end_streaming ();
}
