/* A method of refinement, for one size of frame. */
#pragma once

#include "refiner/frame.h"

typedef struct {
  /* Only the frame's size and params are set. */
  gpointer (*create) (GcvBackend backend, const GcvRefinerFrame *frame, GError **error);
  /* Returns the count of vertices, or 0 with @error set. */
  guint (*refine) (gpointer method, const GcvRefinerFrame *frame, GcvStream stream, GError **error);
  GDestroyNotify destroy;
} GcvRefinerMethod;

extern const GcvRefinerMethod gcv_refiner_planes, gcv_refiner_lattice;
