/* The CPU backend's rows for the pixels of guided_pixel.h and crf_pixel.h. */
#pragma once

#include "common/for_each_row.h"
#include "lattice/crf_pixel.h"
#include "lattice/guided_pixel.h"

GCV_DEFINE_FOR_EACH_ROW (gcv_feature_row, GcvFeatureArgs)
GCV_DEFINE_FOR_EACH_ROW (gcv_load_values_row, GcvValueArgs)
GCV_DEFINE_FOR_EACH_ROW (gcv_store_values_row, GcvValueArgs)
GCV_DEFINE_FOR_EACH_ROW (gcv_crf_update_row, GcvCrfArgs)
