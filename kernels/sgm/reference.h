/* SGM in plain C: the CPU backend, and the oracle for the kernels. */
#pragma once

#include "common/arena.h"
#include "sgm/rules.h"

G_BEGIN_DECLS

typedef struct {
  GcvSgmConfig config;
  guint64 *left_census, *right_census;
  /* Indexed by row, column, disparity. */
  guint8 *costs;
  guint16 *sums;
  /* One path's costs in two rows. */
  guint16 *path_rows;
  guint16 *right_winners;
  gint16 *matches, *disparities;
  guint8 *confidences, *visited;
  gint *patch;
} GcvSgmReference;

/* A GcvArenaLayout for a GcvSgmReference whose config is set. */
void gcv_sgm_reference_layout (GcvArena *arena, gpointer owner);
void gcv_sgm_reference_match (const GcvSgmReference *self, const GcvSgmFrame *frame);

G_END_DECLS
