#include "picture/summary.h"

#include "picture/summary_item.h"

gboolean
gcv_summarise_columns (GcvBackend backend, GcvPlane disparity, gint width, gint height,
    GcvDisparitySummary *columns, GcvStream stream, GError **error)
{
  const GcvSummaryArgs args = { disparity, height, columns };

  return gcv_summarise_column_everywhere (backend, &args, width, stream, error);
}

GcvDisparitySummary
gcv_summary_merge (const GcvDisparitySummary *parts, gint count)
{
  GcvDisparitySummary total = GCV_EMPTY_SUMMARY;

  for (gint i = 0; i < count; i++)
    gcv_summary_add (&total, parts[i]);
  return total;
}
