/* The stages of semi-global matching, to be called singly.
 *
 * Chained, they give the result of gcv_sgm_match() to the bit, but are far slower on the GPU. A
 * volume holds `num_disparities` values for each pixel in raster order, with no padding. With CUDA
 * each call only queues work on its stream. Calls on one object must not overlap. */
#pragma once

#include <gcv/sgm.h>

G_BEGIN_DECLS

typedef struct _GcvSgmStages GcvSgmStages;

/**
 * gcv_sgm_stages_new: (skip)
 *
 * Makes the stages, on the same terms as gcv_sgm_new(). The volumes are the caller's.
 */
GCV_API GcvSgmStages *gcv_sgm_stages_new (
    GcvBackend backend, gint width, gint height, const GcvSgmParams *params, GError **error);

/**
 * gcv_sgm_stages_configure: (skip)
 *
 * Changes the stages, on the same terms as gcv_sgm_configure(). Only a new size or
 * `num_disparities` allocates.
 */
GCV_API gboolean gcv_sgm_stages_configure (
    GcvSgmStages *stages, gint width, gint height, const GcvSgmParams *params, GError **error);

/**
 * gcv_sgm_stages_census: (skip)
 * @words: receives a word per pixel. The window's first comparison in raster order is its highest
 * bit. With %GCV_CENSUS_GRADIENT, the 10 lowest bits are the gradient's.
 */
GCV_API gboolean gcv_sgm_stages_census (
    GcvSgmStages *stages, GcvPlane view, guint64 *words, GcvStream stream, GError **error);

/**
 * gcv_sgm_stages_costs: (skip)
 * @costs: receives the volume of Hamming distances between the two views' census words
 */
GCV_API gboolean gcv_sgm_stages_costs (GcvSgmStages *stages, const guint64 *left,
    const guint64 *right, guint8 *costs, GcvStream stream, GError **error);

/**
 * gcv_sgm_stages_path: (skip)
 * @costs: any volume of costs
 * @left: the left view, whose edges lower P2; with no data, P2 is constant
 * @dx: the path's step in columns: -1, 0 or 1
 * @dy: its step in rows
 * @add: add to @path instead of replacing it
 * @path: receives the volume of the path's costs, each at most 510
 */
GCV_API gboolean gcv_sgm_stages_path (GcvSgmStages *stages, const guint8 *costs, GcvPlane left,
    gint dx, gint dy, gboolean add, guint16 *path, GcvStream stream, GError **error);

/**
 * gcv_sgm_stages_sum: (skip)
 * @sums: receives the sum of gcv_sgm_stages_path() over the 4 or 8 `paths`
 */
GCV_API gboolean gcv_sgm_stages_sum (GcvSgmStages *stages, const guint8 *costs, GcvPlane left,
    guint16 *sums, GcvStream stream, GError **error);

/**
 * gcv_sgm_stages_winner: (skip)
 * @sums: any volume of values under 65535
 *
 * Picks the winners and applies the filters. The results are those of gcv_sgm_match().
 */
GCV_API gboolean gcv_sgm_stages_winner (GcvSgmStages *stages, const guint16 *sums,
    GcvPlane disparity, GcvPlane confidence, GcvStream stream, GError **error);

/**
 * gcv_sgm_stages_winner_float: (skip)
 * @ratios: receives a #gfloat per pixel: d / `num_disparities`, for the lowest disparity d with the
 *   least sum. No filter applies.
 */
GCV_API gboolean gcv_sgm_stages_winner_float (
    GcvSgmStages *stages, const guint16 *sums, GcvPlane ratios, GcvStream stream, GError **error);

/**
 * gcv_sgm_stages_free: (skip)
 * @stages: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_sgm_stages_free (GcvSgmStages *stages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvSgmStages, gcv_sgm_stages_free)

G_END_DECLS
