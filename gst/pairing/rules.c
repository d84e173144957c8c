#include "pairing/rules.h"

#include <math.h>

#define SKEW_WITHOUT_RATE (5 * GST_MSECOND)
#define MAX_SKEW_LATENCY (100 * GST_MSECOND)

/* Frames ahead of their segment have negative times, and still pair with each other. */
static gboolean
running_time (const GcvCandidate *candidate, gint64 *time)
{
  guint64 magnitude = 0;

  if (candidate->segment.format != GST_FORMAT_TIME || !GST_BUFFER_PTS_IS_VALID (candidate->buffer))
    return FALSE;

  const gint sign = gst_segment_to_running_time_full (
      &candidate->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (candidate->buffer), &magnitude);
  *time = sign * (gint64) magnitude;
  return sign != 0;
}

/* Half a frame of the faster stream. */
static gint64
skew_from_rates (const GcvCandidate candidates[2])
{
  gint64 skew = G_MAXINT64;

  for (gint i = 0; i < 2; i++) {
    const GstVideoInfo *info = &candidates[i].info;

    if (info->fps_n > 0)
      skew = MIN (skew,
          (gint64) ((gdouble) (GST_SECOND / 2) * info->fps_d / info->fps_n
              / ABS (candidates[i].segment.rate)));
  }
  return skew == G_MAXINT64 ? (gint64) SKEW_WITHOUT_RATE : skew;
}

static gint64
allowed_skew (const GcvPairingRules *self, const GcvCandidate candidates[2])
{
  if (self->mode == GCV_PAIRING_OFFSET)
    return 0;
  return self->max_skew < 0 ? skew_from_rates (candidates) : self->max_skew;
}

GstClockTime
gcv_candidate_running_time (const GcvCandidate *candidate)
{
  gint64 time = 0;

  return running_time (candidate, &time) && time >= 0 ? (GstClockTime) time : GST_CLOCK_TIME_NONE;
}

/* Finds two timestamps of one clock. Returns the index of a frame that has none, or GCV_PAIRED. */
static gint
reference_times (const GcvCandidate candidates[2], gint64 times[2])
{
  gpointer state = NULL;
  const GstReferenceTimestampMeta *first = NULL;

  while ((first = (GstReferenceTimestampMeta *) gst_buffer_iterate_meta_filtered (
              candidates[0].buffer, &state, GST_REFERENCE_TIMESTAMP_META_API_TYPE))) {
    const GstReferenceTimestampMeta *second
        = gst_buffer_get_reference_timestamp_meta (candidates[1].buffer, first->reference);

    if (second) {
      times[0] = (gint64) first->timestamp;
      times[1] = (gint64) second->timestamp;
      return GCV_PAIRED;
    }
  }
  return gst_buffer_get_reference_timestamp_meta (candidates[0].buffer, NULL) != NULL;
}

static GcvVerdict
compare (const GcvPairingRules *self, const GcvCandidate candidates[2], const gint64 keys[2])
{
  const gint64 skew = allowed_skew (self, candidates);
  const gint64 lead = (gint64) ((guint64) keys[0] - keys[1] - self->second_offset);

  return (GcvVerdict){ lead >= -skew && lead <= skew ? GCV_PAIRED : lead > 0, TRUE, lead };
}

/* A wide skew would let the streams stay a frame out of step after a loss. So where two pairs in a
 * row are off by over half the step between them, the earlier stream skips a frame. */
static void
seek_nearer (GcvPairingHistory *history, const gint64 keys[2], GcvVerdict *verdict)
{
  const gint earlier = verdict->lead > 0;
  const gint64 half_step = (gint64) ((guint64) keys[earlier] - history->keys[earlier]) / 2;
  const gint64 lasting_lead
      = earlier ? MIN (verdict->lead, history->lead) : -MAX (verdict->lead, history->lead);

  if (verdict->unpaired == GCV_PAIRED && half_step > 0 && lasting_lead > half_step + 1)
    verdict->unpaired = earlier;
  *history = (GcvPairingHistory){ { keys[0], keys[1] },
    verdict->unpaired == GCV_PAIRED ? verdict->lead : 0 };
}

