/* The definitions of reshape.h that the reference and the kernels share.
 *
 * Floats are only converted, multiplied and divided, which all backends round alike. */
#pragma once

#include <string.h>

#include "segtree/rules.h"

/* A squared distance of one unit of Lab. */
#define GCV_LAB_SQUARE ((gint64) GCV_LAB_SCALE * GCV_LAB_SCALE)
/* Centroids are in eighths of a pixel. */
#define GCV_CENTROID_SCALE 8
#define GCV_NO_LABEL G_MAXUINT32

#define GCV_PIECES_PER_REGION 16
/* Merging by colour alone would spend the regions on specks of high contrast. */
#define GCV_LEAST_COMPACTNESS 5
/* Two regions of the last frame merge only for a gain this many times as large. */
#define GCV_INCUMBENCY 4
/* The regions are measured before each pass. A sweep visits each pixel of a 2x2 block in turn. */
#define GCV_RELAX_PASSES 2
#define GCV_RELAX_PHASES (2 * 4)

typedef struct {
  guint64 c[3], x, y;
  /* Heirs are parts that carry on a region of the last frame. */
  guint32 area, heirs;
} GcvShapeSum;

typedef struct __attribute__ ((aligned (16))) {
  guint16 c[3], x, y, has_heir;
  guint32 area;
} GcvShape;

/* Whether the cut is not the plain one. */
GCV_INLINE gboolean
gcv_reshapes (const GcvSegtreeParams *params)
{
  return params->compactness > 0 || params->temporal;
}

/* Pieces lie within the regions of the last level, of @count regions, for which this holds. */
GCV_INLINE gboolean
gcv_is_fine_level (const GcvSegtreeParams *params, gint level, guint32 count)
{
  if (level == 0)
    return TRUE;
  return params->level < 0 ? count / GCV_PIECES_PER_REGION >= (guint32) params->regions
                           : level + 2 <= params->level;
}

/* Pieces lie within square cells too, since the hierarchy makes one region of a flat area at once.
 * There is a cell for each of the @regions, or for finding changes at least 16. */
GCV_INLINE gint
gcv_cell_size (const GcvSegtreeConfig *config, guint32 regions, gboolean for_changes)
{
  const guint32 area = config->width * config->height / regions;
  const gint side = (gint) sqrt ((gdouble) area);

  return for_changes ? gcv_clamp (side / 4, 1, 16) : side;
}

GCV_INLINE GcvShape
gcv_shape_from_sum (const GcvShapeSum *sum)
{
  const GcvColorSum colors = { sum->area, { sum->c[0], sum->c[1], sum->c[2] } };
  const GcvMetricColor mean = gcv_mean_color (colors);
  const GcvShape shape
      = { { mean.c[0], mean.c[1], mean.c[2] }, (guint16) (GCV_CENTROID_SCALE * sum->x / sum->area),
          (guint16) (GCV_CENTROID_SCALE * sum->y / sum->area), sum->heirs > 0, sum->area };

  return shape;
}

GCV_INLINE GcvMetricColor
gcv_shape_color (GcvShape shape)
{
  const GcvMetricColor color = { { shape.c[0], shape.c[1], shape.c[2] } };

  return color;
}

/* What distances cost, in the units of gcv_color_distance(). */
typedef struct {
  /* The side of a mean region, and a step of a centroid; both squared. */
  guint32 side;
  gfloat step;
} GcvSpatialCost;

/* As in SLIC, the side of a mean region counts as much as @compactness units of Lab. */
GCV_INLINE GcvSpatialCost
gcv_spatial_cost (const GcvSegtreeConfig *config, guint32 regions, gfloat compactness)
{
  const guint32 side = (guint32) (compactness * compactness * GCV_LAB_SQUARE);
  const GcvSpatialCost cost = { side,
    (gfloat) side * (gfloat) regions / (gfloat) (config->width * config->height)
        / (GCV_CENTROID_SCALE * GCV_CENTROID_SCALE) };

  return cost;
}

GCV_INLINE GcvSpatialCost
gcv_merge_cost (const GcvSegtreeConfig *config, guint32 regions)
{
  return gcv_spatial_cost (
      config, regions, MAX (config->params.compactness, GCV_LEAST_COMPACTNESS));
}

