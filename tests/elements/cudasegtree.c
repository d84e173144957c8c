#include <math.h>

#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/rig.h"

#if GCV_HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define WIDTH 90
#define HEIGHT 50
#define PIXELS (WIDTH * HEIGHT)

static GstSample *
segment (const Variant *variant, GstSample *frame, const gchar *rest)
{
  g_autoptr (Rig) rig = rig_new (SOURCE ("in") "%s ! cudasegtree backend=%s %s !" SINK ("out"),
      variant->upload, variant->backend, rest);

  return rig_process (rig, frame);
}

static GstSample *
noise (void)
{
  g_autoptr (GRand) random = case_random (0);

  return sample_new_noise (random, "RGBx", WIDTH, HEIGHT, 0);
}

static const GcvRegionMeta *
meta_of (GstSample *sample)
{
  return gcv_buffer_get_region_meta (gst_sample_get_buffer (sample));
}

static guint32 *
labels_of (GstSample *sample)
{
  return memory_dup (gcv_region_meta_get_labels (meta_of (sample)), sizeof (guint32) * PIXELS);
}

static GcvRegion *
regions_of (GstSample *sample)
{
  return memory_dup (gcv_region_meta_get_regions (meta_of (sample)),
      gcv_region_meta_get_count (meta_of (sample)) * sizeof (GcvRegion));
}

static guint32 *
take_numbers (GstMemory *memory, gsize count)
{
  guint32 *numbers = memory_dup (memory, count * sizeof *numbers);

  gst_memory_unref (memory);
  return numbers;
}

static void
test_levels_from_meta (const Variant *variant)
{
  g_autoptr (GstSample) frame = noise ();
  g_autoptr (GstSample) result = segment (variant, frame, "output=view");
  const GcvRegionMeta *meta = meta_of (result);
  const guint n_levels = gcv_region_meta_get_n_levels (meta);

  g_assert_cmpuint (gcv_region_meta_get_count (meta), ==, 400);
  g_assert_cmpuint (n_levels, >, 3);
  g_assert_null (gcv_region_meta_ref_level_labels (meta, n_levels));
  g_assert_null (gcv_region_meta_ref_parents (meta, n_levels - 1));
  for (guint level = 0; level < n_levels; level++) {
    g_autofree gchar *properties = g_strdup_printf ("level=%u", level);
    g_autoptr (GstSample) cut = segment (&cpu_variant, frame, properties);
    g_autofree guint32 *expected = labels_of (cut);
    g_autofree guint32 *labels
        = take_numbers (gcv_region_meta_ref_level_labels (meta, level), PIXELS);

    g_assert_cmpmem (labels, sizeof *labels * PIXELS, expected, sizeof *labels * PIXELS);
    g_assert_cmpuint (gcv_region_meta_get_level_count (meta, level), ==,
        gcv_region_meta_get_count (meta_of (cut)));
    if (level == 0)
      continue;

    g_autofree guint32 *below
        = take_numbers (gcv_region_meta_ref_level_labels (meta, level - 1), PIXELS);
    g_autofree guint32 *parents = take_numbers (gcv_region_meta_ref_parents (meta, level - 1),
        gcv_region_meta_get_level_count (meta, level - 1));
    for (gint i = 0; i < PIXELS; i++)
      g_assert_cmpuint (parents[below[i]], ==, labels[i]);
  }
}

