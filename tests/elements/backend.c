/* The choice of backend, and what stays on the device. */
#include "common/device.h"
#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/digest.h"
#include "support/rig.h"

#define SCENE "stereotestsrc num-buffers=3 ! video/x-raw,width=128,height=32 "
/* Upstream's GST_CUDA_MEMORY_TRANSFER_NEED_DOWNLOAD: written on the device, and not read on the
 * host since. */
#define ONLY_ON_DEVICE GST_MEMORY_FLAG_LAST

static void
test_auto (void)
{
  const gboolean has_gpu = gcv_device_count (NULL) > 0;
  g_autoptr (Rig) rig = rig_new (SCENE "! cudasgm name=s !" SINK ("out"));
  g_autoptr (GstStructure) stats = NULL;

  for (gint i = 0; i < 3; i++)
    gst_sample_unref (rig_pull (rig, "out"));
  g_object_get (rig_element (rig, "s"), "stats", &stats, NULL);
  g_assert_cmpstr (gst_structure_get_string (stats, "backend"), ==, has_gpu ? "cuda" : "cpu");
  g_assert_cmpuint (rig_statistic (rig, "s", "frames"), ==, 3);
  g_assert_cmpuint (rig_statistic (rig, "s", "processing-time"), >, 0);
  g_assert_cmpint (rig_count_warnings (rig, "running on the CPU"), ==, has_gpu ? 0 : 1);
}

static void
test_missing_device (void)
{
  g_autoptr (Rig) wrong_id = rig_new (SCENE "! cudasgm cuda-device-id=99 ! fakesink");

  rig_expect_error (wrong_id, "cuda-device-id", "-1");
  if (gcv_device_count (NULL) == 0) {
    g_autoptr (Rig) forced = rig_new (SCENE "! visionrender backend=cuda ! fakesink");
    rig_expect_error (forced, GCV_HAVE_CUDA ? "NVIDIA driver" : "without CUDA", "backend=cpu");
  }
}

static void
test_reference (void)
{
  g_autoptr (Rig) rig = rig_new (SCENE "! cudasgm name=s backend=reference !" SINK ("out"));
  g_autoptr (Rig) cpu = rig_new (SCENE "! cudasgm backend=cpu !" SINK ("out"));
  g_autoptr (GstSample) actual = rig_pull (rig, "out"), expected = rig_pull (cpu, "out");
  g_autoptr (GstStructure) stats = NULL;

  assert_same_digest (digest_sample, actual, expected);
  g_object_get (rig_element (rig, "s"), "stats", &stats, NULL);
  g_assert_cmpstr (gst_structure_get_string (stats, "backend"), ==, "reference");
  g_assert_cmpint (rig_count_warnings (rig, ""), ==, 0);
}

static void
test_error_names_its_place (void)
{
  g_autoptr (Rig) rig = rig_new (SCENE "! visionrender backend=cpu output=corners ! fakesink");
  g_autoptr (GstMessage) message
      = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (rig), 60 * GST_SECOND, GST_MESSAGE_ERROR);
  g_autofree gchar *debug = NULL;

  gst_message_parse_error (message, NULL, &debug);
  assert_says (debug, "metas/meta.c");
  assert_says (debug, "gcv_meta_require");
}

static void
test_gray_stays_on_device (void)
{
  if (!require_gpu ())
    return;

  g_autoptr (Rig) rig
      = rig_new (SCENE "! cudasgm name=first backend=cuda output=view ! queue ! cudasgm "
                       "name=second backend=cuda layout=top-bottom output=view ! "
                       "visionrender name=third backend=cuda !" SINK ("out"));
  for (gint i = 0; i < 3; i++)
    gst_sample_unref (rig_pull (rig, "out"));
  g_assert_cmpuint (rig_statistic (rig, "first", "uploads"), ==, 3);
  g_assert_cmpuint (rig_statistic (rig, "second", "uploads"), ==, 0);
  g_assert_cmpuint (rig_statistic (rig, "third", "uploads"), ==, 0);
}

