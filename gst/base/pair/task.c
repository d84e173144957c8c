#include "base/pair/task.h"

#include "base/error.h"
#include "base/pair/notices.h"
#include "base/pair/output.h"
#include "base/pair/properties.h"
#include "base/pair/queries.h"
#include "common/check.h"
#include "debug.h"

#define GST_CAT_DEFAULT gcv_pairing_debug

/* decodebin requests its pad only once it has found the stream's type. */
#define PAD_TIMEOUT (3 * G_TIME_SPAN_SECOND)
#define SILENCE_TIMEOUT (5 * G_TIME_SPAN_SECOND)

/* One turn of the task. */
typedef struct {
  GcvDecision decision;
  GcvPairPad *pads[2];
  GstClockTime latency;
} Turn;

/* Whether a pad has yet to be linked or requested, with @error set to what to say should it never
 * be. If none has, @error is set to refuse the next frame. */
static gboolean
lacks_a_pad (GcvPair *self, GError **error)
{
  const GcvPairerStream *streams = self->pairer.streams;
  const GcvCandidate *frame = gcv_pairer_peek_frame (&self->pairer, 0);
  const gboolean is_starting
      = self->core.stats.frames == 0 && (streams[0].state.caps || streams[1].state.caps);

  if (self->pairer.ended || streams[0].closed)
    return FALSE;
  for (gint i = 0; is_starting && i < self->pairer.n_streams; i++)
    if (!streams[i].state.caps && !gst_pad_is_linked (GST_PAD (self->pads[i])))
      return !gcv_fail (error, GCV_ERROR_INPUT,
          "%s is not linked. Link it, through a queue if its source's pad appears late",
          GCV_PAIR_GET_CLASS (self)->pad_names[i]);
  return frame
      && GCV_PAIR_GET_CLASS (self)->needs_partner (self, &frame->info, self->pads[1] != NULL, error)
      && !self->pads[1];
}

/* Lets go of the lock until something changes, or the running time reaches @deadline. */
static void
wait_until (GcvPair *self, GstClockTime deadline)
{
  g_autoptr (GstClock) clock
      = GST_CLOCK_TIME_IS_VALID (deadline) ? gst_element_get_clock (GST_ELEMENT (self)) : NULL;

  if (!clock) {
    g_cond_wait (&self->changed, &self->lock);
    return;
  }

  GstClockID timer = self->timer = gst_clock_new_single_shot_id (
      clock, gst_element_get_base_time (GST_ELEMENT (self)) + deadline);
  g_mutex_unlock (&self->lock);
  gst_clock_id_wait (timer, NULL);
  g_mutex_lock (&self->lock);
  g_clear_pointer (&self->timer, gst_clock_id_unref);
}

/* The same for a @decision to wait. Returns TRUE, once a run, if a frame with no deadline has
 * waited for its partner for long. *@since is when that wait began, or 0. */
static gboolean
wait_or_notice_silence (GcvPair *self, const GcvDecision *decision, gint64 *since)
{
  if (decision->awaited < 0 || GST_CLOCK_TIME_IS_VALID (decision->deadline)
      || self->noticed_silence) {
    *since = 0;
    wait_until (self, decision->deadline);
    return FALSE;
  }
  *since = *since ? *since : g_get_monotonic_time ();
  self->noticed_silence = g_get_monotonic_time () >= *since + SILENCE_TIMEOUT;
  if (!self->noticed_silence)
    g_cond_wait_until (&self->changed, &self->lock, *since + SILENCE_TIMEOUT);
  return self->noticed_silence;
}

/* FALSE if the task is to pause. With @error set there is no decision. */
static gboolean
await_turn (GcvPair *self, Turn *turn, GError **error)
{
  gint64 pad_deadline = 0, silent_since = 0;

  GCV_HOLD (&self->lock);
  self->pushing = FALSE;
  while (self->running && !self->flushing) {
    gcv_settings_activate (&self->core.all_settings, GST_ELEMENT (self));
    if (lacks_a_pad (self, error)) {
      pad_deadline = pad_deadline ? pad_deadline : g_get_monotonic_time () + PAD_TIMEOUT;
      if (g_get_monotonic_time () < pad_deadline) {
        g_clear_error (error);
        g_cond_wait_until (&self->changed, &self->lock, pad_deadline);
        continue;
      }
    }
    if (*error)
      return TRUE;

    turn->latency = gcv_pairer_get_latency (&self->pairer);
    turn->decision = gcv_pairer_next (&self->pairer, gcv_pair_get_time (self));
    if (turn->decision.action != GCV_PAIRER_WAIT) {
      for (gint i = 0; i < self->pairer.n_streams; i++)
        turn->pads[i] = gst_object_ref (self->pads[i]);
      self->pushing = TRUE;
      return TRUE;
    }
    pad_deadline = 0;
    /* The pairer may have made room without a decision. */
    gcv_pair_wake (self);
    if (wait_or_notice_silence (self, &turn->decision, &silent_since)) {
      turn->decision.notice = GCV_NOTICE_SILENCE;
      return TRUE;
    }
  }
  return FALSE;
}

