/* The refiner, through its public interface. */
#include <gcv/refiner.h>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

#define WIDTH 64
#define HEIGHT 24
/* A near object starts at this column, and matching has spread it to the left. */
#define EDGE 30
#define FRINGE 2
#define FAR (5 * GCV_DISPARITY_SCALE)
#define NEAR (20 * GCV_DISPARITY_SCALE)
#define CONFIDENCE 200
#define DARK 40
#define BRIGHT 180

typedef struct {
  Image *disparity, *confidence;
} Map;

static Map
map_new (gint width, gint height, gint padding)
{
  return (Map){ image_new (width, height, 2, 2 * padding), image_new (width, height, 1, padding) };
}

static void
map_clear (Map *map)
{
  image_free (map->disparity);
  image_free (map->confidence);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Map, map_clear)

static void
map_set (const Map *map, gint x, gint y, gint disparity, gint confidence)
{
  image_set (map->disparity, x, y, disparity);
  image_set (map->confidence, x, y, disparity == GCV_DISPARITY_HOLE ? 0 : confidence);
}

static gint
map_get (const Map *map, gint x, gint y)
{
  return (gint16) image_get (map->disparity, x, y);
}

static void
assert_maps_equal (const Map *actual, const Map *expected)
{
  assert_images_equal (actual->disparity, expected->disparity, "disparity");
  assert_images_equal (actual->confidence, expected->confidence, "confidence");
}

#define RESULT_PADDING 2

static Map
refine (GcvBackend backend, const GcvRefinerParams *params, Image *guide, const Map *matched)
{
  const gint width = matched->disparity->width, height = matched->disparity->height;
  const Map refined = map_new (width, height, RESULT_PADDING);
  g_autoptr (GcvRefiner) refiner = NULL;

  assert_ok (refiner = gcv_refiner_new (backend, width, height, params, &error));
  assert_ok (gcv_refiner_refine (refiner, image_plane (guide, backend),
      image_plane (matched->disparity, backend), image_plane (matched->confidence, backend),
      image_plane (refined.disparity, backend), image_plane (refined.confidence, backend), NULL,
      &error));
  image_fetch (refined.disparity);
  image_fetch (refined.confidence);
  g_assert_cmpuint (gcv_refiner_get_vertex_count (refiner), >, 0);
  return refined;
}

static Image *
new_flat_guide (gint width, gint height)
{
  Image *guide = image_new (width, height, 1, 0);

  for (gint i = 0; i < width * height; i++)
    image_set (guide, i % width, i / width, BRIGHT);
  return guide;
}

static gint
matched_at (gint x, gint y)
{
  if ((x >= 10 && x < 14) || (x == 50 && y % 3 == 0))
    return GCV_DISPARITY_HOLE;
  return x < EDGE - FRINGE ? FAR : NEAR;
}

static void
check_fills_and_fits_edges (GcvBackend backend, const GcvRefinerParams *params)
{
  const gint channels = params->guide_channels, bit_depth = params->guide_bit_depth;
  g_autoptr (Image) guide = image_new (WIDTH * channels, HEIGHT, gcv_sample_size (bit_depth), 1);
  g_auto (Map) matched = map_new (WIDTH, HEIGHT, 1);
  g_auto (Map) expected = map_new (WIDTH, HEIGHT, RESULT_PADDING);

  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = 0; x < WIDTH; x++) {
      const gint truth = x < EDGE ? FAR : NEAR;

      for (gint i = 0; i < channels; i++)
        image_set (guide, x * channels + i, y, (x < EDGE ? DARK : BRIGHT) << (bit_depth - 8));
      map_set (&matched, x, y, matched_at (x, y), CONFIDENCE);
      map_set (&expected, x, y, truth, matched_at (x, y) == truth ? CONFIDENCE : 1);
    }

  g_auto (Map) refined = refine (backend, params, guide, &matched);
  assert_maps_equal (&refined, &expected);
}

static void
test_fills_and_fits_edges (GcvBackend backend)
{
  static const gint formats[][2] = { { 1, 8 }, { 1, 12 }, { 3, 8 }, { 4, 8 } };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (formats); i++) {
    GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;

    params.method = i % 2 ? GCV_REFINEMENT_LATTICE : GCV_REFINEMENT_PLANES;
    params.guide_channels = formats[i / 2][0];
    params.guide_bit_depth = formats[i / 2][1];
    params.sigma_space = 6;
    check_fills_and_fits_edges (backend, &params);
  }
}

/* Smoothing towards a constant would bend it at the frame's edges, and make a step in the hole. */
static void
test_restores_a_slanted_surface (GcvBackend backend)
{
  const gint side = 60, noise = GCV_DISPARITY_SCALE / 2;
  const GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;
  g_autoptr (Image) guide = new_flat_guide (side, side);

  for (gint index = 0; index < random_cases (8); index++) {
    g_autoptr (GRand) random = case_random (index);
    g_auto (Map) matched = map_new (side, side, 0);
    const gint across = between (random, -5, 5), down = between (random, -5, 5);

    for (gint y = 0; y < side; y++)
      for (gint x = 0; x < side; x++)
        map_set (&matched, x, y,
            x >= 20 && x < 36 && y >= 20 && y < 40
                ? GCV_DISPARITY_HOLE
                : 1000 + across * x + down * y + between (random, -noise, noise),
            CONFIDENCE);

    g_auto (Map) refined = refine (backend, &params, guide, &matched);
    for (gint y = 0; y < side; y++)
      for (gint x = 0; x < side; x++)
        g_assert_cmpint (
            ABS (map_get (&refined, x, y) - (1000 + across * x + down * y)), <=, noise * 3 / 4);
  }
}

