/* The lattices for pictures, against the reference. */
#include "lattice/guided.h"

#include <math.h>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

typedef struct {
  gint width, height, colors;
  gboolean has_disparity;
  /* Of the picture that is filtered; 0 for an array. */
  gint channels;
} Shape;

typedef struct {
  GcvSigmas sigmas;
  Image *guide, *disparity, *values;
} Scene;

/* Ramps under @noise, so that tiles range from a few vertices to one for every corner. */
static Image *
random_picture (GRand *random, const Shape *shape, gint channels, gint sample_size, gint noise)
{
  Image *image
      = image_new (shape->width * channels, shape->height, sample_size, 2 * between (random, 0, 9));

  for (gint y = 0; y < image->height; y++)
    for (gint x = 0; x < image->width; x++)
      image_set (image, x, y, (x + y * (x % channels) + between (random, 0, noise)) % 256);
  return image;
}

static Image *
random_array (GRand *random, const Shape *shape)
{
  const gint count = 2 * shape->width * shape->height;
  Image *array = image_new_array (NULL, count * sizeof (gfloat));

  for (gint i = 0; i < count; i++)
    ((gfloat *) array->host.data)[i] = (gfloat) g_rand_double_range (random, -500, 1000);
  return array;
}

static GcvPicture
as_picture (Image *image, GcvBackend backend, gint channels)
{
  GcvPicture picture;

  assert_ok (gcv_picture_wrap (&picture, image_plane (image, backend), image->width / channels,
      image->height, channels, &error));
  return picture;
}

static GcvGuided *
filter_new (GcvBackend backend, const Shape *shape)
{
  const GcvGuidedParams params
      = { sizeof params, 2 + shape->colors + shape->has_disparity, shape->channels == 3 ? 4 : 2 };
  GcvGuided *filter = NULL;

  assert_ok (filter = gcv_guided_new (backend, shape->width, shape->height, &params, &error));
  return filter;
}

static Image *
filtered (
    GcvGuided *filter, GcvBackend backend, const Shape *shape, const Scene *scene, guint *vertices)
{
  GcvGuide guide = { as_picture (scene->guide, backend, shape->colors), shape->colors,
    scene->sigmas, .sigma_disparity = 1.5F };
  GcvGuidedValues values = { 0 };
  Image *result = shape->channels
      ? image_new (scene->values->width, shape->height, 1, 3)
      : image_new_array (scene->values->host.data, scene->values->width);

  if (shape->has_disparity)
    guide.disparity = image_plane (scene->disparity, backend);
  if (shape->channels) {
    values.picture = as_picture (scene->values, backend, shape->channels);
    values.target = as_picture (result, backend, shape->channels);
  } else {
    values.array = image_plane (result, backend).data;
  }
  assert_ok (*vertices = gcv_guided_filter (filter, &guide, &values, NULL, &error));
  image_fetch (result);
  return result;
}

static void
assert_arrays_close (const Image *actual, const Image *expected)
{
  const gfloat *ours = actual->host.data, *reference = expected->host.data;
  const gsize count = expected->width / sizeof *reference;
  gdouble greatest = 0;

  for (gsize i = 0; i < count; i++)
    greatest = MAX (greatest, fabsf (reference[i]));
  for (gsize i = 0; i < count; i++)
    g_assert_cmpfloat_with_epsilon (ours[i], reference[i], 1e-4 * greatest);
}

/* A value near a half may round either way. */
static void
assert_pictures_close (const Image *actual, const Image *expected)
{
  gint different = 0;

  for (gint y = 0; y < expected->height; y++)
    for (gint x = 0; x < expected->width; x++) {
      const gint difference = abs (image_get (actual, x, y) - image_get (expected, x, y));

      g_assert_cmpint (difference, <=, 1);
      different += difference;
    }
  g_assert_cmpint (different, <=, 1 + expected->width * expected->height / 100);
}

static void
compare_with_reference (
    GcvBackend backend, GcvGuided *reference, GcvGuided *tiled, const Shape *shape, GRand *random)
{
  const gint noise = PICK (random, 0, 20, 255);
  g_autoptr (Image) guide = random_picture (random, shape, shape->colors, 1, noise);
  g_autoptr (Image) disparity = random_picture (random, shape, 1, 2, noise);
  g_autoptr (Image) values = shape->channels
      ? random_picture (random, shape, shape->channels, 1, 255)
      : random_array (random, shape);
  const Scene scene
      = { { PICK (random, 1, 30, 160, 9000) / 10.0F, PICK (random, 1, 40, 125, 1000) / 1000.0F },
          guide, disparity, values };
  guint vertices[3];
  g_autoptr (Image) expected
      = filtered (reference, GCV_BACKEND_REFERENCE, shape, &scene, &vertices[0]);
  g_autoptr (Image) actual = filtered (tiled, backend, shape, &scene, &vertices[1]);
  begin_plainest_variant ();
  g_autoptr (Image) again = filtered (tiled, backend, shape, &scene, &vertices[2]);
  end_plainest_variant ();

  g_assert_cmpuint (vertices[1], ==, vertices[0]);
  g_assert_cmpuint (vertices[2], ==, vertices[0]);
  (shape->channels ? assert_pictures_close : assert_arrays_close) (actual, expected);
  assert_images_equal (again, actual, "filtered again");
}

/* Each filter meets several scenes, so that it grows and then has room to spare. */
static void
test_random (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (96); index++) {
    g_autoptr (GRand) random = case_random (index);
    const gint kind = index / 2 % 4;
    const Shape shape = { PICK (random, 1, 33, between (random, 2, 200)),
      PICK (random, 1, 9, between (random, 2, 100)), index % 2 ? 3 : 1, kind == 0,
      (gint[]){ 0, 0, 1, 3 }[kind] };
    GcvGuided *reference = filter_new (GCV_BACKEND_REFERENCE, &shape),
              *tiled = filter_new (backend, &shape);

    for (gint scene = 0; scene < 3; scene++)
      compare_with_reference (backend, reference, tiled, &shape, random);
    gcv_guided_free (reference);
    gcv_guided_free (tiled);
  }
}

void
add_guided_tests (void)
{
  add_for_variants ("/guided/random", test_random);
}
