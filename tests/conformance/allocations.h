/* Counts the library's large allocations, and fails one on demand: those of device and pinned
 * memory, those of upstream's CUDA pools, and on the CPU backend those that stand in for them. */
#pragma once

#include <glib.h>

typedef struct {
  guint64 count, bytes;
  /* Device and pinned blocks that are not yet freed. */
  gint64 live;
} Allocations;

Allocations allocations_so_far (void);

/* Fails the allocation that comes after @successes more. If @loading_counts, each kernel's first
 * launch is one, as when the driver loads it. */
void allocations_fail_after (gint successes, gboolean loading_counts);

typedef enum { NONE_FAILED, OURS_FAILED, POOL_FAILED } Failure;

/* Returns whose allocation that was, if it came, and lets all succeed again. */
Failure allocations_recover (void);
