/* A reconfigured engine equals a new one, allocates only where it says so, and survives a refusal.
 */
#include <gcv/bilateral.h>
#include <gcv/crf.h>
#include <gcv/fast.h>
#include <gcv/lattice.h>
#include <gcv/refiner.h>
#include <gcv/segtree.h>
#include <gcv/sgm_stages.h>

#include "compare/history.h"
#include "conformance/allocations.h"
#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

/* No setting makes a frame larger than this, or has more than 8 values or 32 disparities a pixel.
 */
#define SIDE 48
#define PIXELS ((gsize) SIDE * SIDE)

typedef struct {
  gint width, height;
  union {
    GcvSgmParams sgm;
    GcvFastParams fast;
    GcvSegtreeParams segtree;
    GcvLatticeParams lattice;
    GcvCrfParams crf;
    GcvBilateralParams bilateral;
    GcvRefinerParams refiner;
  } params;
} Settings;

/* The same inputs for every engine, and the memory of its results. */
typedef struct {
  GcvPlane picture, other_picture, disparity;
  const gfloat *reals;
  const guint32 *nodes;
  GcvPlane outputs[2];
  guint8 *array;
} Frame;

typedef enum { IN_PLACE, ALLOCATES, REFUSED } Outcome;

typedef struct {
  const gchar *name;
  gsize offset;
  gdouble value;
  enum { INTEGER, FLOAT, DOUBLE } type;
  Outcome outcome;
} Change;

#define TYPE_OF(field) \
  _Generic((Settings){ 0 }.field, gfloat : FLOAT, gdouble : DOUBLE, default : INTEGER)
#define CHANGE(field, value, outcome) \
  { \
#field, offsetof(Settings, field), value, TYPE_OF(field), outcome \
  }
#define SIZE_CHANGES \
  CHANGE (width, SIDE, ALLOCATES), CHANGE (height, 21, ALLOCATES), CHANGE (width, -1, REFUSED)

typedef struct {
  gpointer (*create) (GcvBackend backend, const Settings *settings, GError **error);
  gboolean (*configure) (gpointer engine, const Settings *settings, GError **error);
  void (*destroy) (gpointer engine);
  gboolean (*run) (gpointer engine, const Settings *settings, const Frame *frame, GError **error);
} EngineType;

/* Needs run_NAME(). The arguments that follow are the size, from `s`. */
#define DEFINE_ENGINE_TYPE(name, engine, variant, member, ...) \
  static gpointer create_##name (GcvBackend backend, const Settings *s, GError **error) \
  { \
    return gcv_##engine##_new##variant (backend, __VA_ARGS__, &s->params.member, error); \
  } \
  static gboolean configure_##name (gpointer self, const Settings *s, GError **error) \
  { \
    return gcv_##engine##_configure##variant (self, __VA_ARGS__, &s->params.member, error); \
  } \
  static const EngineType name##_type \
      = { create_##name, configure_##name, (GDestroyNotify) gcv_##engine##_free, run_##name }

static Image *
new_picture (GRand *random)
{
  Image *picture = image_new (4 * SIDE + 8, SIDE, 1, 0);

  for (gint y = 0; y < picture->height; y++)
    for (gint x = 0; x < picture->width; x++)
      image_set (picture, x, y, 60 * ((x / 9 + y / 7) % 4) + between (random, 0, 70));
  return picture;
}

/* Returns all the memory that the engine may write. */
static GBytes *
run (const EngineType *type, gpointer engine, GcvBackend backend, const Settings *settings)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (Image) picture = new_picture (random);
  g_autoptr (Image) other = new_picture (random);
  g_autoptr (Image) disparity = image_new (SIDE, SIDE, 2, 0);
  g_autoptr (Image) reals = image_new_array (NULL, 8 * PIXELS * sizeof (gfloat));
  g_autoptr (Image) nodes = image_new_array (NULL, 8 * PIXELS * sizeof (guint32));
  g_autoptr (Image) results = image_new_array (NULL, 128 * PIXELS);

  for (gint i = 0; i < SIDE * SIDE; i++)
    image_set (disparity, i % SIDE, i / SIDE,
        i < SIDE || i % 5 == 0 ? GCV_DISPARITY_HOLE : i % SIDE / 11 * 80 + between (random, 0, 30));
  for (gsize i = 0; i < 8 * PIXELS; i++) {
    ((gfloat *) reals->host.data)[i] = (gfloat) g_rand_double_range (random, -2, 2);
    ((guint32 *) nodes->host.data)[i] = between (random, 0, SIDE - 1);
  }

  guint8 *memory = image_plane (results, backend).data;
  const Frame frame = { image_plane (picture, backend), image_plane (other, backend),
    image_plane (disparity, backend), image_plane (reals, backend).data,
    image_plane (nodes, backend).data, { { memory, 4 * SIDE }, { memory + 4 * PIXELS, 4 * SIDE } },
    memory + 8 * PIXELS };
  assert_ok (type->run (engine, settings, &frame, &error));
  image_fetch (results);
  return g_bytes_new (results->host.data, results->width);
}

