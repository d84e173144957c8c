/* Gaussian filtering in many dimensions, on the permutohedral lattice. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/**
 * GCV_LATTICE_MAX_FEATURES:
 *
 * The most dimensions.
 */
#define GCV_LATTICE_MAX_FEATURES 16
/**
 * GCV_LATTICE_FEATURE_LIMIT:
 *
 * The largest magnitude of a feature.
 */
#define GCV_LATTICE_FEATURE_LIMIT 100000

/**
 * GcvLatticeFlags:
 * @GCV_LATTICE_REVERSE: blur along the axes in reverse order, which applies the transpose
 * @GCV_LATTICE_ADD: add to the output instead of replacing it
 */
typedef enum {
  GCV_LATTICE_REVERSE = 1 << 0,
  GCV_LATTICE_ADD = 1 << 1,
} GcvLatticeFlags;

/**
 * GcvLatticeParams:
 * @struct_size: set by %GCV_LATTICE_PARAMS_INIT, so that fields can be appended
 * @n_features: 1 to %GCV_LATTICE_MAX_FEATURES
 * @batch_channels: how many channels to filter at once, 1 to 256. Any number can be filtered; a
 *   larger batch takes more memory and fewer passes.
 * @use_double: features and values are #gdouble, not #gfloat
 */
typedef struct {
  guint struct_size;
  gint n_features;
  gint batch_channels;
  gboolean use_double;
} GcvLatticeParams;

/**
 * GCV_LATTICE_PARAMS_INIT:
 *
 * The defaults. Start every #GcvLatticeParams from it.
 */
#define GCV_LATTICE_PARAMS_INIT \
  { \
    sizeof (GcvLatticeParams), 5, 4, FALSE \
  }

typedef struct _GcvLattice GcvLattice;

/**
 * gcv_lattice_new: (skip)
 * @n_points: 1 to the square of %GCV_MAX_SIZE
 *
 * Makes a lattice, on the same terms as gcv_sgm_new().
 */
GCV_API GcvLattice *gcv_lattice_new (
    GcvBackend backend, gint n_points, const GcvLatticeParams *params, GError **error);

/**
 * gcv_lattice_configure: (skip)
 *
 * Changes the lattice, on the same terms as gcv_sgm_configure(). Every change allocates, and the
 * lattice must then be built again.
 */
GCV_API gboolean gcv_lattice_configure (
    GcvLattice *lattice, gint n_points, const GcvLatticeParams *params, GError **error);

/**
 * gcv_lattice_build: (skip)
 * @features: `n_features` for each point in turn, each divided by its Gaussian's sigma
 *
 * With CUDA this waits for @stream, to learn the number of vertices. If there are more than ever
 * before, it allocates and builds again. A feature that is not finite or is past
 * %GCV_LATTICE_FEATURE_LIMIT is an error.
 */
GCV_API gboolean gcv_lattice_build (
    GcvLattice *lattice, gconstpointer features, GcvStream stream, GError **error);

/**
 * gcv_lattice_get_vertex_count: (skip)
 *
 * Returns: the vertices of the last build, or 0 if that failed
 */
GCV_API guint gcv_lattice_get_vertex_count (const GcvLattice *lattice);

/**
 * gcv_lattice_filter: (skip)
 * @input: @n_channels for each point in turn
 * @output: the same shape; it may be @input
 *
 * Gives each point about the sum of all points' values, weighted by a Gaussian of their distance in
 * features. To normalise, filter a channel of ones too and divide by it. With CUDA this only queues
 * work on @stream, and a value that is not finite makes its whole channel NaN.
 */
GCV_API gboolean gcv_lattice_filter (GcvLattice *lattice, gconstpointer input, gpointer output,
    gint n_channels, GcvLatticeFlags flags, GcvStream stream, GError **error);

/**
 * gcv_lattice_free: (skip)
 * @lattice: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_lattice_free (GcvLattice *lattice);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvLattice, gcv_lattice_free)

G_END_DECLS
