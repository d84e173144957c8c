/* FAST corners. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/**
 * GCV_FAST_MAX_LEVELS:
 *
 * The deepest pyramid.
 */
#define GCV_FAST_MAX_LEVELS 16

/**
 * GcvKeypoint:
 * @x: the column in the full frame
 * @y: the row in the full frame
 * @strength: the largest threshold at which it is still a corner, 0 to 254
 * @level: its pyramid level; 0 is the full frame
 */
typedef struct {
  guint16 x, y;
  guint16 strength;
  guint16 level;
} GcvKeypoint;

/**
 * GcvKeypointCounts:
 * @listed: the keypoints in the list
 * @found: the corners found, before `max_per_cell` and `max_corners` chose among them
 */
typedef struct {
  guint32 listed, found;
} GcvKeypointCounts;

/**
 * GcvFastParams:
 * @struct_size: set by %GCV_FAST_PARAMS_INIT, so that fields can be appended
 * @bit_depth: 8 for 8-bit samples; 9 to 16 for 16-bit samples in host byte order
 * @threshold: 0 to 255, in 8-bit steps
 * @arc_length: 9 to 12
 * @nonmax: keep only corners stronger than all 8 neighbours
 * @max_corners: keep this many of the strongest; 0 keeps all
 * @cell_size: the side of a grid's cells in the full frame; 0 for no grid
 * @max_per_cell: keep this many of the strongest in each cell; 0 keeps all
 * @levels: 1 to %GCV_FAST_MAX_LEVELS
 * @orientation: measure each keypoint's angle
 * @scale_factor: from one level's size to the next's, 1.01 to 4
 * @nonmax_levels: drop a corner that the level above or below has stronger
 */
typedef struct {
  guint struct_size;
  gint bit_depth;
  gint threshold;
  gint arc_length;
  gboolean nonmax;
  gint max_corners;
  gint cell_size;
  gint max_per_cell;
  gint levels;
  gboolean orientation;
  gdouble scale_factor;
  gboolean nonmax_levels;
  /*< private >*/
  guint reserved;
} GcvFastParams;

/**
 * GCV_FAST_PARAMS_INIT:
 *
 * The defaults. Start every #GcvFastParams from it.
 */
#define GCV_FAST_PARAMS_INIT \
  { \
    sizeof (GcvFastParams), 8, 20, 9, TRUE, 0, 0, 1, 1, FALSE, 2.0, FALSE, 0 \
  }

typedef struct _GcvFast GcvFast;

/**
 * gcv_fast_new: (skip)
 *
 * Makes a detector, on the same terms as gcv_sgm_new().
 */
GCV_API GcvFast *gcv_fast_new (
    GcvBackend backend, gint width, gint height, const GcvFastParams *params, GError **error);

/**
 * gcv_fast_configure: (skip)
 *
 * Changes the detector, on the same terms as gcv_sgm_configure(). Only a new size, sample size,
 * pyramid, `nonmax`, `nonmax_levels` or number of cells allocates. Call gcv_fast_get_capacity()
 * again afterwards.
 */
GCV_API gboolean gcv_fast_configure (
    GcvFast *fast, gint width, gint height, const GcvFastParams *params, GError **error);

/**
 * gcv_fast_get_capacity: (skip)
 *
 * Returns: the most keypoints that any frame can give, which the caller's arrays must hold
 */
GCV_API gsize gcv_fast_get_capacity (const GcvFast *fast);

/**
 * gcv_fast_detect: (skip)
 * @keypoints: receives the list, in level order and then raster order; aligned to 8 bytes
 * @angles: with `orientation`, receives each keypoint's angle in degrees from 0 up to 360, from
 *   the x axis towards the y axis; else it may be %NULL
 *
 * With CUDA this only queues work on @stream. The three results may then be in device memory, or
 * in pinned host memory, which spares the copy. Calls on one detector must not overlap.
 */
GCV_API gboolean gcv_fast_detect (GcvFast *fast, GcvPlane gray, GcvKeypoint *keypoints,
    gfloat *angles, GcvKeypointCounts *counts, GcvStream stream, GError **error);

/**
 * gcv_fast_free:
 * @fast: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_fast_free (GcvFast *fast);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvFast, gcv_fast_free)

G_END_DECLS
