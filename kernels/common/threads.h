/* The threads of the CPU backend: one pool for the whole process. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/* No two tasks of one call run at once with the same @worker, so it can pick scratch memory. */
typedef void (*GcvTask) (gconstpointer data, gint index, gint worker);

/* Runs @count tasks, in any order, and returns when all are done. The caller works too, so a busy
 * pool slows it but never stops it. */
void gcv_run_tasks (GcvTask task, gconstpointer data, gint count);

/* A bound on `worker` among @count tasks. It holds for the life of the process. */
gint gcv_count_workers (gint count);

/* How many rows make a task that is worth a thread's waking, where a pixel costs a few cycles. */
static inline gint
gcv_rows_per_task (gint width)
{
  return MAX (16384 / MAX (width, 1), 1);
}

G_END_DECLS
