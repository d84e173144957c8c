/* The definitions of search=pyramid, shared by the reference and the kernels.
 *
 * A full search of the views at half size gives a *guide*. Each tile of the full-size view takes
 * the disparities that the guide has in and around it as its *candidates*, and the *narrow* search
 * runs four paths over those alone. A path starts a little before the tile, from the guide. So
 * tiles are independent, and no volume is kept at full size. */
#pragma once

#include "sgm/rules.h"

#define GCV_NARROW_TILE 32
#define GCV_NARROW_CANDIDATES 32
/* The pixels that a path runs before it reaches its tile. With half as many, the tiles show in the
 * errors. */
#define GCV_NARROW_LEAD 16
#define GCV_NARROW_PATHS 4
/* The side of the square of the guide's pixels that vote for a tile's candidates. */
#define GCV_NARROW_VOTERS (GCV_NARROW_TILE / 2 + 8)
/* How far a vote spreads to other disparities. */
#define GCV_NARROW_SPREAD 8
/* Not within one of any candidate. */
#define GCV_NO_GUIDE (-2)

/* A range that the candidates would hold whole is searched in full. */
GCV_INLINE gboolean
gcv_sgm_is_narrow (const GcvSgmParams *params)
{
  return params->search == GCV_SEARCH_PYRAMID && params->num_disparities > GCV_NARROW_CANDIDATES;
}

GCV_INLINE GcvSgmConfig
gcv_sgm_guide_config (const GcvSgmConfig *config)
{
  GcvSgmConfig half = *config;

  half.width = gcv_div_up (config->width, 2);
  half.height = gcv_div_up (config->height, 2);
  half.params.search = GCV_SEARCH_FULL;
  half.params.min_disparity = (config->params.min_disparity + 1) >> 1;
  half.params.num_disparities = gcv_div_up (config->params.num_disparities, 2);
  half.params.subpixel = half.params.lr_check = half.params.median = TRUE;
  /* A small patch may be all that is seen of a thin thing. */
  half.params.speckle_size = 0;
  return half;
}

/* The guide's disparity for a pixel of the full size, counted from min-disparity. */
GCV_INLINE gint
gcv_sgm_guide_at (const GcvSgmConfig *config, GcvPlane guide, gint x, gint y)
{
  const gint half = GCV_ROW (const gint16, guide,
      gcv_clamp (y, 0, config->height - 1) / 2)[gcv_clamp (x, 0, config->width - 1) / 2];

  return half == GCV_DISPARITY_HOLE ? GCV_NO_GUIDE
                                    : gcv_clamp (((half + 4) >> 3) - config->params.min_disparity,
                                        0, config->params.num_disparities - 1);
}

/* What a voter says of the tile whose first pixel is (@left, @top). */
GCV_INLINE gint
gcv_sgm_vote (const GcvSgmConfig *config, GcvPlane guide, gint left, gint top, gint voter)
{
  const gint margin = GCV_NARROW_VOTERS - GCV_NARROW_TILE / 2;

  return gcv_sgm_guide_at (config, guide, left - margin + 2 * (voter % GCV_NARROW_VOTERS),
      top - margin + 2 * (voter / GCV_NARROW_VOTERS));
}

/* The candidates are the disparities with the greatest keys, which all differ. @votes points at
 * this one's count, and has the spread within reach. */
#define GCV_NARROW_KEY_BITS 25

GCV_INLINE gint
gcv_sgm_candidate_key (const gint *votes, gint disparity)
{
  const gint weights[GCV_NARROW_SPREAD + 1] = { 64, 48, 24, 8, 4, 3, 2, 1, 1 };
  gint score = weights[0] * votes[0];

  for (gint i = 1; i <= GCV_NARROW_SPREAD; i++)
    score += weights[i] * (votes[-i] + votes[i]);
  return (score + 1) * GCV_SGM_MAX_DISPARITIES - 1 - disparity;
}

/* A path's cost at a candidate before its first pixel. */
GCV_INLINE gint
gcv_sgm_seed (gint candidate, gint guide)
{
  return gcv_distance (candidate, guide) <= 1 ? 0 : G_MAXUINT8;
}
