/* The CPU backend's steps that find, measure and compare pieces. */
#pragma once

#include "segtree/partition.h"
#include "segtree/reshape_host.h"

typedef struct {
  GcvReshapeHost host;
  /* Its bands are rows of pixels. */
  GcvPartition *partition;
  /* Whether its borders are those of the pieces. */
  gboolean has_borders;
} GcvReshapeCpu;

/* @host is that of a GcvReshapeCpu. */
guint32 gcv_cpu_find_pieces (GcvReshapeHost *host, GcvPieces kind);
void gcv_cpu_measure (const GcvReshapeHost *host, const guint32 *labels, guint32 count);
void gcv_cpu_offer_merges (GcvReshapeHost *host, gboolean only_small);
