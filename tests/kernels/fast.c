/* The FAST engine: its definition, and each backend against the reference. */
#include <gcv/fast.h>
#include <math.h>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

typedef struct {
  /* As planes of one row, so that they get guard bytes and device twins. */
  Image *list, *angle_list, *count_list;
  const GcvKeypoint *points;
  const gfloat *angles;
  GcvKeypointCounts counts;
} Result;

static void
result_free (Result *result)
{
  image_free (result->list);
  image_free (result->angle_list);
  image_free (result->count_list);
  g_free (result);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Result, result_free)

static GcvFast *
new_detector (GcvBackend backend, const Image *image, const GcvFastParams *params)
{
  GcvFast *fast = NULL;

  assert_ok (fast = gcv_fast_new (backend, image->width, image->height, params, &error));
  return fast;
}

static Result *
run (GcvFast *fast, GcvBackend backend, Image *image)
{
  const gint capacity = (gint) gcv_fast_get_capacity (fast);
  Result *result = g_new (Result, 1);

  result->list = image_new (4 * capacity, 1, 2, 8);
  result->angle_list = image_new (2 * capacity, 1, 2, 0);
  result->count_list = image_new (4, 1, 2, 0);
  assert_ok (gcv_fast_detect (fast, image_plane (image, backend),
      image_plane (result->list, backend).data, image_plane (result->angle_list, backend).data,
      image_plane (result->count_list, backend).data, NULL, &error));
  image_fetch (result->list);
  image_fetch (result->angle_list);
  image_fetch (result->count_list);
  result->points = result->list->host.data;
  result->angles = result->angle_list->host.data;
  result->counts = *(const GcvKeypointCounts *) result->count_list->host.data;
  g_assert_cmpuint (result->counts.listed, <=, capacity);
  return result;
}

static Result *
detect (GcvBackend backend, Image *image, const GcvFastParams *params)
{
  g_autoptr (GcvFast) fast = new_detector (backend, image, params);

  return run (fast, backend, image);
}

/* Few @gray_levels make many ties, and large @blocks make corners that survive in a pyramid. */
static void
draw_noise (const Image *image, GRand *random, gint bit_depth, gint gray_levels, gint blocks)
{
  for (gint y = 0; y < image->height; y++)
    for (gint x = 0; x < image->width; x++) {
      const gboolean fresh = (x % blocks == 0 && y % blocks == 0) || between (random, 0, 30) == 0;
      const gint64 gray = between (random, 0, gray_levels - 1);

      image_set (image, x, y,
          fresh ? (gint) (gray * ((1 << bit_depth) - 1) / MAX (gray_levels - 1, 1))
                : image_get (image, x - x % blocks, y - y % blocks));
    }
}

static GcvFastParams
random_params (GRand *random)
{
  GcvFastParams params = GCV_FAST_PARAMS_INIT;

  params.bit_depth = PICK (random, 8, 8, 10, 16);
  params.threshold = PICK (random, 0, 1, 20, 20, 127, 128, 254, between (random, 0, 255));
  params.arc_length = between (random, 9, 12);
  params.nonmax = g_rand_boolean (random);
  params.max_corners = PICK (random, 0, 0, 1, between (random, 1, 3000));
  params.cell_size = PICK (random, 0, 0, 32, between (random, 1, 20), between (random, 1, 400));
  params.max_per_cell = PICK (random, 0, 1, between (random, 1, 50));
  params.levels = PICK (random, 1, 4, between (random, 1, GCV_FAST_MAX_LEVELS));
  params.scale_factor = g_rand_boolean (random) ? 2 : g_rand_double_range (random, 1.01, 4);
  params.orientation = between (random, 0, 3) == 0;
  params.nonmax_levels = g_rand_boolean (random);
  return params;
}

static void
compare_with_reference (
    GcvBackend backend, gint width, gint height, const GcvFastParams *p, GRand *random, gint index)
{
  g_autofree gchar *context = g_strdup_printf (
      "case %d: %dx%d bit-depth=%d threshold=%d arc-length=%d nonmax=%d "
      "max-corners=%d cell-size=%d max-per-cell=%d levels=%d scale-factor=%g "
      "nonmax-levels=%d",
      index, width, height, p->bit_depth, p->threshold, p->arc_length, p->nonmax, p->max_corners,
      p->cell_size, p->max_per_cell, p->levels, p->scale_factor, p->nonmax_levels);
  g_autoptr (Image) image = image_new (
      width, height, gcv_sample_size (p->bit_depth), PICK (random, 0, between (random, 1, 9)));
  g_autoptr (GcvFast) tuned = new_detector (backend, image, p);

  for (gint frame = 0; frame < 2; frame++) {
    draw_noise (image, random, p->bit_depth,
        frame == 0 ? 1 << p->bit_depth : PICK (random, 1, 2, 3, 9),
        frame == 0 ? PICK (random, 1, 1, 5) : between (random, 1, 9));
    g_autoptr (Result) expected = detect (GCV_BACKEND_REFERENCE, image, p);
    g_autoptr (Result) actual = run (tuned, backend, image);

    assert_images_equal (actual->count_list, expected->count_list, context);
    assert_images_equal (actual->list, expected->list, context);
    for (guint i = 0; p->orientation && i < actual->counts.listed; i++)
      g_assert_cmpfloat_with_epsilon (actual->angles[i], expected->angles[i], 1e-4);
  }
}

