/* Mean-field inference in a fully connected CRF over a picture. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/**
 * GcvCrfParams:
 * @struct_size: set by %GCV_CRF_PARAMS_INIT, so that fields can be appended
 * @classes: 2 to 255
 * @iterations: 0 to 100
 * @guide_channels: bytes in a guide pixel: 1 for grey, 3 for colour, or 4 of which the last is
 * unused
 * @planar: scores and probabilities hold a plane per class, not all classes for each pixel in turn
 * @smoothness_sigma: in pixels
 * @smoothness_weight: of the Potts term on position
 * @appearance_sigma_space: in pixels
 * @appearance_sigma_color: as a fraction of the range
 * @appearance_weight: of the Potts term on position and colour
 */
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

/**
 * GCV_CRF_PARAMS_INIT:
 *
 * The defaults. Start every #GcvCrfParams from it.
 */
#define GCV_CRF_PARAMS_INIT \
  { \
    sizeof (GcvCrfParams), 2, 5, 3, FALSE, 3, 3, 80, 13.0F / 255, 10 \
  }

typedef struct _GcvCrf GcvCrf;

/**
 * gcv_crf_new: (skip)
 *
 * Makes a solver, on the same terms as gcv_sgm_new().
 */
GCV_API GcvCrf *gcv_crf_new (
    GcvBackend backend, gint width, gint height, const GcvCrfParams *params, GError **error);

/**
 * gcv_crf_configure: (skip)
 *
 * Changes the solver, on the same terms as gcv_sgm_configure(). Only a new size or `classes`, or a
 * change between a grey and a colour guide, allocates.
 */
GCV_API gboolean gcv_crf_configure (
    GcvCrf *crf, gint width, gint height, const GcvCrfParams *params, GError **error);

/**
 * gcv_crf_infer: (skip)
 * @scores: each pixel's logits or log probabilities, with no padding. Minus infinity rules a class
 *   out; a pixel with a NaN, or with no class left, counts as unknown.
 * @probabilities: receives the same shape; it may be @scores, or %NULL
 * @labels: receives each pixel's likeliest class as a #guint8; its data may be %NULL
 *
 * This builds a lattice, so with CUDA it waits as gcv_lattice_build() does, and then queues the
 * rest on @stream.
 */
GCV_API gboolean gcv_crf_infer (GcvCrf *crf, GcvPlane guide, const gfloat *scores,
    gfloat *probabilities, GcvPlane labels, GcvStream stream, GError **error);

/**
 * GcvMask:
 * @struct_size: sizeof (GcvMask)
 * @values: a #guint8 per pixel, from 0 for outside to 255 for inside
 * @width: 1 to %GCV_MAX_SIZE, whatever the guide's is
 * @height: likewise
 * @confidence: the probability that a value of 0 or 255 is right, 0.001 to 1. Those between them
 *   are in proportion.
 */
typedef struct {
  guint struct_size;
  GcvPlane values;
  gint width;
  gint height;
  gdouble confidence;
} GcvMask;

/**
 * GCV_CRF_MASK_SIGMA_SPACE:
 *
 * An `appearance_sigma_space` for masks. The default reaches so far that an object loses the parts
 * whose colours the background has too.
 */
#define GCV_CRF_MASK_SIGMA_SPACE 8

/**
 * gcv_crf_refine_mask: (skip)
 * @crf: a solver for 2 classes; see %GCV_CRF_MASK_SIGMA_SPACE
 * @refined: receives the probability of being inside as a #guint8 for each pixel of the guide. It
 *   may be the values of a @mask of that size.
 *
 * Fits a soft mask to the guide. It waits as gcv_crf_infer() does.
 */
GCV_API gboolean gcv_crf_refine_mask (GcvCrf *crf, GcvPlane guide, const GcvMask *mask,
    GcvPlane refined, GcvStream stream, GError **error);

/**
 * gcv_crf_free: (skip)
 * @crf: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_crf_free (GcvCrf *crf);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvCrf, gcv_crf_free)

G_END_DECLS
