#include "rig/mask_pixel.h"
