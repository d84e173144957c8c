/* Reading and checking disparity metas. */
#pragma once

#include <gcv/metas.h>

#include "support/samples.h"

/* Settings under which every pixel of a noise pair has a match that depends on the exact input. */
#define UNFILTERED " num-disparities=24 uniqueness=0 lr-check=false speckle-size=0 "
GcvSgmParams unfiltered_params (void);

Image *meta_disparity (GstSample *sample);
Image *meta_confidence (GstSample *sample);

/* The meta must be what the reference makes of these views. */
void assert_matched (GstSample *result, const Image *left, const Image *right, GcvSgmParams params,
    const gchar *context);
