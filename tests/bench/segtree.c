/* From pixels to every level and one label map. */
#include <gcv/segtree.h>

#include "bench/bench.h"
#include "support/testing.h"

typedef enum { SCENE_PHOTO, SCENE_FLAT, SCENE_RAMP, SCENE_CHECKERBOARD } Scene;

typedef struct {
  const gchar *name;
  gint width, height;
  GcvSegtreeMetric metric;
  gboolean statistics;
  Scene scene;
  gfloat compactness;
  gboolean temporal;
  /* The picture jumps by this many pixels to and fro. */
  gint shake;
} Case;

typedef struct {
  GcvSegtree *tree;
  GcvPlane picture;
  GcvSegtreeResults results;
  /* In bytes, to the next picture. */
  gint step;
} Frame;

static void
segment (gpointer data, GcvStream stream)
{
  Frame *frame = data;

  assert_ok (gcv_segtree_segment (
      frame->tree, frame->picture, (GcvPlane){ 0 }, &frame->results, stream, &error));
  frame->picture.data = (guint8 *) frame->picture.data + frame->step;
  frame->step = -frame->step;
}

static Image *
draw (Scene scene, BenchSize size)
{
  Image *picture = bench_load_rgba ("photos/castle.png", size);

  for (gint y = 0; scene != SCENE_PHOTO && y < size.height; y++)
    for (gint i = 0; i < picture->width; i++) {
      const gint values[] = { [SCENE_FLAT] = 99,
        [SCENE_RAMP] = (i / 4 + y) * 255 / (size.width + size.height),
        [SCENE_CHECKERBOARD] = (i / 4 + y) % 2 * 255 };
      image_set (picture, i, y, values[scene]);
    }
  return picture;
}

static void
run_case (const Case *c)
{
  GcvSegtreeParams params = GCV_SEGTREE_PARAMS_INIT;
  const BenchSize size = bench_size (c->name, c->width, c->height);
  g_autoptr (Image) picture = draw (c->scene,
      (BenchSize){ size.width + c->shake, size.height, size.tile_width, size.tile_height });
  g_autoptr (Image) planes = image_new (4 * size.width, 3 * size.height, 1, 0);
  g_autoptr (Image) lists = image_new (
      (gint) (sizeof (GcvSegtreeSummary) + params.regions * sizeof (GcvRegion)), 1, 1, 0);
  const GcvPlane labels = image_plane (planes, GCV_BACKEND_CUDA);
  GcvSegtreeSummary *summary = image_plane (lists, GCV_BACKEND_CUDA).data;
  Frame frame = {
    .picture = image_plane (picture, GCV_BACKEND_CUDA),
    .results = { sizeof frame.results, summary, labels,
        { GCV_ROW (void, labels, size.height), labels.pitch },
        GCV_ROW (guint32, labels, 2 * size.height),
        c->statistics ? (GcvRegion *) (summary + 1) : NULL },
    .step = 4 * c->shake,
  };

  params.channels = 4;
  params.metric = c->metric;
  params.compactness = c->compactness;
  params.temporal = c->temporal;
  bench_mark_memory ();
  assert_ok (
      frame.tree = gcv_segtree_new (GCV_BACKEND_CUDA, size.width, size.height, &params, &error));
  bench_run (c->name, segment, &frame);
  gcv_segtree_free (frame.tree);
}

void
bench_segtree (void)
{
  const GcvSegtreeMetric edge = GCV_SEGTREE_METRIC_EDGE, region = GCV_SEGTREE_METRIC_REGION;
  const Case cases[] = {
    { "segtree-1080p", 1920, 1080, edge, FALSE, .scene = SCENE_PHOTO },
    { "segtree-1080p-flat", 1920, 1080, edge, FALSE, .scene = SCENE_FLAT },
    { "segtree-1080p-ramp", 1920, 1080, edge, FALSE, .scene = SCENE_RAMP },
    { "segtree-1080p-checkerboard", 1920, 1080, edge, FALSE, .scene = SCENE_CHECKERBOARD },
    { "segtree-1080p-defaults", 1920, 1080, region, TRUE, .scene = SCENE_PHOTO },
    { "segtree-1080p-defaults-flat", 1920, 1080, region, TRUE, .scene = SCENE_FLAT },
    { "segtree-1080p-defaults-ramp", 1920, 1080, region, TRUE, .scene = SCENE_RAMP },
    { "segtree-1080p-defaults-checkerboard", 1920, 1080, region, TRUE,
        .scene = SCENE_CHECKERBOARD },
    { "segtree-1080p-compact", 1920, 1080, region, TRUE, .compactness = 20 },
    { "segtree-1080p-compact-flat", 1920, 1080, region, TRUE, SCENE_FLAT, .compactness = 20 },
    { "segtree-1080p-temporal", 1920, 1080, region, TRUE, .temporal = TRUE },
    { "segtree-1080p-temporal-moving", 1920, 1080, region, TRUE, .temporal = TRUE, .shake = 3 },
    { "segtree-1080p-temporal-jumping", 1920, 1080, region, TRUE, .temporal = TRUE, .shake = 200 },
    { "segtree-1080p-temporal-compact", 1920, 1080, region, TRUE, .compactness = 20,
        .temporal = TRUE, .shake = 3 },
    { "segtree-1080p-times-10", 1920, 1080, edge, FALSE, .scene = SCENE_PHOTO },
    { "segtree-1080p-defaults-times-10", 1920, 1080, region, TRUE, .scene = SCENE_PHOTO },
    { "segtree-8192x1", 8192, 1, edge, FALSE, .scene = SCENE_RAMP },
    { "segtree-1x8192", 1, 8192, edge, FALSE, .scene = SCENE_RAMP },
    { "segtree-4k", 3840, 2160, edge, FALSE, .scene = SCENE_PHOTO },
    { "segtree-4k-defaults", 3840, 2160, region, TRUE, .scene = SCENE_PHOTO },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    if (bench_wants (cases[i].name))
      run_case (&cases[i]);
}
