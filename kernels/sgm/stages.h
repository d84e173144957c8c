/* SGM one stage at a time, with every volume in memory. */
#pragma once

#include <gcv/sgm_stages.h>

#include "sgm/rules.h"

G_BEGIN_DECLS

/* What one stage works on. Volumes are indexed by row, column and disparity. */
typedef struct {
  GcvSgmConfig config;

  /* The caller's. */
  GcvPlane view, guide, disparity, confidence;
  const guint64 *left_census, *right_census;
  const guint8 *costs;
  const guint16 *sums;
  guint64 *census;
  guint8 *new_costs;
  guint16 *new_sums;
  gint dx, dy;
  gboolean adds;

  /* Scratch memory. `path_rows` holds one path's costs in two rows. */
  guint16 *path_rows, *right_winners;
  gint16 *matches;
  guint8 *confidences, *visited;
  gint *patch, *patch_sizes;
  /* For the narrow search. */
  guint16 *left_winners, *right_sums;
} GcvSgmStep;

/* For the reference with a narrow search: all that follows the census. */
gboolean gcv_sgm_stages_narrow (GcvSgmStages *stages, const guint64 *left, const guint64 *right,
    const GcvSgmFrame *frame, GError **error);

gboolean gcv_sgm_launch_one_path (const GcvSgmStep *step, GcvStream stream, GError **error);
gboolean gcv_sgm_launch_step_speckle (const GcvSgmStep *step, GcvStream stream, GError **error);

G_END_DECLS
