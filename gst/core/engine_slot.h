/* Keeps an element's engine, and configures it for each frame. */
#pragma once

#include <gcv/rectifier.h>

typedef struct {
  gpointer (*create) (
      GcvBackend backend, gint width, gint height, gconstpointer params, GError **error);
  gboolean (*configure) (
      gpointer engine, gint width, gint height, gconstpointer params, GError **error);
  GDestroyNotify destroy;
} GcvEngineType;

enum { GCV_SLOT_ENGINE, GCV_SLOT_RECTIFIER, GCV_N_ENGINE_SLOTS };

typedef struct {
  gpointer engine;
  GDestroyNotify destroy;
} GcvEngineSlot;

/* These need the engine's context current. */
gpointer gcv_engine_slot_ensure (GcvEngineSlot *slot, const GcvEngineType *type, GcvBackend backend,
    gint width, gint height, gconstpointer params, GError **error);
GcvRectifier *gcv_engine_slot_ensure_rectifier (
    GcvEngineSlot *slot, GcvBackend backend, GcvCalibration *calibration, GError **error);
void gcv_engine_slot_clear (GcvEngineSlot *slot);

/* The engine of gcv_NAME_new() for @job, or NULL with @error set. */
#define GCV_JOB_ENGINE(job, name, width, height, params, error) \
  gcv_engine_slot_ensure (&(job)->engines[GCV_SLOT_ENGINE], \
      &(GcvEngineType){ (gpointer) gcv_##name##_new, (gpointer) gcv_##name##_configure, \
          (GDestroyNotify) gcv_##name##_free }, \
      (job)->backend, width, height, params, error)
