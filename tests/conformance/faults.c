/* Allocations that fail and devices that are missing: one error, no leak, and a working restart. */
#include "common/device.h"
#include "conformance/allocations.h"
#include "conformance/session.h"

/* Returns whether there were as many allocations as that. */
static gboolean
fail_allocation (const Trial *trial, gint index)
{
  g_autoptr (Session) session = session_new_stopped (trial);
  g_auto (Frames) frames = session_frames (session, "NV12", 50, 28);
  g_autofree gchar *setting
      = trial_expand (trial, trial->subject->settings[1] ? trial->subject->settings[1] : "");
  g_autofree gchar *expected = session_predict (session, &frames, setting);

  apply_setting (rig_element (session->rig, "e"), rig_element (session->rig, "e"), setting);
  rig_play (session->rig);
  allocations_fail_after (index);
  session_push (session, &frames);

  g_autoptr (GstSample) result = gst_app_sink_try_pull_sample (
      GST_APP_SINK (rig_element (session->rig, "out")), 2 * GST_SECOND);
  const gboolean failed = allocations_recover ();
  g_assert_cmpint (failed, ==, result == NULL);
  if (failed)
    rig_expect_error (session->rig, "Out of", "memory");

  session_restart (session, GST_STATE_NULL);
  session_push (session, &frames);
  g_autofree gchar *actual = session_pull (session);
  g_assert_cmpstr (actual, ==, expected);
  return failed;
}

static void
test_allocations (const Trial *trial)
{
  const gint64 live = allocations_so_far ().live;
  gint index = 0;

  for (; fail_allocation (trial, index); index++)
    g_assert_cmpint (allocations_so_far ().live, ==, live);
  g_assert_cmpint (index, >, 0);
}

static void
test_missing_device (const Trial *trial)
{
  g_autoptr (Session) session = session_new_stopped (trial);
  GObject *element = G_OBJECT (rig_element (session->rig, "e"));
  const gboolean has_gpu = gcv_device_count (NULL) > 0;

  gst_util_set_object_arg (element, "backend", "cuda");
  g_object_set (element, "cuda-device-id", has_gpu ? 99 : -1, NULL);
  rig_play (session->rig);
  rig_expect_error (session->rig,
      has_gpu             ? "cuda-device-id is 99"
          : GCV_HAVE_CUDA ? "driver"
                          : "without CUDA",
      has_gpu ? "-1" : "backend=cpu");

  gst_util_set_object_arg (element, "backend", trial->variant->backend);
  g_object_set (element, "cuda-device-id", -1, NULL);
  session_restart (session, GST_STATE_NULL);
  session_check (session);
}

static gboolean
has_backend (const Trial *trial)
{
  return !g_str_has_suffix (trial->subject->name, "enc");
}

void
add_fault_tests (void)
{
  add_trials ("failed-allocations", test_allocations, NULL);
  add_trials ("missing-device", test_missing_device, has_backend);
}
