#include "core/engine_slot.h"

gpointer
gcv_engine_slot_ensure (GcvEngineSlot *slot, const GcvEngineType *type, GcvBackend backend,
    gint width, gint height, gconstpointer params, GError **error)
{
  if (slot->engine && slot->destroy == type->destroy) {
    g_autoptr (GError) cause = NULL;

    if (type->configure (slot->engine, width, height, params, &cause))
      return slot->engine;
    /* The new memory may fit once the old is freed. */
    if (cause->code != GCV_ERROR_NO_MEMORY) {
      g_propagate_error (error, g_steal_pointer (&cause));
      return NULL;
    }
  }

  gcv_engine_slot_clear (slot);
  *slot = (GcvEngineSlot){ type->create (backend, width, height, params, error), type->destroy };
  return slot->engine;
}

GcvRectifier *
gcv_engine_slot_ensure_rectifier (
    GcvEngineSlot *slot, GcvBackend backend, GcvCalibration *calibration, GError **error)
{
  const GcvRectifierParams params = GCV_RECTIFIER_PARAMS_INIT;

  if (slot->engine)
    return gcv_rectifier_configure (slot->engine, calibration, &params, error) ? slot->engine
                                                                               : NULL;
  *slot = (GcvEngineSlot){ gcv_rectifier_new (backend, calibration, &params, error),
    (GDestroyNotify) gcv_rectifier_free };
  return slot->engine;
}

void
gcv_engine_slot_clear (GcvEngineSlot *slot)
{
  g_clear_pointer (&slot->engine, slot->destroy);
}
