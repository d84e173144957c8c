/* Random stereo pairs and settings. */
#pragma once

#include <gcv/sgm.h>

#include "support/image.h"

typedef enum {
  SCENE_PATCHES,
  SCENE_NOISE,
  SCENE_BLACK,
  SCENE_STRIPES,
  SCENE_SPARSE,
  N_SCENES
} Scene;

typedef struct {
  gint width, height;
  GcvSgmParams params;
} Case;

void draw_pair (
    Scene scene, GRand *random, const GcvSgmParams *params, const Image *left, const Image *right);
GcvSgmParams random_params (GRand *random);
gchar *describe (const Case *c, gint index);
GcvSgm *new_matcher (GcvBackend backend, const Case *c);
void match (GcvSgm *sgm, GcvBackend backend, Image *left, Image *right, Image *disparity,
    Image *confidence);