static GBytes *
run_new_engine (const EngineType *type, GcvBackend backend, const Settings *settings)
{
  gpointer engine = NULL;

  assert_ok (engine = type->create (backend, settings, &error));

  GBytes *results = run (type, engine, backend, settings);
  type->destroy (engine);
  return results;
}

static void
assert_gives (const EngineType *type, gpointer engine, GcvBackend backend, const Settings *settings,
    GBytes *expected)
{
  g_autoptr (GBytes) actual = run (type, engine, backend, settings);

  g_assert_true (g_bytes_equal (actual, expected));
}

static Settings
changed (Settings settings, const Change *change)
{
  gpointer field = (guint8 *) &settings + change->offset;

  if (change->type == INTEGER)
    *(gint *) field = (gint) change->value;
  else if (change->type == FLOAT)
    *(gfloat *) field = (gfloat) change->value;
  else
    *(gdouble *) field = change->value;
  return settings;
}

/* Fails each allocation of the change in turn, until there is none left to fail. Returns how many
 * there were. */
static gint
configure_despite_failures (const EngineType *type, gpointer engine, GcvBackend backend,
    const Settings *from, const Settings *to, GBytes *before)
{
  for (gint successes = 0;; successes++) {
    g_autoptr (GError) error = NULL;

    allocations_fail_after (successes, FALSE);

    const gboolean done = type->configure (engine, to, &error);
    g_assert_cmpint (done, ==, allocations_recover () == NONE_FAILED);
    if (done)
      return successes;
    g_assert_error (error, GCV_ERROR, GCV_ERROR_NO_MEMORY);
    assert_gives (type, engine, backend, from, before);
  }
}

static gboolean sums_floats (const EngineType *type, const Settings *settings);

static void
check_changes (const EngineType *type, GcvBackend backend, const Settings *initial,
    const Change *changes, gsize count)
{
  g_autoptr (GBytes) before = run_new_engine (type, backend, initial);

  if (backend == GCV_BACKEND_CPU && !sums_floats (type, initial)) {
    g_autoptr (GBytes) reference = run_new_engine (type, GCV_BACKEND_REFERENCE, initial);

    g_assert_true (g_bytes_equal (before, reference));
  }
  for (const Change *change = changes; change < changes + count; change++) {
    const Settings next = changed (*initial, change);
    gpointer engine = NULL;

    g_test_message ("%s = %g", change->name, change->value);
    assert_ok (engine = type->create (backend, initial, &error));
    assert_gives (type, engine, backend, initial, before);
    if (change->outcome == REFUSED) {
      assert_fails (type->configure (engine, &next, &error), GCV_ERROR_SETTINGS, "must be");
    } else {
      g_autoptr (GBytes) after = run_new_engine (type, backend, &next);
      const gint allocations
          = configure_despite_failures (type, engine, backend, initial, &next, before);

      /* Or ignoring the change would pass. */
      g_assert_false (g_bytes_equal (after, before));
      g_assert_cmpint (allocations > 0, ==, change->outcome == ALLOCATES);
      assert_gives (type, engine, backend, &next, after);
      g_assert_cmpint (
          configure_despite_failures (type, engine, backend, &next, &next, after), ==, 0);
      assert_ok (type->configure (engine, initial, &error));
    }
    assert_gives (type, engine, backend, initial, before);
    type->destroy (engine);
  }
}

/* The right view is the left one moved by a few pixels. */
static GcvPlane
right_view (const Frame *frame)
{
  return (GcvPlane){ (guint8 *) frame->picture.data + 6, frame->picture.pitch };
}

