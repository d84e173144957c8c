#include "base/pair/flush.h"

#include "base/pair/output.h"
#include "base/pair/task.h"
#include "debug.h"

#define GST_CAT_DEFAULT gcv_pairing_debug

/* Returns whether downstream is to be flushed now. */
static gboolean
note_flush_start (GcvPair *self, GcvPairPad *pad, guint32 seqnum)
{
  GCV_HOLD (&self->lock);
  const GcvPairPad *other = self->pads[!pad->index];
  const gboolean begins
      = !self->flushing && (pad->awaits_flush || !other || other->flush_seqnum == seqnum);

  pad->flushing = TRUE;
  pad->awaits_flush = FALSE;
  pad->flush_seqnum = seqnum;
  self->flushing |= begins;
  gcv_pair_wake (self);
  return begins;
}

void
gcv_pair_flush_start (GcvPair *self, GcvPairPad *pad, GstEvent *event)
{
  GCV_HOLD (&self->flush_lock);
  if (!note_flush_start (self, pad, gst_event_get_seqnum (event))) {
    gst_event_unref (event);
    return;
  }
  GST_DEBUG_OBJECT (pad, "flushing downstream");
  gst_pad_push_event (self->core.srcpad, event);
  gst_pad_pause_task (self->core.srcpad);
}

void
gcv_pair_flush_stop (GcvPair *self, GcvPairPad *pad, GstEvent *event)
{
  g_mutex_lock (&self->lock);
  pad->flushing = FALSE;
  gcv_pairer_flush (&self->pairer, pad->index);
  gst_event_take (&self->flush_stop, event);
  gcv_pair_wake (self);
  g_mutex_unlock (&self->lock);
  gcv_pair_resume_if_flushed (self);
}

/* Under the lock. */
static void
restart (GcvPair *self)
{
  gcv_pairer_restart (&self->pairer);
  gcv_pair_reset_output (self);
  self->flow = GST_FLOW_OK;
  self->flushing = self->flow_was_returned = self->has_eos = self->noticed_silence = FALSE;
}

static gboolean
flush_is_over (GcvPair *self)
{
  GCV_HOLD (&self->lock);
  for (gint i = 0; i < self->pairer.n_streams; i++)
    if (self->pads[i]->flushing || self->pads[i]->awaits_flush)
      return FALSE;
  return self->running && self->flushing && self->seeks == 0;
}

void
gcv_pair_resume_if_flushed (GcvPair *self)
{
  /* This may be the task, which whoever holds the flush lock may be waiting for. */
  if (!flush_is_over (self))
    return;

  GCV_HOLD (&self->flush_lock);
  if (!flush_is_over (self))
    return;
  g_mutex_lock (&self->lock);
  restart (self);
  GstEvent *flush_stop = g_steal_pointer (&self->flush_stop);
  g_mutex_unlock (&self->lock);

  GST_DEBUG_OBJECT (self, "resuming after the flush");
  /* The pad that began it may have been released. */
  gst_pad_push_event (self->core.srcpad, flush_stop ? flush_stop : gst_event_new_flush_stop (TRUE));
  gcv_pair_start_task (self);
}

gboolean
gcv_pair_set_running (GcvPair *self, gboolean running)
{
  g_mutex_lock (&self->flush_lock);
  g_mutex_lock (&self->lock);
  self->running = running;
  if (running)
    restart (self);
  gcv_pair_wake (self);
  g_mutex_unlock (&self->lock);
  g_mutex_unlock (&self->flush_lock);
  return running ? gcv_pair_start_task (self) : gst_pad_stop_task (self->core.srcpad);
}
