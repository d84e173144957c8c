/* The statistics of a disparity plane, over the pixels that are no holes. */
#pragma once

#include <gcv/sgm.h>

#include "common/inline.h"

G_BEGIN_DECLS

/* In sixteenths. */
typedef struct {
  gint64 sum;
  gint count;
  gint16 least, most;
} GcvDisparitySummary;

gboolean gcv_summarise_rows (GcvBackend backend, GcvPlane disparity, gint width, gint height,
    GcvDisparitySummary *rows, GcvStream stream, GError **error);
GcvDisparitySummary gcv_summary_merge (const GcvDisparitySummary *parts, gint count);

gboolean gcv_summary_launch (GcvPlane disparity, gint width, gint height, GcvDisparitySummary *rows,
    GcvStream stream, GError **error);

/* Of every @step-th value of a row from @first on. A hole is the least that a value can be. */
GCV_INLINE GcvDisparitySummary
gcv_summarise (const gint16 *values, gint first, gint width, gint step)
{
  gint sum = 0, count = 0;
  gint16 least = G_MAXINT16, most = G_MININT16;

  for (gint x = first; x < width; x += step) {
    const gint16 hole = (gint16) - (values[x] == GCV_DISPARITY_HOLE);

    sum += (gint16) (values[x] & ~hole);
    count += 1 + hole;
    least = (gint16) MIN (least, (gint16) (values[x] ^ hole));
    most = (gint16) MAX (most, values[x]);
  }

  const GcvDisparitySummary summary = { sum, count, least, most };
  return summary;
}

GCV_INLINE GcvDisparitySummary
gcv_summary_add (GcvDisparitySummary a, GcvDisparitySummary b)
{
  const GcvDisparitySummary sum = { a.sum + b.sum, a.count + b.count,
    (gint16) MIN (a.least, b.least), (gint16) MAX (a.most, b.most) };
  return sum;
}

G_END_DECLS