static void
test_statistics (const Variant *variant)
{
  g_autoptr (Rig) rig
      = rig_new ("stereotestsrc layout=left num-buffers=1 ! video/x-raw,width=%d,height=%d ! "
                 "cudasegtree backend=%s output=view regions=60 min-size=5 !" SINK ("out"),
          WIDTH, HEIGHT, variant->backend);
  g_autoptr (GstSample) result = rig_pull (rig, "out");
  g_autoptr (Image) gray = sample_gray (result);
  g_autoptr (Image) disparity = meta_disparity (result);
  g_autofree guint32 *labels = labels_of (result);
  g_autofree GcvRegion *regions = regions_of (result);

  g_assert_cmpuint (gcv_region_meta_get_count (meta_of (result)), ==, 60);
  for (guint number = 0; number < 60; number++) {
    const GcvRegion *region = &regions[number];
    gdouble area = 0, x_sum = 0, y_sum = 0, gray_sum = 0, matched = 0, disparity_sum = 0;
    gint left = WIDTH, top = HEIGHT, right = 0, bottom = 0;

    for (gint i = 0; i < PIXELS; i++) {
      const gint x = i % WIDTH, y = i / WIDTH, d = (gint16) image_get (disparity, x, y);

      if (labels[i] != number)
        continue;
      area++;
      x_sum += x;
      y_sum += y;
      gray_sum += image_get (gray, x, y);
      matched += d != GCV_DISPARITY_HOLE;
      disparity_sum += d != GCV_DISPARITY_HOLE ? d / 16.0 : 0;
      left = MIN (left, x);
      top = MIN (top, y);
      right = MAX (right, x + 1);
      bottom = MAX (bottom, y + 1);
    }
    g_assert_cmpfloat (region->area, ==, area);
    g_assert_cmpuint (region->area, >=, 5);
    g_assert_true (region->x == left && region->y == top && region->width == right - left
        && region->height == bottom - top);
    g_assert_cmpfloat_with_epsilon (region->centroid_x, x_sum / area, 1e-4);
    g_assert_cmpfloat_with_epsilon (region->centroid_y, y_sum / area, 1e-4);
    g_assert_cmpfloat_with_epsilon (region->green, gray_sum / area, 0.501);
    g_assert_true (matched == 0 ? isnan (region->disparity)
                                : fabs (region->disparity - disparity_sum / matched) < 1e-4);
  }
}

static guint32 *
colors_of (GstSample *sample)
{
  guint32 *colors = g_new0 (guint32, PIXELS);

  for (gint component = 1; component < 4; component++) {
    g_autoptr (Image) channel = sample_component (sample, component);

    for (gint i = 0; i < PIXELS; i++)
      colors[i] = colors[i] << 8 | image_get (channel, i % WIDTH, i / WIDTH);
  }
  return colors;
}

static void
test_outputs (const Variant *variant)
{
  g_autoptr (GstSample) frame = noise ();
  g_autoptr (GstSample) numbered = segment (variant, frame, "output=labels");
  g_autoptr (GstSample) averaged = segment (variant, frame, "");
  g_autoptr (GstSample) coloured
      = segment (variant, frame, "output=view ! visionrender backend=cpu output=palette");
  g_autoptr (GstSample) outlined = segment (variant, frame, "output=boundaries");
  g_autoptr (Image) numbers = sample_gray (numbered);
  g_autofree guint32 *labels = labels_of (numbered);
  g_autofree GcvRegion *regions = regions_of (numbered);
  g_autofree guint32 *scene = colors_of (frame);
  g_autofree guint32 *means = colors_of (averaged);
  g_autofree guint32 *palette = colors_of (coloured);
  g_autofree guint32 *outline = colors_of (outlined);

  for (gint i = 0; i < PIXELS; i++) {
    const GcvRegion *region = &regions[labels[i]];
    const gboolean border = (i % WIDTH < WIDTH - 1 && labels[i + 1] != labels[i])
        || (i + WIDTH < PIXELS && labels[i + WIDTH] != labels[i]);

    g_assert_cmpuint (image_get (numbers, i % WIDTH, i / WIDTH), ==, labels[i]);
    g_assert_cmphex (means[i], ==, region->red << 16 | region->green << 8 | region->blue);
    g_assert_cmphex (outline[i], ==, border ? 0xffff00 : scene[i]);
    for (gint j = i % 7; j < i; j += 7)
      g_assert_cmpint (palette[i] == palette[j], ==, labels[i] == labels[j]);
  }
}

static guint32
age_after (Rig *rig, GstSample *frame)
{
  g_autoptr (GstSample) result = rig_process (rig, frame);
  g_autofree GcvRegion *regions = regions_of (result);

  return regions[0].age;
}