/* Tells the log, the application and the statistics what became of each frame. */
static void
account_for_frames (GcvPair *self, const Turn *turn)
{
  const gboolean paired = turn->decision.action == GCV_PAIRER_PAIR;

  for (gint i = 0; i < 2; i++) {
    GstBuffer *buffer = turn->decision.taken[i].buffer;

    if (!buffer)
      continue;
    GST_CAT_LEVEL_LOG (GST_CAT_DEFAULT, paired ? GST_LEVEL_LOG : GST_LEVEL_DEBUG, turn->pads[i],
        "%s %" GST_PTR_FORMAT, paired ? "pairing" : "no partner for", buffer);
    if (!paired && !gcv_buffer_is_gap (buffer))
      gcv_core_count (&self->core, (GcvStats){ .dropped = 1, .dropped_frames = 1 });
    gcv_pair_pad_emit_consumed (turn->pads[i], buffer);
  }
}

static void
announce_latency (GcvPair *self, GstClockTime latency)
{
  if (latency != self->announced_latency)
    gst_element_post_message (GST_ELEMENT (self), gst_message_new_latency (GST_OBJECT (self)));
  self->announced_latency = latency;
}

static GstFlowReturn
act (GcvPair *self, Turn *turn, GstMiniObject **item, GError **error)
{
  GcvDecision *decision = &turn->decision;

  gcv_pair_start_stream (self);
  account_for_frames (self, turn);
  if (decision->taken[decision->index].buffer)
    announce_latency (self, turn->latency);
  if (decision->notice != GCV_NOTICE_NONE)
    gcv_pair_post_notice (self, decision);

  switch (decision->action) {
    case GCV_PAIRER_PAIR: {
      const GstFlowReturn flow = gcv_pair_process (self, decision, item, error);

      if (!*item)
        gcv_core_count (&self->core, (GcvStats){ .dropped_frames = turn->pads[1] ? 2 : 1 });
      return flow;
    }
    case GCV_PAIRER_GAP:
      return gcv_pair_make_gap (self, decision, turn->pads[1] != NULL, item, error);
    case GCV_PAIRER_EVENT:
      *item = (GstMiniObject *) g_steal_pointer (&decision->taken[decision->index].event);
      return GST_FLOW_OK;
    default:
      return GST_FLOW_OK;
  }
}

/* The frames go back to their pools, and their sources go on, before downstream can block. */
static void
finish_turn (GcvPair *self, Turn *turn)
{
  gcv_decision_clear (&turn->decision);
  for (gint i = 0; i < 2 && turn->pads[i]; i++) {
    gcv_pair_ask_for_buffers (self, turn->pads[i]);
    gst_clear_object (&turn->pads[i]);
  }

  GCV_HOLD (&self->lock);
  gcv_pairer_finish (&self->pairer);
  gcv_pair_wake (self);
}

static GstFlowReturn
push (GcvPair *self, GstMiniObject *item)
{
  if (GST_IS_EVENT (item)) {
    gst_pad_push_event (self->core.srcpad, GST_EVENT (item));
    return GST_FLOW_OK;
  }
  gcv_pair_emit_selected (self, GST_BUFFER (item));
  return gst_pad_push (self->core.srcpad, GST_BUFFER (item));
}

void
gcv_pair_report_flow (GcvPair *self)
{
  g_autoptr (GError) error = NULL;

  g_mutex_lock (&self->lock);
  if (self->has_eos && !self->flow_was_returned
      && (self->flow == GST_FLOW_NOT_LINKED || self->flow == GST_FLOW_NOT_NEGOTIATED)) {
    gcv_fail (&error, GCV_ERROR_INPUT,
        self->flow == GST_FLOW_NOT_LINKED ? "The source pad is not linked. Link it to a sink"
                                          : "Downstream refused the output's caps");
    self->flow = GST_FLOW_EOS;
  }
  g_mutex_unlock (&self->lock);
  if (error)
    gcv_post_error (GST_ELEMENT (self), error);
}

/* The sources hear of @flow with their next frame. */
static void
close_streams (GcvPair *self, GstFlowReturn flow)
{
  g_mutex_lock (&self->lock);
  /* A flush of our own reopens them, and may have done so already. */
  if (!self->flushing) {
    GST_DEBUG_OBJECT (self, "taking no more frames: %s", gst_flow_get_name (flow));
    self->flow = flow;
    /* For other flows a source has yet to post the error, and EOS ahead of it would hide it. */
    gcv_pairer_close (&self->pairer, flow == GST_FLOW_EOS || flow == GST_FLOW_ERROR);
    gcv_pair_wake (self);
  }
  g_mutex_unlock (&self->lock);
  gcv_pair_report_flow (self);
}

static void
loop (gpointer data)
{
  GcvPair *self = data;
  g_autoptr (GError) error = NULL;
  GstMiniObject *item = NULL;
  Turn turn = { 0 };

  if (!await_turn (self, &turn, &error)) {
    gst_pad_pause_task (self->core.srcpad);
    return;
  }

  GstFlowReturn flow = error ? GST_FLOW_ERROR : act (self, &turn, &item, &error);
  finish_turn (self, &turn);
  if (error)
    flow = gcv_post_error (GST_ELEMENT (self), error);
  else if (item)
    flow = push (self, item);
  else if (turn.decision.action == GCV_PAIRER_END)
    gcv_pair_end_stream (self);
  gcv_core_finish_frame (&self->core);
  if (flow < GST_FLOW_OK)
    close_streams (self, flow);
}

gboolean
gcv_pair_start_task (GcvPair *self)
{
  return gst_pad_start_task (self->core.srcpad, loop, self, NULL);
}
