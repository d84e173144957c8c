/* An application that is compiled against a release's frozen headers, and runs with today's
 * library. It calls every function of 0.1.0. */
#include <gcv/compare.h>
#include <gcv/crf.h>
#include <gcv/elements.h>
#include <gcv/lattice.h>
#include <gcv/metas.h>
#include <gcv/sgm_stages.h>
#include <math.h>
#if GCV_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#include "support/rig.h"

#define WIDTH 64
#define HEIGHT 32
#define PIXELS (WIDTH * HEIGHT)
#define DISPARITIES 16
#define SHIFT 5
#define PLANE(rows) ((GcvPlane){ (rows), sizeof (rows)[0] })

/* A test keeps its arrays in one struct. This returns that struct in the backend's memory. */
static gpointer
upload (GcvBackend backend, gpointer host, gsize size)
{
  gpointer data = host;

#if GCV_HAVE_CUDA
  if (backend == GCV_BACKEND_CUDA) {
    g_assert_cmpint (cudaMalloc (&data, size), ==, cudaSuccess);
    g_assert_cmpint (cudaMemcpy (data, host, size, cudaMemcpyDefault), ==, cudaSuccess);
    g_assert_cmpint (cudaDeviceSynchronize (), ==, cudaSuccess);
  }
#endif
  return data;
}

/* Waits for the results, and frees what upload() has allocated. */
static void
download (gpointer host, gpointer data, gsize size)
{
#if GCV_HAVE_CUDA
  if (data != host) {
    g_assert_cmpint (cudaDeviceSynchronize (), ==, cudaSuccess);
    g_assert_cmpint (cudaMemcpy (host, data, size, cudaMemcpyDefault), ==, cudaSuccess);
    g_assert_cmpint (cudaFree (data), ==, cudaSuccess);
  }
#endif
}

typedef struct {
  guint64 words[2][PIXELS];
  guint8 costs[PIXELS * DISPARITIES];
  guint16 sums[PIXELS * DISPARITIES], paths[PIXELS * DISPARITIES];
  gfloat ratios[HEIGHT][WIDTH];
  gint16 disparity[2][HEIGHT][WIDTH];
  guint8 confidence[2][HEIGHT][WIDTH], views[2][HEIGHT][WIDTH];
} Stereo;

static void
run_stages (GcvSgmStages *stages, Stereo *data)
{
  static const gint steps[][2] = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } };
  const GcvPlane left = PLANE (data->views[0]);

  for (gint i = 0; i < 2; i++)
    assert_ok (
        gcv_sgm_stages_census (stages, PLANE (data->views[i]), data->words[i], NULL, &error));
  assert_ok (
      gcv_sgm_stages_costs (stages, data->words[0], data->words[1], data->costs, NULL, &error));
  for (gint i = 0; i < 4; i++)
    assert_ok (gcv_sgm_stages_path (
        stages, data->costs, left, steps[i][0], steps[i][1], i > 0, data->paths, NULL, &error));
  assert_ok (gcv_sgm_stages_sum (stages, data->costs, left, data->sums, NULL, &error));
  assert_ok (gcv_sgm_stages_winner (
      stages, data->sums, PLANE (data->disparity[1]), PLANE (data->confidence[1]), NULL, &error));
  assert_ok (gcv_sgm_stages_winner_float (stages, data->sums, PLANE (data->ratios), NULL, &error));
}

