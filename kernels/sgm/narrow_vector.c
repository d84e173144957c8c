/* The narrow search of pyramid_rules.h, with a lane for each line of a tile. So no step looks
 * across lanes. Rows are followed as columns, in a transposed copy. */
#include "sgm/judge_vector.h"
#include "sgm/path_vector.h"

#define SIDE GCV_NARROW_TILE
#define LEAD GCV_NARROW_LEAD
#define COUNT GCV_NARROW_CANDIDATES
#define LENGTH GCV_NARROW_LENGTH
#define FOR_EACH_VECTOR(line) for (gint line = 0; (line) < SIDE; (line) += GCV_LANES_16)

typedef struct {
  const GcvSgmPass *pass;
  GcvNarrowScratch *scratch;
  gint left, top;
  gint16 candidates[COUNT];
} Tile;

/* FALSE if the guide has only holes there. */
static gboolean
choose_candidates (Tile *tile)
{
  const GcvSgmConfig config = tile->pass->cpu->config;
  const gint range = config.params.num_disparities;
  gint padded[GCV_SGM_MAX_DISPARITIES + 2 * GCV_NARROW_SPREAD] = { 0 };
  gint *votes = padded + GCV_NARROW_SPREAD, keys[GCV_SGM_MAX_DISPARITIES], cutoff = 0;

  for (gint voter = 0; voter < GCV_NARROW_VOTERS * GCV_NARROW_VOTERS; voter++)
    votes[gcv_sgm_vote (&config, tile->pass->frame->guide, tile->left, tile->top, voter)]++;
  if (votes[GCV_NO_GUIDE] == GCV_NARROW_VOTERS * GCV_NARROW_VOTERS)
    return FALSE;
  votes[GCV_NO_GUIDE] = 0;

  for (gint d = 0; d < range; d++)
    keys[d] = gcv_sgm_candidate_key (votes + d, d);
  for (gint bit = 1 << (GCV_NARROW_KEY_BITS - 1); bit > 0; bit >>= 1) {
    gint count = 0;

    for (gint d = 0; d < range; d++)
      count += keys[d] >= cutoff + bit;
    cutoff += count >= COUNT ? bit : 0;
  }
  for (gint d = 0, count = 0; d < range; d++)
    if (keys[d] >= cutoff)
      tile->candidates[count++] = (gint16) d;
  return TRUE;
}

/* The set bits of each byte. */
GCV_VECTOR_INLINE GcvU8s
count_bits (GcvU16s words)
{
  const GcvU8s zero = make_probe (0);

  if (DIGIT_BITS == 8)
    return count_differences (zero, (GcvU8s) words);
  return count_differences (zero, (GcvU8s) (words & 0x0f0f))
      + count_differences (zero, (GcvU8s) (words >> 4 & 0x0f0f));
}

/* The costs of a tile's width of pixels from (@x, @y) on. Those outside the frame get any cost. */
GCV_VECTOR_INLINE void
measure_words (gint words, const Tile *tile, gint x, gint y, GcvNarrowSlice costs)
{
  const GcvSgmCpu *cpu = tile->pass->cpu;
  const GcvSgmConfig config = cpu->config;
  const gssize pitch = cpu->pitch, row = gcv_clamp (y, 0, config.height - 1) * pitch * words;
  const guint16 *left = cpu->left_census + row + x, *right = cpu->right_words + row;
  const GcvI16s outside = gcv_splat_i16 ((gint16) gcv_sgm_outside_cost (config.params.census));

  for (gint i = 0; i < COUNT; i++) {
    const gint right_x
        = gcv_clamp (x - config.params.min_disparity - tile->candidates[i], -SIDE, config.width);

    FOR_EACH_VECTOR (line)
    {
      GcvU8s bytes = { 0 };

      for (gint word = 0; word < words; word++)
        bytes += count_bits (gcv_load_u16 (left + word * pitch + line)
            ^ gcv_load_u16 (right + word * pitch + right_x + line));

      GcvI16s cost = (GcvI16s) (((GcvU16s) bytes & 0xff) + ((GcvU16s) bytes >> 8));
      if (right_x < 0 || right_x + SIDE > config.width) {
        const GcvI16s columns = gcv_lane_numbers () + (gint16) (right_x + line);
        cost = gcv_select_i16 ((columns >= 0) & (columns < (gint16) config.width), cost, outside);
      }
      gcv_store_i16 (costs[i] + line, cost);
    }
  }
}

static void
measure (const Tile *tile, gint x, gint y, GcvNarrowSlice costs)
{
  if (tile->pass->cpu->words == 2)
    measure_words (2, tile, x, y, costs);
  else
    measure_words (tile->pass->cpu->words, tile, x, y, costs);
}

