#include "kernels/sgm_cases.h"

#include "support/testing.h"

static gint
scene_sample (Scene scene, GRand *random, gint white, gint x)
{
  switch (scene) {
    case SCENE_BLACK:
      return 0;
    case SCENE_STRIPES:
      return x / 3 % 2 * white;
    case SCENE_SPARSE:
      return between (random, 0, 40) == 0 ? white : 0;
    default:
      return between (random, 0, white) >> (x / 16 % 4);
  }
}

/* But for plain noise, patches of the left view are the right one shifted within the range. */
void
draw_pair (
    Scene scene, GRand *random, const GcvSgmParams *params, const Image *left, const Image *right)
{
  const gint white = (1 << params->bit_depth) - 1;
  gint shifts[16];

  for (gsize i = 0; i < G_N_ELEMENTS (shifts); i++)
    shifts[i] = params->min_disparity
        + between (random, 0, MIN (params->num_disparities - 1, left->width / 2));
  for (gint y = 0; y < left->height; y++) {
    for (gint x = 0; x < left->width; x++)
      image_set (right, x, y, scene_sample (scene, random, white, x));
    for (gint x = 0; x < left->width; x++) {
      const gint right_x = x - shifts[(x / 23 + y / 13 * 5) % G_N_ELEMENTS (shifts)];
      const gboolean matched = scene != SCENE_NOISE && right_x >= 0 && right_x < left->width
          && between (random, 0, 9) > 0;

      image_set (left, x, y,
          matched ? image_get (right, right_x, y) : scene_sample (scene, random, white, x));
    }
  }
}

GcvSgmParams
random_params (GRand *random)
{
  GcvSgmParams params = GCV_SGM_PARAMS_INIT;

  params.bit_depth = PICK (random, 8, 8, 10, 12, 16);
  params.num_disparities = PICK (random, 1, 2, 3, 17, 64, 65, 128, 129, 256, 257, 512,
      between (random, 1, 64), between (random, 1, 512));
  params.min_disparity = PICK (random, 0, 0, 0, between (random, -40, 40), between (random, -8, 8),
      -params.num_disparities / 2, PICK (random, -2047, 2048 - params.num_disparities));
  params.census = between (random, GCV_CENSUS_SPARSE, GCV_CENSUS_GRADIENT);
  params.paths = PICK (random, 4, 8);
  params.p1 = PICK (random, GCV_SGM_TUNED, GCV_SGM_TUNED, 0, 255, between (random, 0, 255));
  params.p2 = PICK (random, GCV_SGM_TUNED, GCV_SGM_TUNED, 0, 255, between (random, 0, 255));
  params.p2_edge = PICK (random, GCV_SGM_TUNED, 0, between (random, 1, 255));
  params.uniqueness = PICK (random, 0, 5, 5, between (random, 0, 100));
  params.lr_check = g_rand_boolean (random);
  params.subpixel = g_rand_boolean (random);
  params.median = g_rand_boolean (random);
  params.speckle_size
      = PICK (random, 0, 0, 2, 100, between (random, 1, 40), between (random, 1, 2000));
  params.speckle_range = PICK (random, 0, 1, 1, between (random, 0, 20));
  return params;
}

gchar *
describe (const Case *c, gint index)
{
  const GcvSgmParams *p = &c->params;

  return g_strdup_printf (
      "case %d: %dx%d bit-depth=%d num-disparities=%d min-disparity=%d "
      "census=%d paths=%d p1=%d p2=%d p2-edge=%d uniqueness=%d "
      "lr-check=%d subpixel=%d median=%d speckle-size=%d speckle-range=%d search=%d",
      index, c->width, c->height, p->bit_depth, p->num_disparities, p->min_disparity, p->census,
      p->paths, p->p1, p->p2, p->p2_edge, p->uniqueness, p->lr_check, p->subpixel, p->median,
      p->speckle_size, p->speckle_range, p->search);
}

GcvSgm *
new_matcher (GcvBackend backend, const Case *c)
{
  GcvSgm *sgm = NULL;

  assert_ok (sgm = gcv_sgm_new (backend, c->width, c->height, &c->params, &error));
  return sgm;
}

void
match (
    GcvSgm *sgm, GcvBackend backend, Image *left, Image *right, Image *disparity, Image *confidence)
{
  assert_ok (gcv_sgm_match (sgm, image_plane (left, backend), image_plane (right, backend),
      image_plane (disparity, backend),
      confidence ? image_plane (confidence, backend) : (GcvPlane){ 0 }, NULL, &error));
  image_fetch (disparity);
  if (confidence)
    image_fetch (confidence);
}
