/* The work of summary.h, a column at a time. */
#pragma once

#include <gcv/sgm.h>

#include "common/for_each.h"
#include "picture/summary.h"

typedef struct {
  GcvPlane disparity;
  gint height;
  GcvDisparitySummary *columns;
} GcvSummaryArgs;

#define GCV_EMPTY_SUMMARY \
  { \
    0, 0, G_MAXINT16, G_MININT16 \
  }

GCV_INLINE void
gcv_summary_add (GcvDisparitySummary *total, GcvDisparitySummary part)
{
  total->sum += part.sum;
  total->count += part.count;
  total->least = MIN (total->least, part.least);
  total->most = MAX (total->most, part.most);
}

GCV_INLINE void
gcv_summarise_column (const GcvSummaryArgs *args, gint x)
{
  GcvDisparitySummary column = GCV_EMPTY_SUMMARY;

  for (gint y = 0; y < args->height; y++) {
    const gint16 value = GCV_ROW (const gint16, args->disparity, y)[x];
    const GcvDisparitySummary pixel = { value, 1, value, value };

    if (value != GCV_DISPARITY_HOLE)
      gcv_summary_add (&column, pixel);
  }
  args->columns[x] = column;
}

GCV_DEFINE_FOR_EACH_ITEM (gcv_summarise_column, GcvSummaryArgs)
