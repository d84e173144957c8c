/* The pool of the CPU backend. */
#include "common/threads.h"

#include "kernels/suites.h"
#include "support/testing.h"

#define MAX_TASKS 200
#define CALLERS 8

typedef struct {
  gint workers;
  gint runs[MAX_TASKS], busy[MAX_TASKS];
} Tally;

static GMutex lock;
static GHashTable *threads_seen;

static void
count_run (gconstpointer data, gint index, gint worker)
{
  Tally *tally = (Tally *) data;

  g_assert_cmpint (worker, <, tally->workers);
  g_assert_cmpint (g_atomic_int_add (&tally->busy[worker], 1), ==, 0);
  tally->runs[index]++;
  g_mutex_lock (&lock);
  g_hash_table_add (threads_seen, g_thread_self ());
  g_mutex_unlock (&lock);
  g_thread_yield ();
  g_atomic_int_add (&tally->busy[worker], -1);
}

static gpointer
call_often (gpointer seed)
{
  g_autoptr (GRand) random = case_random (GPOINTER_TO_INT (seed));

  for (gint call = 0; call < 100; call++) {
    const gint count = PICK (random, 0, 1, 2, between (random, 0, MAX_TASKS)),
               limit = between (random, 0, 6);
    Tally tally = { .workers = MIN (gcv_count_workers (count), limit > 0 ? limit : G_MAXINT) };

    gcv_limit_threads (limit);
    gcv_run_tasks (count_run, &tally, count);
    for (gint i = 0; i < MAX_TASKS; i++)
      g_assert_cmpint (tally.runs[i], ==, i < count);
  }
  return NULL;
}

static void
test_callers_share_one_pool (void)
{
  GThread *callers[CALLERS];

  threads_seen = g_hash_table_new (NULL, NULL);
  for (gint i = 0; i < CALLERS; i++)
    callers[i] = g_thread_new ("caller", call_often, GINT_TO_POINTER (i));
  for (gint i = 0; i < CALLERS; i++)
    g_thread_join (callers[i]);
  g_assert_cmpuint (g_hash_table_size (threads_seen), <, CALLERS + gcv_count_workers (G_MAXINT));
  g_hash_table_unref (threads_seen);
}

/* No task ends before all have begun, so this ends only if each has a thread. */
static void
meet (gconstpointer data, gint index, gint worker)
{
  gint *absent = (gint *) data;

  g_atomic_int_add (absent, -1);
  for (gint wait = 0; g_atomic_int_get (absent) > 0; wait++) {
    g_assert_cmpint (wait, <, 60000);
    g_usleep (1000);
  }
}

static void
test_every_thread_helps (void)
{
  g_assert_cmpint (gcv_count_workers (G_MAXINT), ==, TESTED_CORES);
  for (gint round = 0; round < 20; round++) {
    gint absent = gcv_count_workers (G_MAXINT);

    gcv_run_tasks (meet, &absent, absent);
  }
}

void
add_thread_tests (void)
{
  g_test_add_func ("/threads/callers-share-one-pool", test_callers_share_one_pool);
  g_test_add_func ("/threads/every-thread-helps", test_every_thread_helps);
}