/* Every row of the hole has the near object at both ends. */
static void
test_fills_from_above_and_below (GcvBackend backend)
{
  const GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;
  g_autoptr (Image) guide = image_new (WIDTH, WIDTH, 1, 0);
  g_auto (Map) matched = map_new (WIDTH, WIDTH, 0);

  for (gint y = 0; y < WIDTH; y++)
    for (gint x = 0; x < WIDTH; x++) {
      const gboolean is_post = x < 20 || x >= 44;
      const gint between_posts = y >= 20 && y < 44 ? GCV_DISPARITY_HOLE : FAR;

      image_set (guide, x, y, is_post ? BRIGHT : DARK);
      map_set (&matched, x, y, is_post ? NEAR : between_posts, CONFIDENCE);
    }

  g_auto (Map) refined = refine (backend, &params, guide, &matched);
  for (gint y = 0; y < WIDTH; y++)
    for (gint x = 0; x < WIDTH; x++)
      g_assert_cmpint (map_get (&refined, x, y), ==, image_get (guide, x, y) == DARK ? FAR : NEAR);
}

/* Holes of any size and place, so that their ends fall anywhere in the words that mark them. */
static void
test_max_fill (GcvBackend backend)
{
  const gint side = 110;
  g_autoptr (Image) guide = new_flat_guide (side, side);

  for (gint index = 0; index < random_cases (8); index++) {
    g_autoptr (GRand) random = case_random (index);
    g_auto (Map) matched = map_new (side, side, 0);
    GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;
    const gint width = between (random, 1, 80), height = between (random, 1, 80);
    const gint left = PICK (random, 0, side - width, between (random, 0, side - width));
    const gint top = PICK (random, 0, side - height, between (random, 0, side - height));
    const gboolean is_filled = index % 2;

    for (gint y = 0; y < side; y++)
      for (gint x = 0; x < side; x++)
        map_set (&matched, x, y,
            x >= left && x < left + width && y >= top && y < top + height ? GCV_DISPARITY_HOLE
                                                                          : FAR,
            CONFIDENCE);
    params.max_fill = MIN (width, height) - !is_filled;

    g_auto (Map) refined = refine (backend, &params, guide, &matched);
    for (gint y = 0; y < side; y++)
      for (gint x = 0; x < side; x++)
        g_assert_cmpint (map_get (&refined, x, y), ==, is_filled ? FAR : map_get (&matched, x, y));
  }
}

static void
test_invents_nothing_without_matches (GcvBackend backend)
{
  const GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;
  g_autoptr (Image) guide = new_flat_guide (WIDTH, HEIGHT);
  g_auto (Map) matched = map_new (WIDTH, HEIGHT, RESULT_PADDING);

  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    map_set (&matched, i % WIDTH, i / WIDTH, GCV_DISPARITY_HOLE, 0);

  g_auto (Map) refined = refine (backend, &params, guide, &matched);
  assert_maps_equal (&refined, &matched);
}

/* Paints a patch of one colour that is a noisy slope, a hole, or both a hole and black. */
static void
paint_patch (GRand *random, const GcvRefinerParams *params, Image *guide, const Map *map, gint size)
{
  const gint width = map->disparity->width, height = map->disparity->height;
  const gint left = between (random, -size, width - 1), top = between (random, -size, height - 1);
  const gint low = params->min_disparity * GCV_DISPARITY_SCALE,
             high = params->max_disparity * GCV_DISPARITY_SCALE;
  const gint disparity = PICK (random, low, high, between (random, low, high));
  const gint across = PICK (random, 0, 1, -3, 15), down = PICK (random, 0, -1, 4, -15);
  const gint noise = PICK (random, 0, 8, 70), holes = PICK (random, 0, 0, 30, 100);
  const gint confidence = between (random, 0, 255), channels = params->guide_channels;
  const gint colors = PICK (random, 0, (gint) g_rand_int (random), (gint) g_rand_int (random));

  for (gint y = MAX (top, 0); y < MIN (top + 2 * size, height); y++)
    for (gint x = MAX (left, 0); x < MIN (left + 2 * size, width); x++) {
      const gint slanted
          = disparity + across * (x - left) + down * (y - top) + between (random, -noise, noise);

      for (gint i = 0; i < channels; i++)
        image_set (guide, x * channels + i, y,
            ((colors >> 8 * i & 0xe0) + (colors ? between (random, 0, 9) : 0))
                << (params->guide_bit_depth - 8));
      map_set (map, x, y,
          between (random, 1, 100) <= holes ? GCV_DISPARITY_HOLE : gcv_clamp (slanted, low, high),
          confidence);
    }
}

