/* The bilateral filter and the joint bilateral filter, on the permutohedral lattice. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/**
 * GcvBilateralParams:
 * @struct_size: set by %GCV_BILATERAL_PARAMS_INIT, so that fields can be appended
 * @channels: samples in a pixel of the input and the output: 1 for grey, 3 for RGB, or 4 of which
 * the last is copied
 * @bit_depth: 8, or 9 to 16 for grey of 16-bit samples in host byte order
 * @guide_channels: the same for the guide, or 0 if the input is its own guide
 * @guide_bit_depth: the same for the guide
 * @input_width: of an input that is smaller than its guide and is to be upsampled; 0 for the
 * output's
 * @input_height: likewise
 * @sigma_space: in output pixels, 0.1 to %GCV_MAX_SIZE
 * @sigma_color: as a fraction of the guide's range, 0.001 to 1000
 * @zero_is_hole: for a grey input such as depth: zeros carry no weight, and the output is zero only
 * where no other value is within reach
 */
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

/**
 * GCV_BILATERAL_PARAMS_INIT:
 *
 * The defaults. Start every #GcvBilateralParams from it.
 */
#define GCV_BILATERAL_PARAMS_INIT \
  { \
    sizeof (GcvBilateralParams), 3, 8, 0, 8, 0, 0, 16, 0.125F, FALSE \
  }

typedef struct _GcvBilateral GcvBilateral;

/**
 * gcv_bilateral_new: (skip)
 * @width: of the output and the guide
 *
 * Makes a filter, on the same terms as gcv_sgm_new().
 */
GCV_API GcvBilateral *gcv_bilateral_new (
    GcvBackend backend, gint width, gint height, const GcvBilateralParams *params, GError **error);

/**
 * gcv_bilateral_configure: (skip)
 *
 * Changes the filter, on the same terms as gcv_sgm_configure(). Only a new output size, or a change
 * between grey and colour, allocates.
 */
GCV_API gboolean gcv_bilateral_configure (GcvBilateral *bilateral, gint width, gint height,
    const GcvBilateralParams *params, GError **error);

/**
 * gcv_bilateral_filter: (skip)
 * @guide: the picture whose edges are kept; unused if `guide_channels` is 0
 * @output: receives the result, in the input's format. It may be an @input of the same size.
 *
 * This builds a lattice, so with CUDA it waits for @stream. It allocates if the lattice is larger
 * than any before.
 */
GCV_API gboolean gcv_bilateral_filter (GcvBilateral *bilateral, GcvPlane input, GcvPlane guide,
    GcvPlane output, GcvStream stream, GError **error);

/**
 * gcv_bilateral_get_vertex_count: (skip)
 *
 * Returns: the vertices of the last frame's lattice, which its time and memory grow with
 */
GCV_API guint gcv_bilateral_get_vertex_count (const GcvBilateral *bilateral);

/**
 * gcv_bilateral_free: (skip)
 * @bilateral: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_bilateral_free (GcvBilateral *bilateral);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvBilateral, gcv_bilateral_free)

G_END_DECLS
