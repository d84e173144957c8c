#include "chaos/camera.h"

#include "chaos/clock.h"

struct _ChaosCamera {
  GstPushSrc parent;
  const Take *take;
  gint side;
  /* The streaming thread's own. */
  gint tick, width;
  gboolean is_pushing;
  GstClockTime delays[MAX_TICKS];

  /* Under the object's lock. */
  GCond changed;
  gboolean unlocked, calm, finished;
};

G_DEFINE_TYPE (ChaosCamera, chaos_camera, GST_TYPE_PUSH_SRC)

static void
set_flag (ChaosCamera *self, gboolean *flag, gboolean value)
{
  GST_OBJECT_LOCK (self);
  *flag = value;
  g_cond_signal (&self->changed);
  GST_OBJECT_UNLOCK (self);
}

void
chaos_camera_load (ChaosCamera *self, const Take *take, gint side)
{
  self->take = take;
  self->side = side;
  self->tick = 0;
  self->is_pushing = FALSE;
  memset (self->delays, 0, sizeof self->delays);
  self->width = take->footage[side].frames[0].width;
  set_flag (self, &self->calm, !ends_in_calm (take));
  set_flag (self, &self->finished, FALSE);
}

void
chaos_camera_begin_calm (ChaosCamera *self)
{
  set_flag (self, &self->calm, TRUE);
}

gboolean
chaos_camera_has_finished (ChaosCamera *self)
{
  GST_OBJECT_LOCK (self);
  const gboolean finished = self->finished;
  GST_OBJECT_UNLOCK (self);
  return finished;
}

const GstClockTime *
chaos_camera_get_delays (ChaosCamera *self)
{
  return self->delays;
}

/* Under the object's lock. 0 while it stands still. */
static GstClockTime
running_time (ChaosCamera *self)
{
  if (GST_STATE (self) != GST_STATE_PLAYING)
    return 0;
  return gst_clock_get_time (GST_ELEMENT_CLOCK (self)) - GST_ELEMENT_CAST (self)->base_time;
}

/* Waits for the running time @due, or without one for ever. FALSE if it was unlocked. */
static gboolean
await_frame (ChaosCamera *self, GstClockTime due)
{
  GST_OBJECT_LOCK (self);
  while (!self->unlocked
      && (!GST_CLOCK_TIME_IS_VALID (due) || (self->tick >= self->take->n_ticks && !self->calm)))
    g_cond_wait (&self->changed, GST_OBJECT_GET_LOCK (self));
  for (GstClockTime now; !self->unlocked && (now = running_time (self)) <= due;)
    g_cond_wait_until (&self->changed, GST_OBJECT_GET_LOCK (self),
        g_get_monotonic_time () + real_microseconds (MIN (due - now, (GstClockTime) TICK)) + 1);
  const gboolean unlocked = self->unlocked;
  GST_OBJECT_UNLOCK (self);
  return !unlocked;
}

static void
note_delay (ChaosCamera *self)
{
  const GstClockTime now = gst_element_get_current_running_time (GST_ELEMENT (self));

  if (self->is_pushing && GST_CLOCK_TIME_IS_VALID (now))
    self->delays[self->tick - 1]
        = MAX (GST_CLOCK_DIFF (time_of_tick (self->take, self->tick - 1), now), 0);
  self->is_pushing = FALSE;
}

static GstFlowReturn
create (GstPushSrc *source, GstBuffer **buffer)
{
  ChaosCamera *self = CHAOS_CAMERA (source);
  const Footage *footage = &self->take->footage[self->side];

  note_delay (self);
  while (self->tick < footage->n_ticks && footage->frames[self->tick].lost)
    self->tick++;
  if (self->tick == footage->n_ticks) {
    set_flag (self, &self->finished, TRUE);
    if (!footage->sends_eos)
      await_frame (self, GST_CLOCK_TIME_NONE);
    return footage->sends_eos ? GST_FLOW_EOS : GST_FLOW_FLUSHING;
  }

  const Frame *frame = &footage->frames[self->tick];
  if (!await_frame (self, frame->due))
    return GST_FLOW_FLUSHING;
  if (frame->width != self->width) {
    self->width = frame->width;
    /* If this fails, the base class tries again and tells a flush from a refusal. */
    gst_base_src_negotiate (GST_BASE_SRC (self));
  }
  *buffer = expose_frame (self->take, self->side, self->tick);
  self->tick++;
  self->is_pushing = TRUE;
  return GST_FLOW_OK;
}

static gboolean
negotiate (GstBaseSrc *source)
{
  const ChaosCamera *self = CHAOS_CAMERA (source);
  g_autoptr (GstCaps) caps = gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, "GRAY8",
      "width", G_TYPE_INT, self->width, "height", G_TYPE_INT, FRAME_HEIGHT, "framerate",
      GST_TYPE_FRACTION, self->take->has_frame_rate ? FRAME_RATE : 0, 1, NULL);

  return gst_base_src_set_caps (source, caps);
}

static gboolean
answer_query (GstBaseSrc *source, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_LATENCY)
    return GST_BASE_SRC_CLASS (chaos_camera_parent_class)->query (source, query);
  gst_query_set_latency (query, TRUE, TICK, GST_CLOCK_TIME_NONE);
  return TRUE;
}

static gboolean
unlock (GstBaseSrc *source)
{
  set_flag (CHAOS_CAMERA (source), &CHAOS_CAMERA (source)->unlocked, TRUE);
  return TRUE;
}

static gboolean
unlock_stop (GstBaseSrc *source)
{
  set_flag (CHAOS_CAMERA (source), &CHAOS_CAMERA (source)->unlocked, FALSE);
  return TRUE;
}

static void
finalize (GObject *object)
{
  g_cond_clear (&CHAOS_CAMERA (object)->changed);
  G_OBJECT_CLASS (chaos_camera_parent_class)->finalize (object);
}

static void
chaos_camera_class_init (ChaosCameraClass *klass)
{
  static GstStaticPadTemplate template = GST_STATIC_PAD_TEMPLATE (
      "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw"));
  GstBaseSrcClass *source_class = GST_BASE_SRC_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Chaos camera", "Source/Video", "Delivers a schedule", "Tests");
  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &template);
  source_class->negotiate = negotiate;
  source_class->query = answer_query;
  source_class->unlock = unlock;
  source_class->unlock_stop = unlock_stop;
  GST_PUSH_SRC_CLASS (klass)->create = create;
}

static void
chaos_camera_init (ChaosCamera *self)
{
  g_cond_init (&self->changed);
  gst_base_src_set_live (GST_BASE_SRC (self), TRUE);
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}
