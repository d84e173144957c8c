#pragma once

#include "common/for_each_row.h"
#include "flow/pyramid_pixel.h"

GCV_DEFINE_FOR_EACH_ROW (gcv_halve_row, GcvHalveArgs)
