/* What results cost while downstream holds them, and keep-metas. */
#include <gcv/metas.h>

#include "elements/suites.h"
#include "support/rig.h"
#include "support/samples.h"

static gint
count_our_metas (GstSample *sample)
{
  gpointer state = NULL;
  gint count = 0;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (gst_sample_get_buffer (sample), &state));)
    count += g_str_has_prefix (g_type_name (meta->info->type), "Gcv");
  return count;
}

static void
test_keep_metas (const Variant *variant)
{
  static const gchar *const elements[] = { "cudasgm layout=top-bottom", "cudafast",
    "cudafast output=corners", "cudapermuto", "cudapermuto mode=disparity output=heatmap",
    "cudasegtree", "cudaframecompare", "visionrender", "visionrender output=view" };
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) frame = sample_new_noise (random, "NV12", 64, 32, 0);
  g_autoptr (GstCaps) clock = gst_caps_new_empty_simple ("timestamp/x-test");

  gst_buffer_add_reference_timestamp_meta (gst_sample_get_buffer (frame), clock, 1, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autoptr (Rig) rig = rig_new (
        SOURCE ("in") "%s ! cudasgm backend=%s layout=side-by-side num-disparities=8 output=view "
                      "focal-length=9 baseline=1 ! %s name=e backend=%s !" SINK ("out"),
        variant->upload, variant->backend, elements[i], variant->backend);
    g_autoptr (GstSample) with = rig_process (rig, frame);

    g_object_set (rig_element (rig, "e"), "keep-metas", FALSE, NULL);
    rig_push (rig, "in", frame, GST_SECOND);
    g_autoptr (GstSample) without = rig_pull (rig, "out");
    g_autoptr (Image) expected = sample_gray (with);
    g_autoptr (Image) actual = sample_gray (without);

    g_assert_cmpint (count_our_metas (with), >=, 2);
    g_assert_cmpint (count_our_metas (without), ==, 0);
    g_assert_nonnull (
        gst_buffer_get_reference_timestamp_meta (gst_sample_get_buffer (without), clock));
    assert_images_equal (actual, expected, elements[i]);
  }
}

/* The warnings of 400 frames, of which the application holds the last @held. */
static gint
warnings_when_holding (const Variant *variant, const gchar *tail, guint held)
{
  g_autoptr (Rig) rig = rig_new (
      "stereotestsrc num-buffers=400 ! video/x-raw,width=64,height=16 ! "
      "cudasgm backend=%s num-disparities=4 output=view ! cudafast backend=%s %s !" SINK (
          "out") "max-buffers=1",
      variant->backend, variant->backend, tail);
  g_autoptr (GPtrArray) buffers
      = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);

  for (gint frame = 0; frame < 400; frame++) {
    g_autoptr (GstSample) sample = rig_pull (rig, "out");

    g_ptr_array_add (buffers, gst_buffer_ref (gst_sample_get_buffer (sample)));
    if (buffers->len > held)
      g_ptr_array_remove_index (buffers, 0);
  }
  return rig_count_warnings (rig, "keep-metas=false");
}

static void
test_warning (const Variant *variant)
{
  g_assert_cmpint (warnings_when_holding (variant, "! videoconvert ! pngenc", 400), ==, 1);
  g_assert_cmpint (
      warnings_when_holding (variant, "keep-metas=false ! videoconvert ! pngenc", 400), ==, 0);
  g_assert_cmpint (warnings_when_holding (variant, "! queue", 60), ==, 0);
}

static void
test_warning_of_large_frames (void)
{
  if (!require_gpu ())
    return;

  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) frame = sample_new_noise (random, "GRAY8", 1024, 1024, 0);
  g_autoptr (Rig) rig
      = rig_new (SOURCE ("in") "! cudasegtree backend=cuda output=view !" SINK ("out"));
  g_autoptr (GPtrArray) held = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);

  while (held->len < 130) {
    g_ptr_array_add (held, rig_process (rig, frame));
    g_assert_cmpint (rig_count_warnings (rig, "keep-metas=false"), ==, held->len == 129);
  }
}

/* The largest size of a memory is what it takes on the device, and in pinned memory once mapped. */
static void
assert_costs_what_it_holds (GstMemory *list, gsize size)
{
  g_assert_cmpuint (list->size, ==, size);
  g_assert_cmpuint (list->maxsize, <=, MAX (2 * size, 4096));
}

static void
test_lists (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) frame = sample_new_noise (random, "NV12", 400, 150, 0);
  g_autoptr (Rig) rig = rig_new (
      SOURCE ("in") "%s ! cudasgm backend=%s layout=side-by-side num-disparities=4 output=view ! "
                    "cudafast name=f backend=%s orientation=true ! "
                    "cudasegtree backend=%s level=3 output=view !" SINK ("out"),
      variant->upload, variant->backend, variant->backend, variant->backend);

  for (gint threshold = 255; threshold > 0; threshold -= 60) {
    g_object_set (rig_element (rig, "f"), "threshold", threshold, NULL);
    rig_push (rig, "in", frame, (255 - threshold) * GST_SECOND);

    g_autoptr (GstSample) result = rig_pull (rig, "out");
    const GcvKeypointMeta *corners = gcv_buffer_get_keypoint_meta (gst_sample_get_buffer (result));
    const GcvRegionMeta *tree = gcv_buffer_get_region_meta (gst_sample_get_buffer (result));
    const gsize count = gcv_keypoint_meta_get_count (corners);
    g_autoptr (GstMemory) parents = gcv_region_meta_ref_parents (tree, 0);
    gsize children = 0;

    assert_costs_what_it_holds (
        gcv_keypoint_meta_get_keypoints (corners), count * sizeof (GcvKeypoint));
    assert_costs_what_it_holds (gcv_keypoint_meta_get_angles (corners), count * sizeof (gfloat));
    assert_costs_what_it_holds (
        gcv_keypoint_meta_get_disparities (corners), count * sizeof (gint16));
    assert_costs_what_it_holds (
        gcv_region_meta_get_regions (tree), gcv_region_meta_get_count (tree) * sizeof (GcvRegion));
    for (guint level = 0; level + 1 < gcv_region_meta_get_n_levels (tree); level++)
      children += gcv_region_meta_get_level_count (tree, level);
    assert_costs_what_it_holds (parents->parent, children * sizeof (guint32));
  }
}

void
add_backlog_tests (void)
{
  add_variants ("/backlog/keep-metas", test_keep_metas);
  add_variants ("/backlog/warning", test_warning);
  g_test_add_func ("/backlog/warning-of-large-frames", test_warning_of_large_frames);
  add_variants ("/backlog/lists", test_lists);
}
