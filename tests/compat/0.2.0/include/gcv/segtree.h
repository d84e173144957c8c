#pragma once
#include <gcv/types.h>
G_BEGIN_DECLS
#define GCV_SEGTREE_MAX_LEVELS 32
typedef enum {
  GCV_SEGTREE_METRIC_REGION,
  GCV_SEGTREE_METRIC_EDGE,
} GcvSegtreeMetric;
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
#define GCV_SEGTREE_PARAMS_INIT \
  { \
    sizeof (GcvSegtreeParams), 3, GCV_SEGTREE_METRIC_REGION, -1, 400, 0, 0, FALSE \
  }
typedef struct {
  guint32 area;
  guint16 x, y, width, height;
  gfloat centroid_x, centroid_y;
  gfloat disparity;
  guint8 red, green, blue;
  guint8 reserved[1];
  guint32 age;
} GcvRegion;
typedef struct {
  guint64 tree_weight;
  guint32 n_regions, n_levels;
  guint32 level_regions[GCV_SEGTREE_MAX_LEVELS];
} GcvSegtreeSummary;
typedef struct {
  guint struct_size;
  GcvSegtreeSummary *summary;
  GcvPlane labels, base_labels;
  guint32 *parents;
  GcvRegion *regions;
} GcvSegtreeResults;
typedef struct _GcvSegtree GcvSegtree;
GCV_API GcvSegtree *gcv_segtree_new (
    GcvBackend backend, gint width, gint height, const GcvSegtreeParams *params, GError **error);
GCV_API gboolean gcv_segtree_configure (
    GcvSegtree *tree, gint width, gint height, const GcvSegtreeParams *params, GError **error);
GCV_API void gcv_segtree_reset (GcvSegtree *tree);
GCV_API gsize gcv_segtree_get_capacity (const GcvSegtree *tree);
GCV_API gboolean gcv_segtree_segment (GcvSegtree *tree, GcvPlane picture, GcvPlane disparity,
    const GcvSegtreeResults *results, GcvStream stream, GError **error);
typedef struct {
  guint struct_size;
  guint n_edges;
  const guint32 *ends;
  gconstpointer weights;
  gboolean float_weights;
  guint32 *n_ignored;
} GcvGraph;
GCV_API GcvSegtree *gcv_segtree_new_for_graph (GcvBackend backend, gint n_nodes, gint max_edges,
    const GcvSegtreeParams *params, GError **error);
GCV_API gboolean gcv_segtree_configure_for_graph (
    GcvSegtree *tree, gint n_nodes, gint max_edges, const GcvSegtreeParams *params, GError **error);
GCV_API gboolean gcv_segtree_segment_graph (GcvSegtree *tree, const GcvGraph *graph,
    const GcvSegtreeResults *results, GcvStream stream, GError **error);
GCV_API void gcv_segtree_free (GcvSegtree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvSegtree, gcv_segtree_free)
G_END_DECLS