static void
test_sgm (GcvBackend backend)
{
  g_autofree Stereo *host = g_new0 (Stereo, 1);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GcvSgm) sgm = NULL;
  g_autoptr (GcvSgmStages) stages = NULL;
  GcvSgmParams params = GCV_SGM_PARAMS_INIT;

  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = 0; x < WIDTH; x++)
      host->views[0][y][(x + SHIFT) % WIDTH] = host->views[1][y][x] = g_rand_int (random);
  params.num_disparities = DISPARITIES;
  params.subpixel = FALSE;

  Stereo *data = upload (backend, host, sizeof *host);
  assert_ok (sgm = gcv_sgm_new (backend, WIDTH, HEIGHT, &params, &error));
  assert_ok (gcv_sgm_match (sgm, PLANE (data->views[0]), PLANE (data->views[1]),
      PLANE (data->disparity[0]), PLANE (data->confidence[0]), NULL, &error));
  assert_ok (stages = gcv_sgm_stages_new (backend, WIDTH, HEIGHT, &params, &error));
  run_stages (stages, data);
  download (host, data, sizeof *host);

  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = DISPARITIES; x < WIDTH - 4; x++) {
      g_assert_cmpint (host->disparity[0][y][x], ==, SHIFT * GCV_DISPARITY_SCALE);
      g_assert_cmpint (host->confidence[0][y][x], >, 1);
      g_assert_cmpfloat (host->ratios[y][x], ==, (gfloat) SHIFT / DISPARITIES);
      g_assert_cmpint (host->costs[(y * WIDTH + x) * DISPARITIES + SHIFT], ==, 0);
    }
  g_assert_cmpint (host->disparity[0][HEIGHT / 2][0], ==, GCV_DISPARITY_HOLE);
  g_assert_cmpmem (host->paths, sizeof host->paths, host->sums, sizeof host->sums);
  g_assert_cmpmem (host->disparity[0], 2 * PIXELS, host->disparity[1], 2 * PIXELS);
  g_assert_cmpmem (host->confidence[0], PIXELS, host->confidence[1], PIXELS);
}

static void
test_fast (GcvBackend backend)
{
  struct {
    _Alignas(8) GcvKeypoint keypoints[2];
    gfloat angles[2];
    GcvKeypointCounts counts;
    guint8 gray[HEIGHT][WIDTH];
  } host = { 0 }, *data;
  g_autoptr (GcvFast) fast = NULL;
  GcvFastParams params = GCV_FAST_PARAMS_INIT;

  /* Three dots. The weakest lies straight under the first, and only turns it. */
  host.gray[15][16] = 200;
  host.gray[16][46] = 100;
  host.gray[23][16] = 50;
  params.max_corners = 2;
  params.orientation = TRUE;

  data = upload (backend, &host, sizeof host);
  assert_ok (fast = gcv_fast_new (backend, WIDTH, HEIGHT, &params, &error));
  g_assert_cmpuint (gcv_fast_get_capacity (fast), ==, 2);
  assert_ok (gcv_fast_detect (
      fast, PLANE (data->gray), data->keypoints, data->angles, &data->counts, NULL, &error));
  download (&host, data, sizeof host);

  const GcvKeypoint expected[] = { { 16, 15, 199, 0 }, { 46, 16, 99, 0 } };
  g_assert_cmpuint (host.counts.listed, ==, 2);
  g_assert_cmpuint (host.counts.found, ==, 3);
  g_assert_cmpmem (host.keypoints, sizeof host.keypoints, expected, sizeof expected);
  g_assert_cmpfloat_with_epsilon (host.angles[0], 90, 1e-3);
}

static void
test_lattice (GcvBackend backend)
{
  /* Two pairs of points, far apart. Each point has a value and a one. */
  struct {
    gdouble features[4][2], values[4][2], filtered[4][2], twice[4][2];
  } host = { .features = { { 0.3, 0.1 }, { 0.3, 0.1 }, { 50, 20.2 }, { 50, 20.2 } },
    .values = { { 1, 1 }, { 3, 1 }, { 10, 1 }, { 30, 1 } } },
    *data;
  g_autoptr (GcvLattice) lattice = NULL;
  GcvLatticeParams params = GCV_LATTICE_PARAMS_INIT;

  params.n_features = 2;
  params.use_double = TRUE;

  data = upload (backend, &host, sizeof host);
  assert_ok (lattice = gcv_lattice_new (backend, 4, &params, &error));
  assert_ok (gcv_lattice_build (lattice, data->features, NULL, &error));
  g_assert_cmpuint (gcv_lattice_get_vertex_count (lattice), ==, 6);
  assert_ok (gcv_lattice_filter (
      lattice, data->values, data->filtered, 2, GCV_LATTICE_REVERSE, NULL, &error));
  for (gint i = 0; i < 2; i++)
    assert_ok (gcv_lattice_filter (lattice, data->values, data->twice, 2,
        GCV_LATTICE_REVERSE | GCV_LATTICE_ADD, NULL, &error));
  download (&host, data, sizeof host);

  for (gint i = 0; i < 4; i++) {
    g_assert_cmpfloat_with_epsilon (
        host.filtered[i][0] / host.filtered[i][1], i < 2 ? 2 : 20, 1e-8);
    g_assert_cmpfloat_with_epsilon (host.twice[i][0], 2 * host.filtered[i][0], 1e-8);
  }
}

