#include "fast/pyramid_pixel.h"
