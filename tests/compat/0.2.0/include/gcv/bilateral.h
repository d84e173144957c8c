#pragma once
#include <gcv/types.h>
G_BEGIN_DECLS
typedef struct {
  guint struct_size;
  gint channels;
  gint bit_depth;
  gint guide_channels;
  gint guide_bit_depth;
  gint input_width;
  gint input_height;
  gfloat sigma_space;
  gfloat sigma_color;
  gboolean zero_is_hole;
} GcvBilateralParams;
#define GCV_BILATERAL_PARAMS_INIT \
  { \
    sizeof (GcvBilateralParams), 3, 8, 0, 8, 0, 0, 16, 0.125F, FALSE \
  }
typedef struct _GcvBilateral GcvBilateral;
GCV_API GcvBilateral *gcv_bilateral_new (
    GcvBackend backend, gint width, gint height, const GcvBilateralParams *params, GError **error);
GCV_API gboolean gcv_bilateral_configure (GcvBilateral *bilateral, gint width, gint height,
    const GcvBilateralParams *params, GError **error);
GCV_API gboolean gcv_bilateral_filter (GcvBilateral *bilateral, GcvPlane input, GcvPlane guide,
    GcvPlane output, GcvStream stream, GError **error);
GCV_API guint gcv_bilateral_get_vertex_count (const GcvBilateral *bilateral);
GCV_API void gcv_bilateral_free (GcvBilateral *bilateral);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvBilateral, gcv_bilateral_free)
G_END_DECLS
