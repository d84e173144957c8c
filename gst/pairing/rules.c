#include "pairing/rules.h"

#include <math.h>

#define SKEW_WITHOUT_RATE (5 * GST_MSECOND)
#define MAX_SKEW_LATENCY (100 * GST_MSECOND)

gboolean
gcv_candidate_signed_time (const GcvCandidate *candidate, gint64 *time)
{
  guint64 magnitude = 0;

  if (candidate->segment.format != GST_FORMAT_TIME || !GST_BUFFER_PTS_IS_VALID (candidate->buffer))
    return FALSE;

  const gint sign = gst_segment_to_running_time_full (
      &candidate->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (candidate->buffer), &magnitude);
  *time = sign * (gint64) magnitude;
  return sign != 0;
}

gint64
gcv_pairing_half_frame (const GcvCandidate candidates[2])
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
  return self->max_skew < 0 ? gcv_pairing_half_frame (candidates) : self->max_skew;
}

GstClockTime
gcv_candidate_running_time (const GcvCandidate *candidate)
{
  gint64 time = 0;

  return gcv_candidate_signed_time (candidate, &time) && time >= 0 ? (GstClockTime) time
                                                                   : GST_CLOCK_TIME_NONE;
}

static GstReferenceTimestampMeta *
next_reference (const GcvCandidate *candidate, gpointer *state)
{
  return (GstReferenceTimestampMeta *) gst_buffer_iterate_meta_filtered (
      candidate->buffer, state, GST_REFERENCE_TIMESTAMP_META_API_TYPE);
}

static const gchar *
name_of_clock (const GstReferenceTimestampMeta *meta)
{
  return gst_caps_get_size (meta->reference) > 0
      ? gst_structure_get_name (gst_caps_get_structure (meta->reference, 0))
      : "";
}

/* Finds two timestamps of one clock, which either stream may describe in more detail. Of several
 * clocks it takes the first by name, so that the order of the pads does not matter. */
static gboolean
reference_times (const GcvCandidate candidates[2], gint64 times[2])
{
  const GstReferenceTimestampMeta *first = NULL, *second = NULL;
  const gchar *chosen = NULL;

  for (gpointer outer = NULL; (first = next_reference (&candidates[0], &outer));)
    for (gpointer inner = NULL; (second = next_reference (&candidates[1], &inner));)
      if (gst_caps_can_intersect (first->reference, second->reference)
          && (!chosen || strcmp (name_of_clock (first), chosen) < 0)) {
        chosen = name_of_clock (first);
        times[0] = (gint64) first->timestamp;
        times[1] = (gint64) second->timestamp;
      }
  return chosen != NULL;
}

static gboolean
has_key (const GcvPairingRules *self, const GcvCandidate *candidate)
{
  return self->mode == GCV_PAIRING_OFFSET
      ? GST_BUFFER_OFFSET_IS_VALID (candidate->buffer)
      : gst_buffer_get_reference_timestamp_meta (candidate->buffer, NULL) != NULL;
}

static GcvVerdict
compare (const GcvPairingRules *self, const GcvCandidate candidates[2], const gint64 keys[2])
{
  const gint64 skew = allowed_skew (self, candidates);
  const gint64 lead = (gint64) ((guint64) keys[0] - keys[1] - self->second_offset);

  return (GcvVerdict){ lead >= -skew && lead <= skew ? GCV_PAIRED : lead > 0, TRUE,
    { keys[0], keys[1] }, .key_lead = lead, .lead = lead };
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
discount_waiting (const GcvPairingRules *self, const GstVideoInfo *info, GcvVerdict *verdict)
{
  const gint64 part = self->mode == GCV_PAIRING_OFFSET
      ? llround ((gdouble) verdict->time_lead * info->fps_n / info->fps_d / GST_SECOND)
      : verdict->time_lead;

  verdict->lead = (gint64) ((guint64) verdict->lead - part);
}

GcvVerdict
gcv_pairing_judge (
    const GcvPairingRules *self, GcvPairingHistory *history, const GcvCandidate candidates[2])
{
  gint64 keys[2] = { 0 };
  const gboolean has_times = gcv_candidate_signed_time (&candidates[0], &keys[0])
      && gcv_candidate_signed_time (&candidates[1], &keys[1]);
  const gint64 time_lead = has_times ? (gint64) ((guint64) keys[0] - keys[1]) : 0;
  GcvVerdict verdict = { .unpaired = GCV_PAIRED };

  if (self->mode == GCV_PAIRING_ORDER || (self->mode == GCV_PAIRING_TIME && !has_times))
    return verdict;
  for (gint i = 0; i < 2 && self->mode == GCV_PAIRING_OFFSET; i++)
    keys[i] = (gint64) GST_BUFFER_OFFSET (candidates[i].buffer);

  const gboolean keyed[2] = { has_key (self, &candidates[0]), has_key (self, &candidates[1]) };
  if (self->mode == GCV_PAIRING_TIME
      || (self->mode == GCV_PAIRING_OFFSET ? keyed[0] && keyed[1]
                                           : reference_times (candidates, keys))) {
    verdict = compare (self, candidates, keys);
    if (self->max_skew >= 0)
      seek_nearer (history, keys, &verdict);
  } else {
    /* Where both are at fault they take turns, so that neither stream is held up. */
    verdict.unpaired = keyed[0] == keyed[1] && has_times ? time_lead > 0 : keyed[0];
  }
  verdict.has_times = has_times;
  verdict.time_lead = time_lead;
  if (self->mode != GCV_PAIRING_TIME)
    discount_waiting (self, &candidates->info, &verdict);
  return verdict;
}

gboolean
gcv_pairing_gap_covers (const GcvPairingRules *self, const GcvCandidate candidates[2], gint index)
{
  const GstBuffer *gap = candidates[index].buffer;
  gint64 times[2] = { 0 };

  if (self->mode != GCV_PAIRING_TIME || !gcv_candidate_signed_time (&candidates[0], &times[0])
      || !gcv_candidate_signed_time (&candidates[1], &times[1]))
    return FALSE;
  if (GST_BUFFER_DURATION_IS_VALID (gap) && candidates[index].segment.rate > 0)
    times[index] += (gint64) ((gdouble) GST_BUFFER_DURATION (gap) / candidates[index].segment.rate);
  return compare (self, candidates, times).unpaired == !index;
}

GstClockTime
gcv_pairing_latency (const GcvPairingRules *self, const GcvCandidate candidates[2])
{
  /* However wide the skew allowed, a running stream offers a partner within a frame. */
  const gint64 half_frame = gcv_pairing_half_frame (candidates);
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
    return g_strdup_printf (
        "their times are %.1f ms apart. Raise max-skew, correct right-offset, or set pairing=order",
        fabs ((gdouble) verdict.lead) / GST_MSECOND);
  return g_strdup_printf ("the first pad's reference clock is about %" G_GINT64_FORMAT
                          " ns ahead. Synchronise the cameras' clocks, or set pairing=time",
      verdict.lead);
}
