#include <gcv/depth_filter.h>

#include "bench/bench.h"
#include "support/testing.h"

#define WIDTH 1280
#define HEIGHT 720

typedef struct {
  GcvDepthFilter *filter;
  GcvPlane view, disparity, confidence, filtered_disparity, filtered_confidence;
} Frame;

static void
apply (gpointer data, GcvStream stream)
{
  const Frame *frame = data;

  assert_ok (gcv_depth_filter_apply (frame->filter, frame->view, frame->disparity,
      frame->confidence, frame->filtered_disparity, frame->filtered_confidence, stream, &error));
}

/* With every step on, and a view that stands still, so that each pixel has a past. */
void
bench_depth_filter (void)
{
  const gchar *const name = "depth-filter-720p";

  if (!bench_wants (name))
    return;

  const BenchSize size = bench_size (name, WIDTH, HEIGHT);
  const GcvSgmParams matching = GCV_SGM_PARAMS_INIT;
  const GcvDepthFilterParams params
      = { sizeof params, 20, TRUE, TRUE, 1, 50, { .focal_x = 740, .baseline = 0.54 } };
  g_autoptr (Image) left = bench_load_gray ("stereo/kitti/000010/left.png", "left", size);
  g_autoptr (Image) right = bench_load_gray ("stereo/kitti/000010/right.png", "right", size);
  g_autoptr (Image) disparity = image_new (WIDTH, HEIGHT, 2, 0),
                    filtered = image_new (WIDTH, HEIGHT, 2, 0),
                    confidence = image_new (WIDTH, HEIGHT, 1, 0),
                    filtered_confidence = image_new (WIDTH, HEIGHT, 1, 0);
  g_autoptr (GcvSgm) sgm = NULL;
  Frame frame = { NULL, image_plane (left, GCV_BACKEND_CUDA),
    image_plane (disparity, GCV_BACKEND_CUDA), image_plane (confidence, GCV_BACKEND_CUDA),
    image_plane (filtered, GCV_BACKEND_CUDA), image_plane (filtered_confidence, GCV_BACKEND_CUDA) };

  assert_ok (sgm = gcv_sgm_new (GCV_BACKEND_CUDA, WIDTH, HEIGHT, &matching, &error));
  assert_ok (gcv_sgm_match (sgm, frame.view, image_plane (right, GCV_BACKEND_CUDA), frame.disparity,
      frame.confidence, NULL, &error));
  bench_mark_memory ();
  assert_ok (
      frame.filter = gcv_depth_filter_new (GCV_BACKEND_CUDA, WIDTH, HEIGHT, &params, &error));
  bench_run (name, apply, &frame);
  gcv_depth_filter_free (frame.filter);
}