/* Exchanges the slices with the lines. */
static void
transpose (GcvNarrowSlice *restrict to, GcvNarrowSlice *restrict from)
{
  for (gint i = 0; i < COUNT; i++)
    for (gint slice = 0; slice < SIDE; slice += 8)
      FOR_EACH_VECTOR (line)
  gcv_transpose_i16 (to[line][i] + slice, from[slice][i] + line, COUNT * SIDE);
}

/* For the paths along (@dx, @dy) and back: P2 between each position and the one before. */
GCV_VECTOR_INLINE void
find_p2s (const Tile *tile, gint dx, gint dy)
{
  const GcvSgmConfig config = tile->pass->cpu->config;
  const GcvPlane view = tile->pass->frame->left;
  const gint depth = config.params.bit_depth;

  for (gint line = 0; line < SIDE; line++)
    for (gint at = -1, last = -1; at <= LENGTH; at++) {
      const gint x = tile->left + (dx ? at - LEAD : line), y = tile->top + (dy ? at - LEAD : line);
      const gint sample = gcv_sgm_inside (&config, x, y) ? gcv_gray_at (view, depth, x, y) : -1;

      if (at >= 0)
        tile->scratch->p2s[at][line]
            = (gint16) ((sample | last) < 0 ? 0 : p2_between (tile->pass, sample, last));
      last = sample;
    }
}

/* Returns the least of @path's new costs. */
GCV_VECTOR_INLINE GcvI16s
step_lines (GcvI16s *restrict path, GcvI16s least, const gint16 *costs, GcvI16s p1, GcvI16s p2,
    gint16 *sums, gboolean adds)
{
  GcvI16s below = path[0], here = path[0], next_least = gcv_splat_i16 (NO_SUM);

  for (gint i = 0; i < COUNT; i++) {
    const GcvI16s above = path[MIN (i + 1, COUNT - 1)];
    const GcvI16s value = gcv_load_i16 (costs + i * SIDE)
        + gcv_min_i16 (gcv_min_i16 (here, gcv_min_i16 (below, above) + p1) - least, p2);

    path[i] = value;
    next_least = gcv_min_i16 (next_least, value);
    if (sums)
      gcv_store_i16 (sums + i * SIDE, adds ? value + gcv_load_i16 (sums + i * SIDE) : value);
    below = here;
    here = above;
  }
  return next_least;
}

/* Runs a path through the costs and P2s in the scratch memory. */
GCV_VECTOR_INLINE void
follow (const Tile *tile, gint dx, gint dy, GcvNarrowSlice *sums, gboolean adds)
{
  const GcvSgmConfig *config = &tile->pass->cpu->config;
  const GcvNarrowScratch *scratch = tile->scratch;
  const GcvI16s p1 = gcv_splat_i16 ((gint16) config->params.p1);
  const gint direction = dx + dy, before = direction > 0 ? -LEAD - 1 : SIDE + LEAD;
  gint16 guides[SIDE];

  for (gint line = 0; line < SIDE; line++)
    guides[line] = (gint16) gcv_sgm_guide_at (config, tile->pass->frame->guide,
        tile->left + (dx ? before : line), tile->top + (dy ? before : line));

  FOR_EACH_VECTOR (line)
  {
    GcvI16s path[COUNT], least = gcv_splat_i16 (NO_SUM);

    for (gint i = 0; i < COUNT; i++) {
      const GcvI16s away = gcv_load_i16 (guides + line) - tile->candidates[i];

      path[i] = ((away > 1) | (away < -1)) & G_MAXUINT8;
      least = gcv_min_i16 (least, path[i]);
    }
    for (gint step = 0; step < LEAD + SIDE; step++) {
      const gint at = direction > 0 ? step : LENGTH - 1 - step;
      const GcvI16s p2 = gcv_load_i16 (scratch->p2s[at + (direction < 0)] + line);
      const gint16 *costs = scratch->costs[at][0] + line;

      least = step < LEAD
          ? step_lines (path, least, costs, p1, p2, NULL, FALSE)
          : step_lines (path, least, costs, p1, p2, sums[at - LEAD][0] + line, adds);
    }
  }
}

