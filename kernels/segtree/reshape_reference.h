/* The steps of reshape_host.h in plain C. */
#pragma once

#include "segtree/reshape_host.h"

extern const GcvReshapeSteps gcv_reshape_reference_steps;
