// The kernels of the per-pixel functions.
#include "picture/convert_pixel.h"
#include "picture/render_pixel.h"
