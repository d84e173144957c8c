/* The aligner's private side. */
#pragma once

#include <gcv/aligner.h>

#include "align/survey.h"

/* What gcv_aligner_measure() found, on the host. Wait for the stream first. */
const GcvSurvey *gcv_aligner_get_survey (const GcvAligner *aligner);
