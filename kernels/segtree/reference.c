#include "segtree/reference.h"

#include <string.h>

#include "common/ranks.h"
#include "segtree/reshape_reference.h"

/* A partition of the picture as it is being merged; its labels are in the scratch memory. */
typedef struct {
  const GcvSegtreeReference *scratch;
  const GcvSegtreeConfig *config;
  const GcvGraph *graph;
  guint32 pixels, count;
  guint64 merged_weight;
} Partition;

void
gcv_segtree_reference_layout (
    GcvSegtreeReference *self, const GcvSegtreeConfig *config, GcvArena *arena)
{
  const gsize pixels = (gsize) config->width * config->height;

  self->colors = GCV_ARENA_NEW (arena, GcvMetricColor, pixels);
  self->labels = GCV_ARENA_NEW (arena, guint32, pixels);
  self->sums = GCV_ARENA_NEW (arena, GcvColorSum, pixels);
  self->means = GCV_ARENA_NEW (arena, GcvMetricColor, pixels);
  self->choices = GCV_ARENA_NEW (arena, guint64, pixels);
  self->ranks = GCV_ARENA_NEW (arena, guint64, pixels);
  self->links = GCV_ARENA_NEW (arena, guint32, pixels);
  self->parents = GCV_ARENA_NEW (arena, guint32, pixels);
  self->region_sums = GCV_ARENA_NEW (arena, GcvRegionSum, config->capacity);
  self->reshape
      = (GcvReshape){ .colors = self->colors, .choices = self->choices, .links = self->links };
  if (gcv_reshapes (&config->params))
    gcv_reshape_layout (&self->reshape, config, arena);
}

static Partition
single_pixels (
    const GcvSegtreeReference *scratch, const GcvSegtreeConfig *config, const GcvGraph *graph)
{
  const guint32 pixels = config->width * config->height;

  for (guint32 i = 0; i < pixels; i++)
    scratch->labels[i] = i;
  return (Partition){ scratch, config, graph, pixels, pixels, 0 };
}

static void
measure_regions (const Partition *p)
{
  const GcvSegtreeReference *s = p->scratch;

  memset (s->sums, 0, p->count * sizeof *s->sums);
  for (guint32 i = 0; i < p->pixels; i++) {
    s->sums[s->labels[i]].area++;
    for (gint c = 0; c < 3; c++)
      s->sums[s->labels[i]].c[c] += s->colors[i].c[c];
  }
  for (guint32 region = 0; region < p->count; region++)
    s->means[region] = gcv_mean_color (s->sums[region]);
}

static void
consider (const Partition *p, guint32 a, guint32 b, guint32 weight)
{
  guint64 *choices = p->scratch->choices;

  if (a == b)
    return;
  choices[a] = MIN (choices[a], gcv_choice (weight, b));
  choices[b] = MIN (choices[b], gcv_choice (weight, a));
}

static void
consider_pixels (const Partition *p, guint32 first, guint32 second)
{
  const GcvSegtreeReference *s = p->scratch;
  const guint32 a = s->labels[first], b = s->labels[second];

  if (a != b)
    consider (p, a, b,
        p->config->params.metric == GCV_SEGTREE_METRIC_EDGE
            ? gcv_color_distance (s->colors[first], s->colors[second])
            : gcv_color_distance (s->means[a], s->means[b]));
}

static void
consider_grid (const Partition *p)
{
  const guint32 width = p->config->width;

  for (guint32 first = 0; first < p->pixels; first += width)
    for (guint32 i = first + 1; i < first + width; i++)
      consider_pixels (p, i - 1, i);
  for (guint32 i = width; i < p->pixels; i++)
    consider_pixels (p, i - width, i);
}