static void
test_random_scenes (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (200); index++) {
    g_autoptr (GRand) random = case_random (index);
    const gint width = PICK (random, 1, 2, 33, between (random, 1, 70), between (random, 1, 200));
    const gint height = PICK (random, 1, 3, 64, between (random, 1, 40), between (random, 1, 100));
    GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;

    params.guide_channels = PICK (random, 1, 3, 4);
    params.guide_bit_depth = params.guide_channels == 1 ? PICK (random, 8, 10, 16) : 8;
    params.min_disparity = PICK (random, 0, -2047, -5, 2040);
    params.max_disparity = PICK (random, 2047, params.min_disparity + between (random, 0, 7));
    params.max_fill = PICK (random, GCV_REFINER_FILL_ALL, 0, between (random, 1, 40));

    g_autoptr (Image) guide = image_new (
        width * params.guide_channels, height, gcv_sample_size (params.guide_bit_depth), 1);
    g_auto (Map) matched = map_new (width, height, 3);
    for (gint i = 0; i < width * height; i++)
      map_set (&matched, i % width, i / width, GCV_DISPARITY_HOLE, 0);
    for (gint size = 60; size > 0; size = size * 3 / 4)
      paint_patch (random, &params, guide, &matched, size);

    g_auto (Map) refined = refine (backend, &params, guide, &matched);
    g_auto (Map) expected = refine (GCV_BACKEND_REFERENCE, &params, guide, &matched);
    assert_maps_equal (&refined, &expected);
    for (gint y = 0; y < height; y++)
      for (gint x = 0; x < width; x++) {
        const gint found = map_get (&refined, x, y);

        if (found == GCV_DISPARITY_HOLE) {
          g_assert_cmpint (map_get (&matched, x, y), ==, GCV_DISPARITY_HOLE);
          g_assert_cmpint (image_get (refined.confidence, x, y), ==, 0);
          continue;
        }
        g_assert_cmpint (found, >=, params.min_disparity * GCV_DISPARITY_SCALE);
        g_assert_cmpint (found, <=, params.max_disparity * GCV_DISPARITY_SCALE);
      }
  }
}

static void
test_refuses_planes (void)
{
  const GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;
  g_autoptr (GcvRefiner) refiner = NULL;
  g_auto (Map) map = map_new (WIDTH, HEIGHT, 0);
  const GcvPlane bytes = map.confidence->host, words = map.disparity->host, none = { 0 };

  assert_ok (refiner = gcv_refiner_new (GCV_BACKEND_CPU, WIDTH, HEIGHT, &params, &error));
  assert_fails (gcv_refiner_refine (refiner, bytes, words, bytes, words, bytes, NULL, &error),
      GCV_ERROR_INPUT, "in place");
  assert_fails (gcv_refiner_refine (refiner, bytes, words, none, words, bytes, NULL, &error),
      GCV_ERROR_INPUT, "confidence plane is NULL");
  assert_fails (gcv_refiner_refine (refiner, bytes, words, bytes, bytes, bytes, NULL, &error),
      GCV_ERROR_INPUT, "refined disparity plane's pitch");
}

static void
test_refuses_settings (void)
{
  static const struct {
    gsize offset;
    gint value;
    const gchar *words;
  } cases[] = {
    { offsetof (GcvRefinerParams, guide_channels), 0, "guide_channels is 0" },
    { offsetof (GcvRefinerParams, max_disparity), -1, "max-disparity is -1" },
    { offsetof (GcvRefinerParams, max_fill), -2, "max-fill is -2" },
    { offsetof (GcvRefinerParams, method), 2, "method is 2" },
    { offsetof (GcvRefinerParams, method), GCV_REFINEMENT_LATTICE, "fills every hole" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;

    params.max_fill = 8;
    G_STRUCT_MEMBER (gint, &params, cases[i].offset) = cases[i].value;
    assert_fails (gcv_refiner_new (GCV_BACKEND_CPU, WIDTH, HEIGHT, &params, &error),
        GCV_ERROR_SETTINGS, cases[i].words);
  }
  assert_fails (gcv_refiner_new (GCV_BACKEND_CPU, 0, HEIGHT,
                    &(GcvRefinerParams) GCV_REFINER_PARAMS_INIT, &error),
      GCV_ERROR_SETTINGS, "width is 0");
}

void
add_refiner_tests (void)
{
  add_for_backends ("/refiner/fills-and-fits-edges", test_fills_and_fits_edges);
  add_for_backends ("/refiner/restores-a-slanted-surface", test_restores_a_slanted_surface);
  add_for_backends ("/refiner/fills-from-above-and-below", test_fills_from_above_and_below);
  add_for_backends ("/refiner/max-fill", test_max_fill);
  add_for_backends ("/refiner/invents-nothing", test_invents_nothing_without_matches);
  add_for_variants ("/refiner/random-scenes", test_random_scenes);
  g_test_add_func ("/refiner/refuses-planes", test_refuses_planes);
  g_test_add_func ("/refiner/refuses-settings", test_refuses_settings);
}
