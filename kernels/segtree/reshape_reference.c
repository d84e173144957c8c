#include "segtree/reshape_reference.h"

#include "segtree/temporal_reference.h"
#include "segtree/temporal_rules.h"

static gint
count_pixels (const GcvReshapeHost *self)
{
  return self->config->width * self->config->height;
}

static void
measure (const GcvReshapeHost *self, const guint32 *labels, guint32 count)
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
find_pieces (GcvReshapeHost *self, GcvPieces kind)
{
  const GcvReshape *a = self->arrays;
  const GcvDivision division = gcv_division (a, self->config, kind, self->wanted);
  const gint width = self->config->width;
  guint32 count = 0;

  for (gint i = 0; i < count_pixels (self); i++) {
    a->links[i] = i;
    if (gcv_shares_a_piece (a, division, i, i - 1, i % width))
      gcv_unite (a->links, i, i - 1);
    if (gcv_shares_a_piece (a, division, i, i - width, i / width))
      gcv_unite (a->links, i, i - width);
  }
  for (gint i = 0; i < count_pixels (self); i++) {
    a->pieces[i] = a->links[i] == (guint32) i ? count++ : a->pieces[a->links[i]];
    a->numbers[a->pieces[i]] = a->labels[i];
  }
  measure (self, a->pieces, count);
  return count;
}

static void
follow (const GcvReshapeHost *self, guint32 pieces)
{
  gcv_temporal_reference_follow (
      self->arrays, self->config, pieces, gcv_merge_cost (self->config, self->wanted));
}

static void
offer_merges (GcvReshapeHost *self, gboolean only_small)
{
  const guint32 *pieces = self->arrays->pieces;
  const gint width = self->config->width;

  for (gint i = 0; i < count_pixels (self); i++) {
    if (i % width > 0 && pieces[i] != pieces[i - 1])
      gcv_offer_merge (self, pieces[i], pieces[i - 1], only_small);
    if (i >= width && pieces[i] != pieces[i - width])
      gcv_offer_merge (self, pieces[i], pieces[i - width], only_small);
  }
}

static void
label_pixels (const GcvReshapeHost *self)
{
  const GcvReshape *a = self->arrays;

  for (gint i = 0; i < count_pixels (self); i++)
    a->labels[i] = a->numbers[a->links[a->pieces[i]]];
}

static void
relax_phase (const GcvReshapeHost *self, gint phase, gboolean only_asks)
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
read_colors (const GcvReshapeHost *self, const GcvPicture *picture)
{
  const GcvSegtreeConfig *config = self->config;

  for (gint y = 0; y < config->height; y++)
    for (gint x = 0; x < config->width; x++)
      self->arrays->colors[y * config->width + x] = gcv_metric_color (
          config->tables, GCV_SEGTREE_METRIC_REGION, gcv_read_color (picture, x, y));
}

static void
remember_pixels (const GcvReshapeHost *self)
{
  for (gint i = 0; i < count_pixels (self); i++)
    gcv_remember_pixel (self->arrays, i);
}

const GcvReshapeSteps gcv_reshape_reference_steps = { read_colors, find_pieces, follow,
  offer_merges, label_pixels, measure, relax_phase, remember_pixels };
