#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/rig.h"

static Rig *
fast_rig (const Variant *variant, const gchar *properties)
{
  return rig_new (SOURCE ("in") "%s ! cudafast name=f backend=%s %s !" SINK ("out"),
      variant->upload, variant->backend, properties);
}

static const GcvKeypointMeta *
meta_of (GstSample *sample)
{
  const GcvKeypointMeta *meta = gcv_buffer_get_keypoint_meta (gst_sample_get_buffer (sample));

  g_assert_nonnull (meta);
  return meta;
}

static GcvKeypoint *
keypoints_of (GstSample *sample)
{
  return memory_dup (gcv_keypoint_meta_get_keypoints (meta_of (sample)),
      gcv_keypoint_meta_get_count (meta_of (sample)) * sizeof (GcvKeypoint));
}

static void
assert_detected (GstSample *result, GstSample *input, GcvFastParams params)
{
  g_autoptr (Image) gray = sample_gray (input);
  g_autoptr (GcvFast) fast = NULL;
  GcvKeypointCounts counts = { 0 };

  params.bit_depth = 8 * gray->sample_size;
  assert_ok (fast = gcv_fast_new (GCV_BACKEND_CPU, gray->width, gray->height, &params, &error));
  g_autofree GcvKeypoint *expected = g_new (GcvKeypoint, gcv_fast_get_capacity (fast));
  g_autofree gfloat *expected_angles = g_new (gfloat, gcv_fast_get_capacity (fast));
  g_autofree GcvKeypoint *actual = keypoints_of (result);
  assert_ok (gcv_fast_detect (fast, gray->host, expected, expected_angles, &counts, NULL, &error));

  g_assert_cmpuint (counts.listed, >, 0);
  g_assert_cmpuint (gcv_keypoint_meta_get_found (meta_of (result)), ==, counts.found);
  g_assert_cmpmem (actual, gcv_keypoint_meta_get_count (meta_of (result)) * sizeof *actual,
      expected, counts.listed * sizeof *expected);
  g_assert_null (gcv_keypoint_meta_get_disparities (meta_of (result)));
  g_assert_cmpint (gcv_keypoint_meta_get_angles (meta_of (result)) != NULL, ==, params.orientation);
  if (!params.orientation)
    return;

  g_autofree gfloat *angles = memory_dup (
      gcv_keypoint_meta_get_angles (meta_of (result)), counts.listed * sizeof *angles);
  for (guint i = 0; i < counts.listed; i++)
    g_assert_cmpfloat_with_epsilon (angles[i], expected_angles[i], 1e-4);
}

static void
test_formats (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = fast_rig (variant, "");

  for (const gchar *const *format = input_formats (variant->cuda_memory); *format; format++) {
    g_autoptr (GstSample) frame = sample_new_noise (random, *format, between (random, 30, 170),
        2 * between (random, 8, 30), PICK (random, 0, 4));
    g_autoptr (GstSample) result = rig_process (rig, frame);

    assert_detected (result, frame, (GcvFastParams) GCV_FAST_PARAMS_INIT);
  }
}

static void
test_properties_while_playing (const Variant *variant)
{
  const GcvFastParams changed
      = { sizeof changed, 8, 7, 10, FALSE, 150, 16, 9, 3, TRUE, 1.3, .nonmax_levels = TRUE };
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = fast_rig (variant, "");
  g_autoptr (GstSample) frame = sample_new_noise (random, "NV12", 100, 60, 0);
  g_autoptr (GstSample) before = rig_process (rig, frame);

  g_object_set (rig_element (rig, "f"), "threshold", 7, "arc-length", 10, "nonmax", FALSE,
      "max-corners", 150, "cell-size", 16, "max-per-cell", 9, "levels", 3, "orientation", TRUE,
      "scale-factor", 1.3, "nonmax-levels", TRUE, NULL);
  g_autoptr (GstSample) after = rig_process (rig, frame);
  assert_detected (before, frame, (GcvFastParams) GCV_FAST_PARAMS_INIT);
  assert_detected (after, frame, changed);
}

static void
test_empty_lists (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = fast_rig (variant, "output=corners orientation=true max-corners=5");

  for (gint i = 0; i < 3; i++) {
    g_autoptr (GstSample) frame
        = sample_new_noise (random, "RGBA", i == 0 ? 6 : 40, i == 1 ? 1 : 40, 0);

    if (i == 2)
      gst_buffer_memset (gst_sample_get_buffer (frame), 0, 77, -1);
    g_autoptr (GstSample) result = rig_process (rig, frame);
    g_free (keypoints_of (result));
    g_assert_cmpuint (gcv_keypoint_meta_get_count (meta_of (result)), ==, 0);
    g_assert_cmpuint (gcv_keypoint_meta_get_found (meta_of (result)), ==, 0);
  }
}

