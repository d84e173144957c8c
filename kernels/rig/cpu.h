#pragma once

#include "common/for_each_row.h"
#include "rig/correction_pixel.h"

GCV_DEFINE_FOR_EACH_ROW (gcv_resample_row, GcvResampleArgs)
