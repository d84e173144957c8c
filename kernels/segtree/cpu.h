/* The segmentation tree for the CPU backend. */
#pragma once

#include "common/for_each_row.h"
#include "segtree/partition.h"
#include "segtree/reshape.h"

typedef struct {
  GcvPartition partition;
  GcvRegionSum *region_sums;
  GcvReshape reshape;
} GcvSegtreeCpu;

void gcv_segtree_cpu_layout (GcvSegtreeCpu *self, const GcvSegtreeConfig *config, GcvArena *arena);
void gcv_segtree_cpu_segment (
    GcvSegtreeCpu *self, const GcvSegtreeConfig *config, const GcvSegtreeFrame *frame);
