#include "chaos/watchdog.h"

#include "chaos/journal.h"

/* Each step takes milliseconds, so no load explains this. */
#define PATIENCE (60 * G_TIME_SPAN_SECOND)

static struct {
  GMutex lock;
  GCond stopped;
  GThread *thread;
  /* NULL once it is stopped. */
  const gchar *expected;
  gint64 deadline;
} watchdog;

static gpointer
watch (gpointer data)
{
  g_mutex_lock (&watchdog.lock);
  while (watchdog.expected && g_get_monotonic_time () < watchdog.deadline)
    g_cond_wait_until (&watchdog.stopped, &watchdog.lock, watchdog.deadline);
  const gchar *overdue = watchdog.expected;
  g_mutex_unlock (&watchdog.lock);

  if (overdue) {
    fail_schedule ("a hang while waiting for %s", overdue);
    g_error ("A pipeline hangs, so no further schedule can be played");
  }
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
watchdog_start (void)
{
  watchdog_expect ("a pipeline");
  watchdog.thread = g_thread_new ("watchdog", watch, NULL);
}

void
watchdog_stop (void)
{
  watchdog_expect (NULL);
  g_cond_signal (&watchdog.stopped);
  g_thread_join (watchdog.thread);
}
