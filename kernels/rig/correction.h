/* Applying a GcvCorrection to the right view. */
#pragma once

#include <gcv/alignment.h>

#include "picture/picture.h"

G_BEGIN_DECLS

gboolean gcv_correction_is_equal (const GcvCorrection *a, const GcvCorrection *b);
gboolean gcv_correction_is_none (const GcvCorrection *correction);
/* Whether it is finite, and small enough for the arithmetic below. */
gboolean gcv_correction_is_sound (const GcvCorrection *correction);

/* Fills @folded with the map that does @map and then the correction. @map is NULL for a view that
 * is rectified already. */
gboolean gcv_correction_fold (GcvBackend backend, const GcvCorrection *correction,
    const GcvMapEntry *map, GcvMapEntry *folded, gint width, gint height, GcvStream stream,
    GError **error);

/* Corrects a grey picture bicubically. Bilinear interpolation would blur one view of the two. */
gboolean gcv_correction_resample (GcvBackend backend, const GcvCorrection *correction,
    gint bit_depth, GcvPlane input, GcvPlane output, gint width, gint height, GcvStream stream,
    GError **error);

G_END_DECLS