static void
test_crf (GcvBackend backend)
{
  struct {
    gfloat scores[HEIGHT][WIDTH][2], probabilities[HEIGHT][WIDTH][2];
    guint8 guide[HEIGHT][WIDTH], labels[HEIGHT][WIDTH];
  } host = { 0 }, *data;
  g_autoptr (GcvCrf) crf = NULL;
  GcvCrfParams params = GCV_CRF_PARAMS_INIT;

  /* The halves are of two classes, and every seventh score is wrong. */
  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = 0; x < WIDTH; x++) {
      host.guide[y][x] = x < WIDTH / 2 ? 40 : 200;
      host.scores[y][x][(x >= WIDTH / 2) != ((x + y) % 7 == 0)] = 1;
    }
  params.guide_channels = 1;

  data = upload (backend, &host, sizeof host);
  assert_ok (crf = gcv_crf_new (backend, WIDTH, HEIGHT, &params, &error));
  assert_ok (gcv_crf_infer (crf, PLANE (data->guide), (gfloat *) data->scores,
      (gfloat *) data->probabilities, PLANE (data->labels), NULL, &error));
  download (&host, data, sizeof host);

  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = 0; x < WIDTH; x++) {
      g_assert_cmpint (host.labels[y][x], ==, x >= WIDTH / 2);
      g_assert_cmpfloat_with_epsilon (host.probabilities[y][x][x >= WIDTH / 2], 1, 0.01);
    }
}

static void
test_segtree (GcvBackend backend)
{
  struct {
    GcvSegtreeSummary summary;
    GcvRegion regions[2];
    guint32 labels[HEIGHT][WIDTH], base_labels[HEIGHT][WIDTH], parents[PIXELS];
    gint16 disparity[HEIGHT][WIDTH];
    guint8 picture[HEIGHT][WIDTH][3];
  } host = { 0 }, *data;
  g_autoptr (GcvSegtree) tree = NULL;
  GcvSegtreeParams params = GCV_SEGTREE_PARAMS_INIT;

  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = 16; x < WIDTH; x++) {
      for (gint i = 0; i < 3; i++)
        host.picture[y][x][i] = 10 * (i + 1);
      host.disparity[y][x] = 3 * GCV_DISPARITY_SCALE;
    }
  params.metric = GCV_SEGTREE_METRIC_EDGE;
  params.regions = 2;

  data = upload (backend, &host, sizeof host);
  const GcvSegtreeResults results = { .struct_size = sizeof results,
    .summary = &data->summary,
    .labels = PLANE (data->labels),
    .base_labels = PLANE (data->base_labels),
    .parents = data->parents,
    .regions = data->regions };
  assert_ok (tree = gcv_segtree_new (backend, WIDTH, HEIGHT, &params, &error));
  g_assert_cmpuint (gcv_segtree_get_capacity (tree), ==, 2);
  assert_ok (gcv_segtree_segment (
      tree, PLANE (data->picture), PLANE (data->disparity), &results, NULL, &error));
  download (&host, data, sizeof host);

  const GcvRegion expected
      = { 48 * HEIGHT, 16, 0, 48, HEIGHT, 39.5F, 15.5F, 3, 10, 20, .blue = 30 };
  g_assert_cmpuint (host.summary.tree_weight, ==, 10 * 10 + 20 * 20 + 30 * 30);
  g_assert_cmpuint (host.summary.n_regions, ==, 2);
  g_assert_cmpuint (host.summary.n_levels, ==, 2);
  g_assert_cmpuint (host.summary.level_regions[0], ==, 2);
  g_assert_cmpuint (host.labels[9][15], ==, 0);
  g_assert_cmpuint (host.labels[9][16], ==, 1);
  g_assert_cmpmem (host.base_labels, sizeof host.base_labels, host.labels, sizeof host.labels);
  g_assert_cmpmem (
      &host.regions[1], offsetof (GcvRegion, reserved), &expected, offsetof (GcvRegion, reserved));
}

