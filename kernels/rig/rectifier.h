/* The rectifier for pictures of any format. */
#pragma once

#include <gcv/alignment.h>
#include <gcv/rectifier.h>

#include "picture/picture.h"

G_BEGIN_DECLS

/* For a GcvMappedPicture, which rectifies as it is read. NULL if the views are rectified already.
 * It lasts until the rectifier gets another calibration. */
const GcvMapEntry *gcv_rectifier_get_map (const GcvRectifier *rectifier, GcvSide side);

/* gcv_rectifier_rectify() between pictures of one format, whatever the params say. */
gboolean gcv_rectifier_rectify_picture (const GcvRectifier *rectifier, GcvSide side,
    const GcvPicture *input, const GcvPicture *output, GcvStream stream, GError **error);

/* gcv_rectifier_mask() for a right view that was corrected after it was rectified. */
gboolean gcv_rectifier_mask_corrected (GcvRectifier *rectifier, const GcvCorrection *correction,
    GcvPlane disparity, GcvPlane confidence, GcvStream stream, GError **error);

G_END_DECLS
