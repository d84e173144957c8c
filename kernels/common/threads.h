/* The threads of the CPU backend: one pool for the whole process. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/* No two tasks of one call run at once with the same @worker, so it can pick scratch memory. */
typedef void (*GcvTask) (gconstpointer data, gint index, gint worker);

/* Runs @count tasks, in any order, and returns when all are done. The caller works too, so a busy
 * pool slows it but never stops it. */
void gcv_run_tasks (GcvTask task, gconstpointer data, gint count);

/* The same for each row of a picture, or each of a list's items, in runs of a useful size. */
typedef void (*GcvRowFunction) (gconstpointer data, gint width, gint y);
typedef void (*GcvItemsFunction) (gconstpointer data, gint first, gint end);
void gcv_run_rows (GcvRowFunction function, gconstpointer data, gint width, gint height);
void gcv_run_items (GcvItemsFunction function, gconstpointer data, gint count);

/* A bound on `worker` among @count tasks. It holds for the life of the process. */
gint gcv_count_workers (gint count);

/* How many rows make a task that is worth a thread's waking, where a pixel costs a few cycles. */
static inline gint
gcv_rows_per_task (gint width)
{
  return MAX (8192 / MAX (width, 1), 1);
}

/* A minimum that any number of tasks may take at once. */
static inline void
gcv_lower (guint64 *place, guint64 value)
{
  guint64 seen = __atomic_load_n (place, __ATOMIC_RELAXED);

  while (value < seen
      && !__atomic_compare_exchange_n (
          place, &seen, value, TRUE, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
}

G_END_DECLS
