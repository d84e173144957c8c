#include "chaos/watchdog.h"

#include "support/testing.h"

/* Each step takes milliseconds, so no load explains this. */
#define PATIENCE (60 * G_TIME_SPAN_SECOND)

static struct {
  GMutex lock;
  GCond stopped;
  GThread *thread;
  const Schedule *schedule;
  gint index, take;
  const gchar *expected;
  gint64 deadline;
} watchdog;

void
fail_schedule (const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  const gchar *reason = g_strdup_vprintf (format, args);
  va_end (args);

  g_mutex_lock (&watchdog.lock);
  g_printerr ("%s", watchdog.schedule->story->str);
  g_error ("Take %d of `GCV_TEST_SEED=%d test-chaos 1 %d`: %s", watchdog.take, test_seed (),
      watchdog.index, reason);
}

static gpointer
watch (gpointer data)
{
  g_mutex_lock (&watchdog.lock);
  while (watchdog.schedule && g_get_monotonic_time () < watchdog.deadline)
    g_cond_wait_until (&watchdog.stopped, &watchdog.lock, watchdog.deadline);
  const gchar *overdue = watchdog.schedule ? watchdog.expected : NULL;
  g_mutex_unlock (&watchdog.lock);

  if (overdue)
    fail_schedule ("a hang while waiting for %s", overdue);
  return NULL;
}

void
watchdog_expect (const gchar *what)
{
  g_mutex_lock (&watchdog.lock);
  watchdog.expected = what;
  watchdog.deadline = g_get_monotonic_time () + PATIENCE;
  g_mutex_unlock (&watchdog.lock);
}

void
watchdog_set_take (gint take)
{
  g_mutex_lock (&watchdog.lock);
  watchdog.take = take;
  g_mutex_unlock (&watchdog.lock);
}

void
watchdog_start (const Schedule *schedule, gint index)
{
  watchdog.schedule = schedule;
  watchdog.index = index;
  watchdog_expect ("a pipeline");
  watchdog.thread = g_thread_new ("watchdog", watch, NULL);
}

void
watchdog_stop (void)
{
  g_mutex_lock (&watchdog.lock);
  watchdog.schedule = NULL;
  g_cond_signal (&watchdog.stopped);
  g_mutex_unlock (&watchdog.lock);
  g_thread_join (watchdog.thread);
}
