/* The definitions of the segmentation tree that the reference and the kernels share. */
#pragma once

#include <gcv/segtree.h>
#include <gcv/sgm.h>
#include <math.h>

#include "picture/pixels.h"

/* Lab is in 64ths of a unit, with a and b offset to be positive. */
#define GCV_LAB_SCALE 64
#define GCV_LAB_LINEAR_ONE (1 << 14)
#define GCV_LAB_ROOT_ONE (1 << 15)

typedef struct {
  /* From sRGB to linear light; and Lab's cube root of that, in their own fixed points. */
  guint16 linear[256], root[GCV_LAB_LINEAR_ONE + 1];
} GcvLabTables;

typedef struct {
  gint width, height;
  GcvSegtreeParams params;
  /* The most regions in the cut. */
  gint capacity;
  GcvLabTables *tables;
  /* A graph is one row of nodes under the edge metric. */
  gboolean is_graph;
  gint max_edges;
} GcvSegtreeConfig;

typedef struct {
  GcvPicture picture;
  GcvPlane disparity;
  GcvSegtreeResults results;
  GcvGraph graph;
} GcvSegtreeFrame;

/* A colour in the metric's space. */
typedef struct __attribute__ ((aligned (8))) {
  guint16 c[3];
} GcvMetricColor;

typedef struct {
  guint64 area, c[3];
} GcvColorSum;

/* A region's choice: weight << 32 | neighbour. The least is the best. */
#define GCV_NO_CHOICE G_MAXUINT64

GCV_INLINE guint64
gcv_choice (guint32 weight, guint32 neighbour)
{
  return (guint64) weight << 32 | neighbour;
}

/* Orders the merges of a partial round, by weight and then by the number of the choosing region. */
#define GCV_MERGE_RANK_BITS 64

GCV_INLINE guint64
gcv_merge_rank (guint64 choice, guint32 chooser)
{
  return choice >> 32 << 26 | chooser;
}

/* FALSE for an edge to leave out. A float becomes a number that orders like it. */
GCV_INLINE gboolean
gcv_read_edge (
    const GcvGraph *graph, guint32 n_nodes, gsize index, guint32 ends[2], guint32 *weight)
{
  const guint32 sign = 1U << 31, infinity = 0x7f800000U;
  const guint32 bits = ((const guint32 *) graph->weights)[index], magnitude = bits & ~sign;

  ends[0] = graph->ends[2 * index];
  ends[1] = graph->ends[2 * index + 1];
  *weight = !graph->float_weights ? bits : bits & sign ? sign - magnitude : sign + magnitude;
  return ends[0] < n_nodes && ends[1] < n_nodes && (!graph->float_weights || magnitude <= infinity);
}

/* In a cautious round a region merges only if it is on the move and its choice is not, so that no
 * chain of small regions collapses at once. About half are, by a hash. */
GCV_INLINE gboolean
gcv_is_on_the_move (guint32 region, guint32 round)
{
  const guint32 mixed = (region + 1) * 0x9e3779b1U + round * 0x85ebca77U;

  return (gboolean) ((mixed ^ mixed >> 15) * 0x2c1b3c6dU >> 31);
}

/* D65. The weights are in 4096ths, and give white the value one. */
GCV_INLINE gint
gcv_lab_root (const GcvLabTables *tables, GcvColor rgb, gint red, gint green, gint blue)
{
  return tables->root[(red * tables->linear[rgb.c[0]] + green * tables->linear[rgb.c[1]]
                          + blue * tables->linear[rgb.c[2]] + 2048)
      >> 12];
}

GCV_INLINE GcvMetricColor
gcv_metric_color (const GcvLabTables *tables, GcvSegtreeMetric metric, GcvColor color)
{
  if (metric == GCV_SEGTREE_METRIC_REGION) {
    const gint fx = gcv_lab_root (tables, color, 1777, 1541, 778);
    const gint fy = gcv_lab_root (tables, color, 871, 2929, 296);
    const gint fz = gcv_lab_root (tables, color, 73, 448, 3575);
    const gint unit = GCV_LAB_ROOT_ONE / GCV_LAB_SCALE, offset = 128 * GCV_LAB_ROOT_ONE;

    color = gcv_color (
        116 * fy / unit, (500 * (fx - fy) + offset) / unit, (200 * (fy - fz) + offset) / unit);
  }
  const GcvMetricColor packed
      = { { (guint16) color.c[0], (guint16) color.c[1], (guint16) color.c[2] } };
  return packed;
}

GCV_INLINE GcvMetricColor
gcv_metric_color_at (const GcvSegtreeConfig *config, const GcvPicture *picture, gint x, gint y)
{
  return gcv_metric_color (config->tables, config->params.metric, gcv_read_color (picture, x, y));
}

GCV_INLINE guint32
gcv_color_distance (GcvMetricColor a, GcvMetricColor b)
{
  guint32 sum = 0;

  for (gint i = 0; i < 3; i++)
    sum += (a.c[i] - b.c[i]) * (a.c[i] - b.c[i]);
  return sum;
}

GCV_INLINE GcvMetricColor
gcv_mean_color (GcvColorSum sum)
{
  GcvMetricColor mean;

  /* Components are under 2^14, and 32-bit division is far cheaper. */
  for (gint i = 0; i < 3; i++)
    mean.c[i]
        = (guint16) (sum.area < 1 << 17 ? (guint32) (sum.c[i] + sum.area / 2) / (guint32) sum.area
                                        : (sum.c[i] + sum.area / 2) / sum.area);
  return mean;
}

/* All zero for no pixels, so the box is kept as maxima: of GCV_MAX_SIZE - x, of the same for y, of
 * x and of y. Disparities are summed as their distance from GCV_DISPARITY_HOLE. */
typedef struct {
  guint64 x, y, color[3], disparity;
  guint32 area, matched, box[4];
} GcvRegionSum;

GCV_INLINE GcvRegion
gcv_region_from_sum (const GcvRegionSum *sum, guint32 age)
{
  const gdouble area = sum->area;
  const guint16 x = GCV_MAX_SIZE - sum->box[0], y = GCV_MAX_SIZE - sum->box[1];
  const GcvRegion region = {
    sum->area,
    x,
    y,
    (guint16) (sum->box[2] + 1 - x),
    (guint16) (sum->box[3] + 1 - y),
    (gfloat) ((gdouble) sum->x / area),
    (gfloat) ((gdouble) sum->y / area),
    sum->matched > 0 ? (gfloat) (((gdouble) sum->disparity / sum->matched + GCV_DISPARITY_HOLE)
        / GCV_DISPARITY_SCALE)
                     : NAN,
    (guint8) ((sum->color[0] + sum->area / 2) / sum->area),
    (guint8) ((sum->color[1] + sum->area / 2) / sum->area),
    (guint8) ((sum->color[2] + sum->area / 2) / sum->area),
    { 0 },
    age,
  };
  return region;
}
