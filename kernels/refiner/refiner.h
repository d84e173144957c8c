/* Fills and refines a disparity map, guided by its picture. */
#pragma once

#include "refiner/frame.h"

G_BEGIN_DECLS

/* gcv_refiner_refine() for a guide of any format. The params need only be right about whether it is
 * grey. */
gboolean gcv_refiner_refine_picture (GcvRefiner *refiner, const GcvPicture *guide,
    const GcvDisparityMap *before, const GcvDisparityMap *after, GcvStream stream, GError **error);

G_END_DECLS
