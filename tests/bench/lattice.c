/* Each case runs from pictures to pictures, the lattices' construction included. */
#include <gcv/sgm.h>

#include "bench/bench.h"
#include "lattice/bilateral.h"
#include "lattice/crf.h"
#include "refiner/refiner.h"
#include "support/testing.h"

typedef struct {
  gpointer engine;
  GcvPicture picture, depth, target;
  GcvDisparityMap before, after;
  GcvCrfClassMap map;
  guint vertices;
} Frame;

static GcvPicture
on_device (Image *image, gint channels)
{
  GcvPicture picture;

  assert_ok (gcv_picture_wrap (&picture, image_plane (image, GCV_BACKEND_CUDA),
      image->width / channels, image->height, channels, &error));
  return picture;
}

static void
run (const gchar *name, void (*process) (gpointer data, GcvStream stream), Frame *frame)
{
  bench_run (name, process, frame);
  g_printerr ("  %u vertices\n", frame->vertices);
}

static void
filter (gpointer data, GcvStream stream)
{
  Frame *frame = data;

  assert_ok (gcv_bilateral_filter_picture (
      frame->engine, &frame->picture, &frame->picture, &frame->target, stream, &error));
  frame->vertices = gcv_bilateral_get_vertex_count (frame->engine);
}

static void
bench_bilateral (const gchar *name, gfloat sigma_space)
{
  if (!bench_wants (name))
    return;

  const BenchSize size = bench_size (name, 1920, 1080);
  GcvBilateralParams params = GCV_BILATERAL_PARAMS_INIT;
  g_autoptr (Image) photo = bench_load_rgba ("photos/castle.png", size);
  g_autoptr (Image) result = image_new (4 * size.width, size.height, 1, 0);
  Frame frame = { .picture = on_device (photo, 4), .target = on_device (result, 4) };

  params.channels = 4;
  params.sigma_space = sigma_space;
  bench_mark_memory ();
  assert_ok (frame.engine
      = gcv_bilateral_new (GCV_BACKEND_CUDA, size.width, size.height, &params, &error));
  run (name, filter, &frame);
  gcv_bilateral_free (frame.engine);
}

static void
upsample (gpointer data, GcvStream stream)
{
  Frame *frame = data;

  assert_ok (gcv_bilateral_filter_picture (
      frame->engine, &frame->depth, &frame->picture, &frame->target, stream, &error));
  frame->vertices = gcv_bilateral_get_vertex_count (frame->engine);
}

static void
bench_depth (const gchar *name)
{
  if (!bench_wants (name))
    return;

  const BenchSize size = bench_size (name, 1280, 720);
  GcvBilateralParams params = GCV_BILATERAL_PARAMS_INIT;
  g_autoptr (Image) photo = bench_load_rgba ("photos/castle.png", size);
  g_autoptr (Image) depth = image_new (size.width / 2, size.height / 2, 2, 0);
  g_autoptr (Image) result = image_new (size.width, size.height, 2, 0);
  Frame frame = { .picture = on_device (photo, 4) };

  for (gint y = 0; y < depth->height; y++)
    for (gint x = 0; x < depth->width; x++)
      image_set (depth, x, y, (x / 8 + y / 8) % 7 == 0 ? 0 : 1000 + 9 * y);
  params.channels = 1;
  params.guide_channels = 4;
  params.sigma_space = 8;
  params.zero_is_hole = TRUE;
  assert_ok (gcv_picture_wrap_full (&frame.depth, "depth", image_plane (depth, GCV_BACKEND_CUDA),
                 depth->width, depth->height, 1, 16, &error)
      && gcv_picture_wrap_full (&frame.target, "result", image_plane (result, GCV_BACKEND_CUDA),
          size.width, size.height, 1, 16, &error));
  bench_mark_memory ();
  assert_ok (frame.engine
      = gcv_bilateral_new (GCV_BACKEND_CUDA, size.width, size.height, &params, &error));
  run (name, upsample, &frame);
  gcv_bilateral_free (frame.engine);
}

static void
refine (gpointer data, GcvStream stream)
{
  Frame *frame = data;

  assert_ok (gcv_refiner_refine_picture (
      frame->engine, &frame->picture, &frame->before, &frame->after, stream, &error));
  frame->vertices = gcv_refiner_get_vertex_count (frame->engine);
}

