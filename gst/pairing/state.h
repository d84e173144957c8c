/* What a pairer's queues and its decisions share. */
#pragma once

#include "pairing/judge.h"
#include "pairing/timeline.h"

typedef struct {
  GcvPairingRules rules;
  /* How long a live frame waits for its partner; 0 for ever. */
  gint64 stall_timeout;
  /* What is added to upstream's latency, and the least that that counts as. */
  GstClockTime latency, min_upstream_latency;
} GcvPairerSettings;

typedef struct {
  /* Of GcvCandidate, the oldest first. */
  GQueue queue;
  /* The caps and the segment of the next to come. */
  GcvCandidate state;
  /* Whether the owner has yet to finish with the last frame that it was given. */
  gboolean in_use;
  /* Whether it takes nothing more until it is flushed. */
  gboolean closed;
  gboolean segment_is_done, has_had_frames;
  /* The owner sets this for a stream that is not live, beside one that is. */
  gboolean is_recording;
  GcvTimeline timeline;
  /* What came while the clock stood still: how many of the newest in the queue, and the first few
   * frames that have left it. */
  guint n_unchecked, n_missed;
  struct {
    gint64 time;
    GstClockTime duration;
  } missed[8];
  /* The running time since which its oldest frame has seen the other stream's being dropped. */
  GstClockTime ahead_since;
} GcvPairerStream;

typedef struct {
  /* The owner sets these at any time. Upstream's latency is GST_CLOCK_TIME_NONE unless live. */
  GcvPairerSettings settings;
  GstClockTime upstream_latency;

  /* With one stream, each frame is a pair by itself. */
  gint n_streams;
  GcvPairerStream streams[2];
  gboolean ended;
  GcvJudge judge;
  /* A bit for each notice that has been given and is given only once. */
  guint noticed;
  /* Frames let go of without a decision. The owner may reset it. */
  guint64 discarded;
  /* The running time since which one stream's oldest frame has been alone. */
  GstClockTime alone_since;
  /* The stream that has stalled or -1, and whether one has since the last pair. */
  gint stalled;
  gboolean has_stalled;
  /* The last such event, until each stream that loops has had one. */
  GstEvent *segment_done;
  /* Each source starts its next segment where its own last one ended. So once they have looped, the
   * second stream's segment is held at the lead that it had on the first's. */
  gboolean has_looped;
  gint64 base_lead;
} GcvPairer;

static inline gboolean
gcv_pairer_is_live (const GcvPairer *self)
{
  return GST_CLOCK_TIME_IS_VALID (self->upstream_latency);
}