static gboolean
run_sgm (gpointer engine, const Settings *settings, const Frame *frame, GError **error)
{
  return gcv_sgm_match (engine, frame->picture, right_view (frame), frame->outputs[0],
      frame->outputs[1], NULL, error);
}

DEFINE_ENGINE_TYPE (sgm, sgm, , sgm, s->width, s->height);

static gboolean
run_stages (gpointer engine, const Settings *settings, const Frame *frame, GError **error)
{
  guint64 *left = (guint64 *) frame->array, *right = left + PIXELS;
  guint8 *costs = (guint8 *) (right + PIXELS);
  guint16 *sums = (guint16 *) (costs + 32 * PIXELS);

  return gcv_sgm_stages_census (engine, frame->picture, left, NULL, error)
      && gcv_sgm_stages_census (engine, right_view (frame), right, NULL, error)
      && gcv_sgm_stages_costs (engine, left, right, costs, NULL, error)
      && gcv_sgm_stages_sum (engine, costs, frame->picture, sums, NULL, error)
      && gcv_sgm_stages_winner (engine, sums, frame->outputs[0], frame->outputs[1], NULL, error);
}

DEFINE_ENGINE_TYPE (stages, sgm_stages, , sgm, s->width, s->height);

static void
check_sgm_changes (const EngineType *type, GcvBackend backend, Outcome of_fused_layout)
{
  Settings initial = { 40, 30, { .sgm = GCV_SGM_PARAMS_INIT } };
  const Change changes[] = {
    SIZE_CHANGES,
    CHANGE (params.sgm.num_disparities, 32, ALLOCATES),
    CHANGE (params.sgm.min_disparity, -3, of_fused_layout),
    CHANGE (params.sgm.census, GCV_CENSUS_FULL, of_fused_layout),
    CHANGE (params.sgm.paths, 8, of_fused_layout),
    CHANGE (params.sgm.bit_depth, 16, IN_PLACE),
    CHANGE (params.sgm.p1, 5, IN_PLACE),
    CHANGE (params.sgm.p2, 60, IN_PLACE),
    CHANGE (params.sgm.p2_edge, 0, IN_PLACE),
    CHANGE (params.sgm.uniqueness, 80, IN_PLACE),
    CHANGE (params.sgm.lr_check, FALSE, IN_PLACE),
    CHANGE (params.sgm.subpixel, FALSE, IN_PLACE),
    CHANGE (params.sgm.median, FALSE, IN_PLACE),
    CHANGE (params.sgm.speckle_size, 2000, IN_PLACE),
    CHANGE (params.sgm.speckle_range, 0, IN_PLACE),
    CHANGE (params.sgm.p1, 256, REFUSED),
  };

  initial.params.sgm.num_disparities = 16;
  check_changes (type, backend, &initial, changes, G_N_ELEMENTS (changes));
}

static void
test_sgm (GcvBackend backend)
{
  check_sgm_changes (&sgm_type, backend, ALLOCATES);
}

static void
test_stages (GcvBackend backend)
{
  check_sgm_changes (&stages_type, backend, IN_PLACE);
}

static gboolean
run_fast (gpointer engine, const Settings *settings, const Frame *frame, GError **error)
{
  g_assert_cmpuint (gcv_fast_get_capacity (engine), <=, 4 * PIXELS);
  return gcv_fast_detect (engine, frame->picture, (GcvKeypoint *) frame->array,
      (gfloat *) (frame->array + 64 * PIXELS), frame->outputs[0].data, NULL, error);
}

DEFINE_ENGINE_TYPE (fast, fast, , fast, s->width, s->height);

static void
test_fast (GcvBackend backend)
{
  Settings initial = { 40, 30, { .fast = GCV_FAST_PARAMS_INIT } };
  const Change changes[] = {
    SIZE_CHANGES,
    CHANGE (params.fast.bit_depth, 16, ALLOCATES),
    CHANGE (params.fast.levels, 1, ALLOCATES),
    CHANGE (params.fast.scale_factor, 1.2, ALLOCATES),
    CHANGE (params.fast.nonmax, FALSE, ALLOCATES),
    CHANGE (params.fast.nonmax_levels, TRUE, ALLOCATES),
    CHANGE (params.fast.cell_size, 8, ALLOCATES),
    CHANGE (params.fast.max_per_cell, 0, ALLOCATES),
    CHANGE (params.fast.max_per_cell, 1, IN_PLACE),
    CHANGE (params.fast.threshold, 45, IN_PLACE),
    CHANGE (params.fast.arc_length, 12, IN_PLACE),
    CHANGE (params.fast.max_corners, 5, IN_PLACE),
    CHANGE (params.fast.orientation, TRUE, IN_PLACE),
    CHANGE (params.fast.threshold, 256, REFUSED),
  };

  initial.params.fast.levels = 2;
  initial.params.fast.cell_size = 16;
  initial.params.fast.max_per_cell = 3;
  check_changes (&fast_type, backend, &initial, changes, G_N_ELEMENTS (changes));
}

