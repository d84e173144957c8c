#include "segtree/partition.h"

#include <string.h>

#include "common/ranks.h"
#include "segtree/borders.h"

/* So that a thread that falls behind holds up the others less. */
#define BANDS_PER_WORKER 4
/* With fewer regions, a step is over before another thread has woken. */
#define LEAST_SHARED_REGIONS 4096
/* In pixels: the first map, and two more that may be as long. */
#define MAP_ROOM 3

void
gcv_partition_layout (GcvPartition *self, const GcvSegtreeConfig *config, GcvArena *arena)
{
  const gsize pixels = (gsize) config->width * config->height,
              borders = config->is_graph ? (gsize) config->max_edges : 2 * pixels;
  const gint most_bands = config->is_graph ? config->width : config->height;

  self->pixels = pixels;
  self->n_bands = MIN (BANDS_PER_WORKER * gcv_count_workers (most_bands), most_bands);
  self->bands = GCV_ARENA_NEW (arena, GcvBand, self->n_bands);
  self->colors = GCV_ARENA_NEW (arena, GcvMetricColor, pixels);
  self->sums = GCV_ARENA_NEW (arena, GcvColorSum, pixels);
  self->next_sums = GCV_ARENA_NEW (arena, GcvColorSum, pixels);
  self->means = GCV_ARENA_NEW (arena, GcvMetricColor, pixels);
  self->choices = GCV_ARENA_NEW (arena, guint64, pixels);
  self->links = GCV_ARENA_NEW (arena, guint32, pixels);
  self->exits = GCV_ARENA_NEW (arena, guint32, pixels);
  self->exit_roots = GCV_ARENA_NEW (arena, guint32, pixels);
  self->borders = GCV_ARENA_NEW (arena, GcvBorder, borders);
  self->crossings = GCV_ARENA_NEW (arena, guint32, borders);
  self->maps = GCV_ARENA_NEW (arena, guint32, MAP_ROOM * pixels);
}

static void
for_each_band (const GcvPartition *self, GcvTask task)
{
  if (self->count >= LEAST_SHARED_REGIONS)
    gcv_run_tasks (task, self, self->n_bands);
  else
    for (gint i = 0; i < self->n_bands; i++)
      task (self, i, 0);
}

void
gcv_partition_start (GcvPartition *self, const GcvSegtreeConfig *config, const GcvGraph *graph)
{
  const gsize step = config->is_graph ? 1 : config->width, steps = self->pixels / step;
  guint32 ignored = 0;

  self->config = config;
  self->graph = graph;
  self->count = self->pixels;
  self->is_grid = !config->is_graph;
  self->n_maps = 0;
  for (gint i = 0; i < self->n_bands; i++) {
    const gsize first = steps * i / self->n_bands * step;

    self->bands[i] = (GcvBand){
      .first = first, .end = steps * (i + 1) / self->n_bands * step, .first_border = 2 * first
    };
  }
  if (self->is_grid)
    return;

  for (guint32 node = 0; node < self->count; node++)
    self->sums[node] = (GcvColorSum){ .area = 1 };
  for_each_band (self, gcv_borders_read_graph);
  for (gint i = 0; i < self->n_bands; i++)
    ignored += self->bands[i].ignored;
  if (graph->n_ignored)
    *graph->n_ignored = ignored;
}

void
gcv_partition_choose (GcvPartition *self)
{
  if (self->is_grid) {
    for_each_band (self, GCV_FOR_ISA (gcv_isa (), gcv_choose_among_pixels));
    return;
  }
  for_each_band (self, gcv_borders_choose);
  gcv_borders_choose_across (self);
}

static inline guint32
choice_under_limit (const GcvPartition *self, guint32 region)
{
  const guint64 choice = self->choices[region];
  const gboolean is_small = self->rule.size_limit == G_MAXUINT64
      || (self->is_grid ? 1 : self->sums[region].area) < self->rule.size_limit;

  return choice != GCV_NO_CHOICE && is_small ? (guint32) choice : region;
}

/* Of two that choose each other, the lower is the root. */
static inline guint32
full_link (const GcvPartition *self, guint32 region)
{
  const guint32 target = choice_under_limit (self, region),
                stays
      = -(guint32) ((choice_under_limit (self, target) == region) & (region < target));

  return (region & stays) | (target & ~stays);
}

static inline gboolean
is_moving (const GcvPartition *self, guint32 region)
{
  return full_link (self, region) != region && gcv_is_on_the_move (region, self->rule.round);
}

