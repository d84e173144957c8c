/* Keeps an element's engine for as long as the size and the parameters stay the same. */
#pragma once

#include <gcv/types.h>

typedef gpointer (*GcvEngineNew) (
    GcvBackend backend, gint width, gint height, gconstpointer params, GError **error);

enum { GCV_SLOT_ENGINE, GCV_SLOT_MAPS, GCV_N_ENGINE_SLOTS };

typedef struct {
  gpointer engine;
  GDestroyNotify destroy;
  gint width, height;
  gpointer params;
} GcvEngineSlot;

/* @params start with their size, and have no padding. Both calls need the engine's context current.
 */
gpointer gcv_engine_slot_ensure (GcvEngineSlot *slot, GcvEngineNew create, GDestroyNotify destroy,
    GcvBackend backend, gint width, gint height, gconstpointer params, GError **error);
void gcv_engine_slot_clear (GcvEngineSlot *slot);

/* The engine of gcv_NAME_new() for @job, or NULL with @error set. */
#define GCV_JOB_ENGINE(job, ...) GCV_JOB_SLOT (job, GCV_SLOT_ENGINE, __VA_ARGS__)
#define GCV_JOB_SLOT(job, slot, name, width, height, params, error) \
  gcv_engine_slot_ensure (&(job)->engines[slot], (GcvEngineNew) gcv_##name##_new, \
      (GDestroyNotify) gcv_##name##_free, (job)->backend, width, height, params, error)
