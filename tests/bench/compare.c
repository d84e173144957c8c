#include <gcv/compare.h>

#include "bench/bench.h"
#include "common/device.h"
#include "support/testing.h"

typedef struct {
  GcvCompare *compare;
  gconstpointer first, second;
  gsize bytes;
  /* In pinned host memory. */
  GcvComparison *result;
} Frame;

static void
compare (gpointer data, GcvStream stream)
{
  const Frame *frame = data;

  assert_ok (gcv_compare_ranges (frame->compare, frame->first, frame->bytes, frame->second,
      frame->bytes, frame->result, stream, &error));
}

static void
run_case (const gchar *name)
{
  if (!bench_wants (name))
    return;

  g_autoptr (Image) first = bench_load_rgba ("photos/castle.png", bench_size (name, 1920, 1080));
  const gsize bytes = (gsize) first->width * first->height;
  g_autoptr (Image) second = image_new_array (first->host.data, bytes);
  Frame frame = { NULL, image_plane (first, GCV_BACKEND_CUDA).data,
    image_plane (second, GCV_BACKEND_CUDA).data, bytes, NULL };

  assert_ok (frame.result = gcv_pinned_alloc (sizeof *frame.result, &error));
  bench_mark_memory ();
  assert_ok (frame.compare
      = gcv_compare_new (GCV_BACKEND_CUDA, &(GcvCompareParams) GCV_COMPARE_PARAMS_INIT, &error));
  bench_run (name, compare, &frame);
  g_assert_cmpuint (frame.result->position, ==, bytes);
  gcv_pinned_free (frame.result);
  gcv_compare_free (frame.compare);
}

void
bench_compare (void)
{
  run_case ("compare-1080p");
  run_case ("compare-1080p-times-10");
}
