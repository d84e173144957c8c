/* Lens models by the names that tools give them, and their terms. */
#pragma once

#include "calibration/document.h"
#include "rig/lens.h"

/* Whether there is a @node, and it names a model. */
gboolean gcv_find_lens_model (const GcvNode *node, GcvLensModel *model);
/* By the name under @keys, if any. A pinhole's name leaves the model as it is, because tools use it
 * for the part of a model that they have in common. */
gboolean gcv_read_lens_model (
    const GcvNode *parent, const gchar *keys, GcvLens *lens, GError **error);

/* These are for a @lens whose model is set. The first reads a list, and the second scalars that
 * OpenCV's names follow @prefix in; a k4 with no p1 or p2 makes a pinhole a fisheye. */
gboolean gcv_read_distortion (
    const GcvNode *parent, const gchar *keys, GcvLens *lens, GError **error);
gboolean gcv_read_named_distortion (
    const GcvNode *parent, const gchar *prefix, GcvLens *lens, GError **error);

/* Checks xi, alpha and beta. */
gboolean gcv_check_unified_terms (const GcvNode *node, const GcvLens *lens, GError **error);
