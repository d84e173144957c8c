/* Allocations that fail and devices that are missing: one error, no leak, and a working restart. */
#include <gcv/metas.h>

#include "common/device.h"
#include "conformance/allocations.h"
#include "conformance/session.h"
#include "support/digest.h"

/* Returns what failed, and whether that @ended the stream. */
static Failure
fail_allocation (const Trial *trial, gint index, gboolean *ended)
{
  g_autoptr (Session) session = session_new_stopped (trial);
  g_auto (Frames) plain = session_frames (session, "NV12", 50, 28);
  g_auto (Frames) frames = session_place (session, &plain);
  g_autofree gchar *setting
      = trial_expand (trial, trial->subject->settings[1] ? trial->subject->settings[1] : "");
  g_autofree gchar *expected = session_predict (session, &plain, setting);

  apply_setting (rig_element (session->rig, "e"), rig_element (session->rig, "e"), setting);
  rig_play (session->rig);
  allocations_fail_after (index, !trial->variant->cuda_memory);
  session_push_raw (session, &frames);

  g_autoptr (GstSample) result = rig_try_pull (session->rig, "out");
  const Failure failure = allocations_recover ();
  g_autofree gchar *first = result ? digest_sample (result) : NULL;

  /* A pool that is only proposed to upstream can be done without. */
  if (failure != POOL_FAILED)
    g_assert_cmpint (failure == OURS_FAILED, ==, result == NULL);
  if (result)
    g_assert_cmpstr (first, ==, expected);
  else
    rig_expect_error (session->rig, "Out of", "memory");
  *ended = !result;

  session_restart (session, GST_STATE_NULL);
  session_push_raw (session, &frames);
  g_autofree gchar *actual = session_pull (session);
  g_assert_cmpstr (actual, ==, expected);
  return failure;
}

static void
test_allocations (const Trial *trial)
{
  const gint64 live = allocations_so_far ().live;
  gint errors[POOL_FAILED + 1] = { 0 };
  gboolean ended = FALSE;

  for (gint index = 0;; index++) {
    const Failure failure = fail_allocation (trial, index, &ended);

    g_assert_cmpint (allocations_so_far ().live, ==, live);
    if (failure == NONE_FAILED)
      break;
    errors[failure] += ended;
  }
  g_assert_cmpint (errors[OURS_FAILED], >, 0);
  /* The view, which is half a frame, is copied into a pool's buffer. */
  if (trial->variant->cuda_memory && trial->subject->packed
      && strstr (trial->subject->description, "output=view"))
    g_assert_cmpint (errors[POOL_FAILED], >, 0);
}

static void
test_level_labels (const Variant *variant)
{
  const Subject tree = { "", "cudasegtree BACKEND name=e", .packed = FALSE };
  const Trial trial = { &tree, variant };
  g_autoptr (Session) session = session_new (&trial);
  g_auto (Frames) frames = session_usual_frames (session);
  g_autofree gchar *expected = session_predict (session, &frames, NULL);
  gint index = 0;

  session_push (session, &frames);
  g_autoptr (GstSample) result = rig_pull (session->rig, "out");
  for (Failure failure = OURS_FAILED; failure != NONE_FAILED; index++) {
    allocations_fail_after (index, FALSE);
    g_autoptr (GstMemory) labels = gcv_region_meta_ref_level_labels (
        gcv_buffer_get_region_meta (gst_sample_get_buffer (result)), 1);

    failure = allocations_recover ();
    g_assert_cmpint (labels == NULL, ==, failure == OURS_FAILED);
  }
  g_assert_cmpint (index, >, 1);

  g_autofree gchar *actual = digest_sample (result);
  g_assert_cmpstr (actual, ==, expected);
}

/* Memory may run out long before a backlog is warned of for its length. */
static void
test_shortage_from_backlog (GcvBackend backend)
{
  const Variant *variant = &variants[backend == GCV_BACKEND_CUDA];
  const Subject corners = { "", "cudafast BACKEND name=e", .packed = FALSE };
  const Trial trial = { &corners, variant };
  g_autoptr (Session) session = session_new (&trial);
  g_auto (Frames) frames = session_usual_frames (session);
  g_autoptr (GPtrArray) held = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);

  while (held->len < 20) {
    session_push_raw (session, &frames);
    g_ptr_array_add (held, rig_pull (session->rig, "out"));
  }
  g_assert_cmpint (rig_count_warnings (session->rig, ""), ==, 0);

  allocations_fail_after (0, FALSE);
  session_push_raw (session, &frames);
  rig_expect_eos (session->rig, "out");
  g_assert_cmpint (allocations_recover (), ==, OURS_FAILED);
  g_assert_cmpint (rig_count_warnings (session->rig, "keep-metas=false"), ==, 1);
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

void
add_fault_tests (void)
{
  add_trials ("failed-allocations", test_allocations, NULL);
  add_variants ("/failed-allocations/level-labels", test_level_labels);
  add_for_backends ("/failed-allocations/backlog", test_shortage_from_backlog);
  add_trials ("missing-device", test_missing_device, trial_has_backend);
}