/* Exits are linked to themselves, as roots are, and are listed. */
__attribute__ ((always_inline)) static inline void
link_band_by (GcvPartition self, GcvMergeRule rule, gint index)
{
  GcvBand band = self.bands[index];

  self.rule = rule;
  band.roots = band.exits = 0;
  band.merged_weight = 0;
  for (guint32 region = band.first; region < band.end; region++) {
    guint32 target = full_link (&self, region);

    if ((self.rule.last_rank < G_MAXUINT64
            && gcv_merge_rank (self.choices[region], region) > self.rule.last_rank)
        || (self.rule.is_cautious && (!is_moving (&self, region) || is_moving (&self, target))))
      target = region;
    band.roots += target == region;
    band.merged_weight += self.choices[region] >> 32 & -(guint64) (target != region);
    if (target - band.first >= band.end - band.first) {
      self.exits[band.first + band.exits++] = region;
      target = region;
    }
    self.links[region] = target;
  }
  self.bands[index] = band;
}

/* The usual rule is a constant, which leaves its loop without a branch that is hard to foresee. */
static void
link_band (gconstpointer data, gint index, gint worker)
{
  const GcvPartition *self = data;

  if (self->rule.size_limit == G_MAXUINT64 && self->rule.last_rank == G_MAXUINT64)
    link_band_by (*self, GCV_MERGE_ALL, index);
  else
    link_band_by (*self, self->rule, index);
}

guint32
gcv_partition_link (GcvPartition *self, GcvMergeRule rule)
{
  guint32 next = 0;

  self->rule = rule;
  for_each_band (self, link_band);
  for (gint i = 0; i < self->n_bands; next += self->bands[i++].roots)
    self->bands[i].first_root = next;
  self->next_count = next;
  for (gint i = 0; i < self->n_bands; next += self->bands[i++].exits)
    self->bands[i].first_exit = next;
  return self->count - self->next_count;
}

void
gcv_partition_keep_lightest (GcvPartition *self, guint32 wanted)
{
  guint64 *ranks = (guint64 *) self->next_sums;
  GcvMergeRule rule = self->rule;
  gsize merges = 0;

  for (guint32 region = 0; region < self->count; region++)
    if (full_link (self, region) != region)
      ranks[merges++] = gcv_merge_rank (self->choices[region], region);
  rule.last_rank = gcv_select_rank (ranks, merges, wanted - 1);
  gcv_partition_link (self, rule);
}

static guint32 *
map_at (const GcvPartition *self, gint index)
{
  return self->maps + self->map_starts[index];
}

static inline void
add_sum (GcvColorSum *total, GcvColorSum part)
{
  total->area += part.area;
  for (gint c = 0; c < 3; c++)
    total->c[c] += part.c[c];
}

static inline GcvColorSum
sum_of_pixel (GcvMetricColor color)
{
  return (GcvColorSum){ 1, { color.c[0], color.c[1], color.c[2] } };
}

/* Most chains run one way, so a sweep each way leaves few links that do not end at a root. */
static void
merge_band (gconstpointer data, gint index, gint worker)
{
  const GcvPartition self = *(const GcvPartition *) data;
  const GcvBand band = self.bands[index];
  guint32 *links = self.links, *parents = map_at (&self, self.n_maps);
  const guint32 *exits = self.exits + band.first;

  for (guint32 region = band.first, root = band.first_root, exit = 0; region < band.end; region++) {
    if (exit < band.exits && exits[exit] == region) {
      parents[region] = band.first_exit + exit++;
      continue;
    }
    parents[region] = root;
    root += links[region] == region;
    links[region] = links[links[region]];
  }

  memset (self.next_sums + band.first_root, 0, band.roots * sizeof *self.next_sums);
  memset (self.next_sums + band.first_exit, 0, band.exits * sizeof *self.next_sums);
  for (guint32 region = band.end; region-- > band.first;) {
    guint32 root = links[links[links[region]]];

    while (links[root] != root)
      root = links[root] = links[links[root]];
    links[region] = root;
    parents[region] = parents[root];
    add_sum (&self.next_sums[parents[root]],
        self.is_grid ? sum_of_pixel (self.colors[region]) : self.sums[region]);
  }
}

static void
join_exits (const GcvPartition *self)
{
  const guint32 *parents = map_at (self, self->n_maps), roots = self->next_count;
  guint32 *ends = self->exit_roots, count = 0;

  for (const GcvBand *band = self->bands; band < self->bands + self->n_bands; band++)
    for (guint32 i = 0; i < band->exits; i++)
      ends[count++] = parents[(guint32) self->choices[self->exits[band->first + i]]];
  for (guint32 exit = 0; exit < count; exit++) {
    guint32 root = ends[exit];

    while (root >= roots)
      root = ends[root - roots];
    for (guint32 on = exit + roots, next; on >= roots; on = next) {
      next = ends[on - roots];
      ends[on - roots] = root;
    }
    add_sum (&self->next_sums[root], self->next_sums[roots + exit]);
  }
}

