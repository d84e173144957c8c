#include "base/pair/notices.h"

#include "base/error.h"
#include "common/check.h"
#include "debug.h"

#define GST_CAT_DEFAULT gcv_pairing_debug
#define WARN(...) GST_ELEMENT_WARNING (self, STREAM, FAILED, (__VA_ARGS__), (NULL))

static void
post_end (GcvPair *self, const GcvDecision *decision, const gchar *reason)
{
  g_autoptr (GError) error = NULL;
  GcvStats stats;

  GCV_ASSIGN_LOCKED (self, stats, self->core.stats);
  if (decision->notice == GCV_NOTICE_EMPTY) {
    WARN ("The stream on %s ended before its first frame, so there are no pairs.",
        GCV_PAIR_GET_CLASS (self)->pad_names[decision->index]);
  } else if (stats.frames == 0 && decision->misses > 0) {
    gcv_fail (&error, GCV_ERROR_INPUT, "No two frames could be paired: %s", reason);
    gcv_post_error (GST_ELEMENT (self), error);
  } else if (stats.dropped > 0) {
    g_autofree gchar *total = g_strdup_printf (
        "%" G_GUINT64_FORMAT " frames were dropped, and %" G_GUINT64_FORMAT " pairs were made.",
        stats.dropped, stats.frames);

    /* Cameras lose frames now and then. gst-launch-1.0 prints only an info's second text. */
    if (decision->is_live)
      GST_ELEMENT_INFO (self, STREAM, FAILED, ("%s", total), ("%s", total));
    else
      WARN ("%s", total);
  }
}

void
gcv_pair_post_notice (GcvPair *self, const GcvDecision *decision)
{
  const gchar *const *names = GCV_PAIR_GET_CLASS (self)->pad_names;
  g_autofree gchar *reason = gcv_pairing_explain (&decision->rules, decision->verdict);

  switch (decision->notice) {
    case GCV_NOTICE_NONE:
      break;
    case GCV_NOTICE_STALL:
      WARN (
          "The stream on %s has stalled. Frames are dropped until it returns; if it is only slow, "
          "raise latency or stall-timeout.",
          names[!decision->index]);
      break;
    case GCV_NOTICE_SILENCE:
      WARN ("Nothing comes on %s, so the other stream is waiting. Check that it is linked and that "
            "its source is running.",
          names[decision->awaited]);
      break;
    case GCV_NOTICE_RECOVERY:
      GST_ELEMENT_INFO (self, STREAM, FAILED, ("Both streams are running."), ("frames pair again"));
      break;
    case GCV_NOTICE_MISSES:
      WARN ("The last %u frames could not be paired: %s.", decision->misses, reason);
      break;
    case GCV_NOTICE_LOSS:
      WARN ("Frames on %s are being dropped for want of a partner: %s.", names[decision->index],
          reason);
      break;
    case GCV_NOTICE_JUMP:
      WARN (
          "A camera's clock or frame counter has jumped. A few frames are dropped, and if the jump "
          "lasts, the streams are aligned by when their frames arrive.");
      break;
    case GCV_NOTICE_COUNTERS:
      WARN ("Frames of the same number were taken %.0f ms apart, so the counters did not start "
            "together. Add %" G_GINT64_FORMAT " to right-offset, or set pairing=time.",
          ABS ((gdouble) decision->verdict.time_lead) / GST_MSECOND, decision->verdict.lead);
      break;
    case GCV_NOTICE_EMPTY:
    case GCV_NOTICE_TOTAL:
      post_end (self, decision, reason);
      break;
  }
}
