/* The stages whose pixels depend on each other, in plain C. With those of stage_pixel.h they are
 * what the CPU runs, and the oracle for the kernels. */
#pragma once

#include "sgm/stages.h"

G_BEGIN_DECLS

void gcv_sgm_reference_path (const GcvSgmStep *self);
void gcv_sgm_reference_speckle (const GcvSgmStep *self);

G_END_DECLS
