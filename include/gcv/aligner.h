/* Measures the row error of a rectified pair, watches the rig for faults, and corrects the error.
 *
 * For each frame:
 *
 *   if (gcv_aligner_next_frame (aligner)) {
 *     gcv_aligner_measure (aligner, left, right, stream, &error);
 *     cudaStreamSynchronize (stream);
 *     gcv_aligner_update (aligner);
 *   }
 *   gcv_aligner_correct (aligner, right, corrected, stream, &error);
 *
 * To save that wait, update at the start of the next frame instead, when the stream is idle anyway.
 */
#pragma once

#include <gcv/alignment.h>

G_BEGIN_DECLS

/**
 * GcvAlignerParams:
 * @struct_size: set by %GCV_ALIGNER_PARAMS_INIT, so that fields can be appended
 * @bit_depth: 8 for 8-bit samples; 9 to 16 for 16-bit samples in host byte order
 * @num_disparities: of the matcher, to tell a scene that lies outside its range
 * @min_disparity: likewise
 * @correct: give a correction, and measure often enough to follow the rig
 */
typedef struct {
  guint struct_size;
  gint bit_depth;
  gint num_disparities;
  gint min_disparity;
  gboolean correct;
} GcvAlignerParams;

/**
 * GCV_ALIGNER_PARAMS_INIT:
 *
 * The defaults. Start every #GcvAlignerParams from it.
 */
#define GCV_ALIGNER_PARAMS_INIT \
  { \
    sizeof (GcvAlignerParams), 8, 128, 0, FALSE \
  }

typedef struct _GcvAligner GcvAligner;

/**
 * gcv_aligner_new: (skip)
 *
 * Makes an aligner, on the same terms as gcv_sgm_new().
 */
GCV_API GcvAligner *gcv_aligner_new (
    GcvBackend backend, gint width, gint height, const GcvAlignerParams *params, GError **error);

/**
 * gcv_aligner_configure: (skip)
 *
 * Changes the aligner, on the same terms as gcv_sgm_configure(). A new size allocates, and forgets
 * earlier frames. Any other change keeps the estimate, and makes the next frame due.
 */
GCV_API gboolean gcv_aligner_configure (
    GcvAligner *aligner, gint width, gint height, const GcvAlignerParams *params, GError **error);

/**
 * gcv_aligner_reset: (skip)
 *
 * Forgets earlier frames, and the correction with them.
 */
GCV_API void gcv_aligner_reset (GcvAligner *aligner);

/**
 * gcv_aligner_next_frame: (skip)
 *
 * Counts a frame. Call it once for each.
 *
 * Returns: whether this frame is due to be measured. Others may be measured too.
 */
GCV_API gboolean gcv_aligner_next_frame (GcvAligner *aligner);

/**
 * gcv_aligner_measure: (skip)
 * @left: the rectified left view, in grey
 * @right: the rectified right view, without the correction
 *
 * Finds points of the left view in the right one. With CUDA this only queues work on @stream.
 */
GCV_API gboolean gcv_aligner_measure (
    GcvAligner *aligner, GcvPlane left, GcvPlane right, GcvStream stream, GError **error);

/**
 * gcv_aligner_update: (skip)
 *
 * Takes the points of gcv_aligner_measure() into the alignment. Wait for the stream first. It does
 * nothing if there is no new measurement.
 */
GCV_API void gcv_aligner_update (GcvAligner *aligner);

/**
 * gcv_aligner_get_alignment: (skip)
 *
 * Returns: (transfer none): the result so far, in host memory that the aligner owns
 */
GCV_API const GcvAlignment *gcv_aligner_get_alignment (const GcvAligner *aligner);

/**
 * gcv_aligner_correct: (skip)
 * @right: the rectified right view, in grey
 * @output: receives it with the correction; it must not overlap @right
 *
 * Interpolates bicubically, and repeats the edge pixels. With CUDA this only queues work on
 * @stream.
 */
GCV_API gboolean gcv_aligner_correct (
    GcvAligner *aligner, GcvPlane right, GcvPlane output, GcvStream stream, GError **error);

/**
 * gcv_aligner_free: (skip)
 * @aligner: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_aligner_free (GcvAligner *aligner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvAligner, gcv_aligner_free)

G_END_DECLS
