#include "segtree/segtree.h"

#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "segtree/cpu.h"
#include "segtree/reference.h"
#include "segtree/workspace.h"

G_STATIC_ASSERT (sizeof (GcvRegion) == 32);

typedef struct {
  /* Runs once, before lay_out. May be NULL. */
  gboolean (*plan) (GcvSegtree *tree, GError **error);
  void (*lay_out) (GcvSegtree *tree, GcvArena *arena);
  gboolean (*segment) (
      GcvSegtree *tree, const GcvSegtreeFrame *frame, GcvStream stream, GError **error);
} Functions;

struct _GcvSegtree {
  const Functions *functions;
  GcvArena arena;
  /* Holds the config for all backends. */
  GcvSegtreeWorkspace work;
  GcvSegtreeReference reference;
  GcvSegtreeCpu cpu;
  /* The config's capacity when the arena was laid out. */
  gint reserved_regions;
};

static void
reference_lay_out (GcvSegtree *tree, GcvArena *arena)
{
  gcv_segtree_reference_layout (&tree->reference, &tree->work.config, arena);
}

static gboolean
reference_segment (GcvSegtree *tree, const GcvSegtreeFrame *frame, GcvStream stream, GError **error)
{
  gcv_segtree_reference_segment (&tree->reference, &tree->work.config, frame);
  return TRUE;
}

static const Functions reference_functions = { NULL, reference_lay_out, reference_segment };

static void
cpu_lay_out (GcvSegtree *tree, GcvArena *arena)
{
  gcv_segtree_cpu_layout (&tree->cpu, &tree->work.config, arena);
}

static gboolean
cpu_segment (GcvSegtree *tree, const GcvSegtreeFrame *frame, GcvStream stream, GError **error)
{
  gcv_segtree_cpu_segment (&tree->cpu, &tree->work.config, frame);
  return TRUE;
}

static const Functions cpu_functions = { NULL, cpu_lay_out, cpu_segment };

#if GCV_HAVE_CUDA
static gboolean
cuda_plan (GcvSegtree *tree, GError **error)
{
  const GcvSegtreeConfig *config = &tree->work.config;
  const gint resident = gcv_segtree_resident_blocks (error);
  const gint items = MAX (config->width * config->height, config->max_edges / 2);

  tree->work.blocks = MIN (resident, gcv_div_up (items, 2 * GCV_SEGTREE_THREADS));
  return resident > 0;
}

static void
cuda_lay_out (GcvSegtree *tree, GcvArena *arena)
{
  gcv_segtree_workspace_layout (&tree->work, arena);
}

static gboolean
cuda_segment (GcvSegtree *tree, const GcvSegtreeFrame *frame, GcvStream stream, GError **error)
{
  return gcv_segtree_launch (&tree->work, frame, stream, error);
}

static const Functions cuda_functions = { cuda_plan, cuda_lay_out, cuda_segment };
#endif

static gboolean
read_params (GcvSegtreeParams *params, const GcvSegtreeParams *callers, GError **error)
{
  *params = (GcvSegtreeParams) GCV_SEGTREE_PARAMS_INIT;
  return gcv_read_params (params, callers, error)
      && gcv_check_channels ("channels", params->channels, error)
      && gcv_check_range ("metric", (gint) params->metric, 0, GCV_SEGTREE_METRIC_EDGE, error)
      && gcv_check_range ("level", params->level, -1, GCV_SEGTREE_MAX_LEVELS - 1, error)
      && gcv_check_range ("regions", params->regions, 1, G_MAXINT, error)
      && gcv_check_range ("min-size", params->min_size, 0, G_MAXINT, error)
      && gcv_check_real ("compactness", params->compactness, 0, 100, error);
}

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvSegtree *tree = owner;

  tree->work.config.tables = GCV_ARENA_NEW (arena, GcvLabTables, 1);
  tree->functions->lay_out (tree, arena);
}

/* Made on the host for all backends, so that they agree to the bit. */
static gboolean
fill_tables (const GcvSegtree *tree, GError **error)
{
  g_autofree GcvLabTables *tables = g_new (GcvLabTables, 1);

  for (gint i = 0; i < 256; i++) {
    const gdouble coded = i / 255.0;
    tables->linear[i] = lround (GCV_LAB_LINEAR_ONE
        * (coded <= 0.04045 ? coded / 12.92 : pow ((coded + 0.055) / 1.055, 2.4)));
  }
  for (gint i = 0; i <= GCV_LAB_LINEAR_ONE; i++) {
    const gdouble light = (gdouble) i / GCV_LAB_LINEAR_ONE;
    tables->root[i] = lround (GCV_LAB_ROOT_ONE
        * (light > 216 / 24389.0 ? cbrt (light) : (light * 24389 / 27 + 16) / 116));
  }

  return gcv_arena_write (&tree->arena, tree->work.config.tables, tables, sizeof *tables, error);
}