GCV_INLINE guint64
gcv_shape_distance (GcvShape a, GcvShape b, GcvSpatialCost cost)
{
  const guint32 dx = gcv_distance (a.x, b.x), dy = gcv_distance (a.y, b.y);

  return gcv_color_distance (gcv_shape_color (a), gcv_shape_color (b))
      + (guint64) (cost.step * (gfloat) ((guint64) dx * dx + (guint64) dy * dy));
}

/* Of two neighbours only the smaller may join the other. Otherwise two large regions could both
 * choose a speck between them, and merge for next to nothing. */
GCV_INLINE gboolean
gcv_may_join (GcvShape a, guint32 number_of_a, GcvShape b, guint32 number_of_b)
{
  return a.area != b.area ? a.area < b.area : number_of_a > number_of_b;
}

/* Ward's criterion, the variance that a merge adds, as 30 bits that order like it. Regions under
 * @min_size come first. */
GCV_INLINE guint32
gcv_merge_weight (GcvShape joining, GcvShape joined, GcvSpatialCost cost, guint32 min_size)
{
  const gfloat variance = (gfloat) gcv_shape_distance (joining, joined, cost)
      * ((gfloat) ((guint64) joining.area * joined.area) / (gfloat) (joining.area + joined.area))
      * (joining.has_heir && joined.has_heir ? GCV_INCUMBENCY : 1.0F);
  guint32 bits;

  memcpy (&bits, &variance, sizeof bits);
  return (guint32) (joining.area >= min_size) << 29 | bits >> 2;
}

/* How many of the @merges that are on offer a round applies, lightest first. */
GCV_INLINE guint32
gcv_merge_quota (guint32 merges, guint32 count, guint32 wanted)
{
  if (count <= wanted)
    return merges;

  const guint32 surplus = count - wanted, share = MAX (surplus / 2, wanted / 4) + 1;
  return MIN (merges, MIN (surplus, share));
}

/* The cost of a pixel in @label. The @ring of its neighbours starts at the one to its right. */
GCV_INLINE guint64
gcv_pixel_energy (GcvShape pixel, const guint32 ring[8], guint32 label, const GcvShape *shapes,
    GcvSpatialCost cost)
{
  guint32 border = 0;

  for (gint i = 0; i < 8; i++)
    border += ring[i] == label ? 0 : 3 - i % 2;
  return gcv_shape_distance (pixel, shapes[label], cost) + (guint64) (cost.side / 10 * border);
}

/* The region that suits a pixel best, of its own and those next to it. */
GCV_INLINE guint32
gcv_relax_pixel (const GcvSegtreeConfig *config, const guint32 *labels,
    const GcvMetricColor *colors, const GcvShape *shapes, GcvSpatialCost cost, gint x, gint y)
{
  const gint steps[8] = { 1, 1, 0, -1, -1, -1, 0, 1 };
  const guint32 own = labels[y * config->width + x];
  guint32 ring[8], best = own;
  gint arcs = 0;

  for (gint i = 0; i < 8; i++) {
    const gint column = x + steps[i], row = y + steps[(i + 6) % 8];

    ring[i] = column >= 0 && column < config->width && row >= 0 && row < config->height
        ? labels[row * config->width + column]
        : GCV_NO_LABEL;
  }
  /* Yokoi's connectivity number: at 1, the pixel's region stays in one piece without it. */
  for (gint i = 0; i < 8; i += 2)
    arcs += ring[i] == own && (ring[i + 1] != own || ring[(i + 2) % 8] != own);
  if (arcs != 1)
    return own;

  const GcvMetricColor color = colors[y * config->width + x];
  const GcvShape pixel = { { color.c[0], color.c[1], color.c[2] },
    (guint16) (GCV_CENTROID_SCALE * x), (guint16) (GCV_CENTROID_SCALE * y), 0, 1 };
  guint64 least = gcv_pixel_energy (pixel, ring, own, shapes, cost);

  for (gint i = 0; i < 8; i += 2) {
    if (ring[i] == own || ring[i] == best || ring[i] == GCV_NO_LABEL)
      continue;

    const guint64 energy = gcv_pixel_energy (pixel, ring, ring[i], shapes, cost);
    best = energy < least ? ring[i] : best;
    least = MIN (least, energy);
  }
  return best;
}