static void
test_graph (GcvBackend backend)
{
  /* A chain of four nodes with a heavy middle, and an edge to a node that does not exist. */
  struct {
    GcvSegtreeSummary summary;
    guint32 ends[8], weights[4], labels[1][4], ignored;
  } host = { .ends = { 0, 1, 1, 2, 2, 3, 3, 9 }, .weights = { 1, 50, 2, 0 } }, *data;
  g_autoptr (GcvSegtree) tree = NULL;
  GcvSegtreeParams params = GCV_SEGTREE_PARAMS_INIT;

  params.regions = 2;

  data = upload (backend, &host, sizeof host);
  const GcvGraph graph = { .struct_size = sizeof graph,
    .n_edges = 4,
    .ends = data->ends,
    .weights = data->weights,
    .n_ignored = &data->ignored };
  const GcvSegtreeResults results = {
    .struct_size = sizeof results, .summary = &data->summary, .labels = PLANE (data->labels)
  };
  assert_ok (tree = gcv_segtree_new_for_graph (backend, 4, 4, &params, &error));
  assert_ok (gcv_segtree_segment_graph (tree, &graph, &results, NULL, &error));
  download (&host, data, sizeof host);

  const guint32 expected[] = { 0, 0, 1, 1 };
  g_assert_cmpmem (host.labels, sizeof host.labels, expected, sizeof expected);
  g_assert_cmpuint (host.summary.tree_weight, ==, 53);
  g_assert_cmpuint (host.ignored, ==, 1);
}

static void
test_compare (GcvBackend backend)
{
  struct {
    GcvComparison result;
    gint16 first[4], second[4];
  } host = { .first = { 7, 8, -9, 1 }, .second = { 7, 8, 9, 0 } }, *data;
  g_autoptr (GcvCompare) compare = NULL;
  GcvCompareParams params = GCV_COMPARE_PARAMS_INIT;

  params.type = GCV_NUMBER_INT16;

  data = upload (backend, &host, sizeof host);
  assert_ok (compare = gcv_compare_new (backend, &params, &error));
  assert_ok (
      gcv_compare_ranges (compare, data->first, 4, data->second, 4, &data->result, NULL, &error));
  download (&host, data, sizeof host);

  g_assert_cmpint (host.result.order, ==, -1);
  g_assert_cmpuint (host.result.position, ==, 2);
}

static void
test_error (void)
{
  g_autoptr (GError) error = NULL;
  GcvSgmParams params = GCV_SGM_PARAMS_INIT;

  params.paths = 3;
  g_assert_null (gcv_sgm_new (GCV_BACKEND_CPU, WIDTH, HEIGHT, &params, &error));
  g_assert_error (error, GCV_ERROR, GCV_ERROR_SETTINGS);
}

/* The scene of the metas: a view's size, and the second frame's time. */
#define VIEW_WIDTH 160
#define VIEW_HEIGHT 96
#define VIEW_PIXELS (VIEW_WIDTH * VIEW_HEIGHT)
#define SECOND_PTS (40 * GST_MSECOND)