static gboolean
describe_picture (GcvSegtreeConfig *config, gint width, gint height, const GcvSegtreeParams *params,
    GError **error)
{
  *config = (GcvSegtreeConfig){ .width = width, .height = height };
  if (!gcv_check_size (width, height, error) || !read_params (&config->params, params, error))
    return FALSE;
  config->capacity = config->params.level < 0 ? MIN (config->params.regions, width * height)
                                              : MAX (width * height / 2 >> config->params.level, 1);
  return TRUE;
}

static gboolean
describe_graph (GcvSegtreeConfig *config, gint n_nodes, gint max_edges,
    const GcvSegtreeParams *params, GError **error)
{
  *config = (GcvSegtreeConfig){
    .width = n_nodes, .height = 1, .is_graph = TRUE, .max_edges = max_edges
  };
  if (!gcv_check_range ("n_nodes", n_nodes, 1, GCV_MAX_SIZE * GCV_MAX_SIZE, error)
      || !gcv_check_range ("max_edges", max_edges, 0, 1 << 30, error)
      || !read_params (&config->params, params, error))
    return FALSE;
  if (gcv_reshapes (&config->params))
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "compactness and temporal need a picture, so they must be 0 for a graph");
  config->params.metric = GCV_SEGTREE_METRIC_EDGE;
  return TRUE;
}

static GcvSegtree *
new_tree (GcvBackend backend, const GcvSegtreeConfig *config, GError **error)
{
  if (!gcv_check_engine (backend, 1, 1, error))
    return NULL;

  g_autoptr (GcvSegtree) tree = g_new0 (GcvSegtree, 1);

  tree->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  tree->work.config = *config;
  tree->reserved_regions = config->capacity;
  if ((tree->functions->plan && !tree->functions->plan (tree, error))
      || !gcv_arena_init (&tree->arena, backend, lay_out, tree, error)
      || !fill_tables (tree, error))
    return NULL;
  return g_steal_pointer (&tree);
}

GcvSegtree *
gcv_segtree_new (
    GcvBackend backend, gint width, gint height, const GcvSegtreeParams *params, GError **error)
{
  GcvSegtreeConfig config;

  return describe_picture (&config, width, height, params, error)
      ? new_tree (backend, &config, error)
      : NULL;
}

GcvSegtree *
gcv_segtree_new_for_graph (GcvBackend backend, gint n_nodes, gint max_edges,
    const GcvSegtreeParams *params, GError **error)
{
  GcvSegtreeConfig config;

  return describe_graph (&config, n_nodes, max_edges, params, error)
      ? new_tree (backend, &config, error)
      : NULL;
}

GCV_DEFINE_REPLACE_ENGINE (GcvSegtree, gcv_segtree_free)

static gboolean
has_memory_for (const GcvSegtree *tree, const GcvSegtreeConfig *next)
{
  const GcvSegtreeConfig *now = &tree->work.config;

  return next->width == now->width && next->height == now->height && next->is_graph == now->is_graph
      && next->max_edges == now->max_edges && next->params.metric == now->params.metric
      && (next->params.min_size > 1) == (now->params.min_size > 1)
      && (next->params.compactness > 0) == (now->params.compactness > 0)
      && next->params.temporal == now->params.temporal && next->capacity <= tree->reserved_regions;
}

static void
set_has_history (GcvSegtree *tree, gboolean has_history)
{
  tree->work.reshape.has_history = tree->reference.reshape.has_history
      = tree->cpu.reshape.has_history = has_history;
}

static gboolean
asks_for_same_cut (const GcvSegtreeParams *a, const GcvSegtreeParams *b)
{
  return a->level == b->level && a->regions == b->regions && a->min_size == b->min_size
      && a->compactness == b->compactness;
}

static gboolean
configure (GcvSegtree *tree, const GcvSegtreeConfig *config, GError **error)
{
  if (!has_memory_for (tree, config))
    return replace_engine (tree, new_tree (tree->arena.backend, config, error));
  if (!asks_for_same_cut (&tree->work.config.params, &config->params))
    gcv_segtree_reset (tree);
  tree->work.config.params = config->params;
  tree->work.config.capacity = config->capacity;
  return TRUE;
}

gboolean
gcv_segtree_configure (
    GcvSegtree *tree, gint width, gint height, const GcvSegtreeParams *params, GError **error)
{
  g_return_val_if_fail (tree != NULL, FALSE);

  GcvSegtreeConfig config;

  return describe_picture (&config, width, height, params, error)
      && configure (tree, &config, error);
}

