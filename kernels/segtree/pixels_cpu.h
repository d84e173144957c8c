/* The CPU backend's passes over pixels that the tree and its reshaping share. */
#pragma once

#include "common/for_each_row.h"
#include "segtree/rules.h"

typedef struct {
  const GcvPicture *picture;
  const GcvLabTables *tables;
  GcvSegtreeMetric metric;
  GcvMetricColor *colors;
} GcvMetricColorArgs;

GCV_DEFINE_FOR_EACH_ROW (gcv_metric_color_row, GcvMetricColorArgs)

/* A task that sums pixels by region keeps the sums of this many regions to itself, each at its
 * label modulo the count. It adds one to the shared sum when another needs its place, and at the
 * end. */
#define GCV_OPEN_SUMS 512
#define GCV_SUMMED_ROWS 32

#define GCV_ADD_SHARED(place, value) __atomic_fetch_add (&(place), value, __ATOMIC_RELAXED)

/* The end of the run of one label that starts at @x. */
static inline gint
gcv_run_end (const guint32 *labels, gint x, gint width)
{
  const guint32 label = labels[x];

  while (++x < width && labels[x] == label)
    continue;
  return x;
}
