// The kernels of the per-pixel functions.
#include "lattice/crf_pixel.h"
#include "lattice/guided_pixel.h"