static void
test_random (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (400); index++) {
    g_autoptr (GRand) random = case_random (index);
    const GcvFastParams params = random_params (random);
    const gint width = PICK (random, between (random, 1, 10), between (random, 1, 300),
        between (random, 120, 140), between (random, 1000, 1400));

    compare_with_reference (backend, width,
        PICK (random, between (random, 1, 10), between (random, 20, 60),
            between (random, 1, width > 300 ? 60 : 400)),
        &params, random, index);
  }
}

static void
test_white_noise (GcvBackend backend)
{
  static const gint sizes[][2] = { { GCV_MAX_SIZE, 40 }, { 40, GCV_MAX_SIZE }, { 1920, 1080 } };
  GcvFastParams params = GCV_FAST_PARAMS_INIT;

  params.threshold = 1;
  for (gint index = 0; index < random_cases (2 * G_N_ELEMENTS (sizes)); index++) {
    g_autoptr (GRand) random = case_random (index);

    params.nonmax = index % 2;
    compare_with_reference (
        backend, sizes[index / 2][0], sizes[index / 2][1], &params, random, index);
  }
}

/* Cells for a thread, for a block and for many blocks, on both sides of each change. */
static void
test_cells (GcvBackend backend)
{
  static const gint cell_sizes[] = { 1, 2, 7, 15, 16, 64, 65, 128, 200, 333, GCV_MAX_SIZE };

  for (gint index = 0; index < random_cases (6 * G_N_ELEMENTS (cell_sizes)); index++) {
    g_autoptr (GRand) random = case_random (index);
    GcvFastParams params = random_params (random);
    const gint size = params.cell_size = cell_sizes[index % G_N_ELEMENTS (cell_sizes)];
    const gint width = between (random, 340, 520), height = between (random, 340, 400);
    const gint area = MIN (size, width) * MIN (size, height);

    params.threshold = PICK (random, 0, 20);
    params.max_per_cell = PICK (random, 1, 2, between (random, 1, area / 16 + 3),
        between (random, 1, area / 4 + 3), G_MAXINT);
    params.levels = between (random, 1, 4);
    params.scale_factor = g_rand_boolean (random) ? 1.01 : 2;
    params.orientation = FALSE;
    compare_with_reference (backend, width, height, &params, random, index);
  }
}

/* More rows than the blocks add up for themselves, and more strips than one round of their scan. */
static void
test_deep_pyramid (GcvBackend backend)
{
  static const struct {
    gint width, cell_size, max_per_cell, max_corners;
  } cases[] = {
    { 40, GCV_MAX_SIZE, 30000, 20000 },
    { 12, 0, 0, 0 },
    { 12, 3, 2, 5000 },
  };
  GcvFastParams params = GCV_FAST_PARAMS_INIT;

  params.levels = GCV_FAST_MAX_LEVELS;
  params.scale_factor = 1.01;
  for (gint index = 0; index < random_cases (G_N_ELEMENTS (cases)); index++) {
    g_autoptr (GRand) random = case_random (index);

    params.cell_size = cases[index].cell_size;
    params.max_per_cell = cases[index].max_per_cell;
    params.max_corners = cases[index].max_corners;
    compare_with_reference (backend, cases[index].width, GCV_MAX_SIZE, &params, random, index);
  }
}

