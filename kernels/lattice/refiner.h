/* Fills and refines a disparity map, guided by its picture.
 *
 * A weighted mean would smear depth edges, so it only votes:
 * 1. A hole takes the farther of its row's nearest matches, as befits an occlusion.
 * 2. A pixel moves to the nearest or the farthest surface around it if the guided mean is closer to
 *    that than to its own. This takes back the fringe that matching adds to near objects.
 * 3. A second lattice has disparity as a feature too, and so smooths only within each surface. */
#pragma once

#include "lattice/guided.h"

G_BEGIN_DECLS

#define GCV_REFINER_SIGMAS \
  { \
    3, 0.04F \
  }

typedef struct {
  guint struct_size;
  gint guide_colors;
} GcvRefinerParams;

typedef struct {
  GcvPlane disparity, confidence;
} GcvDisparityMap;

typedef struct _GcvRefiner GcvRefiner;

GcvRefiner *gcv_refiner_new (
    GcvBackend backend, gint width, gint height, const GcvRefinerParams *params, GError **error);
void gcv_refiner_free (GcvRefiner *self);

/* Returns the first lattice's vertex count, or 0 with @error set. A row with no match at all
 * starts from @min_disparity. */
guint gcv_refiner_run (GcvRefiner *self, const GcvPicture *guide, GcvSigmas sigmas,
    gint min_disparity, const GcvDisparityMap *before, const GcvDisparityMap *after,
    GcvStream stream, GError **error);

G_END_DECLS
