#include "chaos/journal.h"

#include "support/testing.h"

static struct {
  GMutex lock;
  const Schedule *schedule;
  gint index, take;
  GString *text;
  gboolean has_failed;
} journal;

#define HOLD() G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&journal.lock)

static gboolean
parse_number (const gchar *text, guint64 least, guint64 *number)
{
  return g_ascii_string_to_unsigned (text, 10, least, G_MAXINT / 2, number, NULL);
}

Range
parse_range (gint argc, gchar **argv, gint usual_count)
{
  guint64 count = random_cases (usual_count), first = 0;

  if (argc > 3 || (argc > 1 && !parse_number (argv[1], 1, &count))
      || (argc > 2 && !parse_number (argv[2], 0, &first))) {
    g_printerr ("Usage: %s [COUNT [FIRST]]\n", g_get_prgname ());
    exit (2);
  }
  return (Range){ (gint) first, (gint) count };
}

void
play_schedules (const Range *range, void (*play) (const Schedule *schedule))
{
  g_autoptr (GString) text = g_string_new (NULL);
  gint failures = 0;

  journal.text = text;
  for (journal.index = range->first; journal.index < range->first + range->count; journal.index++) {
    g_autoptr (Schedule) schedule = schedule_new (journal.index);

    journal.schedule = schedule;
    journal.has_failed = FALSE;
    journal_begin_take (0);
    play (schedule);
    failures += journal.has_failed;
  }
  g_test_message ("%d of %d schedules failed", failures, range->count);
  if (failures > 0)
    g_test_fail ();
}

void
journal_begin_take (gint take)
{
  HOLD ();
  journal.take = take;
  g_string_truncate (journal.text, 0);
}

void
journal_note (GstClockTime now, const gchar *format, ...)
{
  gchar line[160] = "       - ";
  va_list args;

  HOLD ();
  if (GST_CLOCK_TIME_IS_VALID (now))
    g_snprintf (line, sizeof line, "%8d ",
        (gint) GST_TIME_AS_MSECONDS (
            GST_CLOCK_DIFF (journal.schedule->takes[journal.take].start, now)));
  g_string_append (journal.text, line);
  va_start (args, format);
  g_vsnprintf (line, sizeof line, format, args);
  va_end (args);
  g_string_append_c (g_string_append (journal.text, line), '\n');
}

void
fail_schedule (const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree gchar *reason = g_strdup_vprintf (format, args);
  va_end (args);

  HOLD ();
  if (!journal.has_failed)
    g_printerr ("%sThe take so far, in milliseconds from its first tick:\n%s"
                "FAILED: take %d of `GCV_TEST_SEED=%d %s 1 %d`: %s\n\n",
        journal.schedule->story->str, journal.text->str, journal.take, test_seed (),
        g_get_prgname (), journal.index, reason);
  journal.has_failed = TRUE;
}
