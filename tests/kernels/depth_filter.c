/* The depth filter, through its public interface. */
#include <gcv/depth_filter.h>
#include <math.h>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

#define HOLE GCV_DISPARITY_HOLE
#define CONFIDENCE 200

typedef struct {
  Image *view, *disparity, *confidence, *filtered, *filtered_confidence;
} Frame;

static Frame
frame_new (gint width, gint height)
{
  return (Frame){ image_new (width, height, 1, 1), image_new (width, height, 2, 2),
    image_new (width, height, 1, 3), image_new (width, height, 2, 4),
    image_new (width, height, 1, 5) };
}

static void
frame_clear (Frame *frame)
{
  image_free (frame->view);
  image_free (frame->disparity);
  image_free (frame->confidence);
  image_free (frame->filtered);
  image_free (frame->filtered_confidence);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Frame, frame_clear)

static void
set_pixel (const Frame *frame, gint x, gint y, gint gray, gint disparity, gint confidence)
{
  image_set (frame->view, x, y, gray);
  image_set (frame->disparity, x, y, disparity);
  image_set (frame->confidence, x, y, disparity == HOLE ? 0 : confidence);
}

static gint
filtered_at (const Frame *frame, gint x, gint y)
{
  return GCV_ROW (const gint16, frame->filtered->host, y)[x];
}

static void
apply (GcvDepthFilter *filter, GcvBackend backend, const Frame *input, const Frame *output)
{
  assert_ok (gcv_depth_filter_apply (filter, image_plane (input->view, backend),
      image_plane (input->disparity, backend), image_plane (input->confidence, backend),
      image_plane (output->filtered, backend), image_plane (output->filtered_confidence, backend),
      NULL, &error));
  image_fetch (output->filtered);
  image_fetch (output->filtered_confidence);
}

/* Every stored disparity, against the distance that users are given for it. */
static void
test_range (GcvBackend backend)
{
  g_auto (Frame) frame = frame_new (256, 256);

  for (gint i = 0; i <= G_MAXUINT16; i++)
    set_pixel (&frame, i % 256, i / 256, 0, i + HOLE, CONFIDENCE);
  for (gint index = 0; index < random_cases (12); index++) {
    g_autoptr (GRand) random = case_random (index);
    GcvDepthFilterParams params = GCV_DEPTH_FILTER_PARAMS_INIT;
    g_autoptr (GcvDepthFilter) filter = NULL;
    const GcvCamera *camera = &params.camera;

    params.camera = (GcvCamera){ .focal_x = g_rand_double_range (random, 100, 2000),
      .baseline = g_rand_double_range (random, 0.02, 1),
      .disparity_offset = g_rand_double_range (random, -9, 9) };
    /* Limits that some point lies on exactly. */
    if (index % 3 != 0)
      params.min_distance = gcv_camera_get_distance (camera, between (random, 100, 300));
    if (index % 3 != 1)
      params.max_distance = gcv_camera_get_distance (camera, between (random, 10, 100));
    assert_ok (filter = gcv_depth_filter_new (backend, 256, 256, &params, &error));
    apply (filter, backend, &frame, &frame);
    for (gint i = 1; i <= G_MAXUINT16; i++) {
      const gdouble known = gcv_camera_get_distance (camera, (i + HOLE) / 16.0);
      const gdouble distance = isnan (known) ? INFINITY : known;
      const gboolean kept = distance >= params.min_distance
          && (params.max_distance == 0 || distance <= params.max_distance);

      g_assert_cmpint (filtered_at (&frame, i % 256, i / 256), ==, kept ? i + HOLE : HOLE);
    }
  }
}

static void
test_edges (GcvBackend backend)
{
  /* In pixels: a ramp, a step, a pole, a steep slope, and a rim beside a hole. */
  static const gint profile[] = { 5, 5, 5, 5, 5, 5, 9, 13, 17, 20, 20, 20, 20, 20, 20, 20, 8, 8, 8,
    8, 8, 8, 30, 8, 8, 8, 8, 8, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 32, 32, 32, 32,
    32, 32, -1, -1, -1, 3, 3 };
  const gint length = G_N_ELEMENTS (profile);
  GcvDepthFilterParams params = GCV_DEPTH_FILTER_PARAMS_INIT;

  params.edges = TRUE;
  for (gint upright = 0; upright < 2; upright++) {
    const gint width = upright ? 1 : length, height = upright ? length : 1;
    g_auto (Frame) frame = frame_new (width, height);
    g_autoptr (GcvDepthFilter) filter = NULL;

    for (gint i = 0; i < length; i++)
      set_pixel (&frame, i % width, i / width, 0, profile[i] < 0 ? HOLE : 16 * profile[i], 9);
    assert_ok (filter = gcv_depth_filter_new (backend, width, height, &params, &error));
    apply (filter, backend, &frame, &frame);
    for (gint i = 0; i < length; i++)
      g_assert_cmpint (filtered_at (&frame, i % width, i / width), ==,
          profile[i] < 0 || (i >= 6 && i <= 8) ? HOLE : 16 * profile[i]);
  }
}

