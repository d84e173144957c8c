#include "segtree/reshape_host.h"

#include "common/ranks.h"
#include "segtree/temporal_rules.h"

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

/* Lists the ranks of the merges on offer, and returns how many there are. */
static guint32
rank_merges (GcvReshapeHost *self, guint32 pieces, gboolean only_small)
{
  const GcvReshape *a = self->arrays;
  guint32 merges = 0;

  memset (a->choices, 0xff, pieces * sizeof *a->choices);
  self->steps->offer_merges (self, only_small);
  for (guint32 piece = 0; piece < pieces; piece++)
    if (a->choices[piece] != GCV_NO_CHOICE)
      self->ranks[merges++] = gcv_merge_rank (a->choices[piece], piece);
  return merges;
}

static void
apply_merges (const GcvReshape *a, guint32 pieces, guint64 last_rank)
{
  for (guint32 piece = 0; piece < pieces; piece++)
    if (gcv_merge_rank (a->choices[piece], piece) <= last_rank)
      a->links[piece] = (guint32) a->choices[piece];

  for (guint32 piece = 0; piece < pieces; piece++) {
    const guint32 root = a->links[piece] = gcv_find_root (a->links, piece);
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
merge_pieces (GcvReshapeHost *self, guint32 pieces)
{
  guint32 count = pieces;

  for (guint32 piece = 0; piece < pieces; piece++)
    self->arrays->links[piece] = piece;
  while (count > self->wanted || self->config->params.min_size > 1) {
    const guint32 merges = rank_merges (self, pieces, count <= self->wanted),
                  quota = gcv_merge_quota (merges, count, self->wanted);

    if (quota == 0)
      break;
    apply_merges (self->arrays, pieces, gcv_select_rank (self->ranks, merges, quota - 1));
    count -= quota;
  }
  return count;
}

/* A region takes the number of its largest heir. The others take the free numbers in order. */
static void
number_regions (GcvReshapeHost *self, guint32 pieces, guint32 count, guint32 old_regions)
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
  self->steps->label_pixels (self);
}

static void
relax_borders (GcvReshapeHost *self, guint32 count)
{
  for (gint pass = 0; pass < GCV_RELAX_PASSES; pass++) {
    self->steps->measure (self, self->arrays->labels, count);
    memset (self->arrays->losses, 0, count * sizeof *self->arrays->losses);
    for (gint phase = 0; phase < GCV_RELAX_PHASES; phase++) {
      if (self->config->params.min_size > 1)
        self->steps->relax (self, phase, TRUE);
      self->steps->relax (self, phase, FALSE);
    }
  }
}

static guint32
regroup (GcvReshapeHost *self)
{
  const GcvReshape *a = self->arrays;
  const guint32 old_regions = a->has_history ? *a->history.count : 0;
  guint32 pieces = self->steps->find_pieces (self, GCV_PIECES_FINE);

  if (a->has_history) {
    self->steps->follow (self, pieces);
    pieces = self->steps->find_pieces (self, GCV_PIECES_PARTS);
    /* Regions have vanished, and nothing is there to replace them but what they leave behind. */
    if (pieces < MIN (old_regions, self->wanted))
      pieces = self->steps->find_pieces (self, GCV_PIECES_MORE_PARTS);
    find_heirs (a, pieces, old_regions);
  }

  const guint32 count = merge_pieces (self, pieces);
  number_regions (self, pieces, count, old_regions);
  return count;
}

guint32
gcv_reshape_on_host (GcvReshapeHost *self, const GcvPicture *picture, GcvPlane cut)
{
  const GcvReshape *a = self->arrays;
  const GcvSegtreeConfig *config = self->config;
  const gboolean is_compact = config->params.compactness > 0;
  const gsize row_size = config->width * sizeof *a->labels;
  guint32 count = self->wanted;

  self->steps->read_colors (self, picture);
  if (is_compact || a->has_history)
    count = regroup (self);
  else
    for (gint y = 0; y < config->height; y++)
      memcpy (a->labels + (gsize) y * config->width, GCV_ROW (guint32, cut, y), row_size);
  if (is_compact)
    relax_borders (self, count);
  if (config->params.temporal) {
    self->steps->measure (self, a->labels, count);
    self->steps->remember_pixels (self);
    for (guint32 region = 0; region < count; region++)
      gcv_remember_region (a, region);
    *a->history.count = count;
  }
  for (gint y = 0; y < config->height; y++)
    memcpy (GCV_ROW (guint32, cut, y), a->labels + (gsize) y * config->width, row_size);
  return count;
}
