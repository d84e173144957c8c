/* The checks that the fused matcher and the single stages share. */
#pragma once

#include "sgm/rules.h"

/* Checks the caller's parameters, and fills in the tuned ones. */
gboolean gcv_sgm_read_params (GcvSgmParams *params, const GcvSgmParams *callers, GError **error);

gboolean gcv_sgm_check_results (
    const GcvSgmConfig *config, GcvPlane disparity, GcvPlane confidence, GError **error);
