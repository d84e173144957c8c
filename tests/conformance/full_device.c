/* A GPU whose memory another program has taken. Only for the slow run, which has it to itself. */
#include "conformance/allocations.h"
#include "conformance/session.h"
#include "support/digest.h"

#if GCV_HAVE_CUDA
#include <cuda_runtime_api.h>

#define PAGE ((gsize) 2 << 20)
#define PAGES_TO_RETURN 512

static void
free_block (gpointer block)
{
  g_assert_cmpint (cudaFree (block), ==, cudaSuccess);
}

/* The first blocks are single pages. */
static GPtrArray *
fill_device (void)
{
  GPtrArray *blocks = g_ptr_array_new_with_free_func (free_block);
  gpointer block = NULL;

  while (blocks->len < PAGES_TO_RETURN && cudaMalloc (&block, PAGE) == cudaSuccess)
    g_ptr_array_add (blocks, block);
  for (gsize size = 512 * PAGE; size >= PAGE; size /= 2)
    while (cudaMalloc (&block, size) == cudaSuccess)
      g_ptr_array_add (blocks, block);
  (void) cudaGetLastError ();
  return blocks;
}

static void
test_no_room_for_context (void)
{
  if (!require_gpu ())
    return;

  G_GNUC_UNUSED g_autoptr (GPtrArray) blocks = fill_device ();
  /* Unlike a rig, it is offered no context. */
  g_autoptr (Rig) rig = gst_parse_launch ("videotestsrc ! cudafast ! fakesink", NULL);

  rig_expect_error (rig_play (rig), "Could not create a CUDA context", "may be full");
}

/* Memory comes back a page at a time, so that each stage has its turn to find none. */
static void
test_chain (gconstpointer variant)
{
  if (!require_gpu ())
    return;

  const Trial trial = { &chain, variant };
  g_autoptr (Session) session = session_new (&trial);
  g_auto (Frames) frames = session_chain_frames (session, 8);
  g_autoptr (GstSample) result = NULL;
  const gint64 live = allocations_so_far ().live;
  GPtrArray *blocks = fill_device ();
  gint errors = 0;

  for (;; errors++) {
    session_push_raw (session, &frames);
    result = rig_try_pull (session->rig, "out");
    if (result)
      break;
    rig_expect_error (session->rig, "Out of", "device memory");
    g_assert_cmpint (allocations_so_far ().live, ==, live + blocks->len);
    g_assert_cmpint (errors, <, PAGES_TO_RETURN);
    g_ptr_array_remove_index (blocks, 0);
    session_restart (session, GST_STATE_NULL);
  }
  g_ptr_array_unref (blocks);
  g_test_message ("%d errors", errors);
  g_assert_cmpint (errors, >, 0);

  g_autofree gchar *actual = digest_sample (result);
  g_autofree gchar *expected = session_predict (session, &frames, NULL);
  g_assert_cmpstr (actual, ==, expected);
}

void
add_full_device_tests (void)
{
  if (!g_test_slow ())
    return;
  g_test_add_func ("/full-device/context", test_no_room_for_context);
  g_test_add_data_func ("/full-device/cuda", &variants[1], test_chain);
  if (GCV_HAVE_GST_CUDA)
    g_test_add_data_func ("/full-device/cuda-memory", &variants[2], test_chain);
}
#else
void
add_full_device_tests (void)
{
}
#endif
