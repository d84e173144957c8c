#pragma once
#include <gcv/camera.h>
#include <gcv/sgm.h>
G_BEGIN_DECLS
typedef struct {
  guint struct_size;
  gint min_confidence;
  gboolean edges;
  gboolean temporal;
  gdouble min_distance;
  gdouble max_distance;
  GcvCamera camera;
} GcvDepthFilterParams;
#define GCV_DEPTH_FILTER_PARAMS_INIT \
  { \
    sizeof (GcvDepthFilterParams), 0, FALSE, FALSE, 0, 0, \
    { \
      0, 0, 0, 0, 0, 0 \
    } \
  }
typedef struct _GcvDepthFilter GcvDepthFilter;
GCV_API GcvDepthFilter *gcv_depth_filter_new (GcvBackend backend, gint width, gint height,
    const GcvDepthFilterParams *params, GError **error);
GCV_API gboolean gcv_depth_filter_configure (GcvDepthFilter *filter, gint width, gint height,
    const GcvDepthFilterParams *params, GError **error);
GCV_API gboolean gcv_depth_filter_apply (GcvDepthFilter *filter, GcvPlane view, GcvPlane disparity,
    GcvPlane confidence, GcvPlane filtered_disparity, GcvPlane filtered_confidence,
    GcvStream stream, GError **error);
GCV_API void gcv_depth_filter_reset (GcvDepthFilter *filter);
GCV_API void gcv_depth_filter_free (GcvDepthFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvDepthFilter, gcv_depth_filter_free)
G_END_DECLS