static void
test_temporal (GcvBackend backend)
{
  static const struct {
    gint gray, disparity, filtered, confidence;
  } frames[] = {
    { 50, 100, 100, CONFIDENCE },
    /* Noise is averaged. */
    { 52, 110, 103, CONFIDENCE },
    { 50, 99, 102, CONFIDENCE },
    /* Three holes are bridged. */
    { 50, HOLE, 102, 1 },
    { 50, HOLE, 102, 1 },
    { 50, HOLE, 102, 1 },
    { 50, HOLE, HOLE, 0 },
    { 50, 110, 110, CONFIDENCE },
    /* What appears is there at once, even if it looks like the wall. */
    { 50, 300, 300, CONFIDENCE },
    /* What moves does not lag. */
    { 90, 310, 310, CONFIDENCE },
    /* What comes too near is no free space, then or later. */
    { 90, 2000, HOLE, 0 },
    { 90, HOLE, HOLE, 0 },
    /* Nor is what cannot be matched. */
    { 90, 100, 100, CONFIDENCE },
    { 200, HOLE, HOLE, 0 },
    { 200, HOLE, HOLE, 0 },
  };
  GcvDepthFilterParams params = GCV_DEPTH_FILTER_PARAMS_INIT;
  g_autoptr (GcvDepthFilter) filter = NULL;
  g_auto (Frame) frame = frame_new (1, 1);

  params.temporal = TRUE;
  params.camera = (GcvCamera){ .focal_x = 500, .baseline = 0.1 };
  params.min_distance = 0.5;
  assert_ok (filter = gcv_depth_filter_new (backend, 1, 1, &params, &error));
  for (gsize i = 0; i < G_N_ELEMENTS (frames); i++) {
    set_pixel (&frame, 0, 0, frames[i].gray, frames[i].disparity, CONFIDENCE);
    params.max_distance = 100.0 + (gdouble) i;
    assert_ok (gcv_depth_filter_configure (filter, 1, 1, &params, &error));
    apply (filter, backend, &frame, &frame);
    g_assert_cmpint (filtered_at (&frame, 0, 0), ==, frames[i].filtered);
    g_assert_cmpint (image_get (frame.filtered_confidence, 0, 0), ==, frames[i].confidence);
  }

  /* A reset forgets, and so does a frame without `temporal`. */
  for (gint i = 0; i < 4; i++) {
    set_pixel (&frame, 0, 0, 50, 100 + 5 * i, CONFIDENCE);
    params.temporal = i != 2;
    assert_ok (gcv_depth_filter_configure (filter, 1, 1, &params, &error));
    if (i == 1)
      gcv_depth_filter_reset (filter);
    apply (filter, backend, &frame, &frame);
    g_assert_cmpint (filtered_at (&frame, 0, 0), ==, 100 + 5 * i);
  }
}

static void
test_equals_reference (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (40); index++) {
    g_autoptr (GRand) random = case_random (index);
    const gint width = between (random, 1, 150), height = between (random, 1, 40);
    const gint level = PICK (random, HOLE + 1, -30, 400, G_MAXINT16 - 60);
    GcvDepthFilterParams params = GCV_DEPTH_FILTER_PARAMS_INIT;
    g_autoptr (GcvDepthFilter) filter = NULL, reference = NULL;
    g_auto (Frame) frame = frame_new (width, height), expected = frame_new (width, height);

    params.min_confidence = PICK (random, 0, 40);
    params.edges = g_rand_boolean (random);
    params.temporal = index % 4 != 0;
    assert_ok (filter = gcv_depth_filter_new (backend, 3, 3, &params, &error));
    assert_ok (gcv_depth_filter_configure (filter, width, height, &params, &error));
    assert_ok (
        reference = gcv_depth_filter_new (GCV_BACKEND_REFERENCE, width, height, &params, &error));
    for (gint count = 0; count < 6; count++) {
      for (gint i = 0; i < width * height; i++)
        set_pixel (&frame, i % width, i / width, between (random, 0, 30),
            PICK (random, HOLE, level + between (random, 0, 60), level), between (random, 1, 255));
      apply (reference, GCV_BACKEND_REFERENCE, &frame, &expected);
      apply (filter, backend, &frame, &frame);
      assert_images_equal (frame.filtered, expected.filtered, "disparity");
      assert_images_equal (frame.filtered_confidence, expected.filtered_confidence, "confidence");
    }
  }
}

static void
test_refusals (void)
{
  GcvDepthFilterParams params = GCV_DEPTH_FILTER_PARAMS_INIT;
  g_autoptr (GcvDepthFilter) filter = NULL;
  g_auto (Frame) frame = frame_new (8, 8);
  const GcvPlane bytes = frame.view->host, words = frame.disparity->host, none = { 0 };

  params.temporal = TRUE;
  assert_ok (filter = gcv_depth_filter_new (GCV_BACKEND_CPU, 8, 8, &params, &error));
  assert_fails (gcv_depth_filter_apply (filter, bytes, words, bytes, words, bytes, NULL, &error),
      GCV_ERROR_INPUT, "in place");
  assert_fails (gcv_depth_filter_apply (filter, none, words, bytes, words, bytes, NULL, &error),
      GCV_ERROR_INPUT, "view plane is NULL");

  params.min_distance = 2;
  assert_fails (gcv_depth_filter_configure (filter, 8, 8, &params, &error), GCV_ERROR_SETTINGS,
      "need a camera");
  params.max_distance = 1;
  assert_fails (gcv_depth_filter_configure (filter, 8, 8, &params, &error), GCV_ERROR_SETTINGS,
      "less than min-distance");
  params.max_distance = NAN;
  assert_fails (gcv_depth_filter_configure (filter, 8, 8, &params, &error), GCV_ERROR_SETTINGS,
      "max-distance is");
}

void
add_depth_filter_tests (void)
{
  add_for_backends ("/depth-filter/range", test_range);
  add_for_backends ("/depth-filter/edges", test_edges);
  add_for_backends ("/depth-filter/temporal", test_temporal);
  add_for_variants ("/depth-filter/equals-reference", test_equals_reference);
  g_test_add_func ("/depth-filter/refusals", test_refusals);
}
