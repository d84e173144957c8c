#include "rig/correction_pixel.h"