static void
test_backends_mix (void)
{
  if (!require_gpu ())
    return;

  for (gint i = 0; i < 2; i++) {
    g_autoptr (Rig) rig = rig_new (SCENE
        "! cudasgm backend=%s output=view ! visionrender backend=%s output=disparity !" SINK (
            "out"),
        i ? "cpu" : "cuda", i ? "cuda" : "cpu");
    g_autoptr (GstSample) result = rig_pull (rig, "out");
    g_autoptr (Image) picture = sample_gray (result);
    g_autoptr (Image) disparity = meta_disparity (result);

    assert_images_equal (picture, disparity, "mixed backends");
  }
}

static GstPadProbeReturn
keep_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer queue)
{
  g_async_queue_push (queue, gst_buffer_ref (GST_PAD_PROBE_INFO_BUFFER (info)));
  return GST_PAD_PROBE_OK;
}

/* The file is from: stereotestsrc num-buffers=6 ! video/x-raw,width=384,height=144 ! videoconvert !
 * video/x-raw,format=I420 ! x264enc pass=quant quantizer=28 bframes=0 ! h264parse ! mp4mux
 * faststart=true */
static void
test_hardware_decoder (void)
{
  if (!require_gpu ())
    return;

  g_autoptr (GAsyncQueue) decoded = g_async_queue_new_full ((GDestroyNotify) gst_buffer_unref);
  g_autoptr (Rig) rig
      = rig_new (SOURCE ("file") "format=bytes ! qtdemux ! h264parse ! nvh264dec ! cudasgm name=s "
                                 "backend=cuda output=view layout=side-by-side !" SINK ("out"));
  g_autoptr (GstPad) pad = gst_element_get_static_pad (rig_element (rig, "s"), "sink_left");
  gchar *contents = NULL;
  gsize size = 0;

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, keep_buffer, decoded, NULL);
  assert_ok (
      g_file_get_contents (g_test_get_filename (G_TEST_DIST, "data", "side-by-side.mp4", NULL),
          &contents, &size, &error));
  gst_app_src_push_buffer (
      GST_APP_SRC (rig_element (rig, "file")), gst_buffer_new_wrapped (contents, size));
  rig_end (rig, "file");

  for (gint i = 0; i < 6; i++) {
    g_autoptr (GstSample) result = rig_pull (rig, "out");
    g_autoptr (GstBuffer) input = g_async_queue_pop (decoded);
    g_autoptr (GstCaps) caps
        = gst_caps_from_string ("video/x-raw,format=NV12,width=384,height=144");
    g_autoptr (GstSample) frame = gst_sample_new (input, caps, NULL, NULL);

    g_assert_true (sample_is_in_cuda_memory (result));
    g_assert_true (gst_memory_is_type (gst_buffer_peek_memory (input, 0), "gst.cuda.memory"));
    g_assert_true (GST_MEMORY_FLAG_IS_SET (gst_buffer_peek_memory (input, 0), ONLY_ON_DEVICE));
    g_assert_true (GST_MEMORY_FLAG_IS_SET (
        gst_buffer_peek_memory (gst_sample_get_buffer (result), 0), ONLY_ON_DEVICE));

    g_autoptr (Image) gray = sample_gray (frame);
    g_autoptr (Image) left = image_crop (gray, 0, 0, 192, 144);
    g_autoptr (Image) right = image_crop (gray, 192, 0, 192, 144);
    assert_matched (result, left, right, (GcvSgmParams) GCV_SGM_PARAMS_INIT, "decoded");
  }
  rig_expect_eos (rig, "out");
  g_assert_cmpuint (rig_statistic (rig, "s", "uploads"), ==, 0);
}

void
add_backend_tests (void)
{
  g_test_add_func ("/backend/auto", test_auto);
  g_test_add_func ("/backend/missing-device", test_missing_device);
  g_test_add_func ("/backend/reference", test_reference);
  g_test_add_func ("/backend/error-names-its-place", test_error_names_its_place);
  g_test_add_func ("/backend/gray-stays-on-device", test_gray_stays_on_device);
  g_test_add_func ("/backend/backends-mix", test_backends_mix);
  if (GCV_HAVE_GST_CUDA)
    g_test_add_func ("/backend/hardware-decoder", test_hardware_decoder);
}
