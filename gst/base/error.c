#include "base/error.h"

#include "common/check.h"

/* gst-launch-1.0 misses an error that comes just before its main loop runs, and then waits for good
 * for a preroll. So an error is repeated if nobody has stopped such a pipeline after this long. */
#define REPEAT_AFTER (2 * GST_SECOND)

typedef struct {
  GWeakRef element;
  GError *error;
  guint32 state_cookie;
} Repeat;

void
gcv_push_eos (GstPad *srcpad)
{
  g_autoptr (GstEvent) segment = gst_pad_get_sticky_event (srcpad, GST_EVENT_SEGMENT, 0);

  if (!segment)
    return;

  GstEvent *eos = gst_event_new_eos ();
  gst_event_set_seqnum (eos, gst_event_get_seqnum (segment));
  gst_pad_push_event (srcpad, eos);
}

static void
post (GstElement *element, const GError *error)
{
  const struct {
    GQuark domain;
    gint code;
  } kinds[] = {
    [GCV_ERROR_SETTINGS] = { GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS },
    [GCV_ERROR_INPUT] = { GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT },
    [GCV_ERROR_NO_DEVICE] = { GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND },
    [GCV_ERROR_NO_MEMORY] = { GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT },
    [GCV_ERROR_CUDA] = { GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED },
  };
  GcvPlace place = GCV_HERE;

  gcv_error_get_place (error, &place.file, &place.function, &place.line);
  gst_element_message_full (element, GST_MESSAGE_ERROR, kinds[error->code].domain,
      kinds[error->code].code, g_strconcat (error->message, ".", NULL), NULL, place.file,
      place.function, place.line);
}

/* Whether the element's pipeline is to stop in PAUSED and has not got there. @state_cookie changes
 * whenever its state is set. */
static gboolean
is_prerolling (GstElement *element, guint32 *state_cookie)
{
  g_autoptr (GstElement) top = gst_object_ref (element);

  for (GstObject *parent; (parent = gst_object_get_parent (GST_OBJECT (top)));) {
    gst_object_unref (top);
    top = GST_ELEMENT (parent);
  }
  GST_OBJECT_LOCK (top);
  const gboolean prerolling
      = GST_STATE_TARGET (top) == GST_STATE_PAUSED && GST_STATE (top) < GST_STATE_PAUSED;
  *state_cookie = top->state_cookie;
  GST_OBJECT_UNLOCK (top);
  return prerolling;
}

static gboolean
repeat_if_unheard (GstClock *clock, GstClockTime time, GstClockID id, gpointer data)
{
  Repeat *repeat = data;
  g_autoptr (GstElement) element = g_weak_ref_get (&repeat->element);
  guint32 state_cookie = 0;

  if (element && is_prerolling (element, &state_cookie) && state_cookie == repeat->state_cookie)
    post (element, repeat->error);
  return TRUE;
}

static void
free_repeat (gpointer data)
{
  Repeat *repeat = data;

  g_weak_ref_clear (&repeat->element);
  g_error_free (repeat->error);
  g_free (repeat);
}

GstFlowReturn
gcv_post_error (GstElement *element, const GError *error)
{
  guint32 state_cookie = 0;

  if (is_prerolling (element, &state_cookie)) {
    g_autoptr (GstClock) clock = gst_system_clock_obtain ();
    GstClockID id = gst_clock_new_single_shot_id (clock, gst_clock_get_time (clock) + REPEAT_AFTER);
    Repeat *repeat = g_new (Repeat, 1);

    *repeat = (Repeat){ .error = g_error_copy (error), .state_cookie = state_cookie };
    g_weak_ref_init (&repeat->element, element);
    gst_clock_id_wait_async (id, repeat_if_unheard, repeat, free_repeat);
    gst_clock_id_unref (id);
  }
  post (element, error);
  /* On GST_FLOW_ERROR every source would add an "Internal data stream error" of its own. */
  return GST_FLOW_EOS;
}

GstFlowReturn
gcv_transform_fail (GstBaseTransform *transform, const GError *error, gboolean *failed)
{
  if (!*failed) {
    *failed = TRUE;
    gcv_post_error (GST_ELEMENT (transform), error);
    /* Upstream would send none behind a tee, or in a segment seek. */
    gcv_push_eos (transform->srcpad);
  }
  return GST_FLOW_EOS;
}

gboolean
gcv_transform_pass_event (GstBaseTransform *transform, GstEvent *event, gboolean *failed)
{
  const GstBaseTransformClass *base = g_type_class_peek (GST_TYPE_BASE_TRANSFORM);

  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    *failed = FALSE;
  if (!GST_EVENT_IS_SERIALIZED (event) || !*failed)
    return base->sink_event (transform, event);

  /* A new stream would reopen downstream, which refuses all else. Upstream must not hear of that,
   * or it would add an error of its own. */
  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    gst_event_unref (event);
  else
    base->sink_event (transform, event);
  return TRUE;
}
