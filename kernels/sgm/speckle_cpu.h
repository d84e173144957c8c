/* Removes speckles on the CPU, by union-find over the rows' runs of like disparities. Threads join
 * the runs within bands, the caller joins the bands, and threads erase the small patches. */
#pragma once

#include "common/arena.h"
#include "sgm/rules.h"

typedef struct {
  /* Another run of its patch. The patch's root has minus its pixels instead. */
  gint32 link;
  gint32 start;
} GcvRun;

typedef struct {
  /* Each row has room for width + 1. Its last run starts at the width, and is empty. */
  GcvRun *runs;
} GcvSpeckles;

void gcv_speckles_layout (GcvSpeckles *self, gint width, gint height, GcvArena *arena);
void gcv_speckles_remove (
    const GcvSpeckles *self, const GcvSgmConfig *config, const GcvSgmFrame *frame);