static void
follow_exits (gconstpointer data, gint index, gint worker)
{
  const GcvPartition *self = data;
  const GcvBand band = self->bands[index];
  const guint32 roots = self->next_count;
  guint32 *parents = map_at (self, self->n_maps);

  for (guint32 region = band.first; region < band.end && band.exits > 0; region++)
    if (parents[region] >= roots)
      parents[region] = self->exit_roots[parents[region] - roots];
}

typedef struct {
  const guint32 *first, *second;
  guint32 *both;
} Composition;

static void
compose (gconstpointer data, gint first, gint end)
{
  const Composition self = *(const Composition *) data;

  for (gint i = first; i < end; i++)
    self.both[i] = self.second[self.first[i]];
}

/* The maps from the second to the @last as one, or NULL if there are none. The links are spent. */
static const guint32 *
compose_later_maps (const GcvPartition *self, gint last)
{
  const guint32 *rest = last >= 1 ? map_at (self, last) : NULL;

  for (gint i = last - 1; i >= 1; i--) {
    guint32 *both = i % 2 ? self->links : self->exit_roots;

    gcv_run_items (compose, &(Composition){ map_at (self, i), rest, both },
        (gint) (self->map_starts[i + 1] - self->map_starts[i]));
    rest = both;
  }
  return rest;
}

const guint32 *
gcv_partition_merge (GcvPartition *self)
{
  for_each_band (self, merge_band);
  join_exits (self);
  for_each_band (self, follow_exits);
  return map_at (self, self->n_maps);
}

/* gcv_mean_color() with one division. The half keeps a quotient off the whole numbers, by far more
 * than a double's error. */
static inline GcvMetricColor
find_mean (const GcvColorSum *sum)
{
  const gdouble share = 1 / (gdouble) (gint64) sum->area;
  GcvMetricColor mean;

  for (gint c = 0; c < 3; c++)
    mean.c[c] = (guint16) (((gdouble) (gint64) (sum->c[c] + sum->area / 2) + 0.5) * share);
  return mean;
}

static void
advance_band (gconstpointer data, gint index, gint worker)
{
  const GcvPartition *self = data;
  GcvBand *band = &self->bands[index];

  (self->is_grid ? gcv_borders_read_grid : gcv_borders_renumber) (
      self, band, map_at (self, self->n_maps));
  band->first = band->first_root;
  band->end = band->first + band->roots;
  if (self->config->params.metric == GCV_SEGTREE_METRIC_REGION)
    for (guint32 region = band->first, end = band->end; region < end; region++)
      self->means[region] = find_mean (&self->next_sums[region]);
}

guint64
gcv_partition_advance (GcvPartition *self)
{
  GcvColorSum *spare = self->sums;
  guint64 weight = 0;

  for_each_band (self, advance_band);
  self->map_starts[self->n_maps + 1] = self->map_starts[self->n_maps] + self->count;
  self->n_maps++;
  self->count = self->next_count;
  self->sums = self->next_sums;
  self->next_sums = spare;
  self->is_grid = FALSE;
  if (self->n_maps == GCV_MAX_MAPS
      || self->map_starts[self->n_maps] + self->count > MAP_ROOM * (gsize) self->pixels) {
    gcv_run_items (compose,
        &(Composition){ self->maps, compose_later_maps (self, self->n_maps - 1), self->maps },
        (gint) self->pixels);
    self->n_maps = 1;
  }
  for (gint i = 0; i < self->n_bands; i++)
    weight += self->bands[i].merged_weight;
  return weight;
}

typedef struct {
  /* The maps to follow. Either may be NULL. */
  const guint32 *first, *second;
  GcvPlane labels;
} Labelling;

static void
label_row (gconstpointer data, gint width, gint y)
{
  const Labelling self = *(const Labelling *) data;
  guint32 *labels = GCV_ROW (guint32, self.labels, y);

  for (guint32 x = 0, pixel = y * width; x < (guint32) width; x++, pixel++) {
    const guint32 label = self.first ? self.first[pixel] : pixel;

    labels[x] = self.second ? self.second[label] : label;
  }
}

void
gcv_partition_write_labels (GcvPartition *self, gboolean is_merged, GcvPlane labels)
{
  const gint last = self->n_maps + is_merged - 1;

  gcv_run_rows (label_row,
      &(Labelling){ last >= 0 ? map_at (self, 0) : NULL, compose_later_maps (self, last), labels },
      self->config->width, self->config->height);
}