#define assert_meta(buffer, kind, meta, api_name) \
  G_STMT_START \
  { \
    gint width = 0, height = 0; \
    g_assert_nonnull (meta); \
    g_assert_true ((gconstpointer) gst_buffer_get_meta (buffer, gcv_##kind##_meta_api_get_type ()) \
        == (meta)); \
    g_assert_cmpstr (g_type_name (gcv_##kind##_meta_api_get_type ()), ==, api_name); \
    gcv_##kind##_meta_get_size (meta, &width, &height); \
    g_assert_cmpint (width, ==, VIEW_WIDTH); \
    g_assert_cmpint (height, ==, VIEW_HEIGHT); \
  } \
  G_STMT_END

static gpointer
read_plane (GstMemory *plane, gsize size)
{
  GstMapInfo map;

  g_assert_true (gst_memory_map (plane, &map, GST_MAP_READ));
  g_assert_cmpuint (map.size, ==, size);

  gpointer copy = g_memdup2 (map.data, size);
  gst_memory_unmap (plane, &map);
  return copy;
}

static void
check_camera (const GcvCamera *camera)
{
  const GcvCamera expected = { 200, 200, 79.5, 47.5, 0.125, 1 };
  gdouble x = 0, y = 0, z = 0;

  g_assert_cmpmem (camera, sizeof *camera, &expected, sizeof expected);
  g_assert_cmpfloat_with_epsilon (gcv_camera_get_distance (camera, 4), 5, 1e-12);
  g_assert_true (isnan (gcv_camera_get_distance (NULL, 4)));
  g_assert_true (gcv_camera_get_position (camera, 119.5, 27.5, 4, &x, &y, &z));
  g_assert_cmpfloat_with_epsilon (x, 1, 1e-12);
  g_assert_cmpfloat_with_epsilon (y, -0.5, 1e-12);
  g_assert_cmpfloat_with_epsilon (z, 5, 1e-12);
}

/* Returns the disparities. */
static gint16 *
check_disparity_meta (GstBuffer *buffer, GcvBackend backend)
{
  const GcvDisparityMeta *meta = gcv_buffer_get_disparity_meta (buffer);
  GstClockTime left = 0, right = 0;
  gint least = 0, count = 0;

  assert_meta (buffer, disparity, meta, "GcvDisparityMetaAPI");
  gcv_disparity_meta_get_range (meta, &least, &count);
  g_assert_cmpint (least, ==, -2);
  g_assert_cmpint (count, ==, 66);
  gcv_disparity_meta_get_timestamps (meta, &left, &right);
  g_assert_cmpuint (left, ==, SECOND_PTS);
  g_assert_cmpuint (right, ==, SECOND_PTS);
  check_camera (gcv_disparity_meta_get_camera (meta));

  GstMemory *plane = gcv_disparity_meta_get_disparity (meta);
  gint16 *disparity = read_plane (plane, VIEW_PIXELS * sizeof (gint16));
  g_autofree guint8 *confidence
      = read_plane (gcv_disparity_meta_get_confidence (meta), VIEW_PIXELS);

  /* The refiner has left no holes. */
  for (gint i = 0; i < VIEW_PIXELS; i++) {
    g_assert_cmpint (disparity[i], >=, least * GCV_DISPARITY_SCALE);
    g_assert_cmpint (disparity[i], <, (least + count) * GCV_DISPARITY_SCALE);
    g_assert_cmpint (confidence[i], >, 0);
  }
  g_assert_cmpint (gcv_memory_get_cuda_context (plane) != NULL, ==,
      GCV_HAVE_GST_CUDA && backend == GCV_BACKEND_CUDA);
  if (backend == GCV_BACKEND_CUDA) {
    GstMapInfo map;

    g_assert_true (gst_memory_map (plane, &map, GST_MAP_READ | GCV_MAP_DEVICE));
    gst_memory_unmap (plane, &map);
  }
  return disparity;
}

static void
check_keypoint_meta (GstBuffer *buffer, const gint16 *disparity)
{
  const GcvKeypointMeta *meta = gcv_buffer_get_keypoint_meta (buffer);
  const guint count = 10;

  assert_meta (buffer, keypoint, meta, "GcvKeypointMetaAPI");
  g_assert_cmpuint (gcv_keypoint_meta_get_count (meta), ==, count);
  g_assert_cmpuint (gcv_keypoint_meta_get_found (meta), >, count);

  g_autofree GcvKeypoint *points
      = read_plane (gcv_keypoint_meta_get_keypoints (meta), count * sizeof *points);
  g_autofree gfloat *angles
      = read_plane (gcv_keypoint_meta_get_angles (meta), count * sizeof *angles);
  g_autofree gint16 *sampled
      = read_plane (gcv_keypoint_meta_get_disparities (meta), count * sizeof *sampled);

  for (guint i = 0; i < count; i++) {
    g_assert_cmpint (points[i].strength, >=, 20);
    g_assert_cmpint (sampled[i], ==, disparity[points[i].y * VIEW_WIDTH + points[i].x]);
    g_assert_true (angles[i] >= 0 && angles[i] < 360);
  }
}

static void
check_levels (const GcvRegionMeta *meta)
{
  const guint levels = gcv_region_meta_get_n_levels (meta);
  g_autoptr (GstMemory) parent_plane = gcv_region_meta_ref_parents (meta, 0);
  g_autoptr (GstMemory) lower_plane = gcv_region_meta_ref_level_labels (meta, 0);
  g_autoptr (GstMemory) upper_plane = gcv_region_meta_ref_level_labels (meta, 1);
  g_autofree guint32 *parents
      = read_plane (parent_plane, gcv_region_meta_get_level_count (meta, 0) * sizeof *parents);
  g_autofree guint32 *lower = read_plane (lower_plane, VIEW_PIXELS * sizeof *lower);
  g_autofree guint32 *upper = read_plane (upper_plane, VIEW_PIXELS * sizeof *upper);

  for (gint i = 0; i < VIEW_PIXELS; i++)
    g_assert_cmpuint (parents[lower[i]], ==, upper[i]);
  g_assert_cmpuint (gcv_region_meta_get_level_count (meta, levels - 1), ==, 1);
  g_assert_cmpuint (gcv_region_meta_get_level_count (meta, levels), ==, 0);
  g_assert_null (gcv_region_meta_ref_parents (meta, levels - 1));
}

static void
check_region_meta (GstBuffer *buffer, const gint16 *disparity)
{
  const GcvRegionMeta *meta = gcv_buffer_get_region_meta (buffer);
  const guint count = 6;

  assert_meta (buffer, region, meta, "GcvRegionMetaAPI");
  g_assert_cmpuint (gcv_region_meta_get_count (meta), ==, count);

  g_autofree GcvRegion *regions
      = read_plane (gcv_region_meta_get_regions (meta), count * sizeof *regions);
  g_autofree guint32 *labels
      = read_plane (gcv_region_meta_get_labels (meta), VIEW_PIXELS * sizeof *labels);

  for (guint label = 0; label < count; label++) {
    gdouble area = 0, sum = 0;

    for (gint i = 0; i < VIEW_PIXELS; i++)
      if (labels[i] == label) {
        area++;
        sum += disparity[i];
      }
    g_assert_cmpfloat (regions[label].area, ==, area);
    g_assert_cmpfloat_with_epsilon (
        regions[label].disparity, sum / area / GCV_DISPARITY_SCALE, 1e-4);
  }
  check_levels (meta);
}

static void
test_metas (GcvBackend backend)
{
  const gchar *name = backend == GCV_BACKEND_CUDA ? "cuda" : "cpu";
  g_autoptr (Rig) rig = rig_new (
      "stereotestsrc num-buffers=1 ! video/x-raw,width=320,height=96 ! imagefreeze num-buffers=2 ! "
      "video/x-raw,framerate=25/1 ! cudasgm backend=%s layout=side-by-side output=view "
      "min-disparity=-2 num-disparities=66 focal-length=200 baseline=0.125 disparity-offset=1 ! "
      "cudapermuto backend=%s mode=disparity output=view ! "
      "cudafast backend=%s output=view threshold=20 max-corners=10 orientation=true ! "
      "cudasegtree backend=%s output=view regions=6 ! "
      "cudaframecompare backend=%s !" SINK ("out"),
      name, name, name, name, name);
  g_autoptr (GstSample) first = rig_pull (rig, "out");
  g_autoptr (GstSample) second = rig_pull (rig, "out");
  GstBuffer *buffer = gst_sample_get_buffer (second);
  g_autofree gint16 *disparity = check_disparity_meta (buffer, backend);
  const GcvLatticeMeta *lattice = gcv_buffer_get_lattice_meta (buffer);
  const GcvCompareMeta *compare = gcv_buffer_get_compare_meta (buffer);

  check_keypoint_meta (buffer, disparity);
  check_region_meta (buffer, disparity);

  assert_meta (buffer, lattice, lattice, "GcvLatticeMetaAPI");
  g_assert_cmpint (gcv_lattice_meta_get_mode (lattice), ==, GCV_LATTICE_MODE_DISPARITY);
  g_assert_cmpuint (gcv_lattice_meta_get_vertex_count (lattice), >, 0);

  assert_meta (buffer, compare, compare, "GcvCompareMetaAPI");
  g_assert_cmpint (
      gcv_compare_meta_get_order (gcv_buffer_get_compare_meta (gst_sample_get_buffer (first))), ==,
      1);
  g_assert_cmpint (gcv_compare_meta_get_order (compare), ==, 0);
  g_assert_cmpuint (gcv_compare_meta_get_position (compare), ==, VIEW_PIXELS);
  g_assert_cmpuint (gcv_compare_meta_get_repeats (compare), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gst_init (&argc, &argv);
  gcv_register_metas ();
  g_assert_true (gcv_register_elements (NULL));
  add_for_backends ("/compat/" RELEASE "/sgm", test_sgm);
  add_for_backends ("/compat/" RELEASE "/fast", test_fast);
  add_for_backends ("/compat/" RELEASE "/lattice", test_lattice);
  add_for_backends ("/compat/" RELEASE "/crf", test_crf);
  add_for_backends ("/compat/" RELEASE "/segtree", test_segtree);
  add_for_backends ("/compat/" RELEASE "/graph", test_graph);
  add_for_backends ("/compat/" RELEASE "/compare", test_compare);
  add_for_backends ("/compat/" RELEASE "/metas", test_metas);
  g_test_add_func ("/compat/" RELEASE "/error", test_error);
  return rig_run_tests ();
}
