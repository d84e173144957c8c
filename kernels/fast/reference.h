/* FAST in plain C: the oracle for the other backends. */
#pragma once

#include "fast/selection.h"

G_BEGIN_DECLS

/* @strengths is scratch memory, with one for each pixel. */
void gcv_fast_reference_detect (const GcvFastSelection *selection, gint16 *strengths,
    const GcvFastConfig *config, const GcvFastResults *results);

G_END_DECLS
