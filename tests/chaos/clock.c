#include "chaos/clock.h"

/* Ahead of any take's start, however lately the machine was booted. */
#define EPOCH (GST_SECOND * 3600 * 24)

struct _ChaosClock {
  GstClock parent;
  GMutex lock;
  GCond unscheduled;
};

G_DEFINE_TYPE (ChaosClock, chaos_clock, GST_TYPE_CLOCK)

static GstClockTime
get_internal_time (GstClock *clock)
{
  return EPOCH + g_get_monotonic_time () * CLOCK_SPEED * GST_USECOND;
}

static GstClockReturn
wait_for_entry (GstClock *clock, GstClockEntry *entry, GstClockTimeDiff *jitter)
{
  ChaosClock *self = CHAOS_CLOCK (clock);
  const GstClockTimeDiff lateness = GST_CLOCK_DIFF (entry->time, get_internal_time (clock));
  const gint64 end = g_get_monotonic_time () + real_microseconds (MAX (-lateness, 0)) + 1;

  if (jitter)
    *jitter = lateness;
  g_mutex_lock (&self->lock);
  while (lateness < 0 && entry->status != GST_CLOCK_UNSCHEDULED
      && g_cond_wait_until (&self->unscheduled, &self->lock, end))
    ;
  const gboolean is_unscheduled = entry->status == GST_CLOCK_UNSCHEDULED;
  g_mutex_unlock (&self->lock);
  if (is_unscheduled)
    return GST_CLOCK_UNSCHEDULED;
  return lateness > 0 ? GST_CLOCK_EARLY : GST_CLOCK_OK;
}

static void
unschedule (GstClock *clock, GstClockEntry *entry)
{
  ChaosClock *self = CHAOS_CLOCK (clock);

  g_mutex_lock (&self->lock);
  entry->status = GST_CLOCK_UNSCHEDULED;
  g_cond_broadcast (&self->unscheduled);
  g_mutex_unlock (&self->lock);
}

static void
finalize (GObject *object)
{
  g_cond_clear (&CHAOS_CLOCK (object)->unscheduled);
  g_mutex_clear (&CHAOS_CLOCK (object)->lock);
  G_OBJECT_CLASS (chaos_clock_parent_class)->finalize (object);
}

static void
chaos_clock_class_init (ChaosClockClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_CLOCK_CLASS (klass)->get_internal_time = get_internal_time;
  GST_CLOCK_CLASS (klass)->wait = wait_for_entry;
  GST_CLOCK_CLASS (klass)->unschedule = unschedule;
}

static void
chaos_clock_init (ChaosClock *self)
{
  g_mutex_init (&self->lock);
  g_cond_init (&self->unscheduled);
}

GstClock *
chaos_clock_new (void)
{
  return gst_object_ref_sink (g_object_new (chaos_clock_get_type (), NULL));
}