static void
consider_graph (const Partition *p)
{
  guint32 ends[2], weight = 0, ignored = 0;

  for (guint i = 0; i < p->graph->n_edges; i++) {
    if (gcv_read_edge (p->graph, p->pixels, i, ends, &weight))
      consider (p, p->scratch->labels[ends[0]], p->scratch->labels[ends[1]], weight);
    else
      ignored++;
  }
  if (p->graph->n_ignored)
    *p->graph->n_ignored = ignored;
}

/* Links each region under @size_limit to the neighbour that it chooses. Returns how many merge. */
static guint32
choose_neighbours (const Partition *p, guint64 size_limit)
{
  const GcvSegtreeReference *s = p->scratch;
  guint32 merges = 0;

  measure_regions (p);
  memset (s->choices, 0xff, p->count * sizeof *s->choices);
  (p->config->is_graph ? consider_graph : consider_grid) (p);

  for (guint32 region = 0; region < p->count; region++)
    s->links[region] = s->choices[region] != GCV_NO_CHOICE && s->sums[region].area < size_limit
        ? (guint32) s->choices[region]
        : region;
  /* Of two that choose each other, the lower is met first, and becomes the root. */
  for (guint32 region = 0; region < p->count; region++) {
    if (s->links[s->links[region]] == region)
      s->links[region] = region;
    merges += s->links[region] != region;
  }
  return merges;
}

static void
keep_lightest_merges (const Partition *p, guint32 wanted)
{
  const GcvSegtreeReference *s = p->scratch;

  for (guint32 region = 0; region < p->count; region++)
    s->ranks[region]
        = s->links[region] == region ? G_MAXUINT64 : gcv_merge_rank (s->choices[region], region);
  gcv_sort_ranks (s->ranks, p->count);
  for (guint32 region = 0; region < p->count; region++)
    if (gcv_merge_rank (s->choices[region], region) > s->ranks[wanted - 1])
      s->links[region] = region;
}

/* Leaves each old region's new number in `parents`. */
static void
merge_linked (Partition *p)
{
  const GcvSegtreeReference *s = p->scratch;
  guint32 roots = 0;

  for (guint32 region = 0; region < p->count; region++) {
    if (s->links[region] == region)
      s->parents[region] = roots++;
    else
      p->merged_weight += s->choices[region] >> 32;
  }
  for (guint32 region = 0; region < p->count; region++) {
    guint32 root = region;

    for (; s->links[root] != root; root = s->links[root])
      s->links[root] = s->links[s->links[root]];
    s->parents[region] = s->parents[root];
  }
  for (guint32 i = 0; i < p->pixels; i++)
    s->labels[i] = s->parents[s->labels[i]];
  p->count = roots;
}

static void
write_labels (const Partition *p, GcvPlane plane)
{
  const gint width = p->config->width;

  for (gint y = 0; plane.data && y < p->config->height; y++)
    memcpy (GCV_ROW (guint32, plane, y), p->scratch->labels + (gsize) y * width,
        width * sizeof (guint32));
}

static void
build_hierarchy (Partition p, const GcvSegtreeResults *results)
{
  GcvSegtreeSummary summary = { 0 };
  gsize n_parents = 0;

  while (choose_neighbours (&p, G_MAXUINT64) > 0 || summary.n_levels == 0) {
    const guint32 before = p.count;

    merge_linked (&p);
    if (summary.n_levels == 0) {
      write_labels (&p, results->base_labels);
    } else if (results->parents) {
      memcpy (results->parents + n_parents, p.scratch->parents, before * sizeof (guint32));
      n_parents += before;
    }
    if (gcv_reshapes (&p.config->params)
        && gcv_is_fine_level (&p.config->params, (gint) summary.n_levels, p.count))
      memcpy (p.scratch->reshape.labels, p.scratch->labels, p.pixels * sizeof (guint32));
    summary.level_regions[summary.n_levels++] = p.count;
  }

  summary.tree_weight = p.graph->float_weights ? 0 : p.merged_weight;
  *results->summary = summary;
}

