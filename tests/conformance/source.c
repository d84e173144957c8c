/* stereotestsrc has no input and no backend, so it keeps the promises in tests of its own. */
#include "conformance/allocations.h"
#include "conformance/subjects.h"
#include "support/digest.h"
#include "support/samples.h"

#define FRAME_TIME (40 * GST_MSECOND)
#define FRAMES 4

static Rig *
source_new_stopped (const gchar *properties, const gchar *caps)
{
  return rig_new_stopped ("stereotestsrc name=e %s ! capsfilter name=f caps=video/x-raw,%s !" SINK (
                              "out") "max-buffers=1",
      properties, caps);
}

static Rig *
usual_source_stopped (const gchar *properties)
{
  return source_new_stopped (properties, "width=66,height=22,framerate=25/1");
}

/* @actual must be frame number @index of a fresh source with the same caps. */
static void
assert_is_frame (GstSample *actual, guint index)
{
  const GstVideoInfo info = sample_info (actual);
  g_autoptr (Rig) fresh = rig_new (
      "stereotestsrc layout=%s num-buffers=%u ! video/x-raw,width=%d,height=%d !" SINK ("out"),
      gst_video_multiview_mode_to_caps_string (GST_VIDEO_INFO_MULTIVIEW_MODE (&info)), index + 1,
      info.width, info.height);

  for (guint i = 0; i < index; i++)
    gst_sample_unref (rig_pull (fresh, "out"));
  g_autoptr (GstSample) expected = rig_pull (fresh, "out");
  assert_same_digest (digest_sample, actual, expected);
  g_assert_cmpuint (GST_BUFFER_OFFSET (gst_sample_get_buffer (actual)), ==, index);
}

static void
expect_frames (Rig *rig, guint first, guint count)
{
  for (guint i = first; i < first + count; i++) {
    g_autoptr (GstSample) sample = rig_pull (rig, "out");

    assert_is_frame (sample, i);
  }
}

static void
test_reuse (void)
{
  g_autoptr (Rig) rig = usual_source_stopped ("num-buffers=" G_STRINGIFY (FRAMES));

  for (gint round = 0; round < 3; round++) {
    expect_frames (rig_play (rig), 0, FRAMES);
    rig_expect_eos (rig, "out");
    rig_stop (rig, round % 2 ? GST_STATE_NULL : GST_STATE_READY);
  }
}

/* Each but the first comes after EOS. */
static void
test_seeks (void)
{
  g_autoptr (Rig) rig = rig_play (usual_source_stopped (""));

  expect_frames (rig, 0, 1);
  g_assert_false (gst_element_seek (
      rig, -1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, 1));
  expect_frames (rig, 1, FRAMES);
  for (gint first = 14; first >= 0; first -= 7) {
    g_assert_true (gst_element_seek (rig, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
        GST_SEEK_TYPE_SET, first * FRAME_TIME, GST_SEEK_TYPE_SET, (first + FRAMES) * FRAME_TIME));
    expect_frames (rig, first, FRAMES);
    rig_expect_eos (rig, "out");
  }
}

static GstPadProbeReturn
count_frame (GstPad *pad, GstPadProbeInfo *info, gpointer pushed)
{
  g_atomic_int_inc ((gint *) pushed);
  return GST_PAD_PROBE_OK;
}

/* Each pause finds the source held back by the sink. If it found a live one waiting for the clock,
 * GstBaseSrc would drop that frame, and could miss a restart that follows at once. */
static void
test_pause (void)
{
  for (gint live = 0; live < 2; live++) {
    gint pushed = 0;
    g_autoptr (Rig) rig = usual_source_stopped (live ? "is-live=true" : "");

    gst_pad_add_probe (GST_BASE_SRC_PAD (rig_element (rig, "e")), GST_PAD_PROBE_TYPE_BUFFER,
        count_frame, &pushed, NULL);
    for (gint first = 0; first < 3 * FRAMES; first += FRAMES) {
      expect_frames (rig_play (rig), first, FRAMES);
      for (gint ms = 0; g_atomic_int_get (&pushed) < first + FRAMES + 2; g_usleep (1000))
        g_assert_cmpint (ms++, <, 60000);
      gst_element_set_state (rig, GST_STATE_PAUSED);
      g_assert_cmpint (
          gst_element_get_state (rig, NULL, NULL, 60 * GST_SECOND), !=, GST_STATE_CHANGE_ASYNC);
    }
  }
}

