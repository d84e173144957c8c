/* Removes the disparities that should not be acted on, and steadies the rest over time. */
#pragma once

#include <gcv/camera.h>
#include <gcv/sgm.h>

G_BEGIN_DECLS

/**
 * GcvDepthFilterParams:
 * @struct_size: set by %GCV_DEPTH_FILTER_PARAMS_INIT, so that fields can be appended
 * @min_confidence: removes matches with a lower confidence, 0 to 255
 * @edges: removes pixels that fly between two surfaces
 * @temporal: where the picture stands still, averages disparities and bridges short holes
 * @min_distance: removes nearer points, in metres
 * @max_distance: removes farther points, unless it is 0
 * @camera: needed only for the distances
 */
typedef struct {
  guint struct_size;
  gint min_confidence;
  gboolean edges;
  gboolean temporal;
  gdouble min_distance;
  gdouble max_distance;
  GcvCamera camera;
} GcvDepthFilterParams;

/**
 * GCV_DEPTH_FILTER_PARAMS_INIT:
 *
 * The defaults, which change nothing. Start every #GcvDepthFilterParams from it.
 */
#define GCV_DEPTH_FILTER_PARAMS_INIT \
  { \
    sizeof (GcvDepthFilterParams), 0, FALSE, FALSE, 0, 0, \
    { \
      0, 0, 0, 0, 0, 0 \
    } \
  }

typedef struct _GcvDepthFilter GcvDepthFilter;

/**
 * gcv_depth_filter_new: (skip)
 *
 * Makes a filter, on the same terms as gcv_sgm_new().
 */
GCV_API GcvDepthFilter *gcv_depth_filter_new (GcvBackend backend, gint width, gint height,
    const GcvDepthFilterParams *params, GError **error);

/**
 * gcv_depth_filter_configure: (skip)
 *
 * Changes the filter, on the same terms as gcv_sgm_configure(). Only a new size allocates, and
 * forgets earlier frames.
 */
GCV_API gboolean gcv_depth_filter_configure (GcvDepthFilter *filter, gint width, gint height,
    const GcvDepthFilterParams *params, GError **error);

/**
 * gcv_depth_filter_apply: (skip)
 * @view: the rectified left view in 8-bit grey; needed only with `temporal`
 * @disparity: from gcv_sgm_match()
 * @confidence: from gcv_sgm_match()
 * @filtered_disparity: receives the result; it must not overlap @disparity
 * @filtered_confidence: receives @confidence, but 0 for a hole and 1 for a hole that was bridged
 *
 * Filters the next frame. One without `temporal` makes the filter forget those before it.
 */
GCV_API gboolean gcv_depth_filter_apply (GcvDepthFilter *filter, GcvPlane view, GcvPlane disparity,
    GcvPlane confidence, GcvPlane filtered_disparity, GcvPlane filtered_confidence,
    GcvStream stream, GError **error);

/**
 * gcv_depth_filter_reset: (skip)
 *
 * Forgets earlier frames.
 */
GCV_API void gcv_depth_filter_reset (GcvDepthFilter *filter);

/**
 * gcv_depth_filter_free: (skip)
 * @filter: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_depth_filter_free (GcvDepthFilter *filter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvDepthFilter, gcv_depth_filter_free)

G_END_DECLS
