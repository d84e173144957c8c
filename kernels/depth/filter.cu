#include "depth/filter_pixel.h"
