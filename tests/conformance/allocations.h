/* Counts the library's large allocations, and fails one on demand: those of device and pinned
 * memory, and on the CPU backend those that stand in for them. */
#pragma once

#include <glib.h>

typedef struct {
  guint64 count, bytes;
  /* Device and pinned blocks that are not yet freed. */
  gint64 live;
} Allocations;

Allocations allocations_so_far (void);

/* Fails the allocation that comes after @successes more. */
void allocations_fail_after (gint successes);
/* Returns whether that happened, and lets all succeed again. */
gboolean allocations_recover (void);
