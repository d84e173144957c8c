/* GcvPair's life: its pads and its states. */
#include "base/pair.h"

#include "base/caps.h"
#include "base/pair/flush.h"
#include "base/pair/input.h"
#include "base/pair/properties.h"
#include "base/pair/queries.h"
#include "base/pair/seek.h"

#define PARENT_CLASS GST_ELEMENT_CLASS (gcv_pair_parent_class)

G_DEFINE_ABSTRACT_TYPE (GcvPair, gcv_pair, GST_TYPE_ELEMENT)

/* Under the lock. */
static void
set_second_pad (GcvPair *self, GcvPairPad *pad)
{
  self->pads[1] = pad;
  self->knows_latency = FALSE;
  gcv_pairer_set_n_streams (&self->pairer, pad ? 2 : 1);
  gcv_pair_wake (self);
}

static GstPad *
request_new_pad (
    GstElement *element, GstPadTemplate *template, const gchar *name, const GstCaps *caps)
{
  GcvPair *self = GCV_PAIR (element);
  gboolean is_started = FALSE;

  GCV_ASSIGN_LOCKED (self, is_started,
      GST_STATE (self) > GST_STATE_READY || GST_STATE_NEXT (self) == GST_STATE_PAUSED);
  g_mutex_lock (&self->lock);
  GcvPairPad *pad = self->pads[1] ? NULL : gcv_pair_new_sink_pad (self, 1);
  /* GStreamer 1.20 would do this while adding it, with our object lock held. */
  if (pad && is_started)
    gst_pad_set_active (GST_PAD (pad), TRUE);
  if (pad)
    set_second_pad (self, pad);
  g_mutex_unlock (&self->lock);
  return pad && gst_element_add_pad (element, GST_PAD (pad)) ? GST_PAD (pad) : NULL;
}

static void
release_pad (GstElement *element, GstPad *pad)
{
  GcvPair *self = GCV_PAIR (element);
  g_autoptr (GstPad) held = gst_object_ref (pad);

  gst_pad_set_active (held, FALSE);
  gst_element_remove_pad (element, held);
  g_mutex_lock (&self->lock);
  set_second_pad (self, NULL);
  g_mutex_unlock (&self->lock);
  gcv_pair_resume_if_flushed (self);
}

static gboolean
src_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstClockTimeDiff lateness = 0;
  GstClockTime time = 0;

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    return gcv_pair_seek (GCV_PAIR (parent), event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS) {
    gst_event_parse_qos (event, NULL, NULL, &lateness, &time);
    GCV_ASSIGN_LOCKED (
        parent, GCV_PAIR (parent)->earliest, GST_CLOCK_TIME_IS_VALID (time) ? time + lateness : 0);
  }
  return gst_pad_event_default (pad, parent, event);
}

static gboolean
src_activate_mode (GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  return mode == GST_PAD_MODE_PUSH && gcv_pair_set_running (GCV_PAIR (parent), active);
}

static void
set_playing (GcvPair *self, gboolean playing)
{
  GCV_HOLD (&self->lock);
  self->playing = playing;
  gcv_pair_wake (self);
}

static void
stop (GcvPair *self)
{
  g_mutex_lock (&self->lock);
  gcv_pairer_clear (&self->pairer);
  gst_clear_event (&self->last_seek);
  gst_clear_event (&self->flush_stop);
  self->seek_seqnum = GST_SEQNUM_INVALID;
  self->held_downstream = 0;
  self->knows_latency = FALSE;
  gcv_pair_wake (self);
  g_mutex_unlock (&self->lock);

  gst_clear_caps (&self->view_caps);
  if (GCV_PAIR_GET_CLASS (self)->stop)
    GCV_PAIR_GET_CLASS (self)->stop (self);
  gcv_core_stop (&self->core);
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  GcvPair *self = GCV_PAIR (element);

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED) {
    gcv_pair_apply_settings (self);
    if (!gcv_core_start (&self->core))
      return GST_STATE_CHANGE_FAILURE;
  }
  set_playing (self, GST_STATE_TRANSITION_NEXT (transition) == GST_STATE_PLAYING);

  const GstStateChangeReturn result = PARENT_CLASS->change_state (element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY)
    stop (self);
  return result;
}

static void
set_context (GstElement *element, GstContext *context)
{
  GcvCore *core = &GCV_PAIR (element)->core;

  gcv_device_accept_context (&core->device, element, context, &core->settings.device_id);
  PARENT_CLASS->set_context (element, context);
}

static void
constructed (GObject *object)
{
  GcvPair *self = GCV_PAIR (object);
  GstElement *element = GST_ELEMENT (object);
  GstPad *srcpad = GST_PAD (gcv_pair_pad_new (element, "src"));

  G_OBJECT_CLASS (gcv_pair_parent_class)->constructed (object);
  gcv_core_init (&self->core, &GCV_PAIR_GET_CLASS (self)->core, element, srcpad);
  gst_pad_set_event_function (srcpad, src_event);
  gst_pad_set_query_function (srcpad, gcv_pair_src_query);
  gst_pad_set_activatemode_function (srcpad, src_activate_mode);
  gst_element_add_pad (element, srcpad);
  self->pads[0] = gcv_pair_new_sink_pad (self, 0);
  gst_element_add_pad (element, GST_PAD (self->pads[0]));
}

static void
finalize (GObject *object)
{
  GcvPair *self = GCV_PAIR (object);

  gcv_core_stop (&self->core);
  g_cond_clear (&self->changed);
  g_mutex_clear (&self->lock);
  g_mutex_clear (&self->flush_lock);
  G_OBJECT_CLASS (gcv_pair_parent_class)->finalize (object);
}

static void
gcv_pair_class_init (GcvPairClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = constructed;
  G_OBJECT_CLASS (klass)->finalize = finalize;
  element_class->request_new_pad = request_new_pad;
  element_class->release_pad = release_pad;
  element_class->change_state = change_state;
  element_class->set_context = set_context;

  gcv_add_pad_template (element_class, "src", GST_PAD_SRC, GST_PAD_ALWAYS, GCV_TYPE_PAIR_PAD);
  gcv_core_class_init (&klass->core, element_class, offsetof (GcvPair, core));
  gcv_pair_install_properties (klass);
}

void
gcv_pair_class_set_pads (GcvPairClass *klass, const gchar *first, const gchar *second)
{
  /* An unnamed link tries only the first sink template once the always pad is taken. */
  gcv_add_pad_template (
      GST_ELEMENT_CLASS (klass), second, GST_PAD_SINK, GST_PAD_REQUEST, GCV_TYPE_PAIR_PAD);
  gcv_add_pad_template (
      GST_ELEMENT_CLASS (klass), first, GST_PAD_SINK, GST_PAD_ALWAYS, GCV_TYPE_PAIR_PAD);
  klass->pad_names[0] = first;
  klass->pad_names[1] = second;
}

static void
gcv_pair_init (GcvPair *self)
{
  g_mutex_init (&self->flush_lock);
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  gcv_pairer_init (&self->pairer);
}