static void
test_view_passes_uncopied (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = rig_new (SOURCE ("in") "%s ! tee name=t ! cudafast backend=%s !" SINK (
                                     "out") "async=false t. !" SINK ("input") "async=false",
      variant->upload, variant->backend);
  g_autoptr (GstSample) frame = sample_new_noise (random, "NV12", 100, 60, 0);
  g_autoptr (GstSample) result = rig_process (rig, frame);
  g_autoptr (GstSample) input = rig_pull (rig, "input");

  g_assert_true (gst_buffer_peek_memory (gst_sample_get_buffer (result), 0)
      == gst_buffer_peek_memory (gst_sample_get_buffer (input), 0));
  g_assert_null (gcv_buffer_get_keypoint_meta (gst_sample_get_buffer (input)));
  assert_detected (result, frame, (GcvFastParams) GCV_FAST_PARAMS_INIT);
}

static void
test_disparities (const Variant *variant)
{
  g_autoptr (Rig) rig
      = rig_new ("stereotestsrc num-buffers=1 ! video/x-raw,width=320,height=60 ! cudasgm "
                 "backend=%s output=view ! cudafast backend=%s levels=2 !" SINK ("out"),
          variant->backend, variant->backend);
  g_autoptr (GstSample) result = rig_pull (rig, "out");
  g_autoptr (Image) plane = meta_disparity (result);
  const guint count = gcv_keypoint_meta_get_count (meta_of (result));
  g_autofree GcvKeypoint *points = keypoints_of (result);
  g_autofree guint16 *disparities = memory_dup (
      gcv_keypoint_meta_get_disparities (meta_of (result)), count * sizeof *disparities);

  g_assert_cmpuint (count, >, 50);
  for (guint i = 0; i < count; i++)
    g_assert_cmpint (disparities[i], ==, image_get (plane, points[i].x, points[i].y));
}

static void
test_corners_output (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig
      = rig_new (SOURCE ("in") "%s ! cudafast backend=%s max-corners=6 ! visionrender backend=%s "
                               "output=corners ! video/x-raw,format=RGBA !" SINK ("out"),
          variant->upload, variant->backend, variant->backend);
  g_autoptr (GstSample) frame = sample_new_noise (random, "Y444", 64, 48, 0);
  g_autoptr (GstSample) result = rig_process (rig, frame);
  g_autoptr (Image) luma = sample_component (frame, 1);
  g_autoptr (Image) u = sample_component (frame, 2);
  g_autoptr (Image) v = sample_component (frame, 3);
  const gdouble bt601[3][2] = { { 0, 1.596 }, { -0.3918, -0.813 }, { 2.0172, 0 } };
  g_autofree GcvKeypoint *points = keypoints_of (result);

  for (gint component = 1; component < 4; component++) {
    g_autoptr (Image) actual = sample_component (result, component);

    for (gint i = 0; i < 64 * 48; i++) {
      const gint x = i % 64, y = i / 64;
      const gdouble scene = 1.1644 * (image_get (luma, x, y) - 16)
          + bt601[component - 1][0] * (image_get (u, x, y) - 128)
          + bt601[component - 1][1] * (image_get (v, x, y) - 128);
      gboolean on_circle = FALSE;

      for (gint k = 0; k < 6; k++) {
        const gint dx = x - points[k].x, dy = y - points[k].y;
        on_circle |= dx * dx + dy * dy >= 8 && dx * dx + dy * dy <= 10;
      }
      g_assert_cmpfloat_with_epsilon (image_get (actual, x, y),
          on_circle ? 255 * (component == 2) : CLAMP (scene, 0, 255), 0.55);
    }
  }
}

static void
test_instances_are_independent (const Variant *variant)
{
  enum { RIGS = 4, FRAMES = 10 };
  g_autoptr (GRand) random = case_random (0);
  GcvFastParams params = GCV_FAST_PARAMS_INIT;
  GstSample *frames[RIGS];
  Rig *rigs[RIGS];

  for (gint i = 0; i < RIGS; i++) {
    g_autofree gchar *properties = g_strdup_printf ("max-corners=%d", 50 + i);

    rigs[i] = fast_rig (variant, properties);
    frames[i] = sample_new_noise (random, "NV12", 200, 100, 0);
  }
  for (gint i = 0; i < RIGS * FRAMES; i++)
    rig_push (rigs[i % RIGS], "in", frames[i % RIGS], 0);
  for (gint i = 0; i < RIGS; i++) {
    params.max_corners = 50 + i;
    for (gint frame = 0; frame < FRAMES; frame++) {
      g_autoptr (GstSample) result = rig_pull (rigs[i], "out");
      assert_detected (result, frames[i], params);
    }
    rig_free (rigs[i]);
    gst_sample_unref (frames[i]);
  }
}

void
add_cudafast_tests (void)
{
  add_variants ("/cudafast/formats", test_formats);
  add_variants ("/cudafast/properties-while-playing", test_properties_while_playing);
  add_variants ("/cudafast/empty-lists", test_empty_lists);
  add_variants ("/cudafast/view-passes-uncopied", test_view_passes_uncopied);
  add_variants ("/cudafast/disparities", test_disparities);
  add_variants ("/cudafast/corners-output", test_corners_output);
  add_variants ("/cudafast/instances-are-independent", test_instances_are_independent);
}