/* By the sink, and by the clock. */
static void
test_shutdown_while_blocked (void)
{
  for (gint live = 0; live < 2; live++) {
    g_autoptr (Rig) rig
        = source_new_stopped (live ? "is-live=true" : "", "width=66,height=22,framerate=1/3600");

    for (gint round = 0; round < 2; round++) {
      expect_frames (rig_play (rig), 0, 1);
      g_usleep (20 * G_TIME_SPAN_MILLISECOND);
      rig_stop (rig, GST_STATE_NULL);
    }
  }
}

/* A layout takes effect with the next caps, and each frame is what its caps say. */
static void
test_renegotiation (void)
{
  static const gchar *const layouts[] = { "left", "top-bottom", "right", "side-by-side" };
  g_autoptr (Rig) rig = rig_play (usual_source_stopped (""));
  guint frame = 0;

  for (gint i = 0; i < (gint) G_N_ELEMENTS (layouts); i++) {
    const gint width = 33 + 11 * i;
    g_autofree gchar *caps
        = g_strdup_printf ("video/x-raw,width=%d,height=%d,framerate=25/1", width, 9 + 5 * i);

    expect_frames (rig, frame++, 1);
    gst_util_set_object_arg (G_OBJECT (rig_element (rig, "e")), "layout", layouts[i]);
    gst_util_set_object_arg (G_OBJECT (rig_element (rig, "f")), "caps", caps);
    for (GstVideoInfo info = { 0 }; info.width != width; frame++) {
      g_autoptr (GstSample) sample = rig_pull (rig, "out");

      assert_is_frame (sample, frame);
      g_assert_cmpuint (frame, <, 50);
      info = sample_info (sample);
      if (info.width == width)
        g_assert_cmpint (GST_VIDEO_INFO_MULTIVIEW_MODE (&info), ==,
            gst_video_multiview_mode_from_caps_string (layouts[i]));
    }
  }
}

static void
test_size_limit (void)
{
  for (gint i = 0; i < 4; i++) {
    g_autofree gchar *text = g_strdup_printf ("video/x-raw,%s=%d,%s=2", i % 2 ? "width" : "height",
        GCV_MAX_SIZE + i / 2 * 2, i % 2 ? "height" : "width");
    g_autoptr (GstCaps) caps = gst_caps_from_string (text);
    g_autoptr (Rig) rig = usual_source_stopped ("");
    g_autoptr (GstCaps) offered = gst_pad_query_caps (rig_element (rig, "e")->srcpads->data, caps);

    g_assert_cmpint (gst_caps_is_empty (offered), ==, i >= 2);
    g_object_set (rig_element (rig, "f"), "caps", caps, NULL);
    if (i < 2)
      expect_frames (rig_play (rig), 0, 1);
  }
}

static void
test_eight_pipelines (void)
{
  g_autoptr (GPtrArray) rigs = g_ptr_array_new_with_free_func ((GDestroyNotify) rig_free);

  for (gint i = 0; i < 8; i++)
    g_ptr_array_add (rigs, rig_play (usual_source_stopped ("")));
  for (guint i = 0; i < FRAMES * rigs->len; i++)
    expect_frames (rigs->pdata[i % rigs->len], i / rigs->len, 1);
}

/* Those of two frames: each has a picture, and two planes of truth. */
static void
test_failed_allocations (void)
{
  enum { PER_FRAME = 3 };
  g_autoptr (Rig) rig = usual_source_stopped ("num-buffers=2");

  for (gint index = 0; index < 2 * PER_FRAME; index++) {
    allocations_fail_after (index, FALSE);
    rig_play (rig);
    for (gint i = 0; i < index / PER_FRAME; i++)
      gst_sample_unref (rig_pull (rig, "out"));
    rig_expect_eos (rig, "out");
    g_assert_cmpint (allocations_recover (), ==, OURS_FAILED);
    rig_expect_error (rig, "Out of", "memory");

    rig_stop (rig, GST_STATE_NULL);
    expect_frames (rig_play (rig), 0, 2);
    rig_stop (rig, GST_STATE_NULL);
  }
}

void
add_source_tests (void)
{
  g_test_add_func ("/reuse/stereotestsrc", test_reuse);
  g_test_add_func ("/seeks/stereotestsrc", test_seeks);
  g_test_add_func ("/pause/stereotestsrc", test_pause);
  g_test_add_func ("/shutdown-while-blocked/stereotestsrc", test_shutdown_while_blocked);
  g_test_add_func ("/renegotiation/stereotestsrc", test_renegotiation);
  g_test_add_func ("/size-limit/stereotestsrc", test_size_limit);
  g_test_add_func ("/eight-pipelines/stereotestsrc", test_eight_pipelines);
  g_test_add_func ("/failed-allocations/stereotestsrc", test_failed_allocations);
}
