/* A clock that runs fast, so that seconds of video at a usual frame rate take a moment. */
#pragma once

#include <gst/gst.h>

G_DECLARE_FINAL_TYPE (ChaosClock, chaos_clock, CHAOS, CLOCK, GstClock)

#define CLOCK_SPEED 20

/* The real time that passes in @span of the clock's. */
static inline gint64
real_microseconds (GstClockTime span)
{
  return (gint64) (span / (CLOCK_SPEED * GST_USECOND));
}

GstClock *chaos_clock_new (void);
