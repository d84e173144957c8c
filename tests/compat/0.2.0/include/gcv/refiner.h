#pragma once
#include <gcv/sgm.h>
G_BEGIN_DECLS
#define GCV_REFINER_FILL_ALL (-1)
typedef enum {
  GCV_REFINEMENT_PLANES,
  GCV_REFINEMENT_LATTICE,
} GcvRefinement;
typedef struct {
  guint struct_size;
  gint guide_channels;
  gint guide_bit_depth;
  gint min_disparity;
  gint max_disparity;
  GcvRefinement method;
  gint max_fill;
  gfloat sigma_space;
  gfloat sigma_color;
} GcvRefinerParams;
#define GCV_REFINER_PARAMS_INIT \
  { \
    sizeof (GcvRefinerParams), 1, 8, 0, 2047, GCV_REFINEMENT_PLANES, GCV_REFINER_FILL_ALL, 3, \
        0.04F \
  }
typedef struct _GcvRefiner GcvRefiner;
GCV_API GcvRefiner *gcv_refiner_new (
    GcvBackend backend, gint width, gint height, const GcvRefinerParams *params, GError **error);
GCV_API gboolean gcv_refiner_configure (
    GcvRefiner *refiner, gint width, gint height, const GcvRefinerParams *params, GError **error);
GCV_API gboolean gcv_refiner_refine (GcvRefiner *refiner, GcvPlane guide, GcvPlane disparity,
    GcvPlane confidence, GcvPlane refined_disparity, GcvPlane refined_confidence, GcvStream stream,
    GError **error);
GCV_API guint gcv_refiner_get_vertex_count (const GcvRefiner *refiner);
GCV_API void gcv_refiner_free (GcvRefiner *refiner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvRefiner, gcv_refiner_free)
G_END_DECLS
