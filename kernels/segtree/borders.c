/* Half the pairs of neighbours are no borders, in no pattern. So the loops here write every one,
 * and count only those that are. */
#include "segtree/borders.h"

#include <string.h>

/* Repeats of a border are near each other in the list. */
#define RECENT_BITS 13

void
gcv_borders_read_graph (gconstpointer data, gint index, gint worker)
{
  const GcvPartition *self = data;
  GcvBand *band = &self->bands[index];
  const gsize end = (gsize) self->graph->n_edges * (index + 1) / self->n_bands;

  band->first_border = (gsize) self->graph->n_edges * index / self->n_bands;
  for (gsize i = band->first_border; i < end; i++) {
    guint32 ends[2], weight = 0;

    if (!gcv_read_edge (self->graph, self->pixels, i, ends, &weight))
      band->ignored++;
    else if (ends[0] != ends[1])
      self->borders[band->first_border + band->borders++] = (GcvBorder){ ends[0], ends[1], weight };
  }
}

static inline GcvBorder *
add_pixels (const GcvMetricColor *colors, const guint32 *parents, GcvBorder *border, guint32 first,
    guint32 second)
{
  const guint32 a = parents[first], b = parents[second];

  *border = (GcvBorder){ a, b, colors ? gcv_color_distance (colors[first], colors[second]) : 0 };
  return border + (a != b);
}

void
gcv_borders_read_grid (const GcvPartition *self, GcvBand *band, const guint32 *parents)
{
  const guint32 width = self->config->width;
  const GcvMetricColor *colors
      = self->config->params.metric == GCV_SEGTREE_METRIC_EDGE ? self->colors : NULL;
  GcvBorder *first = self->borders + band->first_border, *next = first;

  for (guint32 row = band->first, end = band->end; row < end; row += width) {
    const guint32 down = row + width < self->pixels ? width : 0;

    for (guint32 pixel = row; pixel < row + width - 1; pixel++) {
      next = add_pixels (colors, parents, next, pixel, pixel + 1);
      next = add_pixels (colors, parents, next, pixel, pixel + down);
    }
    next = add_pixels (colors, parents, next, row + width - 1, row + width - 1 + down);
  }
  band->borders = next - first;
}

guint32
gcv_borders_thin (GcvBorder *borders, guint32 count)
{
  guint32 recent[1 << RECENT_BITS] = { 0 }, kept = MIN (count, 1);

  for (guint32 i = 1; i < count; i++) {
    const GcvBorder border = borders[i];
    const guint32 a = MIN (border.a, border.b), b = MAX (border.a, border.b);
    guint32 *place = &recent[(a * 0x9e3779b1U + b * 0x85ebca77U) >> (32 - RECENT_BITS)];
    const GcvBorder known = borders[*place];
    const guint32 is_new = ((known.a ^ a) | (known.b ^ b)) != 0, mask = -is_new,
                  index = (kept & mask) | (*place & ~mask);

    borders[index] = (GcvBorder){ a, b, MIN (border.weight, known.weight | mask) };
    *place = index;
    kept += is_new;
  }
  return kept;
}

void
gcv_borders_renumber (const GcvPartition *self, GcvBand *band, const guint32 *parents)
{
  GcvBorder *borders = self->borders + band->first_border;
  guint32 kept = 0;

  for (guint32 i = 0, count = band->borders; i < count; i++) {
    const GcvBorder border = { parents[borders[i].a], parents[borders[i].b], borders[i].weight };

    borders[kept] = border;
    kept += border.a != border.b;
  }
  band->borders = gcv_borders_thin (borders, kept);
}

static inline void
offer (guint64 *choices, const GcvMetricColor *means, GcvBorder border)
{
  const guint32 weight
      = means ? gcv_color_distance (means[border.a], means[border.b]) : border.weight;

  choices[border.a] = MIN (choices[border.a], gcv_choice (weight, border.b));
  choices[border.b] = MIN (choices[border.b], gcv_choice (weight, border.a));
}

static const GcvMetricColor *
means_that_weigh (const GcvPartition *self)
{
  return self->config->params.metric == GCV_SEGTREE_METRIC_REGION ? self->means : NULL;
}

void
gcv_borders_choose (gconstpointer data, gint index, gint worker)
{
  const GcvPartition *self = data;
  GcvBand *band = &self->bands[index];
  const GcvBorder *borders = self->borders + band->first_border;
  const GcvMetricColor *means = means_that_weigh (self);
  const guint32 first = band->first, size = band->end - first, count = band->borders;
  guint64 *choices = self->choices;

  memset (choices + first, 0xff, size * sizeof *choices);
  band->crossings = 0;
  for (guint32 i = 0; i < count; i++)
    if (MAX (borders[i].a - first, borders[i].b - first) < size)
      offer (choices, means, borders[i]);
    else
      self->crossings[band->first_border + band->crossings++] = i;
}

void
gcv_borders_choose_across (const GcvPartition *self)
{
  const GcvMetricColor *means = means_that_weigh (self);

  for (const GcvBand *band = self->bands; band < self->bands + self->n_bands; band++)
    for (guint32 i = 0; i < band->crossings; i++)
      offer (self->choices, means,
          self->borders[band->first_border + self->crossings[band->first_border + i]]);
}
