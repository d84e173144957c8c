/* Runs a row's two paths, which complete its sums, and finds the winners of both views. */
#include "sgm/path_vector.h"

#define MAX_LANES GCV_SGM_MAX_DISPARITIES
/* Above every sum, and an OR with it gives itself. */
#define NO_SUM G_MAXINT16
#define BLOCK 16

GCV_VECTOR_INLINE GcvI16s
lane_numbers (void)
{
  GcvI16s numbers = { 0 };

  for (gint16 i = 0; i < GCV_LANES_16; i++)
    numbers[i] = i;
  return numbers;
}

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
  GcvI16s first = gcv_splat_i16 (NO_SUM), numbers = lane_numbers ();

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

/* Vectors divide only floats. The whole part is exact for a @dividend under 2^24. */
GCV_VECTOR_INLINE gint
divide (gint dividend, gint divisor)
{
  return (gint) ((gfloat) dividend / (gfloat) MAX (divisor, 1));
}

/* gcv_sgm_confidence() and gcv_sgm_subpixel() without branches, for the compiler to vectorise. */
static void
judge_winners (const GcvSgmConfig config, const GcvSgmScratch scratch, gint16 *restrict matches,
    guint8 *restrict confidences)
{
  const GcvSgmParams *params = &config.params;
  const gint last = config.width - 1;

  for (gint x = 0; x <= last && params->lr_check; x++) {
    const gint winner = scratch.winners[x];

    confidences[x] = gcv_sgm_inside (&config, x - params->min_disparity - winner, 0)
        & (gcv_distance (scratch.right_winners[last - x + winner], last - x) <= 1);
  }
  for (gint x = 0; x <= last; x++) {
    const gint best = scratch.bests[x], rival = scratch.rivals[x], below = scratch.belows[x],
               above = scratch.aboves[x], slope = MAX (below, above) - best;
    const gint margin = 1 + divide (254 * (rival - best), rival),
               offset
        = divide (GCV_DISPARITY_SCALE * gcv_distance (below, above) + slope, 2 * slope)
        & -((params->subpixel != FALSE) & (MAX (below, above) != NO_SUM));
    const gint confidence = rival == NO_SUM ? G_MAXUINT8 : margin,
               match = (params->min_disparity + scratch.winners[x]) * GCV_DISPARITY_SCALE
        + (below > above ? offset : -offset);
    const gboolean is_trusted = ((params->lr_check == FALSE) | confidences[x])
        & ((rival == NO_SUM) | (rival * (100 - params->uniqueness) >= best * 100));

    confidences[x] = is_trusted ? confidence : GCV_SGM_FILLED_CONFIDENCE;
    matches[x] = (gint16) (is_trusted ? match : GCV_DISPARITY_HOLE);
  }
}

void
GCV_VECTOR (gcv_sgm_match_row) (gconstpointer data, gint index, gint worker)
{
  const GcvSgmPass *pass = data;
  const GcvSgmScratch scratch = gcv_sgm_cpu_scratch (pass->cpu, worker);

  CALL_WITH_SHAPE (find_winners, pass->cpu, pass, scratch, index);
  judge_winners (pass->cpu->config, scratch, gcv_sgm_cpu_matches (pass->cpu, index),
      pass->cpu->confidences + (gsize) index * pass->cpu->pitch);
}
