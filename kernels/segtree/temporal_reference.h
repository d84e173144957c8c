/* The steps of `temporal` that follow the picture, in plain C. */
#pragma once

#include "segtree/reshape.h"

G_BEGIN_DECLS

/* Labels the pixels by the last frame's regions, given this frame's @pieces and their shapes. */
void gcv_temporal_reference_follow (
    const GcvReshape *self, const GcvSegtreeConfig *config, guint32 pieces, GcvSpatialCost cost);

G_END_DECLS