static void
keep_cautious_merges (const Partition *p, guint32 round)
{
  const GcvSegtreeReference *s = p->scratch;
  guint64 *moving = s->ranks;

  for (guint32 region = 0; region < p->count; region++)
    moving[region] = s->links[region] != region && gcv_is_on_the_move (region, round);
  for (guint32 region = 0; region < p->count; region++)
    if (!moving[region] || moving[s->links[region]])
      s->links[region] = region;
}

static void
merge_small (Partition *p, gboolean cautious)
{
  for (guint32 round = 0; choose_neighbours (p, p->config->params.min_size) > 0; round++) {
    if (cautious)
      keep_cautious_merges (p, round);
    merge_linked (p);
  }
}

static void
cut (Partition *p)
{
  const GcvSegtreeParams *params = &p->config->params;

  for (gint level = 0; level <= params->level && choose_neighbours (p, G_MAXUINT64) > 0; level++)
    merge_linked (p);
  if (params->min_size > 1)
    merge_small (p, FALSE);
  if (params->min_size > 1 && params->level < 0 && p->count < (guint32) params->regions) {
    *p = single_pixels (p->scratch, p->config, p->graph);
    merge_small (p, TRUE);
  }

  while (params->level < 0 && p->count > (guint32) params->regions) {
    const guint32 merges = choose_neighbours (p, G_MAXUINT64);

    if (merges == 0)
      return;
    if (merges > p->count - params->regions)
      keep_lightest_merges (p, p->count - params->regions);
    merge_linked (p);
  }
}

static void
describe_regions (const Partition *p, const GcvSegtreeFrame *frame)
{
  GcvRegionSum *sums = p->scratch->region_sums;
  const guint32 *ages = p->scratch->reshape.history.ages;

  memset (sums, 0, p->count * sizeof *sums);
  for (gint y = 0; y < p->config->height; y++)
    for (gint x = 0; x < p->config->width; x++) {
      GcvRegionSum *sum = &sums[p->scratch->labels[y * p->config->width + x]];
      const GcvColor color = gcv_read_color (&frame->picture, x, y);
      const guint32 box[4] = { GCV_MAX_SIZE - x, GCV_MAX_SIZE - y, x, y };
      const gint disparity = frame->disparity.data ? GCV_ROW (const gint16, frame->disparity, y)[x]
                                                   : GCV_DISPARITY_HOLE;

      sum->area++;
      sum->x += x;
      sum->y += y;
      for (gint i = 0; i < 3; i++)
        sum->color[i] += color.c[i];
      for (gint i = 0; i < 4; i++)
        sum->box[i] = MAX (sum->box[i], box[i]);
      sum->matched += disparity != GCV_DISPARITY_HOLE;
      sum->disparity += disparity - GCV_DISPARITY_HOLE;
    }
  for (guint32 region = 0; region < p->count; region++)
    frame->results.regions[region] = gcv_region_from_sum (&sums[region], ages ? ages[region] : 0);
}

void
gcv_segtree_reference_segment (
    const GcvSegtreeReference *self, const GcvSegtreeConfig *config, const GcvSegtreeFrame *frame)
{
  for (gint y = 0; y < config->height && !config->is_graph; y++)
    for (gint x = 0; x < config->width; x++)
      self->colors[y * config->width + x] = gcv_metric_color_at (config, &frame->picture, x, y);
  build_hierarchy (single_pixels (self, config, &frame->graph), &frame->results);

  Partition partition = single_pixels (self, config, &frame->graph);
  cut (&partition);
  if (gcv_reshapes (&config->params)) {
    GcvReshapeHost reshape
        = { &gcv_reshape_reference_steps, &self->reshape, config, self->ranks, partition.count };

    partition.count = gcv_reshape_on_host (&reshape, &frame->picture,
        (GcvPlane){ self->labels, config->width * sizeof *self->labels });
  }
  frame->results.summary->n_regions = partition.count;
  write_labels (&partition, frame->results.labels);
  if (frame->results.regions)
    describe_regions (&partition, frame);
}
