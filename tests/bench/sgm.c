#include <gcv/sgm.h>

#include "bench/bench.h"
#include "support/testing.h"

typedef struct {
  gint width, height, disparities, paths;
  GcvSearch search;
} Case;

typedef struct {
  GcvSgm *sgm;
  GcvPlane left, right, disparity, confidence;
} Frame;

static void
match (gpointer data, GcvStream stream)
{
  const Frame *frame = data;

  assert_ok (gcv_sgm_match (
      frame->sgm, frame->left, frame->right, frame->disparity, frame->confidence, stream, &error));
}

/* Prints under @name, or else returns the time. */
static gdouble
run_case (const Case *c, gboolean defaults, const gchar *name)
{
  const BenchSize size = bench_size (name ? name : "", c->width, c->height);
  GcvSgmParams params = GCV_SGM_PARAMS_INIT;

  params.num_disparities = c->disparities;
  params.paths = c->paths;
  params.search = c->search;
  /* The stages that libSGM runs. */
  if (!defaults) {
    params.census = GCV_CENSUS_SYMMETRIC;
    params.p1 = 10;
    params.p2 = 120;
    params.p2_edge = 0;
    params.speckle_size = 0;
  }

  g_autoptr (Image) left = bench_load_gray ("stereo/kitti/000010/left.png", "left", size);
  g_autoptr (Image) right = bench_load_gray ("stereo/kitti/000010/right.png", "right", size);
  g_autoptr (Image) disparity = image_new (size.width, size.height, 2, 0);
  g_autoptr (Image) confidence = image_new (size.width, size.height, 1, 0);
  Frame frame = { NULL, image_plane (left, GCV_BACKEND_CUDA), image_plane (right, GCV_BACKEND_CUDA),
    image_plane (disparity, GCV_BACKEND_CUDA), image_plane (confidence, GCV_BACKEND_CUDA) };

  bench_mark_memory ();
  assert_ok (frame.sgm = gcv_sgm_new (GCV_BACKEND_CUDA, size.width, size.height, &params, &error));
  if (name)
    bench_run (name, match, &frame);

  const gdouble time = name ? 0 : bench_measure (match, &frame);
  gcv_sgm_free (frame.sgm);
  return time;
}

gdouble
bench_sgm_defaults (gint width, gint height)
{
  return run_case (&(Case){ width, height, 128, 4, GCV_SEARCH_FULL }, TRUE, NULL);
}

void
bench_sgm (void)
{
  static const Case cases[] = { { 640, 480, 64, 4, GCV_SEARCH_FULL },
    { 1024, 440, 128, 4, GCV_SEARCH_FULL }, { 1024, 440, 128, 8, GCV_SEARCH_FULL },
    { 1280, 720, 128, 4, GCV_SEARCH_FULL }, { 1920, 1080, 256, 4, GCV_SEARCH_FULL },
    { 1920, 1080, 256, 8, GCV_SEARCH_FULL }, { 3840, 2160, 256, 4, GCV_SEARCH_FULL } };
  const gchar *const tenfold = "sgm-1280x720-d128-p4-defaults-times-10";

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (cases); i++) {
    const Case *c = &cases[i / 2];
    g_autofree gchar *name = g_strdup_printf ("sgm-%dx%d-d%d-p%d%s", c->width, c->height,
        c->disparities, c->paths, i % 2 ? "-defaults" : "");

    if (bench_wants (name))
      run_case (c, i % 2 == 1, name);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    Case c = cases[i];
    g_autofree gchar *name
        = g_strdup_printf ("sgm-%dx%d-d%d-pyramid", c.width, c.height, c.disparities);

    c.search = GCV_SEARCH_PYRAMID;
    if (c.paths == 4 && bench_wants (name))
      run_case (&c, TRUE, name);
  }
  if (bench_wants (tenfold))
    run_case (&(Case){ 1280, 720, 128, 4, GCV_SEARCH_FULL }, TRUE, tenfold);
}
