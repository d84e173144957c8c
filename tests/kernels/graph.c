/* The segmentation tree of graphs, against Kruskal's algorithm and against that of pictures. */
#include <gcv/segtree.h>
#include <math.h>
#include <stdlib.h>

#include "kernels/suites.h"
#include "support/image.h"
#include "support/testing.h"

typedef struct {
  guint32 ends[2], weight;
} Edge;

/* Results in one block of memory. */
typedef struct {
  GcvSegtreeSummary summary;
  guint32 n_ignored, unused;
  /* The cut's labels, level 0's, and the parents. */
  guint32 arrays[];
} Results;

static GcvSegtreeResults
place_results (Image *memory, GcvBackend backend, gint width, gint nodes)
{
  Results *at = image_plane (memory, backend).data;
  const gsize pitch = width * sizeof (guint32);

  return (GcvSegtreeResults){ sizeof (GcvSegtreeResults), &at->summary, { at->arrays, pitch },
    { at->arrays + nodes, pitch }, at->arrays + 2 * nodes, NULL };
}

static Image *
new_results (gint nodes)
{
  return image_new_array (NULL,
      sizeof (Results) + sizeof (guint32) * gcv_round_up (nodes, 2) * (2 + g_bit_storage (nodes)));
}

static Image *
segment (GcvBackend backend, gint nodes, const GArray *edges, gboolean floats,
    const GcvSegtreeParams *params)
{
  g_autoptr (GcvSegtree) tree = NULL;
  g_autoptr (Image) lists = image_new_array (NULL, 3 * sizeof (guint32) * edges->len);
  Image *memory = new_results (nodes);
  guint32 *list = lists->host.data;

  for (guint i = 0; i < edges->len; i++) {
    memcpy (list + 2 * i, g_array_index (edges, Edge, i).ends, 2 * sizeof *list);
    list[2 * edges->len + i] = g_array_index (edges, Edge, i).weight;
  }
  list = image_plane (lists, backend).data;

  const GcvSegtreeResults results = place_results (memory, backend, nodes, nodes);
  const GcvGraph graph = { sizeof graph, edges->len, list, list + 2 * edges->len, floats,
    &((Results *) results.summary)->n_ignored };
  assert_ok (tree
      = gcv_segtree_new_for_graph (backend, nodes, (gint) edges->len + nodes % 3, params, &error));
  assert_ok (gcv_segtree_segment_graph (tree, &graph, &results, NULL, &error));
  image_fetch (memory);
  return memory;
}

static gint
by_weight (gconstpointer a, gconstpointer b)
{
  return (((const Edge *) a)->weight > ((const Edge *) b)->weight)
      - (((const Edge *) a)->weight < ((const Edge *) b)->weight);
}

static guint32
root_of (guint32 *links, guint32 node)
{
  while (links[node] != node)
    node = links[node] = links[links[node]];
  return node;
}

static void
assert_is_spanning_forest (
    const Results *results, guint nodes, GArray *edges, const GcvSegtreeParams *params)
{
  g_autofree guint32 *links = g_new (guint32, nodes);
  const GcvSegtreeSummary *summary = &results->summary;
  guint components = nodes, ignored = 0;
  guint64 weight = 0;

  for (guint node = 0; node < nodes; node++)
    links[node] = node;
  g_array_sort (edges, by_weight);
  for (guint i = 0; i < edges->len; i++) {
    const Edge edge = g_array_index (edges, Edge, i);

    if (edge.ends[1] >= nodes) {
      ignored++;
    } else if (root_of (links, edge.ends[0]) != root_of (links, edge.ends[1])) {
      const guint32 root = root_of (links, edge.ends[0]);

      links[root] = root_of (links, edge.ends[1]);
      weight += edge.weight;
      components--;
    }
  }
  g_assert_cmpuint (summary->tree_weight, ==, weight);
  g_assert_cmpuint (summary->level_regions[summary->n_levels - 1], ==, components);
  g_assert_cmpuint (results->n_ignored, ==, ignored);
  if (params->level < 0 && params->min_size == 0)
    g_assert_cmpuint (summary->n_regions, ==, CLAMP ((guint) params->regions, components, nodes));
}

