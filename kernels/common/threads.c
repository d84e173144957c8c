#define _GNU_SOURCE
#include "common/threads.h"

#include <sched.h>
#include <unistd.h>

#include "common/inline.h"

/* Items differ in cost, so a list has more runs than most machines have cores. A run fills whole
 * cache lines, and columns are items too. */
#define RUNS_PER_LIST 64
#define RUN_MULTIPLE 64

/* One call of gcv_run_tasks(). It lives on the caller's stack. */
typedef struct {
  GcvTask task;
  gconstpointer data;
  gint count, next;

  /* Under the lock: how many threads may work on it, have begun to, and are still helping. */
  gint most_workers, workers, helping;
  GList link;
} Batch;

static struct {
  GMutex lock;
  GCond helper_left;
  GThreadPool *pool;
  /* Those that can take another helper. */
  GQueue open_batches;
  /* Calls for help that no thread has answered yet. They name no batch, because a batch may be over
   * before its helper wakes. */
  gint calls;
} shared;

static _Thread_local gint thread_limit;

gint
gcv_limit_threads (gint threads)
{
  const gint before = thread_limit;

  thread_limit = MAX (threads, 0);
  return before;
}

static gint
count_cores (void)
{
  static gsize cores;

  if (g_once_init_enter (&cores)) {
    cpu_set_t allowed;

    /* Older GLib counts the cores that the process may not use too. */
    g_once_init_leave (&cores,
        sched_getaffinity (getpid (), sizeof allowed, &allowed) == 0
            ? CPU_COUNT (&allowed)
            : (gint) g_get_num_processors ());
  }
  return (gint) cores;
}

gint
gcv_count_workers (gint count)
{
  return CLAMP (count, 1, count_cores ());
}

static void
work (Batch *batch, gint worker)
{
  for (gint index; (index = g_atomic_int_add (&batch->next, 1)) < batch->count;)
    batch->task (batch->data, index, worker);
}

static void
help (gpointer call, gpointer unused)
{
  g_mutex_lock (&shared.lock);
  shared.calls--;
  for (GList *link; (link = g_queue_pop_head_link (&shared.open_batches));) {
    Batch *batch = link->data;
    const gint worker = batch->workers++;

    /* At the back, so that streams share the helpers. */
    if (batch->workers < batch->most_workers)
      g_queue_push_tail_link (&shared.open_batches, link);
    batch->helping++;
    g_mutex_unlock (&shared.lock);
    work (batch, worker);
    g_mutex_lock (&shared.lock);
    if (--batch->helping == 0)
      g_cond_broadcast (&shared.helper_left);
  }
  g_mutex_unlock (&shared.lock);
}

static void
open_batch (Batch *batch)
{
  const gint helpers = count_cores () - 1;

  g_mutex_lock (&shared.lock);
  /* If the system refuses threads, the callers do the work themselves. */
  if (!shared.pool)
    shared.pool = g_thread_pool_new (help, NULL, helpers, TRUE, NULL);
  g_queue_push_tail_link (&shared.open_batches, &batch->link);
  const gint calls = shared.pool ? MIN (batch->most_workers - 1, helpers - shared.calls) : 0;
  shared.calls += calls;
  g_mutex_unlock (&shared.lock);

  for (gint i = 0; i < calls; i++)
    g_thread_pool_push (shared.pool, &shared, NULL);
}

static void
close_batch (Batch *batch)
{
  g_mutex_lock (&shared.lock);
  if (batch->workers < batch->most_workers)
    g_queue_unlink (&shared.open_batches, &batch->link);
  while (batch->helping > 0)
    g_cond_wait (&shared.helper_left, &shared.lock);
  g_mutex_unlock (&shared.lock);
}

void
gcv_run_tasks (GcvTask task, gconstpointer data, gint count)
{
  Batch batch = {
    .task = task,
    .data = data,
    .count = count,
    .most_workers = gcv_count_workers (thread_limit > 0 ? MIN (count, thread_limit) : count),
    .workers = 1,
    .link = { .data = &batch },
  };
  const gboolean is_shared = batch.most_workers > 1;

  if (is_shared)
    open_batch (&batch);
  work (&batch, 0);
  if (is_shared)
    close_batch (&batch);
}

typedef struct {
  GcvRowFunction row;
  GcvItemsFunction items;
  gconstpointer data;
  gint width, count, per_task;
} Range;

static void
run_part (gconstpointer data, gint index, gint worker)
{
  const Range *range = data;
  const gint first = index * range->per_task,
             end = first + MIN (range->per_task, range->count - first);

  if (range->items)
    range->items (range->data, first, end);
  for (gint y = first; range->row && y < end; y++)
    range->row (range->data, range->width, y);
}

void
gcv_run_rows (GcvRowFunction function, gconstpointer data, gint width, gint height)
{
  const Range range = { function, NULL, data, width, height, gcv_rows_per_task (width) };

  gcv_run_tasks (run_part, &range, gcv_div_up (height, range.per_task));
}

void
gcv_run_items (GcvItemsFunction function, gconstpointer data, gint count)
{
  const Range range
      = { NULL, function, data, 0, count, gcv_round_up (count / RUNS_PER_LIST + 1, RUN_MULTIPLE) };

  gcv_run_tasks (run_part, &range, gcv_div_up (count, range.per_task));
}
