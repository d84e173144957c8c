// The kernels of the per-pixel functions.
#include "refiner/lattice_pixel.h"
#include "refiner/planes_pixel.h"
