/* Stereo disparity by semi-global matching. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/**
 * GCV_DISPARITY_SCALE:
 *
 * Disparities are in sixteenths of a pixel.
 */
#define GCV_DISPARITY_SCALE 16
/**
 * GCV_DISPARITY_HOLE:
 *
 * The disparity of a pixel without a trusted match.
 */
#define GCV_DISPARITY_HOLE (-32768)
/**
 * GCV_SGM_TUNED:
 *
 * In place of a penalty, the value tuned for the census.
 */
#define GCV_SGM_TUNED (-1)

/**
 * GcvCensus:
 * @GCV_CENSUS_SPARSE: the 30 neighbours with even dx + dy, against the centre
 * @GCV_CENSUS_FULL: all 62 neighbours
 * @GCV_CENSUS_QUADRANTS: the 48 off the centre's row and column
 * @GCV_CENSUS_SYMMETRIC: 31 opposite pairs
 * @GCV_CENSUS_GRADIENT: 22 neighbours against the centre, and the horizontal gradient against 10
 *   thresholds
 *
 * The comparisons made in a pixel's 9x7 window.
 */
typedef enum {
  GCV_CENSUS_SPARSE,
  GCV_CENSUS_FULL,
  GCV_CENSUS_QUADRANTS,
  GCV_CENSUS_SYMMETRIC,
  GCV_CENSUS_GRADIENT,
} GcvCensus;

/**
 * GcvSearch:
 * @GCV_SEARCH_FULL: every disparity at every pixel
 * @GCV_SEARCH_PYRAMID: every disparity at half size, and then a few at full size
 *
 * Which disparities are tried.
 */
typedef enum {
  GCV_SEARCH_FULL,
  GCV_SEARCH_PYRAMID,
} GcvSearch;

/**
 * GcvSgmParams:
 * @struct_size: set by %GCV_SGM_PARAMS_INIT, so that fields can be appended
 * @bit_depth: 8 for 8-bit samples; 9 to 16 for 16-bit samples in host byte order
 * @num_disparities: 1 to 512
 * @min_disparity: the lowest disparity searched; the range lies within ±2047
 * @census: the matching cost
 * @paths: 4 or 8
 * @p1: penalty for a step of one disparity, 0 to 255
 * @p2: penalty for a larger step, 0 to 255
 * @p2_edge: the intensity step, in 8-bit steps, that halves @p2; 0 keeps it constant
 * @uniqueness: percent by which the winner must beat every disparity but its neighbours
 * @lr_check: reject a match that the right view does not confirm within one pixel
 * @subpixel: refine to sixteenths of a pixel
 * @median: apply a 3x3 median
 * @speckle_size: remove patches of fewer pixels than this; 0 keeps all
 * @speckle_range: the largest step, in pixels, between neighbours of one patch
 * @search: which disparities are tried; the stages of `<gcv/sgm_stages.h>` always try all
 */
typedef struct {
  guint struct_size;
  gint bit_depth;
  gint num_disparities;
  gint min_disparity;
  GcvCensus census;
  gint paths;
  gint p1;
  gint p2;
  gint p2_edge;
  gint uniqueness;
  gboolean lr_check;
  gboolean subpixel;
  gboolean median;
  gint speckle_size;
  gint speckle_range;
  GcvSearch search;
} GcvSgmParams;

/**
 * GCV_SGM_PARAMS_INIT:
 *
 * The defaults. Start every #GcvSgmParams from it.
 */
#define GCV_SGM_PARAMS_INIT \
  { \
    sizeof (GcvSgmParams), 8, 128, 0, GCV_CENSUS_GRADIENT, 4, GCV_SGM_TUNED, GCV_SGM_TUNED, \
        GCV_SGM_TUNED, 5, TRUE, TRUE, TRUE, 100, 1, GCV_SEARCH_FULL \
  }

typedef struct _GcvSgm GcvSgm;

/**
 * gcv_sgm_new: (skip)
 *
 * Makes a matcher and all its scratch memory. A CUDA matcher belongs to the
 * current context, which must be current for every later call too.
 *
 * Returns: the matcher, or %NULL with @error set
 */
GCV_API GcvSgm *gcv_sgm_new (
    GcvBackend backend, gint width, gint height, const GcvSgmParams *params, GError **error);

/**
 * gcv_sgm_configure: (skip)
 *
 * Changes the size and the parameters, after which the matcher gives the same bits as a new one.
 * It is cheap enough to call for every frame, and does not affect work that is already queued.
 *
 * A new size, `num_disparities`, `min_disparity`, `census`, `paths` or `search` allocates new
 * memory and then frees the old. Any other change allocates nothing.
 *
 * Returns: %FALSE with @error set if the change is refused or its memory cannot be had. The matcher
 *   then works as before.
 */
GCV_API gboolean gcv_sgm_configure (
    GcvSgm *sgm, gint width, gint height, const GcvSgmParams *params, GError **error);

/**
 * gcv_sgm_match: (skip)
 * @left: the rectified left view, grey
 * @right: the rectified right view, grey
 * @disparity: receives a #gint16 per left pixel
 * @confidence: receives a #guint8 per left pixel, 0 for a hole; its data may be %NULL
 *
 * With CUDA this only queues work on @stream. Calls on one matcher share its
 * scratch memory, so they must not overlap.
 */
GCV_API gboolean gcv_sgm_match (GcvSgm *sgm, GcvPlane left, GcvPlane right, GcvPlane disparity,
    GcvPlane confidence, GcvStream stream, GError **error);

/**
 * gcv_sgm_free:
 * @sgm: (nullable): the engine
 *
 * Frees the matcher and its scratch memory. With CUDA, its context must be current.
 */
GCV_API void gcv_sgm_free (GcvSgm *sgm);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvSgm, gcv_sgm_free)

G_END_DECLS
