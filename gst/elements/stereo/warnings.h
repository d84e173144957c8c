/* What cudasgm says about a faulty rig. */
#pragma once

#include <gcv/alignment.h>
#include <gcv/sgm.h>

#include "elements/stereo/rig.h"

/* Posts a warning for each of @faults. */
void gcv_warn_of_rig (GstElement *element, GcvRigFaults faults, const GcvAlignment *alignment,
    const GcvStereoRig *rig, const GcvSgmParams *matching);
