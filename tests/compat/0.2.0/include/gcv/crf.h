#pragma once
#include <gcv/types.h>
G_BEGIN_DECLS
typedef struct {
  guint struct_size;
  gint classes;
  gint iterations;
  gint guide_channels;
  gboolean planar;
  gfloat smoothness_sigma;
  gfloat smoothness_weight;
  gfloat appearance_sigma_space;
  gfloat appearance_sigma_color;
  gfloat appearance_weight;
} GcvCrfParams;
#define GCV_CRF_PARAMS_INIT \
  { \
    sizeof (GcvCrfParams), 2, 5, 3, FALSE, 3, 3, 80, 13.0F / 255, 10 \
  }
typedef struct _GcvCrf GcvCrf;
GCV_API GcvCrf *gcv_crf_new (
    GcvBackend backend, gint width, gint height, const GcvCrfParams *params, GError **error);
GCV_API gboolean gcv_crf_configure (
    GcvCrf *crf, gint width, gint height, const GcvCrfParams *params, GError **error);
GCV_API gboolean gcv_crf_infer (GcvCrf *crf, GcvPlane guide, const gfloat *scores,
    gfloat *probabilities, GcvPlane labels, GcvStream stream, GError **error);
typedef struct {
  guint struct_size;
  GcvPlane values;
  gint width;
  gint height;
  gdouble confidence;
} GcvMask;
#define GCV_CRF_MASK_SIGMA_SPACE 8
GCV_API gboolean gcv_crf_refine_mask (GcvCrf *crf, GcvPlane guide, const GcvMask *mask,
    GcvPlane refined, GcvStream stream, GError **error);
GCV_API void gcv_crf_free (GcvCrf *crf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvCrf, gcv_crf_free)
G_END_DECLS
