/* Frames in NVMM: from surfaces of each kind, and from NVIDIA's nvvideoconvert where it is there.
 */
#include "conformance/session.h"
#include "conformance/surfaces.h"
#include "support/digest.h"
#include "support/samples.h"

static const gchar *const formats[] = { "NV12", "I420", "RGBA", "BGRx", "UYVY", "GRAY8" };

/* The digests need the pictures in system memory. */
static Session *
session_into_system_memory (const Trial *trial)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw; application/x-ndjson; application/x-ply; application/x-pcd; "
      "image/x-portable-floatmap");
  Session *session = session_new_stopped (trial);

  g_object_set (rig_element (session->rig, "out"), "caps", caps, NULL);
  rig_play (session->rig);
  return session;
}

static void
check_surfaces (Session *session, const gchar *format, GcvSurfaceMemory memory)
{
  g_auto (Frames) plain = session_frames (session, format, 48, 28);
  g_auto (Frames) surfaces = { { sample_to_surface (plain.pads[0], memory),
      sample_to_surface (plain.pads[1], memory) } };

  session_push_raw (session, &surfaces);
  session_expect (session, &plain);
}

static void
test_surfaces (const Trial *trial)
{
  g_autoptr (Session) session = session_into_system_memory (trial);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    check_surfaces (
        session, formats[i], trial_uses_cuda (trial) ? GCV_SURFACE_DEVICE : GCV_SURFACE_SYSTEM);
    if (trial_uses_cuda (trial))
      check_surfaces (session, formats[i], GCV_SURFACE_ARRAY);
  }
  g_assert_cmpint (surfaces_count_egl_objects (), ==, 0);
  g_assert_cmpuint (rig_count_uploads (session->rig), ==, 0);
}

/* Each change takes the element to another CUDA context, where a comparer starts afresh. */
static void
test_changing_memory (const Trial *trial)
{
  g_autoptr (Session) session = session_into_system_memory (trial);

  for (gint round = 0; round < 2; round++) {
    session_check (session);
    check_surfaces (session, "NV12", GCV_SURFACE_DEVICE);
  }
}

static void
test_device_surfaces_on_the_cpu (void)
{
  if (!require_gpu ())
    return;

  const Trial trial = { subjects, &cpu_variant };
  g_autoptr (Session) session = session_into_system_memory (&trial);

  check_surfaces (session, "NV12", GCV_SURFACE_DEVICE);
  check_surfaces (session, "I420", GCV_SURFACE_ARRAY);
  g_assert_cmpint (surfaces_count_egl_objects (), ==, 0);
}

static void
assert_refused (GstSample *sample, const gchar *cause, const gchar *remedy)
{
  g_autoptr (Rig) rig = rig_new (SOURCE ("in") "! cudafast backend=cpu ! fakesink");

  rig_push (rig, "in", sample, 0);
  rig_expect_error (rig, cause, remedy);
}

static void
test_refusals (void)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) plain = sample_new_noise (random, "NV12", 48, 28, 0);
  g_autoptr (GstSample) sample = sample_to_surface (plain, GCV_SURFACE_SYSTEM);
  g_autoptr (GstSample) mislabelled
      = gst_sample_new (gst_sample_get_buffer (plain), gst_sample_get_caps (sample), NULL, NULL);
  GcvSurface *surface = sample_peek_surface (sample);

  assert_refused (mislabelled, "no NvBufSurface", "nvvidconv");
  surface->frames->planes.height[1]--;
  assert_refused (sample, "too few", "48x28 NV12");
  surface->frames->is_block_linear = TRUE;
  assert_refused (sample, "block-linear", "nvvidconv bl-output=false");
  surface->n_filled = 2;
  assert_refused (sample, "batch of 2", "nvstreamdemux");
}

static GstPadProbeReturn
note_surface (GstPad *pad, GstPadProbeInfo *info, gpointer frames)
{
  g_autoptr (GstSample) sample = gst_sample_new (info->data, NULL, NULL, NULL);

  g_async_queue_push (frames, sample_peek_surface (sample)->frames->data);
  return GST_PAD_PROBE_OK;
}

static void
test_view_passes (void)
{
  if (!require_gpu () || !require_nvvideoconvert ())
    return;

  g_autoptr (GAsyncQueue) surfaces = g_async_queue_new ();
  g_autoptr (Rig) rig = rig_new_stopped (
      "videotestsrc num-buffers=9 ! nvvideoconvert name=convert ! " IN_NVMM
      ",format=NV12 ! tee name=t ! queue ! fakesink t. ! queue ! cudaframecompare ! cudafast ! "
      "cudasegtree output=view ! visionrender output=view ! " IN_NVMM " !" SINK ("out"));

  gst_pad_add_probe (rig_element (rig, "convert")->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      note_surface, surfaces, NULL);
  rig_play (rig);
  for (gint i = 0; i < 9; i++) {
    g_autoptr (GstSample) result = rig_pull (rig, "out");

    g_assert_true (sample_peek_surface (result)->frames->data == g_async_queue_pop (surfaces));
  }
  g_assert_cmpuint (rig_count_uploads (rig), ==, 0);
}

/* NVIDIA's element makes the input, and reads what we write into surfaces of our own. */
static void
test_between_nvvideoconverts (void)
{
  static const gchar *const elements[]
      = { "cudasgm layout=side-by-side num-disparities=8 output=view", "cudapermuto",
          "cudafast output=corners" };

  if (!require_gpu () || !require_nvvideoconvert ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (elements) * G_N_ELEMENTS (formats); i++) {
    const gchar *element = elements[i / G_N_ELEMENTS (formats)],
                *format = formats[i % G_N_ELEMENTS (formats)];
    const gchar *result = strstr (element, "corners") ? "RGBA" : format;
    g_autoptr (GRand) random = case_random ((gint) i);
    g_autoptr (GstSample) frame = sample_new_noise (random, format, 192, 64, 0);
    g_autoptr (Rig) plain
        = rig_new (SOURCE ("in") "! %s ! video/x-raw,format=%s !" SINK ("out"), element, result);
    g_autoptr (Rig) rig = rig_new (
        SOURCE ("in") "! nvvideoconvert ! " IN_NVMM ",format=%s ! %s ! " IN_NVMM
                      ",format=%s ! nvvideoconvert ! video/x-raw,format=%s !" SINK ("out"),
        format, element, result, result);
    g_autoptr (GstSample) expected = rig_process (plain, frame);

    /* Later frames are in surfaces that have been used before. */
    g_test_message ("%s from %s", element, format);
    for (gint round = 0; round < 3; round++) {
      g_autoptr (GstSample) actual = rig_process (rig, frame);

      assert_same_digest (digest_sample, actual, expected);
    }
    g_assert_cmpuint (rig_count_uploads (rig), ==, 0);
  }
}

static gboolean
in_system_memory (const Trial *trial)
{
  return !trial->variant->cuda_memory;
}

static gboolean
can_change_context (const Trial *trial)
{
  return trial_uses_cuda (trial) && !trial->subject->remembers;
}

void
add_nvmm_tests (void)
{
  add_trials ("nvmm-surfaces", test_surfaces, in_system_memory);
  add_trials ("nvmm-changing-memory", test_changing_memory, can_change_context);
  g_test_add_func ("/nvmm/on-the-cpu", test_device_surfaces_on_the_cpu);
  g_test_add_func ("/nvmm/refusals", test_refusals);
  g_test_add_func ("/nvmm/view-passes", test_view_passes);
  g_test_add_func ("/nvmm/between-nvvideoconverts", test_between_nvvideoconverts);
}
