/* CUDA contexts and streams that belong to the application or to upstream. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gcv/metas.h>

#include "conformance/session.h"
#include "support/digest.h"

#if GCV_HAVE_GST_CUDA
#include <cuda_runtime_api.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>

#include "support/samples.h"

static GstCudaContext *
own_context (void)
{
  static GstCudaContext *context;

  if (!context && gst_cuda_load_library ()) {
    context = gst_cuda_context_new (0);
    GST_OBJECT_FLAG_SET (context, GST_OBJECT_FLAG_MAY_BE_LEAKED);
  }
  return context;
}

static GstMemory *
any_plane (GstBuffer *buffer)
{
  if (gcv_buffer_get_disparity_meta (buffer))
    return gcv_disparity_meta_get_disparity (gcv_buffer_get_disparity_meta (buffer));
  if (gcv_buffer_get_keypoint_meta (buffer))
    return gcv_keypoint_meta_get_keypoints (gcv_buffer_get_keypoint_meta (buffer));
  return gst_buffer_peek_memory (buffer, 0);
}

/* Frames in CUDA memory come from another context, the tests' shared one. */
static void
test_own_context (const Trial *trial)
{
  g_autoptr (Session) session = session_new_stopped (trial);
  g_autoptr (GstContext) offer = gst_context_new_cuda_context (own_context ());
  g_auto (Frames) frames = session_usual_frames (session);
  g_autofree gchar *expected = session_predict (session, &frames, NULL);

  gst_element_set_context (session->rig, offer);
  for (gint run = 0; run < 2; run++) {
    session_restart (session, GST_STATE_NULL);
    session_push (session, &frames);

    g_autoptr (GstSample) result = rig_pull (session->rig, "out");
    g_autofree gchar *actual = digest_sample (result);
    g_assert_cmpstr (actual, ==, expected);
    if (!trial->subject->remembers && trial_has_backend (trial))
      g_assert_true (gcv_memory_get_cuda_context (any_plane (gst_sample_get_buffer (result)))
          == GST_OBJECT (own_context ()));
  }
}

static void
dawdle (gpointer unused)
{
  g_usleep (50 * G_TIME_SPAN_MILLISECOND);
}

typedef enum {
  /* The default stream, as upstream uses before 1.24. */
  DEFAULT_STREAM,
  /* A stream for each frame, with the flag that asks readers on other streams to wait. */
  OWN_STREAMS,
  /* One stream and no flag, so the result is right only if the element works on that stream. */
  OFFERED_STREAM,
} Ordering;

/* What came with GStreamer 1.24. The version that runs may be later than the headers. */
#define LATER(Result, name, ...) ((Result (*) (__VA_ARGS__)) dlsym (RTLD_DEFAULT, name))
#define new_stream LATER (GstMiniObject *, "gst_cuda_stream_new", GstCudaContext *)
#define get_handle LATER (cudaStream_t, "gst_cuda_stream_get_handle", gpointer)
#define alloc_on_stream \
  LATER (GstMemory *, "gst_cuda_allocator_alloc", gpointer, GstCudaContext *, gpointer, \
      const GstVideoInfo *)
#define NEED_SYNC (GST_MEMORY_FLAG_LAST << 2)