/* One frame may have waited, so the streams' lead is that of frames of one running time. */
static void
discount_waiting (
    const GcvPairingRules *self, const GcvCandidate candidates[2], GcvVerdict *verdict)
{
  gint64 times[2] = { 0 };

  if (self->mode == GCV_PAIRING_TIME || !running_time (&candidates[0], &times[0])
      || !running_time (&candidates[1], &times[1]))
    return;

  const GstVideoInfo *info = &candidates->info;
  const gint64 waited = times[0] - times[1];
  const gint64 part = self->mode == GCV_PAIRING_OFFSET
      ? llround ((gdouble) waited * info->fps_n / info->fps_d / GST_SECOND)
      : waited;
  verdict->lead = (gint64) ((guint64) verdict->lead - part);
}

GcvVerdict
gcv_pairing_judge (
    const GcvPairingRules *self, GcvPairingHistory *history, const GcvCandidate candidates[2])
{
  GcvVerdict verdict = { .unpaired = GCV_PAIRED };
  gint64 keys[2] = { 0 };

  switch (self->mode) {
    case GCV_PAIRING_ORDER:
      return verdict;
    case GCV_PAIRING_TIME:
      if (!running_time (&candidates[0], &keys[0]) || !running_time (&candidates[1], &keys[1]))
        return verdict;
      break;
    case GCV_PAIRING_OFFSET:
      for (gint i = 0; i < 2; i++) {
        keys[i] = (gint64) GST_BUFFER_OFFSET (candidates[i].buffer);
        if (!GST_BUFFER_OFFSET_IS_VALID (candidates[i].buffer))
          verdict.unpaired = i;
      }
      break;
    case GCV_PAIRING_REFERENCE_TIMESTAMP:
      verdict.unpaired = reference_times (candidates, keys);
      break;
  }
  if (verdict.unpaired != GCV_PAIRED)
    return verdict;

  verdict = compare (self, candidates, keys);
  if (self->max_skew >= 0)
    seek_nearer (history, keys, &verdict);
  discount_waiting (self, candidates, &verdict);
  return verdict;
}

gboolean
gcv_pairing_gap_covers (const GcvPairingRules *self, const GcvCandidate candidates[2], gint index)
{
  const GstBuffer *gap = candidates[index].buffer;
  gint64 times[2] = { 0 };

  if (self->mode != GCV_PAIRING_TIME || !running_time (&candidates[0], &times[0])
      || !running_time (&candidates[1], &times[1]))
    return FALSE;
  if (GST_BUFFER_DURATION_IS_VALID (gap) && candidates[index].segment.rate > 0)
    times[index] += (gint64) ((gdouble) GST_BUFFER_DURATION (gap) / candidates[index].segment.rate);
  return compare (self, candidates, times).unpaired == !index;
}

GstClockTime
gcv_pairing_latency (const GcvPairingRules *self, const GcvCandidate candidates[2])
{
  /* However wide the skew allowed, a running stream offers a partner within a frame. */
  const gint64 half_frame = skew_from_rates (candidates);
  const gint64 skew = self->mode == GCV_PAIRING_TIME && self->max_skew >= 0
      ? MIN (self->max_skew, MAX (2 * half_frame, (gint64) MAX_SKEW_LATENCY))
      : half_frame;

  return (GstClockTime) skew + (self->mode == GCV_PAIRING_TIME ? ABS (self->second_offset) : 0);
}

gchar *
gcv_pairing_explain (const GcvPairingRules *self, GcvVerdict verdict)
{
  if (!verdict.comparable)
    return g_strdup (self->mode == GCV_PAIRING_OFFSET
            ? "they have no frame numbers in their offsets. Set pairing=time, or pair before a "
              "decoder drops the numbers"
            : "they have no reference timestamps of one clock. Set add-reference-timestamp-meta on "
              "the sources, or pairing=time");
  if (self->mode == GCV_PAIRING_OFFSET)
    return g_strdup_printf ("the first pad's numbers are %" G_GINT64_FORMAT
                            " ahead. Add that to right-offset, or set pairing=time",
        verdict.lead);
  if (self->mode == GCV_PAIRING_TIME)
    return g_strdup ("their times are too far apart. Raise max-skew, correct right-offset, or set "
                     "pairing=order");
  return g_strdup_printf ("the first pad's reference clock is about %" G_GINT64_FORMAT
                          " ns ahead. Synchronise the cameras' clocks, or set pairing=time",
      verdict.lead);
}
