/* The frames and events that wait in a pairer, and how many may. */
#pragma once

#include "pairing/state.h"

/* The frames and gaps that wait in a stream. */
typedef struct {
  guint64 buffers, bytes;
  GstClockTime time, newest_duration;
} GcvQueueLevel;

gboolean gcv_buffer_is_gap (GstBuffer *buffer);
gboolean gcv_candidate_is_frame (const GcvCandidate *candidate);
void gcv_candidate_clear (GcvCandidate *candidate);

/* Both take their argument, and drop it if the stream is closed. Events are serialised ones. @now
 * is the running time, or GST_CLOCK_TIME_NONE if it stands still. */
void gcv_pairer_push_buffer (GcvPairer *self, gint index, GstBuffer *buffer, GstClockTime now);
/* FALSE for caps that describe no video. */
gboolean gcv_pairer_push_event (GcvPairer *self, gint index, GstEvent *event, GstClockTime now);

GcvQueueLevel gcv_pairer_get_level (const GcvPairer *self, gint index);
/* Whether whoever feeds the stream should wait. */
gboolean gcv_pairer_is_full (const GcvPairer *self, gint index);
/* The most frames of @info that can wait in a stream, were it live. */
guint64 gcv_pairer_get_capacity (const GcvPairer *self, const GstVideoInfo *info);
/* Whether a full stream can take a frame all the same, and drop its oldest if it must. */
gboolean gcv_pairer_can_stretch (const GcvPairer *self, gint index, GstClockTime now);
gboolean gcv_pairer_is_idle (const GcvPairer *self, gint index);
/* The frame that comes next in a stream, if a frame does. */
const GcvCandidate *gcv_pairer_peek_frame (const GcvPairer *self, gint index);
/* Whether a stream has stretched as far as it can. */
gboolean gcv_pairer_overflows (const GcvPairer *self, gint index);

/* A frame that comes while the clock stands still counts as arriving when it runs again. */
void gcv_pairer_check_times (GcvPairer *self, gint index, GstClockTime now);
/* Removes a stream's oldest, whose references are the caller's from then on. */
void gcv_pairer_hand_over (GcvPairer *self, gint index);
void gcv_pairer_discard_oldest (GcvPairer *self, gint index);

/* Empties and closes both streams, as EOS on either does. If it @owes_end, that is its next
 * decision. */
void gcv_pairer_close (GcvPairer *self, gboolean owes_end);
/* Empties and reopens one. */
void gcv_pairer_flush (GcvPairer *self, gint index);
