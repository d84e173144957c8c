/* The device memory of the CUDA matcher, and its stages.
 *
 * A warp follows a path with the disparities spread over its lanes, and works a tile of four
 * neighbouring pixels at a time. Matching costs are recomputed from census words wherever needed,
 * so a path stores only its penalty L - C, which is at most P2 and fits a byte.
 *
 * The two horizontal paths meet in the middle. The paths stage runs each as far as the middle of
 * the row; the winner stage runs each on through the half where the other is stored, and adds all
 * paths up as it goes. So 4 paths need 3 volumes, and the longest dependent chain is half a row. */
#pragma once

#include "common/arena.h"
#include "sgm/pyramid_rules.h"

G_BEGIN_DECLS

#define GCV_SGM_TILE 4

/* Of a tile of the narrow search, rising, and counted from min-disparity. */
typedef struct {
  guint16 disparities[GCV_NARROW_CANDIDATES];
  gboolean has_guide;
} GcvSgmCandidates;

typedef struct {
  GcvSgmConfig config;
  /* 2, 4, 8 or 16: the fewest with which a warp covers the range. */
  gint lane_disparities;
  /* 32-bit words in a census. */
  gint census_words;
  /* Tiles in a row, and in its left half. */
  gint tiles, left_tiles;
  /* How many warps share a tile's columns in a vertical path: 1 or 2. */
  gint column_warps;

  /* Planes of one word per pixel, with margins wide enough for any tile's reads. The members that
   * follow give the index of each plane's pixel (0, 0). The right view's planes are shifted by
   * min-disparity, so that column x holds the first candidate of left pixel x. */
  guint32 *planes;
  gint plane_pitch, plane_size;
  /* One plane per census word. */
  gint left_census, right_census;
  /* A byte per path, four to a plane: P2 for the step into the pixel. It is 0 where the path
   * starts, which makes L = C. */
  gint p2;
  /* The least (sum << 16 | disparity) that any left pixel offers. */
  gint right_winners;
  /* Each pixel's match takes the place of its first P2 word, once that is spent. The narrow
   * search has a plane for them, since its tiles read each other's P2. */
  gint matches;

  /* Penalties by row, column and disparity. The first volume holds both horizontal halves. */
  guint8 *volumes;
  gint pixel_bytes;
  gsize row_bytes, volume_bytes;
  /* Each horizontal path's costs where it reaches the middle. */
  guint32 *midpoints;

  /* The narrow search has these, and no volumes. */
  GcvSgmCandidates *candidates;

  /* By pixel, with no margins, in the spent volumes if there are any. */
  gint *patch_parents, *patch_sizes;
} GcvSgmWorkspace;

/* A GcvArenaLayout for a GcvSgmWorkspace whose config is set. */
void gcv_sgm_workspace_layout (GcvArena *arena, gpointer owner);

gboolean gcv_sgm_launch (
    const GcvSgmWorkspace *work, const GcvSgmFrame *frame, GcvStream stream, GError **error);

void gcv_sgm_launch_census (
    const GcvSgmWorkspace *work, const GcvSgmFrame *frame, GcvStream stream);
void gcv_sgm_launch_paths (const GcvSgmWorkspace *work, GcvStream stream);
void gcv_sgm_launch_winner (const GcvSgmWorkspace *work, GcvStream stream);
void gcv_sgm_launch_candidates (const GcvSgmWorkspace *work, GcvPlane guide, GcvStream stream);
void gcv_sgm_launch_narrow (const GcvSgmWorkspace *work, GcvPlane guide, GcvStream stream);
void gcv_sgm_launch_filters (
    const GcvSgmWorkspace *work, const GcvSgmFrame *frame, GcvStream stream);
void gcv_sgm_launch_speckle (
    const GcvSgmWorkspace *work, const GcvSgmFrame *frame, GcvStream stream);

/* A word of `matches`. @winner counts from min-disparity, and @fraction is -8 to 8 sixteenths. */
GCV_INLINE guint32
gcv_sgm_match_pack (gint winner, gint fraction, gint confidence)
{
  return (guint32) winner << 16 | (guint32) (guint8) fraction << 8 | confidence;
}

GCV_INLINE gint
gcv_sgm_match_winner (guint32 match)
{
  return (gint) (match >> 16);
}

GCV_INLINE gint
gcv_sgm_match_fraction (guint32 match)
{
  return (gint8) (match >> 8);
}

GCV_INLINE gint
gcv_sgm_match_confidence (guint32 match)
{
  return (guint8) match;
}

G_END_DECLS