/* Noise now, and the pixels of @source once the stream gets to them. */
static GstSample *
late_copy (Session *session, GstSample *source, Ordering ordering, gpointer stream)
{
  GstMemory *from = gst_buffer_peek_memory (gst_sample_get_buffer (source), 0);
  g_auto (Frames) noise = session_usual_frames (session);
  GstSample *late = sample_to_cuda (noise.pads[0]);
  cudaStream_t handle = NULL;
  GstMapInfo in, out;

  if (new_stream) {
    gst_buffer_replace_all_memory (gst_sample_get_buffer (late),
        alloc_on_stream (NULL, GST_CUDA_MEMORY_CAST (from)->context, stream,
            &GST_CUDA_MEMORY_CAST (from)->info));
    handle = get_handle (stream);
  }
  GstMemory *to = gst_buffer_peek_memory (gst_sample_get_buffer (late), 0);
  g_assert_true (gst_memory_map (from, &in, GST_MAP_READ | GST_MAP_CUDA)
      && gst_memory_map (to, &out, GST_MAP_WRITE | GST_MAP_CUDA));
  gst_cuda_context_push (GST_CUDA_MEMORY_CAST (from)->context);
  g_assert_cmpint (cudaDeviceSynchronize () | cudaLaunchHostFunc (handle, dawdle, NULL)
          | cudaMemcpyAsync (out.data, in.data, in.size, cudaMemcpyDeviceToDevice, handle),
      ==, cudaSuccess);
  gst_cuda_context_pop (NULL);
  gst_memory_unmap (to, &out);
  gst_memory_unmap (from, &in);
  if (ordering == OFFERED_STREAM)
    GST_MEMORY_FLAG_UNSET (to, NEED_SYNC);
  return late;
}

static void
test_slow_upstream (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);

  /* Allocation waits for the whole device, which would hide a missing wait. */
  for (gint i = 0; i < 3; i++)
    session_check (session);
  for (Ordering ordering = 0; ordering <= (new_stream ? OFFERED_STREAM : DEFAULT_STREAM);
       ordering++)
    for (gint pad = 0; pad < (ordering != OFFERED_STREAM && trial->subject->second_pad ? 2 : 1);
         pad++) {
      g_auto (Frames) plain = session_usual_frames (session);
      g_auto (Frames) pushed
          = { { sample_to_cuda (plain.pads[0]), sample_to_cuda (plain.pads[1]) } };
      g_autoptr (GstSample) source = pushed.pads[pad];
      GstMiniObject *stream = NULL;

      if (ordering != DEFAULT_STREAM)
        stream = new_stream (
            GST_CUDA_MEMORY_CAST (gst_buffer_peek_memory (gst_sample_get_buffer (source), 0))
                ->context);
      pushed.pads[pad] = late_copy (session, source, ordering, stream);
      session_push_raw (session, &pushed);
      session_expect (session, &plain);
      gst_clear_mini_object (&stream);
    }
}

static gboolean
in_cuda_memory (const Trial *trial)
{
  return trial->variant->cuda_memory;
}
#endif

/* videotestsrc draws into the pool that it is offered, and reuses its buffers. */
static void
test_pinned_pool (void)
{
  if (!require_gpu ())
    return;

  static const gchar *const elements[]
      = { "cudafast", "cudasgm num-disparities=8 layout=top-bottom output=view" };
  for (gsize i = 0; i < G_N_ELEMENTS (elements); i++) {
#define BALL \
  "videotestsrc name=source num-buffers=20 pattern=ball ! " \
  "video/x-raw,format=I420,width=99,height=60 ! %s name=e backend=%s !" SINK ( \
      "out") "max-buffers=1"
    g_autoptr (Rig) rig = rig_new (BALL, elements[i], "cuda");
    g_autoptr (Rig) reference = rig_new (BALL, elements[i], "cpu");

    for (gint frame = 0; frame < 20; frame++) {
      g_autoptr (GstSample) actual = rig_pull (rig, "out");
      g_autoptr (GstSample) expected = rig_pull (reference, "out");
      GstMemory *picture = gst_buffer_peek_memory (gst_sample_get_buffer (actual), 0);

      assert_same_digest (digest_sample, actual, expected);
      g_assert_true (gcv_memory_push_cuda_context (picture));
      gcv_memory_pop_cuda_context (picture);
    }
    g_assert_cmpuint (rig_statistic (rig, "e", "uploads"), ==, 20);
  }
}

void
add_context_tests (void)
{
#if GCV_HAVE_GST_CUDA
  add_trials ("own-context", test_own_context, trial_uses_cuda);
  add_trials ("slow-upstream", test_slow_upstream, in_cuda_memory);
#endif
  g_test_add_func ("/pinned-pool/cuda", test_pinned_pool);
}
