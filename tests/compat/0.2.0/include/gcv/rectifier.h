#pragma once
#include <gcv/calibration.h>
G_BEGIN_DECLS
typedef enum {
  GCV_SIDE_LEFT,
  GCV_SIDE_RIGHT,
} GcvSide;
typedef struct {
  guint struct_size;
  gint channels;
  gint bit_depth;
} GcvRectifierParams;
#define GCV_RECTIFIER_PARAMS_INIT \
  { \
    sizeof (GcvRectifierParams), 1, 8 \
  }
typedef struct _GcvRectifier GcvRectifier;
GCV_API GcvRectifier *gcv_rectifier_new (GcvBackend backend, GcvCalibration *calibration,
    const GcvRectifierParams *params, GError **error);
GCV_API gboolean gcv_rectifier_configure (GcvRectifier *rectifier, GcvCalibration *calibration,
    const GcvRectifierParams *params, GError **error);
GCV_API gboolean gcv_rectifier_rectify (GcvRectifier *rectifier, GcvSide side, GcvPlane input,
    GcvPlane output, GcvStream stream, GError **error);
GCV_API gboolean gcv_rectifier_mask (GcvRectifier *rectifier, GcvPlane disparity,
    GcvPlane confidence, GcvStream stream, GError **error);
GCV_API void gcv_rectifier_free (GcvRectifier *rectifier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvRectifier, gcv_rectifier_free)
G_END_DECLS
