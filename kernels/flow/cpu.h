#pragma once

#include "common/for_each_row.h"
#include "flow/pyramid_pixel.h"

GCV_DEFINE_FOR_EACH_ROW (gcv_halve_row, GcvHalveArgs)
GCV_DECLARE_VECTOR (void, gcv_flow_follow_points, (gconstpointer data, gint first, gint end));
