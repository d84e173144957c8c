/* Fills a disparity map's holes, and fits its edges to those of the picture. */
#pragma once

#include <gcv/sgm.h>

G_BEGIN_DECLS

/**
 * GCV_REFINER_FILL_ALL:
 *
 * As `max_fill`, fills holes of any width.
 */
#define GCV_REFINER_FILL_ALL (-1)

/**
 * GcvRefinement:
 * @GCV_REFINEMENT_PLANES: fits slanted planes, fills holes from all sides, and leaves the empty
 *   border of a rectified view empty
 * @GCV_REFINEMENT_LATTICE: smooths on two permutohedral lattices, and fills every hole along its
 *   row. It is slower and less accurate.
 *
 * How disparities are refined.
 */
typedef enum {
  GCV_REFINEMENT_PLANES,
  GCV_REFINEMENT_LATTICE,
} GcvRefinement;

/**
 * GcvRefinerParams:
 * @struct_size: set by %GCV_REFINER_PARAMS_INIT, so that fields can be appended
 * @guide_channels: samples in a guide pixel: 1 for grey, 3 for RGB, or 4 of which the last is
 *   unused
 * @guide_bit_depth: 8, or 9 to 16 for grey of 16-bit samples in host byte order
 * @min_disparity: the lowest disparity that the matcher searched, within ±2047
 * @max_disparity: the highest. Planes are cut off at both.
 * @method: the method
 * @max_fill: for planes: a hole stays one where it is both wider and taller than this many pixels
 * @sigma_space: for the lattice: in pixels, 0.1 to %GCV_MAX_SIZE
 * @sigma_color: for the lattice: as a fraction of the guide's range, 0.001 to 1000
 */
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

/**
 * GCV_REFINER_PARAMS_INIT:
 *
 * The defaults. Start every #GcvRefinerParams from it.
 */
#define GCV_REFINER_PARAMS_INIT \
  { \
    sizeof (GcvRefinerParams), 1, 8, 0, 2047, GCV_REFINEMENT_PLANES, GCV_REFINER_FILL_ALL, 3, \
        0.04F \
  }

typedef struct _GcvRefiner GcvRefiner;

/**
 * gcv_refiner_new: (skip)
 *
 * Makes a refiner, on the same terms as gcv_sgm_new().
 */
GCV_API GcvRefiner *gcv_refiner_new (
    GcvBackend backend, gint width, gint height, const GcvRefinerParams *params, GError **error);

/**
 * gcv_refiner_configure: (skip)
 *
 * Changes the refiner, on the same terms as gcv_sgm_configure(). Only a new size or method
 * allocates, or for the lattice a change between a grey and a colour guide.
 */
GCV_API gboolean gcv_refiner_configure (
    GcvRefiner *refiner, gint width, gint height, const GcvRefinerParams *params, GError **error);

/**
 * gcv_refiner_refine: (skip)
 * @guide: the rectified left view
 * @disparity: from gcv_sgm_match()
 * @confidence: from gcv_sgm_match()
 * @refined_disparity: receives the result; it must not overlap @disparity
 * @refined_confidence: receives @confidence, but 1 for a pixel that was filled or moved by more
 *   than a pixel, and 0 for a hole
 *
 * With CUDA, %GCV_REFINEMENT_PLANES only queues work on @stream. %GCV_REFINEMENT_LATTICE waits for
 * @stream and then queues its last step, and allocates if a lattice is larger than any before.
 */
GCV_API gboolean gcv_refiner_refine (GcvRefiner *refiner, GcvPlane guide, GcvPlane disparity,
    GcvPlane confidence, GcvPlane refined_disparity, GcvPlane refined_confidence, GcvStream stream,
    GError **error);

/**
 * gcv_refiner_get_vertex_count: (skip)
 *
 * Returns: the nodes of the last frame's grid of planes, or the vertices of its first lattice. Time
 *   and memory grow with them.
 */
GCV_API guint gcv_refiner_get_vertex_count (const GcvRefiner *refiner);

/**
 * gcv_refiner_free: (skip)
 * @refiner: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_refiner_free (GcvRefiner *refiner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvRefiner, gcv_refiner_free)

G_END_DECLS