static void
test_arcs (void)
{
  static const gint ring[16][2]
      = { { 3, 0 }, { 4, 0 }, { 5, 1 }, { 6, 2 }, { 6, 3 }, { 6, 4 }, { 5, 5 }, { 4, 6 }, { 3, 6 },
          { 2, 6 }, { 1, 5 }, { 0, 4 }, { 0, 3 }, { 0, 2 }, { 1, 1 }, { 2, 0 } };

  for (gint index = 0; index < 300; index++) {
    g_autoptr (GRand) random = case_random (index);
    GcvFastParams params = GCV_FAST_PARAMS_INIT;
    const gint first = between (random, 0, 15), length = between (random, 8, 13),
               contrast = PICK (random, 20, 21, -20, -21, between (random, -100, 100));

    params.arc_length = between (random, 9, 12);
    params.bit_depth = PICK (random, 8, 12);
    g_autoptr (Image) image = image_new (7, 7, gcv_sample_size (params.bit_depth), 0);
    for (gint i = 0; i < 49; i++)
      image_set (image, i % 7, i / 7, 128 << (params.bit_depth - 8));
    for (gint i = first; i < first + length; i++)
      image_set (
          image, ring[i % 16][0], ring[i % 16][1], (128 + contrast) << (params.bit_depth - 8));

    g_autoptr (Result) result = detect (GCV_BACKEND_CPU, image, &params);
    g_assert_cmpuint (result->counts.listed, ==,
        length >= params.arc_length && ABS (contrast) > params.threshold);
    if (result->counts.listed > 0)
      g_assert_cmpmem (result->points, sizeof (GcvKeypoint),
          (&(GcvKeypoint){ 3, 3, ABS (contrast) - 1, 0 }), sizeof (GcvKeypoint));
  }
}

static gboolean
outranks (const GcvKeypoint *points, guint a, guint b)
{
  return points[a].strength > points[b].strength
      || (points[a].strength == points[b].strength && a < b);
}

/* By the definition: a corner stays if too few others outrank it, first in its cell and then at
 * all. */
static void
test_selection (void)
{
  for (gint index = 0; index < 30; index++) {
    g_autoptr (GRand) random = case_random (index);
    g_autoptr (Image) image = image_new (90, 60, 1, 0);
    GcvFastParams params = GCV_FAST_PARAMS_INIT;
    guint listed = 0;

    params.levels = between (random, 1, 3);
    draw_noise (image, random, 8, 9, 1);
    g_autoptr (Result) all = detect (GCV_BACKEND_CPU, image, &params);
    const gint size = params.cell_size = between (random, 8, 100);
    params.max_per_cell = between (random, 1, 30);
    params.max_corners = between (random, 1, 100);
    g_autoptr (Result) chosen = detect (GCV_BACKEND_CPU, image, &params);
    g_autofree gboolean *in_cell = g_new0 (gboolean, all->counts.listed);

    for (guint i = 0; i < all->counts.listed; i++) {
      gint above = 0;
      for (guint j = 0; j < all->counts.listed; j++)
        above += all->points[j].x / size == all->points[i].x / size
            && all->points[j].y / size == all->points[i].y / size && outranks (all->points, j, i);
      in_cell[i] = above < params.max_per_cell;
    }
    for (guint i = 0; i < all->counts.listed; i++) {
      gint above = 0;
      for (guint j = 0; j < all->counts.listed; j++)
        above += in_cell[j] && outranks (all->points, j, i);
      if (in_cell[i] && above < params.max_corners) {
        g_assert_cmpmem (
            &chosen->points[listed], sizeof (GcvKeypoint), &all->points[i], sizeof (GcvKeypoint));
        listed++;
      }
    }
    g_assert_cmpuint (listed, >, 0);
    g_assert_cmpuint (chosen->counts.listed, ==, listed);
    g_assert_cmpuint (chosen->counts.found, ==, all->counts.listed);
  }
}

/* Along one axis: whether the centre of the finer corner's pixel lies in the coarser corner's
 * pixel, or in one next to it. */
static gboolean
is_near (gint length, gdouble factor, gint fine_level, gint fine, gint coarse)
{
  const gint fine_length = (gint) lround (length / pow (factor, fine_level)),
             coarse_length = (gint) lround (length / pow (factor, fine_level + 1));
  const gdouble centre = ceil ((gdouble) fine * fine_length / length - 0.5) + 0.5;

  return fabs (floor (centre * coarse_length / fine_length)
             - ceil ((gdouble) coarse * coarse_length / length - 0.5))
      <= 1;
}

