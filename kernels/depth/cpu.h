#pragma once

#include "common/for_each_row.h"
#include "depth/filter_pixel.h"

GCV_DEFINE_FOR_EACH_ROW (gcv_depth_filter_row, GcvDepthFilterArgs)
