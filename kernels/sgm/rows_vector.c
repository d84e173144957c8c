/* Runs a row's two paths, which complete its sums, and finds the winners of both views. */
#include "sgm/judge_vector.h"
#include "sgm/path_vector.h"

#define MAX_LANES GCV_SGM_MAX_DISPARITIES
#define BLOCK 16

/* Returns the least. */
GCV_VECTOR_INLINE gint16
finish_sums (Shape shape, const GcvSgmCpu *cpu, gsize cell, const guint8 *costs,
    const guint8 *rightwards, const guint8 *leftwards, gint16 *restrict sums)
{
  const GcvI16s paths = gcv_splat_i16 ((gint16) cpu->config.params.paths);
  GcvI16s least = gcv_splat_i16 (NO_SUM);

  for (gint d = 0; d < shape.lanes; d += GCV_LANES_16) {
    GcvI16s sum = gcv_load_widened (costs + d) * paths + gcv_load_widened (rightwards + d)
        + gcv_load_widened (leftwards + d) + gcv_load_widened (cpu->low_bytes + cell + d);

    if (shape.volume_overflows)
      sum += gcv_load_widened (cpu->high_bytes + cell + d) << 8;
    if (shape.is_padded)
      sum |= (gcv_load_widened (cpu->padding + d) != 0) & NO_SUM;
    gcv_store_i16 (sums + d, sum);
    least = gcv_min_i16 (least, sum);
  }
  return gcv_least_i16 (least);
}

/* Pixels come from right to left, so of equal sums the last has the lowest disparity. */
GCV_VECTOR_INLINE void
offer_to_right_view (Shape shape, const GcvSgmScratch *scratch, const gint16 *sums, gint place)
{
  gint16 *restrict least = scratch->right_sums + place,
                   *restrict winners = scratch->right_winners + place;
  const GcvI16s places = gcv_splat_i16 ((gint16) place);

  for (gint d = 0; d < shape.lanes; d += GCV_LANES_16) {
    const GcvI16s sum = gcv_load_i16 (sums + d),
                  lower = gcv_min_i16 (sum, gcv_load_i16 (least + d));

    gcv_store_i16 (least + d, lower);
    gcv_store_i16 (winners + d, gcv_max_i16 (gcv_load_i16 (winners + d), places & (lower == sum)));
  }
}

/* Pixels are taken a block at a time, with a loop for each of these searches. Each must wait for
 * the last one's result, but different pixels' searches overlap. */
GCV_VECTOR_INLINE gint16
find_winner (Shape shape, const gint16 *sums, gint16 best)
{
  GcvI16s first = gcv_splat_i16 (NO_SUM), numbers = gcv_lane_numbers ();

  for (gint d = 0; d < shape.lanes; d += GCV_LANES_16, numbers += GCV_LANES_16)
    first = gcv_min_i16 (
        first, numbers | (GcvI16s) ((GcvU16s) (gcv_load_i16 (sums + d) > best) >> 1));
  return gcv_least_i16 (first);
}

GCV_VECTOR_INLINE gint16
find_rival (Shape shape, const gint16 *sums, gint winner)
{
  static const gint16 near_winner[2 * MAX_LANES + 2] = { [MAX_LANES - 1] = NO_SUM, NO_SUM, NO_SUM };
  GcvI16s rival = gcv_splat_i16 (NO_SUM);

  for (gint d = 0; d < shape.lanes; d += GCV_LANES_16)
    rival = gcv_min_i16 (
        rival, gcv_load_i16 (sums + d) | gcv_load_i16 (near_winner + MAX_LANES - winner + d));
  return gcv_least_i16 (rival);
}

/* @sums are those of the pixels from @first to before @end. */
GCV_VECTOR_INLINE void
search_block (Shape shape, const GcvSgmScratch *scratch, const gint16 *sums, gint first, gint end)
{
  for (gint x = first; x < end; x++)
    scratch->winners[x] = find_winner (shape, sums + (x - first) * shape.lanes, scratch->bests[x]);
  for (gint x = first; x < end; x++, sums += shape.lanes) {
    const gint winner = scratch->winners[x];

    scratch->belows[x] = (gint16) (winner > 0 ? sums[winner - 1] : NO_SUM);
    scratch->aboves[x] = (gint16) (winner < shape.lanes - 1 ? sums[winner + 1] : NO_SUM);
    scratch->rivals[x] = find_rival (shape, sums, winner);
  }
}

GCV_VECTOR_INLINE void
find_winners (Shape shape, const GcvSgmPass *pass, GcvSgmScratch scratch, gint y)
{
  /* A copy, which the compiler knows that no store changes. */
  const GcvSgmCpu cpu = *pass->cpu;
  const gint width = cpu.config.width;
  const GcvPlane view = pass->frame->left;
  _Alignas(GCV_VECTOR_SIZE) guint8 leftwards[MAX_LANES];
  _Alignas(GCV_VECTOR_SIZE) gint16 block[BLOCK * MAX_LANES];
  Path path;

  start_path (shape, &path);
  for (gint x = 0, last = 0; x < width; x++) {
    const gint sample = gcv_gray_at (view, cpu.config.params.bit_depth, x, y);
    const gsize at = (gsize) x * shape.lanes;

    for (gint d = 0; d < shape.lanes; d += 64)
      __builtin_prefetch (cpu.low_bytes + (gsize) y * width * shape.lanes + at + d, 0, 2);
    scratch.p2s[x] = p2_between (pass, sample, last);
    last = sample;
    find_costs (shape, &cpu, x, y, scratch.costs + at);
    step_path (shape, &cpu, &path, scratch.costs + at, scratch.p2s[x], scratch.penalties + at);
  }

  for (gint place = 0; place < width + shape.lanes; place++) {
    scratch.right_sums[place] = NO_SUM;
    scratch.right_winners[place] = 0;
  }
  start_path (shape, &path);
  for (gint x = width - 1; x >= 0; x--) {
    const gsize at = (gsize) x * shape.lanes;
    gint16 *sums = block + x % BLOCK * shape.lanes;

    step_path (shape, &cpu, &path, scratch.costs + at, scratch.p2s[x + 1], leftwards);
    scratch.bests[x] = finish_sums (shape, &cpu, (gsize) y * width * shape.lanes + at,
        scratch.costs + at, scratch.penalties + at, leftwards, sums);
    if (cpu.config.params.lr_check)
      offer_to_right_view (shape, &scratch, sums, width - 1 - x);
    if (x % BLOCK == 0)
      search_block (shape, &scratch, block, x, MIN (x + BLOCK, width));
  }
}

void
GCV_VECTOR (gcv_sgm_match_row) (gconstpointer data, gint index, gint worker)
{
  const GcvSgmPass *pass = data;
  const GcvSgmScratch scratch = gcv_sgm_cpu_scratch (pass->cpu, worker);

  CALL_WITH_SHAPE (find_winners, pass->cpu, pass, scratch, index);
  judge_winners (pass->cpu, scratch, index);
}
