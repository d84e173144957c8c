/* The lattice engine and the CRF: their algebra on both backends, and each backend against the
 * reference.
 */
#include <gcv/crf.h>
#include <gcv/lattice.h>
#include <math.h>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

/* Relative to a channel's greatest result, for float and for double. */
static const gdouble tolerances[] = { 1e-4, 1e-11 };

typedef struct {
  GcvLatticeParams params;
  gint points, channels;
} Case;

/* Reals are held in an Image of one row. */
static Image *
reals_new (gboolean use_double, gint count)
{
  return image_new (count * (use_double ? 4 : 2), 1, 2, 4);
}

static gdouble
real_get (const Image *reals, gboolean use_double, gint index)
{
  return use_double ? ((const gdouble *) reals->host.data)[index]
                    : ((const gfloat *) reals->host.data)[index];
}

static void
real_set (const Image *reals, gboolean use_double, gint index, gdouble value)
{
  if (use_double)
    ((gdouble *) reals->host.data)[index] = value;
  else
    ((gfloat *) reals->host.data)[index] = (gfloat) value;
}

/* Channels differ widely in magnitude. */
static Image *
random_values (const Case *c, GRand *random)
{
  Image *values = reals_new (c->params.use_double, c->points * c->channels);

  for (gint i = 0; i < c->points * c->channels; i++)
    real_set (values, c->params.use_double, i,
        g_rand_double_range (random, -0.5, 1) * pow (10, 5 * (i % c->channels % 5 - 2)));
  return values;
}

/* Whole numbers put points on the faces of simplices. */
static Image *
random_features (const Case *c, GRand *random, gdouble spread)
{
  Image *features = reals_new (c->params.use_double, c->points * c->params.n_features);
  const gboolean whole = between (random, 0, 3) == 0;

  for (gint i = 0; i < c->points * c->params.n_features; i++) {
    const gdouble feature = g_rand_double_range (random, -spread, spread);
    real_set (features, c->params.use_double, i, whole ? round (feature) : feature);
  }
  return features;
}

static Case
random_case (GRand *random, gint index)
{
  const Case c = {
    { sizeof c.params, index % GCV_LATTICE_MAX_FEATURES + 1, PICK (random, 1, 4, 21, 64),
        index / GCV_LATTICE_MAX_FEATURES % 2 },
    PICK (random, 1, 33, between (random, 2, 1500)),
    PICK (random, 1, 4, 64, between (random, 1, 64)),
  };
  return c;
}

static GcvLattice *
built (GcvBackend backend, const Case *c, Image *features)
{
  GcvLattice *lattice = NULL;

  assert_ok (lattice = gcv_lattice_new (backend, c->points, &c->params, &error));
  assert_ok (gcv_lattice_build (lattice, image_plane (features, backend).data, NULL, &error));
  return lattice;
}

static void
filter_into (GcvLattice *lattice, GcvBackend backend, const Case *c, Image *input, Image *output,
    GcvLatticeFlags flags)
{
  assert_ok (gcv_lattice_filter (lattice, image_plane (input, backend).data,
      image_plane (output, backend).data, c->channels, flags, NULL, &error));
  image_fetch (output);
}

static Image *
filtered (
    GcvLattice *lattice, GcvBackend backend, const Case *c, Image *input, GcvLatticeFlags flags)
{
  Image *output = reals_new (c->params.use_double, c->points * c->channels);

  filter_into (lattice, backend, c, input, output, flags);
  return output;
}

static void
assert_close (const Case *c, const Image *actual, const Image *expected, gint index)
{
  const gboolean wide = c->params.use_double;

  for (gint channel = 0; channel < c->channels; channel++) {
    gdouble greatest = 0;

    for (gint i = channel; i < c->points * c->channels; i += c->channels)
      greatest = MAX (greatest, fabs (real_get (expected, wide, i)));
    for (gint i = channel; i < c->points * c->channels; i += c->channels)
      if (!(fabs (real_get (actual, wide, i) - real_get (expected, wide, i))
              <= tolerances[wide] * greatest))
        g_error ("case %d: %d points, %d features, %d channels, double=%d: value %d is %.15g, "
                 "expected %.15g",
            index, c->points, c->params.n_features, c->channels, wide, i,
            real_get (actual, wide, i), real_get (expected, wide, i));
  }
}

