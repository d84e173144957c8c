/* Sorting the merges of a round, on the host. */
#pragma once

#include <glib.h>
#include <stdlib.h>

static inline int
gcv_compare_ranks (const void *a, const void *b)
{
  return (*(const guint64 *) a > *(const guint64 *) b)
      - (*(const guint64 *) a < *(const guint64 *) b);
}

static inline void
gcv_sort_ranks (guint64 *ranks, gsize count)
{
  qsort (ranks, count, sizeof *ranks, gcv_compare_ranks);
}
