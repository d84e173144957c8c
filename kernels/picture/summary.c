#include "picture/summary.h"

#include "common/device.h"

gboolean
gcv_summarise_rows (GcvBackend backend, GcvPlane disparity, gint width, gint height,
    GcvDisparitySummary *rows, GcvStream stream, GError **error)
{
  if (gcv_backend_is_on_device (backend))
    return GCV_CUDA_CALL (gcv_summary_launch (disparity, width, height, rows, stream, error));
  for (gint y = 0; y < height; y++)
    rows[y] = gcv_summarise (GCV_ROW (const gint16, disparity, y), 0, width, 1);
  return TRUE;
}

GcvDisparitySummary
gcv_summary_merge (const GcvDisparitySummary *parts, gint count)
{
  GcvDisparitySummary total = parts[0];

  for (gint i = 1; i < count; i++)
    total = gcv_summary_add (total, parts[i]);
  return total;
}
