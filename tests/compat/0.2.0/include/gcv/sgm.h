#pragma once
#include <gcv/types.h>
G_BEGIN_DECLS
#define GCV_DISPARITY_SCALE 16
#define GCV_DISPARITY_HOLE (-32768)
#define GCV_SGM_TUNED (-1)
typedef enum {
  GCV_CENSUS_SPARSE,
  GCV_CENSUS_FULL,
  GCV_CENSUS_QUADRANTS,
  GCV_CENSUS_SYMMETRIC,
  GCV_CENSUS_GRADIENT,
} GcvCensus;
typedef enum {
  GCV_SEARCH_FULL,
  GCV_SEARCH_PYRAMID,
} GcvSearch;
typedef struct {
  guint struct_size;
  gint bit_depth;
  gint num_disparities;
  gint min_disparity;
  GcvCensus census;
  gint paths;
  gint p1;
  gint p2;
  gint p2_edge;
  gint uniqueness;
  gboolean lr_check;
  gboolean subpixel;
  gboolean median;
  gint speckle_size;
  gint speckle_range;
  GcvSearch search;
} GcvSgmParams;
#define GCV_SGM_PARAMS_INIT \
  { \
    sizeof (GcvSgmParams), 8, 128, 0, GCV_CENSUS_GRADIENT, 4, GCV_SGM_TUNED, GCV_SGM_TUNED, \
        GCV_SGM_TUNED, 5, TRUE, TRUE, TRUE, 100, 1, GCV_SEARCH_FULL \
  }
typedef struct _GcvSgm GcvSgm;
GCV_API GcvSgm *gcv_sgm_new (
    GcvBackend backend, gint width, gint height, const GcvSgmParams *params, GError **error);
GCV_API gboolean gcv_sgm_configure (
    GcvSgm *sgm, gint width, gint height, const GcvSgmParams *params, GError **error);
GCV_API gboolean gcv_sgm_match (GcvSgm *sgm, GcvPlane left, GcvPlane right, GcvPlane disparity,
    GcvPlane confidence, GcvStream stream, GError **error);
GCV_API void gcv_sgm_free (GcvSgm *sgm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvSgm, gcv_sgm_free)
G_END_DECLS
