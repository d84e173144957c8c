#include <gcv/fast.h>

#include "bench/bench.h"
#include "common/device.h"
#include "support/testing.h"

typedef struct {
  const gchar *name;
  gint width, height;
  /* Zero leaves the default. */
  gint levels, cell_size, max_per_cell, max_corners;
  gdouble scale_factor;
  gboolean orientation, nonmax_levels;
  /* With threshold 0 and no suppression. */
  gboolean dense;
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

/* The largest frame is tiled, since enlarging the photo so far would leave few corners. */
static BenchSize
size_of (const Case *c)
{
  return c->width == GCV_MAX_SIZE ? (BenchSize){ c->width, c->height, c->width / 4, c->height / 8 }
                                  : bench_size (c->name, c->width, c->height);
}

static void
run_case (const Case *c)
{
  g_autoptr (Image) gray = bench_load_gray ("photos/castle-gray.png", "left", size_of (c));
  Frame frame = { .gray = image_plane (gray, GCV_BACKEND_CUDA) };
  GcvFastParams params = GCV_FAST_PARAMS_INIT;

  if (c->levels > 0)
    params.levels = c->levels;
  if (c->max_per_cell > 0)
    params.max_per_cell = c->max_per_cell;
  if (c->scale_factor > 0)
    params.scale_factor = c->scale_factor;
  if (c->dense) {
    params.threshold = 0;
    params.nonmax = FALSE;
  }
  params.cell_size = c->cell_size;
  params.max_corners = c->max_corners;
  params.orientation = c->orientation;
  params.nonmax_levels = c->nonmax_levels;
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
    { "fast-1080p", .width = 1920, .height = 1080 },
    { "fast-1080p-times-10", .width = 1920, .height = 1080 },
    { "fast-4k", .width = 3840, .height = 2160 },
    { "fast-1080p-4-levels", 1920, 1080, .levels = 4 },
    { "fast-1080p-4-levels-nonmax", 1920, 1080, .levels = 4, .nonmax_levels = TRUE },
    { "fast-1080p-cells", 1920, 1080, .cell_size = 32 },
    { "fast-1080p-strongest-oriented", 1920, 1080, .max_corners = 2000, .orientation = TRUE },
    { "fast-8k-defaults", .width = 8192, .height = 8192 },
    { "fast-8k-cell-1", 8192, 8192, .cell_size = 1 },
    { "fast-8k-cell-16", 8192, 8192, .cell_size = 16 },
    { "fast-8k-cell-8192", 8192, 8192, .cell_size = 8192 },
    { "fast-8k-oriented", 8192, 8192, .orientation = TRUE },
    { "fast-8k-dense-strongest", 8192, 8192, .max_corners = 2000, .dense = TRUE },
    { "fast-8k-dense-cell-15", 8192, 8192, .cell_size = 15, .max_per_cell = 4, .dense = TRUE },
    { "fast-8k-dense-cell-8192", 8192, 8192, .cell_size = 8192, .max_per_cell = 500000,
        .dense = TRUE },
    { "fast-8k-16-levels-cell-1", 8192, 8192, .levels = 16, .cell_size = 1 },
    { "fast-8k-16-levels-cell-16", 8192, 8192, .levels = 16, .cell_size = 16 },
    { "fast-8k-fine-levels", 8192, 8192, .levels = 16, .scale_factor = 1.01, .max_corners = 2000 },
    { "fast-8k-fine-levels-cell-1", 8192, 8192, .levels = 16, .scale_factor = 1.01, .cell_size = 1,
        .max_corners = 2000 },
    { "fast-8k-fine-levels-cell-8192", 8192, 8192, .levels = 16, .scale_factor = 1.01,
        .cell_size = 8192 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    if (bench_wants (cases[i].name))
      run_case (&cases[i]);
}