static void
test_random (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (200); index++) {
    g_autoptr (GRand) random = case_random (index);
    g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));
    const gint nodes = index == 0
        ? 300000
        : PICK (random, 1, 2, between (random, 1, 50), between (random, 1, 4000));
    const guint32 weight_mask = PICK (random, 0, 3, 0xffff, -1);
    GcvSegtreeParams params = GCV_SEGTREE_PARAMS_INIT;

    params.level = PICK (random, -1, -1, between (random, 0, 4), 31);
    params.regions = between (random, 1, nodes + 1);
    params.min_size = PICK (random, 0, 0, between (random, 2, 30));
    for (gint count = nodes * (index == 0 ? 4 : PICK (random, 0, 1, 2, 16)) / 2; count > 0;
         count--) {
      const Edge edge = { { between (random, 0, nodes - 1), between (random, 0, nodes) },
        g_rand_int (random) & weight_mask };
      g_array_append_val (edges, edge);
    }

    g_autofree gchar *context = g_strdup_printf ("case %d", index);
    g_autoptr (Image) actual = segment (backend, nodes, edges, FALSE, &params);
    assert_is_spanning_forest (actual->host.data, nodes, edges, &params);

    /* The edges are now in another order, which must not matter. */
    g_autoptr (Image) expected = segment (GCV_BACKEND_REFERENCE, nodes, edges, FALSE, &params);
    assert_images_equal (actual, expected, context);
  }
}

static void
test_grid_equals_picture (GcvBackend backend)
{
  enum { WIDTH = 41, NODES = WIDTH * 23 };
  const GcvSegtreeParams params
      = { sizeof params, 1, GCV_SEGTREE_METRIC_EDGE, -1, 50, 0, 0, FALSE };
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));
  g_autoptr (Image) picture = image_new (WIDTH, NODES / WIDTH, 1, 0);
  g_autoptr (Image) expected = new_results (NODES);
  g_autoptr (GcvSegtree) tree = NULL;
  guint8 *gray = picture->host.data;

  for (gint node = 0; node < NODES; node++) {
    const gint others[]
        = { node % WIDTH > 0 ? node - 1 : node, node >= WIDTH ? node - WIDTH : node };

    gray[node] = between (random, 0, 40);
    for (gint i = 0; i < 2; i++) {
      const Edge edge = { { node, others[i] },
        3 * (gray[node] - gray[others[i]]) * (gray[node] - gray[others[i]]) };
      g_array_append_val (edges, edge);
    }
  }

  const GcvSegtreeResults results = place_results (expected, GCV_BACKEND_REFERENCE, WIDTH, NODES);
  assert_ok (tree = gcv_segtree_new (GCV_BACKEND_REFERENCE, WIDTH, NODES / WIDTH, &params, &error));
  assert_ok (gcv_segtree_segment (tree, picture->host, (GcvPlane){ 0 }, &results, NULL, &error));
  g_assert_false (gcv_segtree_segment_graph (
      tree, &(GcvGraph){ .struct_size = sizeof (GcvGraph) }, &results, NULL, NULL));
  ((Results *) expected->host.data)->n_ignored = 0;

  g_autoptr (Image) actual = segment (backend, NODES, edges, FALSE, &params);
  assert_images_equal (actual, expected, "grid");
}

static void
test_float_weights (GcvBackend backend)
{
  static const gfloat chain[] = { -2, -3.5F, NAN, 1e-40F, INFINITY, -0.0F };
  static const guint32 labels[][7]
      = { { 0, 1, 1, 2, 3, 4, 5 }, { 0, 0, 0, 1, 2, 3, 4 }, { 0, 0, 0, 1, 2, 3, 3 },
          { 0, 0, 0, 1, 1, 2, 2 }, { 0, 0, 0, 1, 1, 1, 1 }, { 0, 0, 0, 1, 1, 1, 1 } };
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));

  for (guint32 i = 0; i < G_N_ELEMENTS (chain); i++) {
    Edge edge = { { i, i + 1 }, 0 };

    memcpy (&edge.weight, &chain[i], sizeof edge.weight);
    g_array_append_val (edges, edge);
  }
  for (gint i = 0; i < 6; i++) {
    const GcvSegtreeParams params
        = { sizeof params, 1, GCV_SEGTREE_METRIC_EDGE, -1, 6 - i, 0, 0, FALSE };
    g_autoptr (Image) memory = segment (backend, 7, edges, TRUE, &params);
    const Results *results = memory->host.data;

    g_assert_cmpmem (results->arrays, sizeof *labels, labels[i], sizeof *labels);
    g_assert_cmpuint (results->n_ignored, ==, 1);
  }
}

void
add_graph_tests (void)
{
  add_for_backends ("/graph/random", test_random);
  add_for_backends ("/graph/grid-equals-picture", test_grid_equals_picture);
  add_for_backends ("/graph/float-weights", test_float_weights);
}