static void
bench_disparity (const gchar *name, const gchar *scene, gint channels, GcvRefinement method)
{
  if (!bench_wants (name))
    return;

  const BenchSize size = bench_size (name, 1280, 720);
  const gint width = size.width, height = size.height;
  const GcvSgmParams matching = GCV_SGM_PARAMS_INIT;
  GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;
  g_autofree gchar *left_path = g_strconcat (scene, "/left.png", NULL);
  g_autofree gchar *right_path = g_strconcat (scene, "/right.png", NULL);
  g_autoptr (Image) colors = channels > 1 ? bench_load_rgba (left_path, size) : NULL;
  g_autoptr (Image) left = bench_load_gray (left_path, "left", size);
  g_autoptr (Image) right = bench_load_gray (right_path, "right", size);
  g_autoptr (Image) disparities = image_new (width, 2 * height, 2, 0);
  g_autoptr (Image) confidences = image_new (width, 2 * height, 1, 0);
  g_autoptr (GcvSgm) sgm = NULL;
  Frame frame = { .picture = on_device (colors ? colors : left, channels),
    .before = { image_plane (disparities, GCV_BACKEND_CUDA),
        image_plane (confidences, GCV_BACKEND_CUDA) } };

  params.guide_channels = channels;
  params.method = method;
  frame.after = frame.before;
  frame.after.disparity.data = GCV_ROW (void, frame.before.disparity, height);
  frame.after.confidence.data = GCV_ROW (void, frame.before.confidence, height);
  assert_ok (sgm = gcv_sgm_new (GCV_BACKEND_CUDA, width, height, &matching, &error));
  assert_ok (gcv_sgm_match (sgm, image_plane (left, GCV_BACKEND_CUDA),
      image_plane (right, GCV_BACKEND_CUDA), frame.before.disparity, frame.before.confidence, NULL,
      &error));

  bench_mark_memory ();
  assert_ok (frame.engine = gcv_refiner_new (GCV_BACKEND_CUDA, width, height, &params, &error));
  run (name, refine, &frame);
  gcv_refiner_free (frame.engine);
}

static void
infer (gpointer data, GcvStream stream)
{
  Frame *frame = data;

  assert_ok (frame->vertices = gcv_crf_refine (frame->engine, &frame->picture, &frame->map,
                 frame->target.channels[0].plane, stream, &error));
}

static void
bench_crf (const gchar *name, gint classes, gboolean is_mask)
{
  if (!bench_wants (name))
    return;

  const BenchSize size = bench_size (name, 640, 480);
  const gint width = size.width, height = size.height;
  GcvCrfParams params = GCV_CRF_PARAMS_INIT;
  g_autoptr (Image) photo = bench_load_rgba ("photos/castle.png", size);
  g_autoptr (Image) rough = image_new (width, height, 1, 0);
  g_autoptr (Image) labels = image_new (width, height, 1, 0);

  /* Bands of the green channel, so that no class is out of range. */
  for (gint i = 0; i < width * height; i++)
    image_set (rough, i % width, i / width,
        image_get (photo, 4 * (i % width) + 1, i / width) * (is_mask ? 256 : classes) / 256);
  Frame frame = { .picture = on_device (photo, 4),
    .target = on_device (labels, 1),
    .map = { on_device (rough, 1), 0.7F, NULL, is_mask } };

  params.classes = classes;
  if (is_mask)
    params.appearance_sigma_space = GCV_CRF_MASK_SIGMA_SPACE;
  bench_mark_memory ();
  assert_ok (frame.engine = gcv_crf_new (GCV_BACKEND_CUDA, width, height, &params, &error));
  run (name, infer, &frame);
  gcv_crf_free (frame.engine);
}

void
bench_lattice (void)
{
  const gchar *road = "stereo/kitti/000010", *motorcycle = "stereo/middlebury/motorcycle";

  bench_bilateral ("lattice-1080p", 16);
  bench_bilateral ("lattice-1080p-times-10", 16);
  bench_bilateral ("lattice-1080p-sigma4", 4);
  bench_disparity ("refine-720p", road, 1, GCV_REFINEMENT_PLANES);
  bench_disparity ("refine-720p-colour", motorcycle, 4, GCV_REFINEMENT_PLANES);
  bench_disparity ("refine-720p-times-10", road, 1, GCV_REFINEMENT_PLANES);
  bench_disparity ("lattice-disparity-720p", road, 1, GCV_REFINEMENT_LATTICE);
  bench_disparity ("lattice-disparity-720p-colour", motorcycle, 4, GCV_REFINEMENT_LATTICE);
  bench_disparity ("lattice-disparity-720p-times-10", road, 1, GCV_REFINEMENT_LATTICE);
  bench_depth ("lattice-depth-720p");
  bench_crf ("lattice-crf-480p-21-classes", 21, FALSE);
  bench_crf ("lattice-crf-480p-21-classes-times-10", 21, FALSE);
  bench_crf ("lattice-mask-480p", 2, TRUE);
}
