/* FAST for the CPU backend. Threads search bands of rows, and the lists are then joined in order.
 */
#pragma once

#include "common/isa.h"
#include "fast/selection.h"

/* Even, so that suppression bounds a band's corners as it does a level's. */
#define GCV_FAST_BAND 32

typedef struct {
  const GcvFastConfig *config;
  gint level;
  /* Each band has @room corners here, and leaves their count. */
  GcvKeypoint *corners;
  gsize room;
  guint counts[GCV_MAX_SIZE / GCV_FAST_BAND];
} GcvFastSearch;

void gcv_fast_cpu_detect (
    const GcvFastSelection *selection, const GcvFastConfig *config, const GcvFastResults *results);

/* For a GcvFastSearch: a band of its level to make from the one before, and one to search. */
GCV_DECLARE_VECTOR_TASK (gcv_fast_shrink_band);
GCV_DECLARE_VECTOR_TASK (gcv_fast_search_band);
GCV_DECLARE_VECTOR (gfloat, gcv_fast_angle_of, (const GcvFastConfig *config, GcvKeypoint keypoint));
