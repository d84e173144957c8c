/* The hierarchy of regions of a picture or a graph, by Borůvka's algorithm. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/**
 * GCV_SEGTREE_MAX_LEVELS:
 *
 * More than the largest picture can have.
 */
#define GCV_SEGTREE_MAX_LEVELS 32

/**
 * GcvSegtreeMetric:
 * @GCV_SEGTREE_METRIC_REGION: the squared distance between mean Lab colours, in 64ths of a unit
 * @GCV_SEGTREE_METRIC_EDGE: the least squared RGB distance across the shared border
 *
 * The weight between two neighbouring regions.
 */
typedef enum {
  GCV_SEGTREE_METRIC_REGION,
  GCV_SEGTREE_METRIC_EDGE,
} GcvSegtreeMetric;

/**
 * GcvSegtreeParams:
 * @struct_size: set by %GCV_SEGTREE_PARAMS_INIT, so that fields can be appended
 * @channels: bytes in a pixel: 1 for grey, 3 for RGB, or 4 for RGBx
 * @metric: the weights
 * @level: the level to cut at, or the last if there are fewer; -1 cuts by @regions
 * @regions: how many regions the cut has
 * @min_size: the fewest pixels in a region of the cut; it wins over @regions
 * @compactness: 0 to 100: how much rounder and more alike in size the regions of the cut are made
 * @temporal: the regions of the cut keep their borders and numbers from one picture to the next
 */
typedef struct {
  guint struct_size;
  gint channels;
  GcvSegtreeMetric metric;
  gint level;
  gint regions;
  gint min_size;
  gfloat compactness;
  gboolean temporal;
} GcvSegtreeParams;

/**
 * GCV_SEGTREE_PARAMS_INIT:
 *
 * The defaults. Start every #GcvSegtreeParams from it.
 */
#define GCV_SEGTREE_PARAMS_INIT \
  { \
    sizeof (GcvSegtreeParams), 3, GCV_SEGTREE_METRIC_REGION, -1, 400, 0, 0, FALSE \
  }

/**
 * GcvRegion:
 * @area: in pixels
 * @x: the bounding box's first column
 * @y: its first row
 * @width: its width
 * @height: its height
 * @centroid_x: the mean column
 * @centroid_y: the mean row
 * @disparity: the mean in pixels over those that have one, or NaN
 * @red: the mean colour
 * @green: the mean colour
 * @blue: the mean colour
 * @age: with `temporal`, for how many pictures its number has stood for this region: 1 if it is
 *   new. Otherwise 0.
 */
typedef struct {
  guint32 area;
  guint16 x, y, width, height;
  gfloat centroid_x, centroid_y;
  gfloat disparity;
  guint8 red, green, blue;
  /*< private >*/
  guint8 reserved[1];
  /*< public >*/
  guint32 age;
} GcvRegion;

/**
 * GcvSegtreeSummary:
 * @tree_weight: the sum of all merges' weights; with the edge metric, the minimum spanning tree's
 * @n_regions: in the cut
 * @n_levels: the last of a picture has one region
 * @level_regions: in each level
 *
 * Its layout is final. New results get a member of #GcvSegtreeResults.
 */
typedef struct {
  guint64 tree_weight;
  guint32 n_regions, n_levels;
  guint32 level_regions[GCV_SEGTREE_MAX_LEVELS];
} GcvSegtreeSummary;

/**
 * GcvSegtreeResults:
 * @struct_size: sizeof (GcvSegtreeResults)
 * @summary: required, like @labels; the rest may be %NULL
 * @labels: a #guint32 per pixel: its region in the cut
 * @base_labels: the same for level 0
 * @parents: for each level but the last in turn, each region's number in the next. Room for one
 *   per pixel is enough.
 * @regions: those of the cut; room for gcv_segtree_get_capacity()
 */
typedef struct {
  guint struct_size;
  GcvSegtreeSummary *summary;
  GcvPlane labels, base_labels;
  guint32 *parents;
  GcvRegion *regions;
} GcvSegtreeResults;

typedef struct _GcvSegtree GcvSegtree;

