#include "compare/history.h"

#include <string.h>

#include "common/arena.h"
#include "common/engine.h"
#include "common/trace.h"

struct _GcvHistory {
  gint width, height;
  GcvHistoryParams params;
  GcvCompare *compare;
  /* Copies, since holding a buffer would starve its pool. Bytes of no channel stay zero. */
  GcvArena arena;
  guint8 *frames[2];
  guint64 count;
};

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvHistory *history = owner;

  for (gint i = 0; i < 2; i++)
    history->frames[i] = GCV_ARENA_NEW (arena, guint8, history->params.size);
}

GcvHistory *
gcv_history_new (
    GcvBackend backend, gint width, gint height, const GcvHistoryParams *params, GError **error)
{
  g_autoptr (GcvHistory) history = g_new0 (GcvHistory, 1);

  *history = (GcvHistory){ .width = width, .height = height, .params = *params };
  history->compare = gcv_compare_new (backend, &(GcvCompareParams) GCV_COMPARE_PARAMS_INIT, error);
  if (!history->compare || !gcv_arena_init (&history->arena, backend, lay_out, history, error))
    return NULL;
  return g_steal_pointer (&history);
}

GCV_DEFINE_REPLACE_ENGINE (GcvHistory, gcv_history_free)

gboolean
gcv_history_configure (
    GcvHistory *history, gint width, gint height, const GcvHistoryParams *params, GError **error)
{
  if (width == history->width && height == history->height
      && memcmp (params, &history->params, sizeof *params) == 0)
    return TRUE;
  return replace_engine (
      history, gcv_history_new (history->arena.backend, width, height, params, error));
}

void
gcv_history_reset (GcvHistory *history)
{
  history->count = 0;
}

void
gcv_history_free (GcvHistory *history)
{
  if (!history)
    return;
  gcv_compare_free (history->compare);
  gcv_arena_clear (&history->arena);
  g_free (history);
}

gboolean
gcv_history_add (GcvHistory *history, const GcvPicture *picture, GcvComparison *result,
    GcvStream stream, GError **error)
{
  GCV_TRACE ("history");
  const GcvHistoryParams *params = &history->params;
  const gsize size_before = history->count == 0 ? 0 : params->size;
  guint8 *current = history->frames[history->count++ % 2];
  GcvPicture packed = *picture;

  packed.x = packed.y = 0;
  packed.n_channels = params->n_channels;
  for (gint i = 0; i < params->n_channels; i++)
    packed.channels[i].plane
        = (GcvPlane){ current + params->offsets[i] + picture->has_low_bytes, params->pitches[i] };
  return gcv_picture_copy (
             history->arena.backend, &(GcvMappedPicture){ *picture, NULL }, &packed, stream, error)
      && gcv_compare_ranges (history->compare, current, params->size,
          history->frames[history->count % 2], size_before, result, stream, error);
}
