/* FAST in plain C: what the CPU runs, and the oracle for the kernels. */
#pragma once

#include "common/arena.h"
#include "fast/rules.h"

G_BEGIN_DECLS

typedef struct {
  /* One level's strengths, -1 where there is no corner. */
  gint16 *strengths;
  /* Every corner found, and for each its place in the order of strength and its fate. */
  GcvKeypoint *corners;
  guint32 *by_strength;
  guint8 *kept;
  gint *cell_counts;
} GcvFastReference;

void gcv_fast_reference_layout (
    GcvFastReference *self, const GcvFastConfig *config, GcvArena *arena);
void gcv_fast_reference_detect (
    const GcvFastReference *self, const GcvFastConfig *config, const GcvFastResults *results);

/* The most corners that a frame can have. */
gsize gcv_fast_most_corners (const GcvFastConfig *config);

G_END_DECLS