static void
test_temporal_forgets (const Variant *variant)
{
  g_autoptr (Rig) rig
      = rig_new (SOURCE ("in") "%s ! cudasegtree name=e backend=%s temporal=true !" SINK ("out"),
          variant->upload, variant->backend);
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) frame = noise ();
  g_autoptr (GstSample) after_a_loss = noise ();
  g_autoptr (GstSample) smaller = sample_new_noise (random, "RGBx", 64, HEIGHT, 0);
  GstElement *element = rig_element (rig, "e");

  g_assert_cmpuint (age_after (rig, frame), ==, 1);
  g_assert_cmpuint (age_after (rig, frame), ==, 2);
  gst_util_set_object_arg (G_OBJECT (element), "output", "palette");
  g_assert_cmpuint (age_after (rig, frame), ==, 3);

  GST_BUFFER_FLAG_SET (gst_sample_get_buffer (after_a_loss), GST_BUFFER_FLAG_DISCONT);
  g_assert_cmpuint (age_after (rig, after_a_loss), ==, 1);
  g_assert_cmpuint (age_after (rig, frame), ==, 2);

  gst_element_send_event (rig_element (rig, "in"), gst_event_new_flush_start ());
  gst_element_send_event (rig_element (rig, "in"), gst_event_new_flush_stop (TRUE));
  g_assert_cmpuint (age_after (rig, frame), ==, 1);

  g_object_set (element, "regions", 100, NULL);
  g_assert_cmpuint (age_after (rig, frame), ==, 1);
  g_assert_cmpuint (age_after (rig, smaller), ==, 1);
  g_object_set (element, "temporal", FALSE, NULL);
  g_assert_cmpuint (age_after (rig, smaller), ==, 0);
}

static void
test_analytics_meta (const Variant *variant)
{
#if GCV_HAVE_ANALYTICS
  g_autoptr (GstSample) frame = noise ();
  g_autoptr (GstSample) result = segment (variant, frame, "analytics-meta=true");
  GstAnalyticsRelationMeta *relations
      = gst_buffer_get_analytics_relation_meta (gst_sample_get_buffer (result));
  GstAnalyticsSegmentationMtd segmentation;

  g_assert_true (gst_analytics_relation_meta_get_segmentation_mtd (relations, 0, &segmentation));
  g_assert_cmpuint (gst_analytics_segmentation_mtd_get_region_count (&segmentation), ==, 400);

  g_autoptr (GstBuffer) mask
      = gst_analytics_segmentation_mtd_get_mask (&segmentation, NULL, NULL, NULL, NULL);
  g_autoptr (Image) numbers
      = image_from_memory (gst_buffer_peek_memory (mask, 0), WIDTH, HEIGHT, 2);
  g_autofree guint32 *labels = labels_of (result);
  for (gint i = 0; i < PIXELS; i++)
    g_assert_cmpuint (image_get (numbers, i % WIDTH, i / WIDTH), ==, labels[i]);
#else
  assert_refusals (&(Refusal){ "videotestsrc ! cudasegtree backend=cpu analytics-meta=true", "1.26",
                       "region meta" },
      1);
#endif
}

static void
test_refusals (void)
{
  static const Refusal cases[] = {
    { "videotestsrc ! cudasegtree backend=cpu regions=65537 output=labels", "65537 regions",
        "65536" },
    { "videotestsrc ! visionrender backend=cpu output=palette", "no region meta", "cudasegtree" },
  };

  assert_refusals (cases, G_N_ELEMENTS (cases));
}

void
add_cudasegtree_tests (void)
{
  add_variants ("/cudasegtree/levels-from-meta", test_levels_from_meta);
  add_variants ("/cudasegtree/statistics", test_statistics);
  add_variants ("/cudasegtree/outputs", test_outputs);
  add_variants ("/cudasegtree/temporal-forgets", test_temporal_forgets);
  add_variants ("/cudasegtree/analytics-meta", test_analytics_meta);
  g_test_add_func ("/cudasegtree/refusals", test_refusals);
}
