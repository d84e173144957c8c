#include "chaos/player.h"

#include "chaos/camera.h"
#include "chaos/clock.h"
#include "chaos/journal.h"
#include "chaos/probes.h"
#include "chaos/watchdog.h"
#include "support/rig.h"

typedef struct {
  Rig *rig;
  GstElement *element;
  ChaosCamera *cameras[2];
  Referee *referee;
  GThreadPool *spinners;
  /* Atomic: the microseconds for which the next pair blocks. */
  guint blockage;
  /* What the bus has said in this take. */
  gboolean has_ended, has_failed;
} Player;

static void
spin (gpointer microseconds, gpointer data)
{
  const gint64 end = g_get_monotonic_time () + GPOINTER_TO_INT (microseconds);

  while (g_get_monotonic_time () < end)
    ;
}

static GstPadProbeReturn
block_downstream (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Player *self = data;

  g_usleep (g_atomic_int_and (&self->blockage, 0));
  return GST_PAD_PROBE_OK;
}

/* The manual has two errors for streams that never give a pair. No other is in order. */
static void
check_error (Player *self, GstMessage *message)
{
  g_autoptr (GError) error = NULL;

  gst_message_parse_error (message, &error, NULL);
  if (GST_MESSAGE_SRC (message) != GST_OBJECT (self->element) || self->has_failed
      || referee_get_tally (self->referee).pairs > 0
      || !(strstr (error->message, "No two frames could be paired")
          || strstr (error->message, "differ in size")))
    fail_schedule ("an error from %s: %s", GST_MESSAGE_SRC_NAME (message), error->message);
  self->has_failed = TRUE;
}

/* FALSE if no message came in time. */
static gboolean
handle_message (Player *self, GstClockTime timeout)
{
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (self->rig), timeout,
      GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_LATENCY);

  if (!message)
    return FALSE;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
    self->has_ended = TRUE;
  else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    check_error (self, message);
  else
    gst_bin_recalculate_latency (GST_BIN (self->rig));
  return TRUE;
}

/* After an error the application waits for nothing more. */
static void
await (Player *self, gboolean (*condition) (Player *self), const gchar *what)
{
  watchdog_expect (what);
  while (!self->has_failed && !condition (self))
    handle_message (self, TICK / CLOCK_SPEED);
}

static void
pass_ticks (Player *self, gint ticks)
{
  const gint64 end = g_get_monotonic_time () + real_microseconds (ticks * TICK);

  for (gint64 now; (now = g_get_monotonic_time ()) < end;)
    handle_message (self, (end - now) * GST_USECOND);
}

static void
set_state (Player *self, GstState state)
{
  watchdog_expect (gst_element_state_get_name (state));
  journal_note (GST_CLOCK_TIME_NONE, "to %s", gst_element_state_get_name (state));
  if (gst_element_set_state (self->rig, state) != GST_STATE_CHANGE_FAILURE)
    return;
  while (handle_message (self, 0))
    ;
  if (!self->has_failed)
    fail_schedule ("the change to %s failed", gst_element_state_get_name (state));
}

static void
set_property (Player *self, const gchar *name, gint64 value)
{
  g_autofree gchar *text = g_strdup_printf ("%" G_GINT64_FORMAT, value);

  referee_expect_property (
      self->referee, name, value, gst_element_get_current_running_time (self->element));
  gst_util_set_object_arg (G_OBJECT (self->element), name, text);
  referee_note_property (self->referee);
}

static void
act (Player *self, const Action *action)
{
  const gint microseconds = (gint) real_microseconds (action->value);

  watchdog_expect ("an action");
  switch (action->kind) {
    case ACTION_SET_PROPERTY:
      set_property (self, action->property, action->value);
      break;
    case ACTION_PAUSE:
      set_state (self, GST_STATE_PAUSED);
      g_usleep (microseconds);
      set_state (self, GST_STATE_PLAYING);
      break;
    case ACTION_LOAD_CPU:
      for (gint i = 0; i < g_thread_pool_get_max_threads (self->spinners); i++)
        g_thread_pool_push (self->spinners, GINT_TO_POINTER (microseconds + 1), NULL);
      break;
    case ACTION_BLOCK_DOWNSTREAM:
      g_atomic_int_set (&self->blockage, microseconds);
  }
}

static guint64
statistic (Player *self, const gchar *field)
{
  return rig_statistic (self->rig, "sgm", field);
}

static gboolean
has_ended (Player *self)
{
  return self->has_ended;
}

static gboolean
cameras_have_finished (Player *self)
{
  return chaos_camera_has_finished (self->cameras[0])
      && chaos_camera_has_finished (self->cameras[1]);
}

static gboolean
holds_no_frame (Player *self)
{
  const Tally tally = referee_get_tally (self->referee);

  return tally.frames == 2 * tally.pairs + statistic (self, "dropped-frames");
}