/**
 * gcv_segtree_new: (skip)
 *
 * Makes a segmenter, on the same terms as gcv_sgm_new().
 */
GCV_API GcvSegtree *gcv_segtree_new (
    GcvBackend backend, gint width, gint height, const GcvSegtreeParams *params, GError **error);

/**
 * gcv_segtree_configure: (skip)
 *
 * Changes the segmenter, on the same terms as gcv_sgm_configure(). It allocates only for a new size
 * or `metric`, for a `min_size` that passes from 1 or less to more or back, for `temporal`, for
 * a `compactness` that passes from 0 to more or back, and for a cut that can have more regions than
 * it has memory for. Call gcv_segtree_get_capacity() again afterwards.
 *
 * A change of anything but `channels` also has the effect of gcv_segtree_reset().
 */
GCV_API gboolean gcv_segtree_configure (
    GcvSegtree *tree, gint width, gint height, const GcvSegtreeParams *params, GError **error);

/**
 * gcv_segtree_reset: (skip)
 *
 * Forgets the last picture, so that with `temporal` the next one is cut as if it were the first.
 */
GCV_API void gcv_segtree_reset (GcvSegtree *tree);

/**
 * gcv_segtree_get_capacity: (skip)
 *
 * Returns: the most regions that the cut can have
 */
GCV_API gsize gcv_segtree_get_capacity (const GcvSegtree *tree);

/**
 * gcv_segtree_segment: (skip)
 * @disparity: as from gcv_sgm_match(), for the regions' means; its data may be %NULL
 *
 * With CUDA this only queues work on @stream. Calls on one segmenter must not overlap.
 */
GCV_API gboolean gcv_segtree_segment (GcvSegtree *tree, GcvPlane picture, GcvPlane disparity,
    const GcvSegtreeResults *results, GcvStream stream, GError **error);

/**
 * GcvGraph:
 * @struct_size: sizeof (GcvGraph)
 * @n_edges: at most the segmenter's `max_edges`. Loops and parallel edges are allowed.
 * @ends: the two nodes of each edge in turn
 * @weights: one for each edge
 * @float_weights: the weights are #gfloat, not #guint32. The summary's `tree_weight` is then 0.
 * @n_ignored: if not %NULL, receives how many edges were left out for a node that does not exist or
 *   a weight that is NaN
 */
typedef struct {
  guint struct_size;
  guint n_edges;
  const guint32 *ends;
  gconstpointer weights;
  gboolean float_weights;
  guint32 *n_ignored;
} GcvGraph;

/**
 * gcv_segtree_new_for_graph: (skip)
 * @n_nodes: 1 to the square of %GCV_MAX_SIZE
 * @max_edges: up to 2^30
 * @params: `channels` and `metric` do not apply; `min_size` counts nodes;
 *   `compactness` and `temporal` are refused
 *
 * Makes a segmenter for weighted graphs, on the same terms as gcv_sgm_new(). The weight between two
 * regions is that of their lightest edge.
 */
GCV_API GcvSegtree *gcv_segtree_new_for_graph (GcvBackend backend, gint n_nodes, gint max_edges,
    const GcvSegtreeParams *params, GError **error);

/**
 * gcv_segtree_configure_for_graph: (skip)
 *
 * Like gcv_segtree_configure(), with the arguments of gcv_segtree_new_for_graph().
 */
GCV_API gboolean gcv_segtree_configure_for_graph (
    GcvSegtree *tree, gint n_nodes, gint max_edges, const GcvSegtreeParams *params, GError **error);

/**
 * gcv_segtree_segment_graph: (skip)
 * @results: as for a picture with one row of nodes, but without `regions`. `parents` needs room for
 *   `n_nodes * g_bit_storage (n_nodes)`.
 *
 * The last level has a region for each connected component, and no cut has fewer.
 */
GCV_API gboolean gcv_segtree_segment_graph (GcvSegtree *tree, const GcvGraph *graph,
    const GcvSegtreeResults *results, GcvStream stream, GError **error);

/**
 * gcv_segtree_free:
 * @tree: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_segtree_free (GcvSegtree *tree);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvSegtree, gcv_segtree_free)

G_END_DECLS