static void
test_nonmax_levels (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (20); index++) {
    g_autoptr (GRand) random = case_random (index);
    g_autoptr (Image) image = image_new (between (random, 70, 150), between (random, 60, 90), 1, 0);
    GcvFastParams params = GCV_FAST_PARAMS_INIT;
    const gdouble factor = params.scale_factor = g_rand_double_range (random, 1.01, 2.5);
    guint listed = 0;

    params.levels = between (random, 2, 5);
    params.nonmax = index % 4 > 0;
    draw_noise (image, random, 8, 9, between (random, 2, 6));
    g_autoptr (Result) all = detect (backend, image, &params);
    params.nonmax_levels = TRUE;
    g_autoptr (Result) left = detect (backend, image, &params);

    for (guint i = 0; i < all->counts.listed; i++) {
      gboolean beaten = FALSE;

      for (guint j = 0; j < all->counts.listed && !beaten; j++) {
        const GcvKeypoint fine = all->points[MIN (i, j)], coarse = all->points[MAX (i, j)];

        beaten = coarse.level == fine.level + 1 && outranks (all->points, j, i)
            && is_near (image->width, factor, fine.level, fine.x, coarse.x)
            && is_near (image->height, factor, fine.level, fine.y, coarse.y);
      }
      if (!beaten) {
        g_assert_cmpmem (
            &left->points[listed], sizeof (GcvKeypoint), &all->points[i], sizeof (GcvKeypoint));
        listed++;
      }
    }
    g_assert_cmpuint (listed, <, all->counts.listed);
    g_assert_cmpuint (left->counts.listed, ==, listed);
    g_assert_cmpuint (left->counts.found, ==, listed);
  }
}

/* Level 1 of a picture with doubled pixels is the picture itself. */
static void
test_pyramid (void)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Image) small = image_new (50, 40, 1, 0);
  g_autoptr (Image) large = image_new (100, 80, 1, 0);
  GcvFastParams params = GCV_FAST_PARAMS_INIT;

  draw_noise (small, random, 8, 256, 1);
  for (gint i = 0; i < 100 * 80; i++)
    image_set (large, i % 100, i / 100, image_get (small, i % 100 / 2, i / 200));
  params.orientation = TRUE;
  g_autoptr (Result) expected = detect (GCV_BACKEND_CPU, small, &params);
  params.levels = 2;
  g_autoptr (Result) both = detect (GCV_BACKEND_CPU, large, &params);
  const guint first = both->counts.listed - expected->counts.listed;

  g_assert_cmpuint (expected->counts.listed, >, 50);
  for (guint i = 0; i < expected->counts.listed; i++) {
    const GcvKeypoint point = expected->points[i],
                      scaled = { 2 * point.x + 1, 2 * point.y + 1, point.strength, 1 };

    g_assert_cmpmem (&both->points[first + i], sizeof scaled, &scaled, sizeof scaled);
    g_assert_cmpfloat (both->angles[first + i], ==, expected->angles[i]);
  }
}

/* A dot on a ramp points up the ramp. */
static void
test_orientation (void)
{
  GcvFastParams params = GCV_FAST_PARAMS_INIT;

  params.orientation = TRUE;
  for (gint degrees = 10; degrees < 360; degrees += 25) {
    g_autoptr (Image) image = image_new (41, 41, 1, 0);

    for (gint y = 0; y < 41; y++)
      for (gint x = 0; x < 41; x++)
        image_set (image, x, y,
            (gint) lround (100
                + 3
                    * ((x - 20) * cos (degrees * G_PI / 180)
                        + (y - 20) * sin (degrees * G_PI / 180))));
    image_set (image, 20, 20, 255);

    g_autoptr (Result) result = detect (GCV_BACKEND_CPU, image, &params);
    g_assert_cmpuint (result->counts.listed, ==, 1);
    g_assert_cmpfloat_with_epsilon (result->angles[0], degrees, 0.5);
  }
}

static void
test_refuses_settings (void)
{
  GcvFastParams params[] = { GCV_FAST_PARAMS_INIT, GCV_FAST_PARAMS_INIT, GCV_FAST_PARAMS_INIT };
  const gchar *words[] = { "from 9 to 12", "from 1 to 16", "scale-factor" };

  params[0].arc_length = 8;
  params[1].levels = 17;
  params[2].scale_factor = NAN;
  for (gsize i = 0; i < G_N_ELEMENTS (params); i++) {
    g_autoptr (GError) error = NULL;

    g_assert_null (gcv_fast_new (GCV_BACKEND_CPU, 16, 16, &params[i], &error));
    assert_says (error->message, words[i]);
  }
}

void
add_fast_tests (void)
{
  g_test_add_func ("/fast/arcs", test_arcs);
  g_test_add_func ("/fast/selection", test_selection);
  g_test_add_func ("/fast/pyramid", test_pyramid);
  add_for_backends ("/fast/nonmax-levels", test_nonmax_levels);
  g_test_add_func ("/fast/orientation", test_orientation);
  g_test_add_func ("/fast/refuses-settings", test_refuses_settings);
  add_for_variants ("/fast/random", test_random);
  add_for_variants ("/fast/white-noise", test_white_noise);
  add_for_variants ("/fast/cells", test_cells);
  add_for_variants ("/fast/deep-pyramid", test_deep_pyramid);
}