static void
recover (Player *self)
{
  for (const Action *action = calm_settings; action->property; action++)
    set_property (self, action->property, action->value);
  chaos_camera_begin_calm (self->cameras[0]);
  chaos_camera_begin_calm (self->cameras[1]);
  await (self, has_ended, "EOS after the calm");
}

static void
end_take (Player *self, Ending ending)
{
  watchdog_expect ("the ending to begin");
  switch (ending) {
    case ENDING_STOP:
      return;
    case ENDING_INTERRUPT:
      gst_element_send_event (self->rig, gst_event_new_eos ());
      await (self, has_ended, "EOS after an interrupt");
      return;
    case ENDING_SILENCE:
      set_property (self, "stall-timeout", 2 * TICK);
      await (self, cameras_have_finished, "the pads to take every frame");
      break;
    case ENDING_RECOVERY:
    case ENDING_STEP:
      recover (self);
      break;
    default:
      /* With no timeout, a camera that is held back takes seconds over each frame. */
      if (!cameras_have_finished (self))
        set_property (self, "stall-timeout", 10 * TICK);
      await (self, has_ended, "EOS after a camera's");
  }
  await (self, holds_no_frame, "every frame to leave or be counted");
}

/* In READY. */
static void
check_statistics (Player *self, const Take *take)
{
  const Tally tally = referee_get_tally (self->referee);
  const guint64 received = statistic (self, "received"), pairs = statistic (self, "frames");
  const guint64 dropped = statistic (self, "dropped-frames");
  /* A stop can come between the count of a pair and its push. */
  const guint64 unseen = take->ending == ENDING_STOP;

  if (received != tally.frames || received != 2 * pairs + dropped || pairs < tally.pairs
      || pairs > tally.pairs + unseen)
    fail_schedule ("%d frames went in and %d pairs came out, but stats has received=%d frames=%d "
                   "dropped-frames=%d",
        (gint) tally.frames, (gint) tally.pairs, (gint) received, (gint) pairs, (gint) dropped);
}

static void
play_take (Player *self, const Take *take)
{
  gint tick = 0;

  self->has_ended = self->has_failed = FALSE;
  referee_begin_take (self->referee, take);
  for (gint side = 0; side < 2; side++)
    chaos_camera_load (self->cameras[side], take, side);
  /* gst_element_send_event() holds the state lock, which a sink that has just prerolled waits for.
   */
  g_object_set (rig_element (self->rig, "sink"), "sync", take->sink_syncs, "async",
      take->ending != ENDING_INTERRUPT, NULL);
  set_state (self, GST_STATE_PAUSED);
  gst_element_set_start_time (self->rig, take->start);
  set_state (self, GST_STATE_PLAYING);

  for (gint i = 0; i < take->n_actions; i++) {
    pass_ticks (self, take->actions[i].tick - tick);
    tick = take->actions[i].tick;
    act (self, &take->actions[i]);
  }
  pass_ticks (self, take->n_ticks - tick);
  end_take (self, take->ending);

  set_state (self, GST_STATE_READY);
  while (handle_message (self, 0))
    ;
  check_statistics (self, take);
  if (ends_in_calm (take) && !self->has_failed)
    referee_judge_calm (self->referee,
        (const GstClockTime *[]){ chaos_camera_get_delays (self->cameras[0]),
            chaos_camera_get_delays (self->cameras[1]) });
}

void
play_schedule (const Schedule *schedule, Tally *total)
{
  g_autoptr (GstClock) clock = chaos_clock_new ();
  Player self = { .spinners = g_thread_pool_new (spin, NULL, 2, FALSE, NULL) };

  self.rig = rig_new_stopped (
      "cudasgm name=sgm backend=cpu output=rectified num-disparities=4 ! "
      "video/x-raw,format=RGBA ! fakesink name=sink qos=true enable-last-sample=false "
      "processing-deadline=0 chaoscamera name=left ! sgm.sink_left "
      "chaoscamera name=right ! sgm.sink_right");
  self.element = rig_element (self.rig, "sgm");
  self.cameras[0] = CHAOS_CAMERA (rig_element (self.rig, "left"));
  self.cameras[1] = CHAOS_CAMERA (rig_element (self.rig, "right"));
  self.referee = referee_new ();
  add_probes (self.element, self.referee);
  gst_pad_add_probe (
      self.element->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, block_downstream, &self, NULL);
  gst_pipeline_use_clock (GST_PIPELINE (self.rig), clock);

  for (gint i = 0; i < schedule->n_takes; i++) {
    journal_begin_take (i);
    play_take (&self, &schedule->takes[i]);

    const Tally tally = referee_get_tally (self.referee);
    total->frames += tally.frames;
    total->pairs += tally.pairs;
  }
  set_state (&self, GST_STATE_NULL);
  gst_object_unref (self.rig);
  referee_free (self.referee);
  g_thread_pool_free (self.spinners, TRUE, TRUE);
}
