/* cudaframecompare's meta, drops and messages. */
#include <gcv/metas.h>

#include "elements/suites.h"
#include "support/rig.h"
#include "support/samples.h"

static Rig *
comparing_rig (const Variant *variant, const gchar *properties)
{
  return rig_new (SOURCE ("in") "%s ! cudaframecompare name=c backend=%s %s !" SINK ("out"),
      variant->upload, variant->backend, properties);
}

static void
assert_compares (Rig *rig, GstSample *frame, gint order, guint64 position, guint64 repeats)
{
  g_autoptr (GstSample) result = rig_process (rig, frame);
  const GcvCompareMeta *meta = gcv_buffer_get_compare_meta (gst_sample_get_buffer (result));

  g_assert_cmpint (gcv_compare_meta_get_order (meta), ==, order);
  g_assert_cmpuint (gcv_compare_meta_get_position (meta), ==, position);
  g_assert_cmpuint (gcv_compare_meta_get_repeats (meta), ==, repeats);
}

static void
test_formats (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = comparing_rig (variant, "");

  for (const gchar *const *format = input_formats (variant->cuda_memory); *format; format++) {
    /* At this size no format pads its rows, so positions are those of the plain buffer. */
    g_autoptr (GstSample) plain = sample_new_noise (random, *format, 40, 10, 0);
    g_autoptr (GstSample) padded = sample_relaid (random, plain, 12, 0);
    const GstVideoInfo info = sample_info (plain);
    const gint component = (gint) info.finfo->n_components - 1;
    /* GStreamer 1.22's offset of P010's V is one byte short. */
    const gsize place = GST_ROUND_UP_N (GST_VIDEO_INFO_COMP_OFFSET (&info, component),
                            gcv_sample_size ((gint) info.finfo->depth[component]))
        + 3 * GST_VIDEO_INFO_COMP_STRIDE (&info, component)
        + 7 * GST_VIDEO_INFO_COMP_PSTRIDE (&info, component);
    g_autoptr (GstSample) changed = sample_relaid (random, plain, 0, 0);
    guint8 byte = 0;

    gst_buffer_extract (gst_sample_get_buffer (plain), place, &byte, 1);
    gst_buffer_memset (gst_sample_get_buffer (changed), place, byte ^ 1, 1);
    assert_compares (rig, plain, 1, 0, 0);
    assert_compares (rig, padded, 0, info.size, 1);
    assert_compares (rig, plain, 0, info.size, 2);
    assert_compares (rig, changed, byte % 2 ? -1 : 1, place, 0);
    assert_compares (rig, padded, byte % 2 ? 1 : -1, place, 0);
  }
}

static void
test_frozen_camera (const Variant *variant)
{
  static const gint scenes[] = { 0, 1, 1, 1, 0, 0, 0, 0, 0, 1 }, kept[] = { 0, 1, 4, 9 },
                    announced[] = { 7, 9 };
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = comparing_rig (variant, "drop-repeats=true frozen-after=3");
  g_autoptr (GstSample) first = sample_new_noise (random, "NV12", 40, 10, 0);
  g_autoptr (GstSample) second = sample_new_noise (random, "NV12", 40, 10, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (scenes); i++)
    rig_push (rig, "in", scenes[i] ? second : first, i);
  rig_end (rig, "in");
  for (gsize i = 0; i < G_N_ELEMENTS (kept); i++) {
    g_autoptr (GstSample) result = rig_pull (rig, "out");
    g_assert_cmpuint (GST_BUFFER_PTS (gst_sample_get_buffer (result)), ==, kept[i]);
  }
  rig_expect_eos (rig, "out");
  g_assert_cmpuint (rig_statistic (rig, "c", "dropped"), ==, 6);

  for (gint i = 0; i < 2; i++) {
    g_autoptr (GstMessage) message
        = gst_bus_pop_filtered (GST_ELEMENT_BUS (rig), GST_MESSAGE_ELEMENT);
    g_autoptr (GstStructure) expected = gst_structure_new ("GcvFrozen", "frozen", G_TYPE_BOOLEAN,
        i == 0, "timestamp", G_TYPE_UINT64, (guint64) announced[i], NULL);

    g_assert_true (gst_structure_is_equal (gst_message_get_structure (message), expected));
  }
  g_assert_null (gst_bus_pop_filtered (GST_ELEMENT_BUS (rig), GST_MESSAGE_ELEMENT));
}

void
add_cudaframecompare_tests (void)
{
  add_variants ("/cudaframecompare/formats", test_formats);
  add_variants ("/cudaframecompare/frozen-camera", test_frozen_camera);
}
