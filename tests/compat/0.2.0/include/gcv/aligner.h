#pragma once
#include <gcv/alignment.h>
G_BEGIN_DECLS
typedef struct {
  guint struct_size;
  gint bit_depth;
  gint num_disparities;
  gint min_disparity;
  gboolean correct;
} GcvAlignerParams;
#define GCV_ALIGNER_PARAMS_INIT \
  { \
    sizeof (GcvAlignerParams), 8, 128, 0, FALSE \
  }
typedef struct _GcvAligner GcvAligner;
GCV_API GcvAligner *gcv_aligner_new (
    GcvBackend backend, gint width, gint height, const GcvAlignerParams *params, GError **error);
GCV_API gboolean gcv_aligner_configure (
    GcvAligner *aligner, gint width, gint height, const GcvAlignerParams *params, GError **error);
GCV_API void gcv_aligner_reset (GcvAligner *aligner);
GCV_API gboolean gcv_aligner_next_frame (GcvAligner *aligner);
GCV_API gboolean gcv_aligner_measure (
    GcvAligner *aligner, GcvPlane left, GcvPlane right, GcvStream stream, GError **error);
GCV_API void gcv_aligner_update (GcvAligner *aligner);
GCV_API const GcvAlignment *gcv_aligner_get_alignment (const GcvAligner *aligner);
GCV_API gboolean gcv_aligner_correct (
    GcvAligner *aligner, GcvPlane right, GcvPlane output, GcvStream stream, GError **error);
GCV_API void gcv_aligner_free (GcvAligner *aligner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvAligner, gcv_aligner_free)
G_END_DECLS
