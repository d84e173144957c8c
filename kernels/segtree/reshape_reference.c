#include "segtree/reshape_reference.h"

#include "segtree/ranks.h"
#include "segtree/temporal_reference.h"

static gint
count_pixels (const GcvReshapeReference *self)
{
  return self->config->width * self->config->height;
}

static void
measure (const GcvReshapeReference *self, const guint32 *labels, guint32 count)
{
  const GcvReshape *a = self->arrays;

  memset (a->sums, 0, count * sizeof *a->sums);
  for (gint y = 0, i = 0; y < self->config->height; y++)
    for (gint x = 0; x < self->config->width; x++, i++) {
      GcvShapeSum *sum = &a->sums[labels[i]];

      sum->area++;
      sum->x += x;
      sum->y += y;
      for (gint c = 0; c < 3; c++)
        sum->c[c] += a->colors[i].c[c];
    }
  for (guint32 i = 0; i < count; i++)
    a->shapes[i] = gcv_shape_from_sum (&a->sums[i]);
}

static guint32
find_root (guint32 *links, guint32 node)
{
  for (; links[node] != node; node = links[node])
    links[node] = links[links[node]];
  return node;
}

static void
unite (guint32 *links, gint first, gint second)
{
  const guint32 roots[] = { find_root (links, first), find_root (links, second) };

  links[MAX (roots[0], roots[1])] = MIN (roots[0], roots[1]);
}

/* Numbers the pieces in the order of their first pixels, and returns how many there are. */
static guint32
find_pieces (const GcvReshapeReference *self, GcvPieces kind)
{
  const GcvReshape *a = self->arrays;
  const GcvDivision division = gcv_division (a, self->config, kind, self->wanted);
  const gint width = self->config->width;
  guint32 count = 0;

  for (gint i = 0; i < count_pixels (self); i++) {
    a->links[i] = i;
    if (gcv_shares_a_piece (a, division, i, i - 1, i % width))
      unite (a->links, i, i - 1);
    if (gcv_shares_a_piece (a, division, i, i - width, i / width))
      unite (a->links, i, i - width);
  }
  for (gint i = 0; i < count_pixels (self); i++) {
    a->pieces[i] = a->links[i] == (guint32) i ? count++ : a->pieces[a->links[i]];
    a->numbers[a->pieces[i]] = a->labels[i];
  }
  measure (self, a->pieces, count);
  return count;
}

/* The largest part of each old region carries it on. */
static void
find_heirs (const GcvReshape *a, guint32 parts, guint32 old_regions)
{
  memset (a->heirs, 0, old_regions * sizeof *a->heirs);
  for (guint32 part = 0; part < parts; part++)
    if (a->numbers[part] < old_regions)
      a->heirs[a->numbers[part]]
          = MAX (a->heirs[a->numbers[part]], gcv_choice (a->sums[part].area, part));
  for (guint32 old = 0; old < old_regions; old++)
    if (a->heirs[old] > 0)
      a->sums[(guint32) a->heirs[old]].heirs = a->shapes[(guint32) a->heirs[old]].has_heir = 1;
}

static void
consider (const GcvReshapeReference *self, gint first, gint second, gboolean only_small)
{
  const GcvReshape *a = self->arrays;
  const guint32 one = a->links[a->pieces[first]], other = a->links[a->pieces[second]],
                min_size = self->config->params.min_size;

  if (one == other)
    return;

  const gboolean one_joins = gcv_may_join (a->shapes[one], one, a->shapes[other], other);
  const guint32 from = one_joins ? one : other, to = one_joins ? other : one;
  const guint32 weight = gcv_merge_weight (
      a->shapes[from], a->shapes[to], gcv_merge_cost (self->config, self->wanted), min_size);

  if (!only_small || a->shapes[from].area < min_size)
    a->choices[from] = MIN (a->choices[from], gcv_choice (weight, to));
}

/* Lists the ranks of the merges on offer in order, and returns how many there are. */
static guint32
rank_merges (const GcvReshapeReference *self, guint32 pieces, gboolean only_small)
{
  const GcvReshape *a = self->arrays;
  const gint width = self->config->width;
  guint32 merges = 0;

  memset (a->choices, 0xff, pieces * sizeof *a->choices);
  for (gint y = 0, i = 0; y < self->config->height; y++)
    for (gint x = 0; x < width; x++, i++) {
      if (x > 0 && a->pieces[i] != a->pieces[i - 1])
        consider (self, i, i - 1, only_small);
      if (y > 0 && a->pieces[i] != a->pieces[i - width])
        consider (self, i, i - width, only_small);
    }
  for (guint32 piece = 0; piece < pieces; piece++)
    if (a->choices[piece] != GCV_NO_CHOICE)
      self->ranks[merges++] = gcv_merge_rank (a->choices[piece], piece);
  gcv_sort_ranks (self->ranks, merges);
  return merges;
}

static void
apply_merges (const GcvReshape *a, guint32 pieces, guint64 last_rank)
{
  for (guint32 piece = 0; piece < pieces; piece++)
    if (gcv_merge_rank (a->choices[piece], piece) <= last_rank)
      a->links[piece] = (guint32) a->choices[piece];

  for (guint32 piece = 0; piece < pieces; piece++) {
    const guint32 root = a->links[piece] = find_root (a->links, piece);
    const GcvShapeSum part = a->sums[piece];
    GcvShapeSum *sum = &a->sums[root];

    if (gcv_merge_rank (a->choices[piece], piece) > last_rank)
      continue;
    sum->area += part.area;
    sum->heirs += part.heirs;
    sum->x += part.x;
    sum->y += part.y;
    for (gint c = 0; c < 3; c++)
      sum->c[c] += part.c[c];
    a->shapes[root] = gcv_shape_from_sum (sum);
  }
}

