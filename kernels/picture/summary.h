/* The statistics of a disparity plane, over the pixels that are no holes. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/* In sixteenths. */
typedef struct {
  gint64 sum;
  gint count;
  gint16 least, most;
} GcvDisparitySummary;

gboolean gcv_summarise_columns (GcvBackend backend, GcvPlane disparity, gint width, gint height,
    GcvDisparitySummary *columns, GcvStream stream, GError **error);
GcvDisparitySummary gcv_summary_merge (const GcvDisparitySummary *parts, gint count);

G_END_DECLS
