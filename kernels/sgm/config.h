/* The checks that the fused matcher and the single stages share. */
#pragma once

#include "sgm/rules.h"

/* Fills in the tuned parameters too. */
gboolean gcv_sgm_config_init (GcvSgmConfig *config, GcvBackend backend, gint width, gint height,
    const GcvSgmParams *params, GError **error);

gboolean gcv_sgm_check_results (
    const GcvSgmConfig *config, GcvPlane disparity, GcvPlane confidence, GError **error);
