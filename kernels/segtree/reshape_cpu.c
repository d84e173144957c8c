#include "segtree/reshape_cpu.h"

#include "segtree/motion.h"
#include "segtree/pieces_cpu.h"
#include "segtree/pixels_cpu.h"

typedef struct {
  GcvReshape arrays;
  GcvSegtreeConfig config;
  GcvSpatialCost cost;
  gint phase;
  gboolean only_asks;
} Pass;

static Pass
pass_of (const GcvReshapeHost *host)
{
  return (
      Pass){ *host->arrays, *host->config, gcv_merge_cost (host->config, host->wanted), 0, FALSE };
}

static void
for_each_row (const GcvReshapeHost *host, GcvRowFunction function)
{
  const Pass pass = pass_of (host);

  gcv_run_rows (function, &pass, pass.config.width, pass.config.height);
}

static void
read_colors (const GcvReshapeHost *host, const GcvPicture *picture)
{
  const GcvSegtreeConfig *config = host->config;
  const GcvMetricColorArgs args
      = { picture, config->tables, GCV_SEGTREE_METRIC_REGION, host->arrays->colors };

  /* Otherwise the hierarchy has left the same. */
  if (config->params.metric != args.metric)
    gcv_metric_color_row_threads (&args, config->width, config->height, NULL, NULL);
}

static void
move_tiles (gconstpointer data, gint index, gint worker)
{
  const Pass self = *(const Pass *) data;

  for (gint x = 0; x < self.config.width; x += GCV_MOTION_TILE)
    gcv_move_tile (&self.arrays, &self.config, x, index * GCV_MOTION_TILE);
}

static void
sum_changes (gconstpointer data, gint width, gint y)
{
  const GcvReshape a = ((const Pass *) data)->arrays;

  for (guint32 pixel = y * width, end = pixel + width; pixel < end;) {
    const guint32 piece = a.pieces[pixel];
    gint64 change = 0;

    for (; pixel < end && a.pieces[pixel] == piece; pixel++)
      change += gcv_pixel_change (&a, pixel);
    GCV_ADD_SHARED (a.changes[piece], change);
  }
}

static void
cast_votes (gconstpointer data, gint width, gint y)
{
  const Pass self = *(const Pass *) data;
  const guint32 *pieces = self.arrays.pieces + (gsize) y * width;

  for (gint x = 0; x < width; x++)
    if (self.arrays.changes[pieces[x]] > 0)
      gcv_lower (&self.arrays.choices[pieces[x]],
          gcv_pixel_vote (&self.arrays, &self.config, self.cost, x, y));
}

static void
revise_row (gconstpointer data, gint width, gint y)
{
  const GcvReshape a = ((const Pass *) data)->arrays;

  for (gint x = 0; x < width; x++)
    gcv_revise_pixel (&a, y * width + x);
}

static void
follow (const GcvReshapeHost *host, guint32 pieces)
{
  const Pass pass = pass_of (host);

  gcv_run_tasks (move_tiles, &pass, gcv_div_up (pass.config.height, GCV_MOTION_TILE));
  memset (pass.arrays.changes, 0, pieces * sizeof *pass.arrays.changes);
  memset (pass.arrays.choices, 0xff, pieces * sizeof *pass.arrays.choices);
  for_each_row (host, sum_changes);
  for_each_row (host, cast_votes);
  for_each_row (host, revise_row);
}

static void
label_row (gconstpointer data, gint width, gint y)
{
  const GcvReshape a = ((const Pass *) data)->arrays;

  for (gint i = y * width; i < (y + 1) * width; i++)
    a.labels[i] = a.numbers[a.links[a.pieces[i]]];
}

static void
label_pixels (const GcvReshapeHost *host)
{
  for_each_row (host, label_row);
}

/* The pixels of a phase are no neighbours of each other. Only those on a border can move. */
static void
relax_row (gconstpointer data, gint width, gint row)
{
  const Pass self = *(const Pass *) data;
  const GcvReshape *a = &self.arrays;
  const gint y = 2 * row + self.phase / 2 % 2, up = y > 0 ? width : 0,
             down = y < self.config.height - 1 ? width : 0;

  for (gint x = self.phase % 2; x < width; x += 2) {
    guint32 *label = a->labels + (gsize) y * width + x;
    const guint32 own = *label;

    if (((label[-up] ^ own) | (label[down] ^ own) | (label[-(x > 0)] ^ own)
            | (label[x < width - 1] ^ own))
            == 0
        || (a->has_history && !a->stirred[label - a->labels]))
      continue;

    const guint32 best
        = gcv_relax_pixel (&self.config, a->labels, a->colors, a->shapes, self.cost, x, y);
    if (self.only_asks && best != own)
      GCV_ADD_SHARED (a->losses[own], 1);
    else if (!self.only_asks && a->shapes[own].area >= a->losses[own] + self.config.params.min_size)
      *label = best;
  }
}

static void
relax (const GcvReshapeHost *host, gint phase, gboolean only_asks)
{
  const GcvSegtreeConfig *config = host->config;
  const Pass pass = { *host->arrays, *config,
    gcv_spatial_cost (config, host->wanted, config->params.compactness), phase, only_asks };

  gcv_run_rows (relax_row, &pass, config->width, (config->height + 1 - phase / 2 % 2) / 2);
}

static void
remember_row (gconstpointer data, gint width, gint y)
{
  const GcvReshape a = ((const Pass *) data)->arrays;

  for (gint x = 0; x < width; x++)
    gcv_remember_pixel (&a, y * width + x);
}

static void
remember_pixels (const GcvReshapeHost *host)
{
  for_each_row (host, remember_row);
}

guint32
gcv_reshape_on_cpu (const GcvReshape *arrays, GcvPartition *partition, guint32 wanted,
    const GcvPicture *picture, GcvPlane cut)
{
  static const GcvReshapeSteps steps = { read_colors, gcv_cpu_find_pieces, follow,
    gcv_cpu_offer_merges, label_pixels, gcv_cpu_measure, relax, remember_pixels };
  GcvReshapeCpu self = { { &steps, arrays, partition->config, (guint64 *) partition->sums, wanted },
    partition, FALSE };

  gcv_partition_start (partition, partition->config, partition->graph);
  return gcv_reshape_on_host (&self.host, picture, cut);
}
