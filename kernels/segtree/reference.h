/* The segmentation tree in plain C: the oracle for the other backends. */
#pragma once

#include "common/arena.h"
#include "segtree/reshape.h"

G_BEGIN_DECLS

typedef struct {
  /* By pixel. */
  GcvMetricColor *colors;
  guint32 *labels;
  /* By region. */
  GcvColorSum *sums;
  GcvMetricColor *means;
  guint64 *choices, *ranks;
  guint32 *links, *parents;
  GcvRegionSum *region_sums;
  GcvReshape reshape;
} GcvSegtreeReference;

void gcv_segtree_reference_layout (
    GcvSegtreeReference *self, const GcvSegtreeConfig *config, GcvArena *arena);
void gcv_segtree_reference_segment (
    const GcvSegtreeReference *self, const GcvSegtreeConfig *config, const GcvSegtreeFrame *frame);

G_END_DECLS
