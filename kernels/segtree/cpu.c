#include "segtree/cpu.h"

#include <string.h>

#include "picture/cpu.h"
#include "segtree/pixels_cpu.h"
#include "segtree/reshape_cpu.h"

void
gcv_segtree_cpu_layout (GcvSegtreeCpu *self, const GcvSegtreeConfig *config, GcvArena *arena)
{
  GcvPartition *p = &self->partition;

  gcv_partition_layout (p, config, arena);
  self->region_sums = GCV_ARENA_NEW (arena, GcvRegionSum, config->capacity);
  self->reshape = (GcvReshape){ .colors = p->colors, .choices = p->choices, .links = p->links };
  if (gcv_reshapes (&config->params))
    gcv_reshape_layout (&self->reshape, config, arena);
}

static guint32
start_round (GcvPartition *p, GcvMergeRule rule)
{
  gcv_partition_choose (p);
  return gcv_partition_link (p, rule);
}

static void
finish_round (GcvPartition *p)
{
  gcv_partition_merge (p);
  gcv_partition_advance (p);
}

/* Writes the cut if it lies before the end of the round that has been linked. Returns its count of
 * regions, or 0. */
static guint32
try_cut (GcvPartition *p, gint level, guint32 merges, GcvPlane labels)
{
  const GcvSegtreeParams *params = &p->config->params;
  const guint32 wanted = params->regions;
  const gboolean is_reached
      = merges == 0 || (params->level < 0 ? p->count <= wanted : level > params->level);

  if (!is_reached && (params->level >= 0 || merges <= p->count - wanted))
    return 0;
  if (!is_reached) {
    gcv_partition_keep_lightest (p, p->count - wanted);
    gcv_partition_merge (p);
  }
  gcv_partition_write_labels (p, !is_reached, labels);
  gcv_partition_link (p, GCV_MERGE_ALL);
  return is_reached ? p->count : wanted;
}

static void
merge_small (GcvPartition *p, gboolean is_cautious)
{
  GcvMergeRule rule = { p->config->params.min_size, G_MAXUINT64, FALSE, 0 };

  for (guint32 round = 0; start_round (p, rule) > 0; round++) {
    if (is_cautious)
      gcv_partition_link (p, (GcvMergeRule){ rule.size_limit, G_MAXUINT64, TRUE, round });
    finish_round (p);
  }
}

static guint32
cut_with_min_size (GcvPartition *p, GcvPlane labels)
{
  const GcvSegtreeParams *params = &p->config->params;
  guint32 count = 0;

  gcv_partition_start (p, p->config, p->graph);
  for (gint level = 0; level <= params->level && start_round (p, GCV_MERGE_ALL) > 0; level++)
    finish_round (p);
  merge_small (p, FALSE);
  if (params->level < 0 && p->count < (guint32) params->regions) {
    gcv_partition_start (p, p->config, p->graph);
    merge_small (p, TRUE);
  }
  while (!(count = try_cut (p, G_MAXINT, start_round (p, GCV_MERGE_ALL), labels)))
    finish_round (p);
  return count;
}

/* A plain cut branches off the hierarchy, and is made on the way. */
static void
build_hierarchy (GcvSegtreeCpu *self, const GcvSegtreeResults *results)
{
  GcvPartition *p = &self->partition;
  const GcvSegtreeParams *params = &p->config->params;
  const GcvPlane fine_labels = { self->reshape.labels, p->config->width * sizeof (guint32) };
  gboolean needs_fine_level = gcv_reshapes (params);
  GcvSegtreeSummary summary = { 0 };
  guint32 *parents = results->parents;

  for (gint level = 0;; level++) {
    const guint32 merges = start_round (p, GCV_MERGE_ALL);

    if (summary.n_regions == 0 && params->min_size <= 1)
      summary.n_regions = try_cut (p, level, merges, results->labels);
    if (needs_fine_level && level > 0
        && (merges == 0 || !gcv_is_fine_level (params, level, p->next_count))) {
      gcv_partition_write_labels (p, FALSE, fine_labels);
      gcv_partition_link (p, GCV_MERGE_ALL);
      needs_fine_level = FALSE;
    }
    if (merges == 0 && level > 0)
      break;

    const guint32 *numbers = gcv_partition_merge (p);
    if (level == 0 && results->base_labels.data)
      gcv_partition_write_labels (p, TRUE, results->base_labels);
    if (level > 0 && parents) {
      memcpy (parents, numbers, p->count * sizeof *parents);
      parents += p->count;
    }
    summary.tree_weight += gcv_partition_advance (p);
    summary.level_regions[summary.n_levels++] = p->count;
  }
  if (p->graph->float_weights)
    summary.tree_weight = 0;
  *results->summary = summary;
}

typedef struct {
  const GcvSegtreeConfig *config;
  const GcvSegtreeFrame *frame;
  GcvRegionSum *sums;
} Description;