static GcvSegtreeResults
segtree_results (const Frame *frame)
{
  return (GcvSegtreeResults){ sizeof (GcvSegtreeResults), (GcvSegtreeSummary *) frame->array,
    frame->outputs[0], frame->outputs[1], NULL, NULL };
}

static gboolean
run_segtree (gpointer engine, const Settings *settings, const Frame *frame, GError **error)
{
  GcvSegtreeResults results = segtree_results (frame);

  results.regions = (GcvRegion *) (frame->array + PIXELS);
  return gcv_segtree_segment (engine, frame->picture, frame->disparity, &results, NULL, error);
}

DEFINE_ENGINE_TYPE (segtree, segtree, , segtree, s->width, s->height);

static void
test_segtree (GcvBackend backend)
{
  Settings initial = { 40, 30, { .segtree = GCV_SEGTREE_PARAMS_INIT } };
  const Change changes[] = {
    SIZE_CHANGES,
    CHANGE (params.segtree.metric, GCV_SEGTREE_METRIC_EDGE, ALLOCATES),
    CHANGE (params.segtree.min_size, 9, ALLOCATES),
    CHANGE (params.segtree.compactness, 10, ALLOCATES),
    CHANGE (params.segtree.compactness, 101, REFUSED),
    CHANGE (params.segtree.regions, 500, ALLOCATES),
    CHANGE (params.segtree.regions, 7, IN_PLACE),
    CHANGE (params.segtree.level, 0, ALLOCATES),
    CHANGE (params.segtree.level, 2, IN_PLACE),
    CHANGE (params.segtree.channels, 1, IN_PLACE),
    CHANGE (params.segtree.regions, 0, REFUSED),
  };
  const Change min_size = CHANGE (params.segtree.min_size, 30, IN_PLACE);
  const Change compactness = CHANGE (params.segtree.compactness, 40, IN_PLACE);

  check_changes (&segtree_type, backend, &initial, changes, G_N_ELEMENTS (changes));
  initial.params.segtree.min_size = 4;
  check_changes (&segtree_type, backend, &initial, &min_size, 1);
  initial.params.segtree.compactness = 2;
  check_changes (&segtree_type, backend, &initial, &compactness, 1);
}

/* The width counts nodes, and the height edges. */
static gboolean
run_graph (gpointer engine, const Settings *settings, const Frame *frame, GError **error)
{
  const GcvSegtreeResults results = segtree_results (frame);
  const GcvGraph graph = { sizeof graph, settings->height, frame->nodes, frame->reals, TRUE, NULL };

  return gcv_segtree_segment_graph (engine, &graph, &results, NULL, error);
}

DEFINE_ENGINE_TYPE (graph, segtree, _for_graph, segtree, s->width, s->height);

static void
test_graph (GcvBackend backend)
{
  const Settings initial = { 40, 200, { .segtree = GCV_SEGTREE_PARAMS_INIT } };
  const Change changes[] = { SIZE_CHANGES, CHANGE (params.segtree.regions, 5, IN_PLACE) };

  check_changes (&graph_type, backend, &initial, changes, G_N_ELEMENTS (changes));
}

static gboolean
run_lattice (gpointer engine, const Settings *settings, const Frame *frame, GError **error)
{
  return gcv_lattice_build (engine, frame->reals, NULL, error)
      && gcv_lattice_filter (engine, frame->reals, frame->array, 3, 0, NULL, error);
}

DEFINE_ENGINE_TYPE (lattice, lattice, , lattice, s->width * s->height);