static void
compare_with_reference (
    GcvBackend backend, const Case *c, Image *features, GRand *random, gint index)
{
  const GcvLatticeFlags flags = PICK (random, 0, GCV_LATTICE_REVERSE);
  g_autoptr (GcvLattice) reference = built (GCV_BACKEND_REFERENCE, c, features);
  g_autoptr (GcvLattice) tuned = built (backend, c, features);
  g_autoptr (Image) values = random_values (c, random);
  g_autoptr (Image) expected = filtered (reference, GCV_BACKEND_REFERENCE, c, values, flags);
  g_autoptr (Image) actual = filtered (tuned, backend, c, values, flags);

  g_assert_cmpuint (
      gcv_lattice_get_vertex_count (tuned), ==, gcv_lattice_get_vertex_count (reference));
  assert_close (c, actual, expected, index);

  begin_plainest_variant ();
  assert_ok (gcv_lattice_build (tuned, image_plane (features, backend).data, NULL, &error));
  filter_into (tuned, backend, c, values, values, flags);
  end_plainest_variant ();
  assert_images_equal (values, actual, "built again, and filtered in place");
}

static void
test_random (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (256); index++) {
    g_autoptr (GRand) random = case_random (index);
    const Case c = random_case (random, index);
    g_autoptr (Image) features = random_features (&c, random, PICK (random, 1, 1, 3, 30));

    compare_with_reference (backend, &c, features, random, index);
  }
}

static void
test_grows (GcvBackend backend)
{
  g_autoptr (GRand) random = case_random (0);
  const Case c = { GCV_LATTICE_PARAMS_INIT, random_cases (400000), 4 };
  g_autoptr (Image) features = random_features (&c, random, 500);
  g_autoptr (GcvLattice) lattice = built (backend, &c, features);

  g_assert_cmpuint (gcv_lattice_get_vertex_count (lattice), >, 5.9 * c.points);
  compare_with_reference (backend, &c, features, random, 0);
}

static gdouble
dot (const Case *c, const Image *a, const Image *b, gint channel, gboolean magnitudes)
{
  gdouble sum = 0;

  for (gint i = channel; i < c->points * c->channels; i += c->channels) {
    const gdouble product
        = real_get (a, c->params.use_double, i) * real_get (b, c->params.use_double, i);
    sum += magnitudes ? fabs (product) : product;
  }
  return sum;
}

static void
test_transpose_and_add (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (64); index++) {
    g_autoptr (GRand) random = case_random (index);
    const Case c = random_case (random, index);
    const gboolean wide = c.params.use_double;
    g_autoptr (Image) features = random_features (&c, random, 2);
    g_autoptr (GcvLattice) lattice = built (backend, &c, features);
    g_autoptr (Image) x = random_values (&c, random);
    g_autoptr (Image) y = random_values (&c, random);
    g_autoptr (Image) ax = filtered (lattice, backend, &c, x, 0);
    g_autoptr (Image) transposed_y = filtered (lattice, backend, &c, y, GCV_LATTICE_REVERSE);

    for (gint channel = 0; channel < c.channels; channel++)
      g_assert_cmpfloat (
          fabs (dot (&c, ax, y, channel, FALSE) - dot (&c, x, transposed_y, channel, FALSE)), <=,
          tolerances[wide] * dot (&c, ax, y, channel, TRUE));

    for (gint i = 0; i < c.points * c.channels; i++)
      real_set (ax, wide, i, real_get (ax, wide, i) + real_get (y, wide, i));
    filter_into (lattice, backend, &c, x, y, GCV_LATTICE_ADD);
    assert_close (&c, y, ax, index);
  }
}

static void
test_is_near_a_gaussian (GcvBackend backend)
{
  for (gint n_features = 1; n_features <= 3; n_features++) {
    g_autoptr (GRand) random = case_random (n_features);
    const Case c = { { sizeof c.params, n_features, 2, TRUE }, 3000, 2 };
    g_autoptr (Image) features = reals_new (TRUE, c.points * n_features);
    g_autoptr (Image) values = reals_new (TRUE, c.points * 2);
    gdouble *f = features->host.data, *v = values->host.data;

    for (gint i = 0; i < c.points * n_features; i++)
      f[i] = g_rand_double_range (random, -3, 3);
    for (gint i = 0; i < 2 * c.points; i++)
      v[i] = i % 2 ? 1 : sin (f[i / 2 * n_features]);

    g_autoptr (GcvLattice) lattice = built (backend, &c, features);
    g_autoptr (Image) result = filtered (lattice, backend, &c, values, 0);
    for (gint i = 0; i < 100; i++) {
      gdouble sum = 0, total = 0;

      for (gint j = 0; j < c.points; j++) {
        gdouble distance = 0;
        for (gint k = 0; k < n_features; k++)
          distance += pow (f[i * n_features + k] - f[j * n_features + k], 2);
        sum += exp (-distance / 2) * v[2 * j];
        total += exp (-distance / 2);
      }
      g_assert_cmpfloat_with_epsilon (
          real_get (result, TRUE, 2 * i) / real_get (result, TRUE, 2 * i + 1), sum / total, 0.1);
    }
  }
}

