/* The stages whose pixels depend on each other, in plain C. With those of stage_pixel.h they are
 * what the CPU runs, and the oracle for the kernels. */
#pragma once

#include "sgm/stages.h"

G_BEGIN_DECLS

/* L(p,d) = C(p,d) + min(L(q,d), L(q,d±1) + P1, min L(q) + P2) - min L(q) */
void gcv_sgm_reference_step (
    guint16 *path, const guint16 *before, const guint8 *costs, gint count, gint p1, gint p2);

/* From the censuses and the guide to the matches and their confidences. */
void gcv_sgm_reference_narrow (const GcvSgmStep *self);
void gcv_sgm_reference_path (const GcvSgmStep *self);
void gcv_sgm_reference_speckle (const GcvSgmStep *self);

G_END_DECLS
