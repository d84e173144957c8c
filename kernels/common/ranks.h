/* Ordering 64-bit keys, on the host. */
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

/* What sorting would put at @index, a byte at a time from the highest. It spoils the @ranks. */
static inline guint64
gcv_select_rank (guint64 *ranks, gsize count, gsize index)
{
  for (gint shift = 56; shift >= 0 && count > 1; shift -= 8) {
    gsize tally[256] = { 0 }, kept = 0;
    guint8 byte = 0;

    for (gsize i = 0; i < count; i++)
      tally[(guint8) (ranks[i] >> shift)]++;
    for (; index >= tally[byte]; byte++)
      index -= tally[byte];
    for (gsize i = 0; i < count; i++) {
      ranks[kept] = ranks[i];
      kept += (guint8) (ranks[i] >> shift) == byte;
    }
    count = kept;
  }
  return ranks[0];
}
