/* Compares each picture of a stream with the one before it. */
#pragma once

#include <gcv/compare.h>

#include "picture/picture.h"

/* Where the channels lie once all padding between rows and planes is gone. */
typedef struct {
  guint struct_size;
  /* Tells apart the formats that lie alike. */
  gint format;
  gint size, n_channels;
  gint offsets[4], pitches[4];
} GcvHistoryParams;

typedef struct _GcvHistory GcvHistory;

GcvHistory *gcv_history_new (
    GcvBackend backend, gint width, gint height, const GcvHistoryParams *params, GError **error);
/* Forgets the last picture if, and only if, anything changes. */
gboolean gcv_history_configure (
    GcvHistory *history, gint width, gint height, const GcvHistoryParams *params, GError **error);
/* Forgets the last picture. */
void gcv_history_reset (GcvHistory *history);
void gcv_history_free (GcvHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvHistory, gcv_history_free)

/* With no picture before it, @picture is compared with an empty range. */
gboolean gcv_history_add (GcvHistory *history, const GcvPicture *picture, GcvComparison *result,
    GcvStream stream, GError **error);