static void
test_lattice (GcvBackend backend)
{
  const Settings initial = { 40, 30, { .lattice = GCV_LATTICE_PARAMS_INIT } };
  const Change changes[] = {
    SIZE_CHANGES,
    CHANGE (params.lattice.n_features, 2, ALLOCATES),
    CHANGE (params.lattice.use_double, TRUE, ALLOCATES),
    CHANGE (params.lattice.batch_channels, 0, REFUSED),
  };

  check_changes (&lattice_type, backend, &initial, changes, G_N_ELEMENTS (changes));
}

static gboolean
run_crf (gpointer engine, const Settings *settings, const Frame *frame, GError **error)
{
  return gcv_crf_infer (engine, frame->picture, frame->reals, (gfloat *) frame->array,
      frame->outputs[0], NULL, error);
}

DEFINE_ENGINE_TYPE (crf, crf, , crf, s->width, s->height);

static void
test_crf (GcvBackend backend)
{
  const Settings initial = { 40, 30, { .crf = GCV_CRF_PARAMS_INIT } };
  const Change changes[] = {
    SIZE_CHANGES,
    CHANGE (params.crf.classes, 5, ALLOCATES),
    CHANGE (params.crf.guide_channels, 1, ALLOCATES),
    CHANGE (params.crf.guide_channels, 4, IN_PLACE),
    CHANGE (params.crf.iterations, 2, IN_PLACE),
    CHANGE (params.crf.planar, TRUE, IN_PLACE),
    CHANGE (params.crf.smoothness_sigma, 1, IN_PLACE),
    CHANGE (params.crf.smoothness_weight, 1, IN_PLACE),
    CHANGE (params.crf.appearance_sigma_space, 9, IN_PLACE),
    CHANGE (params.crf.appearance_sigma_color, 0.2, IN_PLACE),
    CHANGE (params.crf.appearance_weight, 2, IN_PLACE),
    CHANGE (params.crf.smoothness_sigma, 0, REFUSED),
  };

  check_changes (&crf_type, backend, &initial, changes, G_N_ELEMENTS (changes));
}

static gboolean
run_bilateral (gpointer engine, const Settings *settings, const Frame *frame, GError **error)
{
  return gcv_bilateral_filter (
      engine, frame->picture, frame->other_picture, frame->outputs[0], NULL, error);
}

DEFINE_ENGINE_TYPE (bilateral, bilateral, , bilateral, s->width, s->height);

static void
test_bilateral (GcvBackend backend)
{
  Settings initial = { 40, 30, { .bilateral = GCV_BILATERAL_PARAMS_INIT } };
  const Change changes[] = {
    SIZE_CHANGES,
    CHANGE (params.bilateral.channels, 3, ALLOCATES),
    CHANGE (params.bilateral.guide_channels, 3, ALLOCATES),
    CHANGE (params.bilateral.guide_channels, 0, IN_PLACE),
    CHANGE (params.bilateral.bit_depth, 16, IN_PLACE),
    CHANGE (params.bilateral.guide_bit_depth, 16, IN_PLACE),
    CHANGE (params.bilateral.input_width, 20, IN_PLACE),
    CHANGE (params.bilateral.input_height, 10, IN_PLACE),
    CHANGE (params.bilateral.sigma_space, 2, IN_PLACE),
    CHANGE (params.bilateral.sigma_color, 0.02, IN_PLACE),
    CHANGE (params.bilateral.sigma_color, 0, REFUSED),
  };

  initial.params.bilateral.channels = initial.params.bilateral.guide_channels = 1;
  check_changes (&bilateral_type, backend, &initial, changes, G_N_ELEMENTS (changes));
}

static gboolean
run_refiner (gpointer engine, const Settings *settings, const Frame *frame, GError **error)
{
  return gcv_refiner_refine (engine, frame->picture, frame->disparity, frame->other_picture,
      frame->outputs[0], frame->outputs[1], NULL, error);
}

DEFINE_ENGINE_TYPE (refiner, refiner, , refiner, s->width, s->height);

/* The lattice's own tests compare these with the reference, to a tolerance. */
static gboolean
sums_floats (const EngineType *type, const Settings *settings)
{
  return type == &lattice_type || type == &crf_type || type == &bilateral_type
      || (type == &refiner_type && settings->params.refiner.method == GCV_REFINEMENT_LATTICE);
}

