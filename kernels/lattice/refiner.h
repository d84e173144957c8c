/* Fills and refines a disparity map, guided by its picture.
 *
 * A weighted mean would smear depth edges, so it only votes:
 * 1. A hole takes the farther of its row's nearest matches, as befits an occlusion.
 * 2. A pixel moves to the nearest or the farthest surface around it if the guided mean is closer to
 *    that than to its own. This takes back the fringe that matching adds to near objects.
 * 3. A second lattice has disparity as a feature too, and so smooths only within each surface. */
#pragma once

#include <gcv/refiner.h>

#include "picture/picture.h"

G_BEGIN_DECLS

typedef struct {
  GcvPlane disparity, confidence;
} GcvDisparityMap;

/* gcv_refiner_refine() for a guide of any format. The params need only be right about whether it is
 * grey. */
gboolean gcv_refiner_refine_picture (GcvRefiner *refiner, const GcvPicture *guide,
    const GcvDisparityMap *before, const GcvDisparityMap *after, GcvStream stream, GError **error);

G_END_DECLS