/* Links each piece to the one that stands for its region, and returns how many those are. */
static guint32
merge_pieces (const GcvReshapeReference *self, guint32 pieces)
{
  guint32 count = pieces;

  for (guint32 piece = 0; piece < pieces; piece++)
    self->arrays->links[piece] = piece;
  while (count > self->wanted || self->config->params.min_size > 1) {
    const guint32 quota
        = gcv_merge_quota (rank_merges (self, pieces, count <= self->wanted), count, self->wanted);

    if (quota == 0)
      break;
    apply_merges (self->arrays, pieces, self->ranks[quota - 1]);
    count -= quota;
  }
  return count;
}

/* A region takes the number of its largest heir. The others take the free numbers in order. */
static void
number_regions (const GcvReshapeReference *self, guint32 pieces, guint32 count, guint32 old_regions)
{
  const GcvReshape *a = self->arrays;
  guint64 *claims = a->choices;
  guint32 next = 0;

  memset (claims, 0, pieces * sizeof *claims);
  memset (a->inherited, 0, count * sizeof *a->inherited);
  for (guint32 old = 0; old < MIN (old_regions, count); old++)
    if (a->heirs[old] > 0) {
      const guint32 root = a->links[(guint32) a->heirs[old]];

      claims[root] = MAX (claims[root], gcv_choice (a->heirs[old] >> 32, old));
    }
  for (guint32 piece = 0; piece < pieces; piece++)
    if (claims[piece] > 0)
      a->inherited[a->numbers[piece] = (guint32) claims[piece]] = TRUE;
  for (guint32 piece = 0; piece < pieces; piece++)
    if (a->links[piece] == piece && claims[piece] == 0) {
      while (a->inherited[next])
        next++;
      a->numbers[piece] = next++;
    }
  for (gint i = 0; i < count_pixels (self); i++)
    a->labels[i] = a->numbers[a->links[a->pieces[i]]];
}

/* With a minimum size the pixels first only ask to leave. A region lets all of them go, or none. */
static void
relax_phase (const GcvReshapeReference *self, gint phase, gboolean only_asks)
{
  const GcvReshape *a = self->arrays;
  const GcvSegtreeConfig *config = self->config;
  const GcvSpatialCost cost = gcv_spatial_cost (config, self->wanted, config->params.compactness);

  for (gint y = phase / 2 % 2; y < config->height; y += 2)
    for (gint x = phase % 2; x < config->width; x += 2) {
      const gint i = y * config->width + x;
      const guint32 own = a->labels[i],
                    best = a->has_history && !a->stirred[i]
          ? own
          : gcv_relax_pixel (config, a->labels, a->colors, a->shapes, cost, x, y);

      if (only_asks)
        a->losses[own] += best != own;
      else if (a->shapes[own].area >= a->losses[own] + config->params.min_size)
        a->labels[i] = best;
    }
}

static void
relax_borders (const GcvReshapeReference *self, guint32 count)
{
  for (gint pass = 0; pass < GCV_RELAX_PASSES; pass++) {
    measure (self, self->arrays->labels, count);
    memset (self->arrays->losses, 0, count * sizeof *self->arrays->losses);
    for (gint phase = 0; phase < GCV_RELAX_PHASES; phase++) {
      if (self->config->params.min_size > 1)
        relax_phase (self, phase, TRUE);
      relax_phase (self, phase, FALSE);
    }
  }
}

static guint32
regroup (const GcvReshapeReference *self)
{
  const GcvReshape *a = self->arrays;
  const guint32 old_regions = a->has_history ? *a->history.count : 0;
  guint32 pieces = find_pieces (self, GCV_PIECES_FINE);

  if (a->has_history) {
    gcv_temporal_reference_follow (
        a, self->config, pieces, gcv_merge_cost (self->config, self->wanted));
    pieces = find_pieces (self, GCV_PIECES_PARTS);
    /* Regions have vanished, and nothing is there to replace them but what they leave behind. */
    if (pieces < MIN (old_regions, self->wanted))
      pieces = find_pieces (self, GCV_PIECES_MORE_PARTS);
    find_heirs (a, pieces, old_regions);
  }

  const guint32 count = merge_pieces (self, pieces);
  number_regions (self, pieces, count, old_regions);
  return count;
}

guint32
gcv_reshape_reference_run (const GcvReshapeReference *self, const GcvPicture *picture, guint32 *cut)
{
  const GcvReshape *a = self->arrays;
  const GcvSegtreeConfig *config = self->config;
  const gboolean is_compact = config->params.compactness > 0;
  guint32 count = self->wanted;

  for (gint y = 0; y < config->height; y++)
    for (gint x = 0; x < config->width; x++)
      a->colors[y * config->width + x] = gcv_metric_color (
          config->tables, GCV_SEGTREE_METRIC_REGION, gcv_read_color (picture, x, y));
  if (is_compact || a->has_history)
    count = regroup (self);
  else
    memcpy (a->labels, cut, count_pixels (self) * sizeof *cut);
  if (is_compact)
    relax_borders (self, count);
  if (config->params.temporal) {
    measure (self, a->labels, count);
    gcv_temporal_reference_remember (a, config, count);
  }
  memcpy (cut, a->labels, count_pixels (self) * sizeof *cut);
  return count;
}