gboolean
gcv_segtree_configure_for_graph (
    GcvSegtree *tree, gint n_nodes, gint max_edges, const GcvSegtreeParams *params, GError **error)
{
  g_return_val_if_fail (tree != NULL, FALSE);

  GcvSegtreeConfig config;

  return describe_graph (&config, n_nodes, max_edges, params, error)
      && configure (tree, &config, error);
}

void
gcv_segtree_reset (GcvSegtree *tree)
{
  g_return_if_fail (tree != NULL);
  set_has_history (tree, FALSE);
}

gsize
gcv_segtree_get_capacity (const GcvSegtree *tree)
{
  g_return_val_if_fail (tree != NULL, 0);
  return tree->work.config.capacity;
}

static gboolean
check_frame (const GcvSegtreeFrame *frame, gint width, GError **error)
{
  const GcvSegtreeResults *results = &frame->results;

  return gcv_check_array ("summary", results->summary, sizeof (guint64), error)
      && gcv_check_plane ("labels", results->labels, width, sizeof (guint32), error)
      && (!results->base_labels.data
          || gcv_check_plane ("base labels", results->base_labels, width, sizeof (guint32), error))
      && (!results->parents
          || gcv_check_array ("parents", results->parents, sizeof (guint32), error))
      && (!results->regions
          || gcv_check_array ("regions", results->regions, sizeof (guint32), error))
      && (!frame->disparity.data
          || gcv_check_plane ("disparity", frame->disparity, width, sizeof (gint16), error));
}

static gboolean
segment (GcvSegtree *tree, GcvSegtreeFrame *frame, const GcvSegtreeResults *results,
    GcvStream stream, GError **error)
{
  GCV_TRACE ("segtree");
  const GcvSegtreeConfig *config = &tree->work.config;

  frame->results.struct_size = sizeof *results;
  if (!gcv_read_params (&frame->results, results, error)
      || !check_frame (frame, config->width, error))
    return FALSE;
  if (config->is_graph != (frame->graph.struct_size > 0))
    return gcv_fail (error, GCV_ERROR_INPUT, "The segmenter was made for %s",
        config->is_graph ? "graphs" : "pictures");
  if (config->is_graph && frame->results.regions)
    return gcv_fail (
        error, GCV_ERROR_INPUT, "A graph's regions have no statistics: leave them NULL");

  const gboolean done = tree->functions->segment (tree, frame, stream, error);
  set_has_history (tree, done && config->params.temporal);
  return done;
}

gboolean
gcv_segtree_segment_picture (GcvSegtree *tree, const GcvPicture *picture, GcvPlane disparity,
    const GcvSegtreeResults *results, GcvStream stream, GError **error)
{
  GcvSegtreeFrame frame = { .picture = *picture, .disparity = disparity };

  return segment (tree, &frame, results, stream, error);
}

gboolean
gcv_segtree_segment_graph (GcvSegtree *tree, const GcvGraph *graph,
    const GcvSegtreeResults *results, GcvStream stream, GError **error)
{
  g_return_val_if_fail (tree != NULL, FALSE);

  const GcvSegtreeConfig *config = &tree->work.config;
  GcvSegtreeFrame frame = { .graph.struct_size = sizeof *graph };
  const GcvGraph *given = &frame.graph;

  if (!gcv_read_params (&frame.graph, graph, error))
    return FALSE;
  if (config->is_graph && given->n_edges > (guint) config->max_edges)
    return gcv_fail (error, GCV_ERROR_INPUT, "The graph has %u edges, but max_edges is %d",
        given->n_edges, config->max_edges);
  return (given->n_edges == 0
             || (gcv_check_array ("ends", given->ends, sizeof (guint32), error)
                 && gcv_check_array ("weights", given->weights, sizeof (guint32), error)))
      && (!given->n_ignored
          || gcv_check_array ("n_ignored", given->n_ignored, sizeof (guint32), error))
      && segment (tree, &frame, results, stream, error);
}

gboolean
gcv_segtree_segment (GcvSegtree *tree, GcvPlane picture, GcvPlane disparity,
    const GcvSegtreeResults *results, GcvStream stream, GError **error)
{
  g_return_val_if_fail (tree != NULL, FALSE);

  const GcvSegtreeConfig *config = &tree->work.config;
  GcvPicture wrapped;

  return gcv_picture_wrap (
             &wrapped, picture, config->width, config->height, config->params.channels, error)
      && gcv_segtree_segment_picture (tree, &wrapped, disparity, results, stream, error);
}

void
gcv_segtree_free (GcvSegtree *tree)
{
  if (!tree)
    return;
  gcv_arena_clear (&tree->arena);
  g_free (tree);
}
