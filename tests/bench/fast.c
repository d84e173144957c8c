#include <gcv/fast.h>

#include "bench/bench.h"
#include "common/device.h"
#include "support/testing.h"

typedef struct {
  const gchar *name;
  gint width, height, levels, cell_size, max_corners;
  gboolean orientation;
} Case;

typedef struct {
  GcvFast *fast;
  GcvPlane gray;
  /* In pinned host memory. */
  GcvKeypoint *keypoints;
  gfloat *angles;
  GcvKeypointCounts *counts;
} Frame;

static void
detect (gpointer data, GcvStream stream)
{
  const Frame *frame = data;

  assert_ok (gcv_fast_detect (
      frame->fast, frame->gray, frame->keypoints, frame->angles, frame->counts, stream, &error));
}

static void
run_case (const Case *c)
{
  g_autoptr (Image) gray = bench_load_gray (
      "photos/castle-gray.png", "left", bench_size (c->name, c->width, c->height));
  Frame frame = { .gray = image_plane (gray, GCV_BACKEND_CUDA) };
  GcvFastParams params = GCV_FAST_PARAMS_INIT;

  params.levels = c->levels;
  params.cell_size = c->cell_size;
  params.max_corners = c->max_corners;
  params.orientation = c->orientation;
  bench_mark_memory ();
  assert_ok (
      frame.fast = gcv_fast_new (GCV_BACKEND_CUDA, gray->width, gray->height, &params, &error));
  assert_ok (frame.keypoints
      = gcv_pinned_alloc (gcv_fast_get_capacity (frame.fast) * sizeof *frame.keypoints, &error));
  assert_ok (frame.angles
      = gcv_pinned_alloc (gcv_fast_get_capacity (frame.fast) * sizeof *frame.angles, &error));
  assert_ok (frame.counts = gcv_pinned_alloc (sizeof *frame.counts, &error));

  bench_run (c->name, detect, &frame);
  g_printerr ("  %u keypoints\n", frame.counts->listed);
  gcv_pinned_free (frame.counts);
  gcv_pinned_free (frame.angles);
  gcv_pinned_free (frame.keypoints);
  gcv_fast_free (frame.fast);
}

void
bench_fast (void)
{
  static const Case cases[] = {
    { "fast-1080p", 1920, 1080, 1, 0, 0, FALSE },
    { "fast-1080p-times-10", 1920, 1080, 1, 0, 0, FALSE },
    { "fast-4k", 3840, 2160, 1, 0, 0, FALSE },
    { "fast-1080p-4-levels", 1920, 1080, 4, 0, 0, FALSE },
    { "fast-1080p-cells", 1920, 1080, 1, 32, 0, FALSE },
    { "fast-1080p-strongest-oriented", 1920, 1080, 1, 0, 2000, TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    if (bench_wants (cases[i].name))
      run_case (&cases[i]);
}
