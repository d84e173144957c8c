/* SGM's summed path costs, written from docs/cudasgm.md. It shares no code with the engines. */
#pragma once

#include "kernels/sgm_cases.h"

/* The first 4, or all 8. */
extern const gint path_directions[8][2];

/* A row of `num_disparities` sums for each pixel. */
Image *model_sums (const Case *c, const Image *left, const Image *right);