static void
sum_paths (const Tile *tile)
{
  GcvNarrowScratch *scratch = tile->scratch;

  for (gint first = 0; first < LENGTH; first += SIDE) {
    for (gint row = 0; row < SIDE; row++)
      measure (tile, tile->left - LEAD + first, tile->top + row, scratch->sums[row]);
    transpose (scratch->costs + first, scratch->sums);
  }
  find_p2s (tile, 1, 0);
  follow (tile, 1, 0, scratch->transposed, FALSE);
  follow (tile, -1, 0, scratch->transposed, TRUE);
  transpose (scratch->sums, scratch->transposed);

  for (gint at = 0; at < LENGTH; at++)
    measure (tile, tile->left, tile->top - LEAD + at, scratch->costs[at]);
  find_p2s (tile, 0, 1);
  follow (tile, 0, 1, scratch->sums, TRUE);
  follow (tile, 0, -1, scratch->sums, TRUE);
}

/* Fills @row from its pixel @x on. @sums has a candidate every SIDE values. */
static void
find_winners (const Tile *tile, const gint16 *sums, const GcvSgmScratch *row, gint x)
{
  const GcvI16s none = gcv_splat_i16 (NO_SUM);
  GcvI16s best = none, place = { 0 }, winner = { 0 }, below = none, above = none, rival = none;

  for (gint16 i = 0; i < COUNT; i++) {
    const GcvI16s sum = gcv_load_i16 (sums + i * SIDE), wins = sum < best;

    best = gcv_min_i16 (best, sum);
    place = gcv_select_i16 (wins, gcv_splat_i16 (i), place);
    winner = gcv_select_i16 (wins, gcv_splat_i16 (tile->candidates[i]), winner);
  }
  for (gint16 i = 0; i < COUNT; i++) {
    const GcvI16s sum = gcv_load_i16 (sums + i * SIDE), away = tile->candidates[i] - winner;

    below = gcv_select_i16 (away == -1, sum, below);
    above = gcv_select_i16 (away == 1, sum, above);
    rival = gcv_min_i16 (rival, gcv_select_i16 ((i - place > 1) | (place - i > 1), sum, none));
  }
  gcv_store_i16 (row->winners + x, winner);
  gcv_store_i16 (row->bests + x, best);
  gcv_store_i16 (row->belows + x, below);
  gcv_store_i16 (row->aboves + x, above);
  gcv_store_i16 (row->rivals + x, rival);
}

/* Such a pixel wins no right one, and is not unique. */
static void
leave_unmatched (const GcvSgmScratch *row, gint left)
{
  for (gint x = left; x < left + SIDE; x++) {
    row->winners[x] = row->rivals[x] = 0;
    row->bests[x] = row->belows[x] = row->aboves[x] = NO_SUM;
  }
}

/* Pixels come from the left, so of equal sums the first has the lowest disparity. */
static void
offer_winners (const GcvSgmCpu *cpu, const GcvSgmScratch *row)
{
  for (gint place = 0; place < cpu->pitch; place++)
    row->right_sums[place] = NO_SUM;
  for (gint x = 0; x < cpu->config.width; x++) {
    const gint mirrored = cpu->config.width - 1 - x, place = mirrored + row->winners[x];

    if (row->bests[x] < row->right_sums[place]) {
      row->right_sums[place] = row->bests[x];
      row->right_winners[place] = (gint16) mirrored;
    }
  }
}

static GcvSgmScratch
row_of (GcvSgmScratch scratch, gsize offset)
{
  scratch.winners += offset;
  scratch.bests += offset;
  scratch.belows += offset;
  scratch.aboves += offset;
  scratch.rivals += offset;
  return scratch;
}

void
GCV_VECTOR (gcv_sgm_match_tiles) (gconstpointer data, gint index, gint worker)
{
  const GcvSgmPass *pass = data;
  const GcvSgmCpu *cpu = pass->cpu;
  const GcvSgmScratch scratch = gcv_sgm_cpu_scratch (cpu, worker);
  Tile tile = { pass, scratch.narrow, .top = index * SIDE };
  const gint rows = MIN (SIDE, cpu->config.height - tile.top);

  for (; tile.left < cpu->config.width; tile.left += SIDE) {
    const gboolean has_guide = choose_candidates (&tile);

    if (has_guide)
      sum_paths (&tile);
    for (gint y = 0; y < rows; y++) {
      const GcvSgmScratch row = row_of (scratch, (gsize) y * cpu->pitch);

      if (!has_guide)
        leave_unmatched (&row, tile.left);
      for (gint line = 0; line < SIDE && has_guide; line += GCV_LANES_16)
        find_winners (&tile, scratch.narrow->sums[y][0] + line, &row, tile.left + line);
    }
  }
  for (gint y = 0; y < rows; y++) {
    const GcvSgmScratch row = row_of (scratch, (gsize) y * cpu->pitch);

    offer_winners (cpu, &row);
    judge_winners (cpu, row, tile.top + y);
  }
}