static void
hand_in (GcvRegionSum *shared, GcvRegionSum *own)
{
  if (own->area == 0)
    return;
  GCV_ADD_SHARED (shared->area, own->area);
  GCV_ADD_SHARED (shared->x, own->x);
  GCV_ADD_SHARED (shared->y, own->y);
  GCV_ADD_SHARED (shared->matched, own->matched);
  GCV_ADD_SHARED (shared->disparity, own->disparity);
  for (gint i = 0; i < 3; i++)
    GCV_ADD_SHARED (shared->color[i], own->color[i]);
  for (gint i = 0; i < 4; i++)
    gcv_raise (&shared->box[i], own->box[i]);
  *own = (GcvRegionSum){ 0 };
}

/* The colours' three sums share a word, with room for a whole row in each. */
static void
add_run (
    GcvRegionSum *sum, const guint32 *colors, const gint16 *disparities, gint x, gint end, gint y)
{
  const guint32 box[4] = { GCV_MAX_SIZE - x, GCV_MAX_SIZE - y, end - 1, y }, length = end - x;
  guint64 packed = 0;
  guint32 matched = 0, disparity = 0;

  for (gint i = x; i < end; i++)
    packed += (colors[i] & 0xff) | (guint64) (colors[i] & 0xff00) << 13
        | (guint64) (colors[i] >> 16) << 42;
  for (gint i = x; i < end && disparities; i++) {
    matched += disparities[i] != GCV_DISPARITY_HOLE;
    disparity += disparities[i] - GCV_DISPARITY_HOLE;
  }
  sum->area += length;
  sum->x += (guint64) (x + end - 1) * length / 2;
  sum->y += (guint64) y * length;
  sum->matched += matched;
  sum->disparity += disparity;
  for (gint i = 0; i < 3; i++)
    sum->color[i] += packed >> 21 * i & 0x1fffff;
  for (gint i = 0; i < 4; i++)
    sum->box[i] = MAX (sum->box[i], box[i]);
}

static void
describe_band (gconstpointer data, gint index, gint worker)
{
  const Description *self = data;
  const GcvSegtreeFrame *frame = self->frame;
  const gint width = self->config->width, top = index * GCV_SUMMED_ROWS;
  guint32 colors[GCV_MAX_SIZE], owners[GCV_OPEN_SUMS] = { 0 };
  GcvRegionSum open[GCV_OPEN_SUMS] = { 0 };

  for (gint y = top; y < MIN (top + GCV_SUMMED_ROWS, self->config->height); y++) {
    const guint32 *labels = GCV_ROW (const guint32, frame->results.labels, y);
    const gint16 *disparities
        = frame->disparity.data ? GCV_ROW (const gint16, frame->disparity, y) : NULL;

    GCV_FOR_ISA (gcv_isa (), gcv_read_colors) (&frame->picture, 0, y, width, colors);
    for (gint x = 0, end; x < width; x = end) {
      const guint32 place = labels[x] % GCV_OPEN_SUMS;

      if (owners[place] != labels[x])
        hand_in (&self->sums[owners[place]], &open[place]);
      owners[place] = labels[x];
      end = gcv_run_end (labels, x, width);
      add_run (&open[place], colors, disparities, x, end, y);
    }
  }
  for (gint place = 0; place < GCV_OPEN_SUMS; place++)
    hand_in (&self->sums[owners[place]], &open[place]);
}

static void
describe_regions (
    const GcvSegtreeCpu *self, const GcvSegtreeConfig *config, const GcvSegtreeFrame *frame)
{
  const guint32 count = frame->results.summary->n_regions, *ages = self->reshape.history.ages;

  memset (self->region_sums, 0, count * sizeof *self->region_sums);
  gcv_run_tasks (describe_band, &(Description){ config, frame, self->region_sums },
      gcv_div_up (config->height, GCV_SUMMED_ROWS));
  for (guint32 region = 0; region < count; region++)
    frame->results.regions[region]
        = gcv_region_from_sum (&self->region_sums[region], ages ? ages[region] : 0);
}

void
gcv_segtree_cpu_segment (
    GcvSegtreeCpu *self, const GcvSegtreeConfig *config, const GcvSegtreeFrame *frame)
{
  GcvPartition *p = &self->partition;
  const GcvSegtreeResults *results = &frame->results;
  const GcvMetricColorArgs colors
      = { &frame->picture, config->tables, config->params.metric, p->colors };

  if (!config->is_graph)
    gcv_metric_color_row_threads (&colors, config->width, config->height, NULL, NULL);
  gcv_partition_start (p, config, &frame->graph);
  build_hierarchy (self, results);
  if (config->params.min_size > 1)
    results->summary->n_regions = cut_with_min_size (p, results->labels);
  if (gcv_reshapes (&config->params))
    results->summary->n_regions = gcv_reshape_on_cpu (
        &self->reshape, p, results->summary->n_regions, &frame->picture, results->labels);
  if (results->regions)
    describe_regions (self, config, frame);
}
