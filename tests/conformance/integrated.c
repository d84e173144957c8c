/* A GPU that shares the host's memory. Any GPU can read pinned memory, so any can pass for one. */
#include <cuda_runtime_api.h>

#include "conformance/session.h"
#include "support/digest.h"

static gint integrated, reads_pageable;

cudaError_t __real_cudaDeviceGetAttribute (gint *value, enum cudaDeviceAttr attribute, gint device);
cudaError_t __wrap_cudaDeviceGetAttribute (gint *value, enum cudaDeviceAttr attribute, gint device);

cudaError_t
__wrap_cudaDeviceGetAttribute (gint *value, enum cudaDeviceAttr attribute, gint device)
{
  const cudaError_t status = __real_cudaDeviceGetAttribute (value, attribute, device);

  if (g_atomic_int_get (&integrated) && attribute == cudaDevAttrIntegrated)
    *value = 1;
  if (g_atomic_int_get (&integrated) && attribute == cudaDevAttrPageableMemoryAccess)
    *value = g_atomic_int_get (&reads_pageable);
  return status;
}

static void
pretend (gboolean is_integrated, gboolean pageable)
{
  g_atomic_int_set (&integrated, is_integrated);
  g_atomic_int_set (&reads_pageable, pageable);
}

/* videotestsrc draws into the pool that it is offered. */
static void
test_pool_is_not_copied (void)
{
#define BALL \
  "videotestsrc num-buffers=20 pattern=ball ! video/x-raw,format=I420,width=99,height=60 ! " \
  "cudasgm backend=%1$s num-disparities=8 layout=top-bottom output=view ! cudapermuto " \
  "backend=%1$s " \
  "mode=disparity ! cudafast backend=%1$s ! cudasegtree backend=%1$s !" SINK ("out")
  if (!require_gpu ())
    return;

  g_autoptr (Rig) discrete = rig_new (BALL, "cuda");
  pretend (TRUE, FALSE);
  g_autoptr (Rig) rig = rig_new (BALL, "cuda");

  for (gint frame = 0; frame < 20; frame++) {
    g_autoptr (GstSample) actual = rig_pull (rig, "out"), expected = rig_pull (discrete, "out");

    assert_same_digest (digest_sample, actual, expected);
  }
  pretend (FALSE, FALSE);
  g_assert_cmpuint (rig_count_uploads (rig), ==, 0);
  g_assert_cmpuint (rig_count_uploads (discrete), ==, 20);
}

static void
free_pinned (gpointer data)
{
  g_assert_cmpint (cudaFreeHost (data), ==, cudaSuccess);
}

/* Ordinary memory to the element. */
static GstSample *
secretly_pinned (GstSample *sample)
{
  const gsize size = gst_buffer_get_size (gst_sample_get_buffer (sample));
  gpointer data = NULL;

  g_assert_cmpint (cudaHostAlloc (&data, size, cudaHostAllocPortable), ==, cudaSuccess);
  gst_buffer_extract (gst_sample_get_buffer (sample), 0, data, size);

  g_autoptr (GstBuffer) buffer
      = gst_buffer_new_wrapped_full (0, data, size, 0, size, data, free_pinned);
  return gst_sample_new (buffer, gst_sample_get_caps (sample), NULL, NULL);
}

static void
test_ordinary_memory (const Trial *trial)
{
  for (gint pageable = 0; pageable < 2; pageable++) {
    pretend (TRUE, pageable);
    g_autoptr (Session) session = session_new (trial);
    g_auto (Frames) plain = session_usual_frames (session);
    g_auto (Frames) pinned
        = { { secretly_pinned (plain.pads[0]), secretly_pinned (plain.pads[1]) } };

    session_push_raw (session, &pinned);
    g_autofree gchar *actual = session_pull (session);
    pretend (FALSE, FALSE);

    g_autofree gchar *expected = session_predict (session, &plain, NULL);
    g_assert_cmpstr (actual, ==, expected);
    g_assert_cmpint (rig_count_uploads (session->rig) == 0, ==, pageable);
  }
}

static gboolean
uploads_frames (const Trial *trial)
{
  return trial_uses_cuda (trial) && !trial->variant->cuda_memory;
}

void
add_integrated_tests (void)
{
  g_test_add_func ("/integrated/pool-is-not-copied", test_pool_is_not_copied);
  add_trials ("integrated-ordinary-memory", test_ordinary_memory, uploads_frames);
}