static void
test_refiner_planes (GcvBackend backend)
{
  const Settings initial = { 40, 30, { .refiner = GCV_REFINER_PARAMS_INIT } };
  const Change changes[] = {
    SIZE_CHANGES,
    CHANGE (params.refiner.method, GCV_REFINEMENT_LATTICE, ALLOCATES),
    CHANGE (params.refiner.guide_channels, 3, IN_PLACE),
    CHANGE (params.refiner.guide_bit_depth, 16, IN_PLACE),
    CHANGE (params.refiner.min_disparity, 6, IN_PLACE),
    CHANGE (params.refiner.max_disparity, 9, IN_PLACE),
    CHANGE (params.refiner.max_fill, 0, IN_PLACE),
    CHANGE (params.refiner.max_disparity, 2048, REFUSED),
  };

  check_changes (&refiner_type, backend, &initial, changes, G_N_ELEMENTS (changes));
}

static void
test_refiner_lattice (GcvBackend backend)
{
  Settings initial = { 40, 30, { .refiner = GCV_REFINER_PARAMS_INIT } };
  const Change changes[] = {
    SIZE_CHANGES,
    CHANGE (params.refiner.guide_channels, 3, ALLOCATES),
    CHANGE (params.refiner.guide_bit_depth, 16, IN_PLACE),
    CHANGE (params.refiner.min_disparity, -20, IN_PLACE),
    CHANGE (params.refiner.sigma_space, 8, IN_PLACE),
    CHANGE (params.refiner.sigma_color, 0.3, IN_PLACE),
    CHANGE (params.refiner.min_disparity, 2048, REFUSED),
    CHANGE (params.refiner.max_fill, 0, REFUSED),
  };

  initial.params.refiner.method = GCV_REFINEMENT_LATTICE;
  check_changes (&refiner_type, backend, &initial, changes, G_N_ELEMENTS (changes));
}

/* Whether the history holds a flat picture of this width, which it does afterwards. */
static gboolean
remembers (GcvHistory *history, GcvBackend backend, gint width)
{
  g_autoptr (Image) image = image_new (width, 3, 1, 0);
  g_autoptr (Image) result = image_new_array (NULL, sizeof (GcvComparison));
  GcvPicture picture;

  assert_ok (gcv_picture_wrap (&picture, image_plane (image, backend), width, 3, 1, &error)
      && gcv_history_add (history, &picture, image_plane (result, backend).data, NULL, &error));
  image_fetch (result);
  return ((const GcvComparison *) result->host.data)->order == 0;
}

static void
test_history (GcvBackend backend)
{
  const GcvHistoryParams narrow = { sizeof narrow, 0, 15, 1, { 0 }, { 5 } },
                         wide = { sizeof wide, 0, 21, 1, { 0 }, { 7 } };
  g_autoptr (GcvHistory) history = NULL;

  assert_ok (history = gcv_history_new (backend, 5, 3, &narrow, &error));
  g_assert_false (remembers (history, backend, 5));
  g_assert_true (remembers (history, backend, 5));

  allocations_fail_after (0, FALSE);
  gcv_history_reset (history);
  assert_ok (gcv_history_configure (history, 5, 3, &narrow, &error));
  g_assert_cmpint (allocations_recover (), ==, NONE_FAILED);
  g_assert_false (remembers (history, backend, 5));

  assert_ok (gcv_history_configure (history, 5, 3, &narrow, &error));
  allocations_fail_after (0, FALSE);
  assert_fails (
      gcv_history_configure (history, 7, 3, &wide, &error), GCV_ERROR_NO_MEMORY, "Out of");
  allocations_recover ();
  g_assert_true (remembers (history, backend, 5));

  assert_ok (gcv_history_configure (history, 7, 3, &wide, &error));
  g_assert_false (remembers (history, backend, 7));
  g_assert_true (remembers (history, backend, 7));
}

void
add_configure_tests (void)
{
  add_for_backends ("/configure/sgm", test_sgm);
  add_for_backends ("/configure/stages", test_stages);
  add_for_backends ("/configure/fast", test_fast);
  add_for_backends ("/configure/segtree", test_segtree);
  add_for_backends ("/configure/graph", test_graph);
  add_for_backends ("/configure/lattice", test_lattice);
  add_for_backends ("/configure/crf", test_crf);
  add_for_backends ("/configure/bilateral", test_bilateral);
  add_for_backends ("/configure/refiner-planes", test_refiner_planes);
  add_for_backends ("/configure/refiner-lattice", test_refiner_lattice);
  add_for_backends ("/configure/history", test_history);
}
