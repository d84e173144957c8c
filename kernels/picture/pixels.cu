// The kernels of the per-pixel functions.
#include "picture/brightest_item.h"
#include "picture/convert_pixel.h"
#include "picture/import.h"
#include "picture/keypoints_item.h"
#include "picture/overlay.h"
#include "picture/render_pixel.h"
