#include "core/engine_slot.h"

#include <string.h>

gpointer
gcv_engine_slot_ensure (GcvEngineSlot *slot, GcvEngineNew create, GDestroyNotify destroy,
    GcvBackend backend, gint width, gint height, gconstpointer params, GError **error)
{
  const guint size = *(const guint *) params;

  if (slot->engine && slot->destroy == destroy && slot->width == width && slot->height == height
      && memcmp (slot->params, params, size) == 0)
    return slot->engine;

  /* First, so that the two engines need not fit in memory together. */
  gcv_engine_slot_clear (slot);
  *slot = (GcvEngineSlot){ create (backend, width, height, params, error), destroy, width, height,
    g_memdup2 (params, size) };
  return slot->engine;
}

void
gcv_engine_slot_clear (GcvEngineSlot *slot)
{
  g_clear_pointer (&slot->engine, slot->destroy);
  g_clear_pointer (&slot->params, g_free);
}
