#pragma once
#include <gcv/sgm.h>
G_BEGIN_DECLS
typedef struct _GcvSgmStages GcvSgmStages;
GCV_API GcvSgmStages *gcv_sgm_stages_new (
    GcvBackend backend, gint width, gint height, const GcvSgmParams *params, GError **error);
GCV_API gboolean gcv_sgm_stages_configure (
    GcvSgmStages *stages, gint width, gint height, const GcvSgmParams *params, GError **error);
GCV_API gboolean gcv_sgm_stages_census (
    GcvSgmStages *stages, GcvPlane view, guint64 *words, GcvStream stream, GError **error);
GCV_API gboolean gcv_sgm_stages_costs (GcvSgmStages *stages, const guint64 *left,
    const guint64 *right, guint8 *costs, GcvStream stream, GError **error);
GCV_API gboolean gcv_sgm_stages_path (GcvSgmStages *stages, const guint8 *costs, GcvPlane left,
    gint dx, gint dy, gboolean add, guint16 *path, GcvStream stream, GError **error);
GCV_API gboolean gcv_sgm_stages_sum (GcvSgmStages *stages, const guint8 *costs, GcvPlane left,
    guint16 *sums, GcvStream stream, GError **error);
GCV_API gboolean gcv_sgm_stages_winner (GcvSgmStages *stages, const guint16 *sums,
    GcvPlane disparity, GcvPlane confidence, GcvStream stream, GError **error);
GCV_API gboolean gcv_sgm_stages_winner_float (
    GcvSgmStages *stages, const guint16 *sums, GcvPlane ratios, GcvStream stream, GError **error);
GCV_API void gcv_sgm_stages_free (GcvSgmStages *stages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvSgmStages, gcv_sgm_stages_free)
G_END_DECLS
