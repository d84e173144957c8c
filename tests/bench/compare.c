#include <gcv/compare.h>

#include "bench/bench.h"
#include "common/device.h"
#include "support/testing.h"

#define BYTES ((gsize) 4 * 1920 * 1080)

typedef struct {
  GcvCompare *compare;
  gconstpointer first, second;
  /* In pinned host memory. */
  GcvComparison *result;
} Frame;

static void
compare (gpointer data, GcvStream stream)
{
  const Frame *frame = data;

  assert_ok (gcv_compare_ranges (
      frame->compare, frame->first, BYTES, frame->second, BYTES, frame->result, stream, &error));
}

void
bench_compare (void)
{
  if (!bench_wants ("compare-1080p"))
    return;

  g_autoptr (Image) first = bench_load_rgba ("photos/castle.png", 1920, 1080);
  g_autoptr (Image) second = image_new_array (first->host.data, BYTES);
  Frame frame = { NULL, image_plane (first, GCV_BACKEND_CUDA).data,
    image_plane (second, GCV_BACKEND_CUDA).data, NULL };

  assert_ok (frame.result = gcv_pinned_alloc (sizeof *frame.result, &error));
  bench_mark_memory ();
  assert_ok (frame.compare
      = gcv_compare_new (GCV_BACKEND_CUDA, &(GcvCompareParams) GCV_COMPARE_PARAMS_INIT, &error));
  bench_run ("compare-1080p", compare, &frame);
  g_assert_cmpuint (frame.result->position, ==, BYTES);
  gcv_pinned_free (frame.result);
  gcv_compare_free (frame.compare);
}