static void
test_refuses_features (GcvBackend backend)
{
  const gdouble faults[] = { NAN, INFINITY, -2e5 };
  const Case c = { GCV_LATTICE_PARAMS_INIT, 700, 1 };
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Image) features = random_features (&c, random, 1);
  g_autoptr (GcvLattice) lattice = built (backend, &c, features);

  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++) {
    g_autoptr (GError) error = NULL;

    real_set (features, FALSE, 5 * 601 + 2, faults[i]);
    gpointer data = image_plane (features, backend).data;
    g_assert_false (gcv_lattice_build (lattice, data, NULL, &error));
    assert_says (error->message, "Point 601 has a feature that is not finite");
    g_assert_false (gcv_lattice_filter (lattice, data, data, 1, 0, NULL, NULL));
  }
}

/* Noisy scores over a guide of three stripes come out as the stripes. */
static void
test_crf_from_scores (GcvBackend backend)
{
  enum { WIDTH = 60, HEIGHT = 30, PIXELS = WIDTH * HEIGHT, CLASSES = 3 };

  for (gint index = 0; index < 3; index++) {
    g_autoptr (GRand) random = case_random (index);
    GcvCrfParams params = GCV_CRF_PARAMS_INIT;
    g_autoptr (GcvCrf) crf = NULL;

    params.classes = CLASSES;
    params.guide_channels = index == 0 ? 1 : 2 + index;
    params.planar = index == 1;
    const gint pixel_stride = params.planar ? 1 : CLASSES,
               class_stride = params.planar ? PIXELS : 1;
    g_autoptr (Image) guide = image_new (WIDTH * params.guide_channels, HEIGHT, 1, 5);
    g_autoptr (Image) scores = reals_new (FALSE, PIXELS * CLASSES);
    g_autoptr (Image) labels = image_new (WIDTH, HEIGHT, 1, 3);

    for (gint i = 0; i < guide->width * HEIGHT; i++)
      image_set (guide, i % guide->width, i / guide->width,
          i % guide->width * CLASSES / guide->width * 100 + between (random, 0, 9));
    for (gint i = 0; i < PIXELS * CLASSES; i++)
      real_set (scores, FALSE, i / CLASSES * pixel_stride + i % CLASSES * class_stride,
          g_rand_double_range (random, 0, 2)
              + (i % CLASSES == i / CLASSES % WIDTH * CLASSES / WIDTH));
    real_set (scores, FALSE, 70 * pixel_stride, NAN);
    real_set (scores, FALSE, 5 * pixel_stride + class_stride, -INFINITY);

    gfloat *in_place = image_plane (scores, backend).data;
    assert_ok (crf = gcv_crf_new (backend, WIDTH, HEIGHT, &params, &error));
    assert_ok (gcv_crf_infer (crf, image_plane (guide, backend), in_place, in_place,
        image_plane (labels, backend), NULL, &error));
    image_fetch (scores);
    image_fetch (labels);
    for (gint i = 0; i < PIXELS; i++) {
      const gint stripe = i % WIDTH * CLASSES / WIDTH;

      g_assert_cmpint (image_get (labels, i % WIDTH, i / WIDTH), ==, stripe);
      g_assert_cmpfloat_with_epsilon (
          real_get (scores, FALSE, i * pixel_stride + stripe * class_stride), 1, 0.1);
    }
  }
}

void
add_lattice_tests (void)
{
  add_for_backends ("/lattice/transpose-and-add", test_transpose_and_add);
  add_for_backends ("/lattice/is-near-a-gaussian", test_is_near_a_gaussian);
  add_for_backends ("/lattice/refuses-features", test_refuses_features);
  add_for_variants ("/lattice/crf-from-scores", test_crf_from_scores);
  add_for_variants ("/lattice/random", test_random);
  add_for_variants ("/lattice/grows", test_grows);
}
