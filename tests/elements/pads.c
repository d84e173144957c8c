/* What happens at the pads of an element with two: refusals downstream, relinking and signals. */
#include "elements/suites.h"
#include "support/rig.h"
#include "support/samples.h"

#define TWO_PADS(then) \
  "cudapermuto name=e backend=cpu " then SOURCE ("in") "! e.sink" SOURCE ("guide") "! " \
                                                                                   "e.sink_guide"

static void
push_frame (Rig *rig, const gchar *source, gint number)
{
  g_autoptr (GRand) random = case_random (number);
  g_autoptr (GstSample) frame = sample_new_noise (random, "GRAY8", 16, 8, 0);

  rig_push (rig, source, frame, number * GST_SECOND);
}

static void
push_pair (Rig *rig, gint number)
{
  push_frame (rig, "in", number);
  push_frame (rig, "guide", number);
}

static GstPadProbeReturn
refuse (GstPad *pad, GstPadProbeInfo *info, gpointer refusals)
{
  gst_buffer_unref (info->data);
  GST_PAD_PROBE_INFO_FLOW_RETURN (info) = GST_FLOW_NOT_NEGOTIATED;
  g_async_queue_push (refusals, pad);
  return GST_PAD_PROBE_HANDLED;
}

/* EOS ahead of the error would pass for success, whether the sources go on or end. */
static void
test_refusal_is_an_error (void)
{
  for (gint ends = 0; ends < 2; ends++) {
    g_autoptr (GAsyncQueue) refusals = g_async_queue_new ();
    g_autoptr (Rig) rig = rig_new (TWO_PADS ("! fakesink name=out sync=false async=false"));

    gst_pad_add_probe (rig_element (rig, "out")->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, refuse,
        refusals, NULL);
    push_pair (rig, 0);
    g_async_queue_pop (refusals);
    g_usleep (100 * G_TIME_SPAN_MILLISECOND);
    if (ends)
      rig_end (rig, "in");
    else
      push_frame (rig, "in", 1);

    g_autoptr (GstMessage) first = gst_bus_timed_pop_filtered (
        GST_ELEMENT_BUS (rig), 60 * GST_SECOND, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    g_assert_cmpint (GST_MESSAGE_TYPE (first), ==, GST_MESSAGE_ERROR);
  }
}

static GstPadProbeReturn
release_guide_late (GstPad *srcpad, GstPadProbeInfo *info, gpointer arrivals)
{
  GstElement *element = GST_PAD_PARENT (srcpad);
  g_autoptr (GstPad) guide = gst_element_get_static_pad (element, "sink_guide");

  g_async_queue_push (arrivals, srcpad);
  g_usleep (200 * G_TIME_SPAN_MILLISECOND);
  gst_element_release_request_pad (element, guide);
  return GST_PAD_PROBE_REMOVE;
}

static void
test_release_from_the_task_while_stopping (void)
{
  g_autoptr (GAsyncQueue) arrivals = g_async_queue_new ();
  g_autoptr (Rig) rig = rig_new (TWO_PADS ("!" SINK ("out")));
  GstElement *element = rig_element (rig, "e");

  gst_pad_add_probe (
      element->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, release_guide_late, arrivals, NULL);
  push_pair (rig, 0);
  g_async_queue_pop (arrivals);
  rig_stop (rig, GST_STATE_NULL);
  g_assert_cmpint (element->numsinkpads, ==, 1);
}

/* Only a pad that never had a stream counts as forgotten. */
static void
test_relink_before_the_first_pair (void)
{
  g_autoptr (Rig) rig = rig_new (TWO_PADS ("!" SINK ("out")));
  GstPad *source = rig_element (rig, "guide")->srcpads->data;
  g_autoptr (GstPad) guide = gst_pad_get_peer (source);

  push_frame (rig, "guide", 0);
  for (guint64 level = 0; level == 0; g_usleep (G_TIME_SPAN_MILLISECOND))
    g_object_get (guide, "current-level-buffers", &level, NULL);
  gst_pad_unlink (source, guide);
  push_frame (rig, "in", 1);
  g_usleep (3200 * G_TIME_SPAN_MILLISECOND);
  gst_pad_link (source, guide);
  push_frame (rig, "guide", 1);
  gst_sample_unref (rig_pull (rig, "out"));
}

static void
test_silent_guide (void)
{
  g_autoptr (Rig) rig = rig_new (TWO_PADS ("!" SINK ("out")));

  push_frame (rig, "in", 0);
  g_autoptr (GstMessage) message
      = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (rig), 60 * GST_SECOND, GST_MESSAGE_WARNING);
  g_autoptr (GError) warning = NULL;

  gst_message_parse_warning (message, &warning, NULL);
  assert_says (warning->message, "Nothing comes on sink_guide");
  push_frame (rig, "guide", 0);
  gst_sample_unref (rig_pull (rig, "out"));
}

static void
test_tags (void)
{
  static const gchar *const turns[][2] = { { "in", "rotate-90" }, { "guide", "rotate-180" } };
  g_autoptr (Rig) rig = rig_new (TWO_PADS ("!" SINK ("out")));
  g_autofree gchar *orientation = NULL;
  GstTagList *tags = NULL;

  push_pair (rig, 0);
  gst_sample_unref (rig_pull (rig, "out"));
  for (gint i = 0; i < 2; i++)
    gst_element_send_event (rig_element (rig, turns[i][0]),
        gst_event_new_tag (gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, turns[i][1], NULL)));
  for (gint frame = 1; frame < 3; frame++) {
    push_pair (rig, frame);
    gst_sample_unref (rig_pull (rig, "out"));
  }

  g_autoptr (GstEvent) event
      = gst_pad_get_sticky_event (rig_element (rig, "out")->sinkpads->data, GST_EVENT_TAG, 0);
  gst_event_parse_tag (event, &tags);
  gst_tag_list_get_string (tags, GST_TAG_IMAGE_ORIENTATION, &orientation);
  g_assert_cmpstr (orientation, ==, "rotate-90");
}

/* As gst-launch-1.0 can, this misses the first error and goes on waiting for the preroll. */
static void
test_unheard_error_is_repeated (void)
{
  g_autoptr (Rig) rig = rig_new_stopped (
      "videotestsrc ! cudapermuto backend=cpu output=depth ! fakesink appsrc ! fakesink");

  gst_element_set_state (rig, GST_STATE_PAUSED);
  for (gint i = 0; i < 2; i++)
    gst_message_unref (
        gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (rig), 60 * GST_SECOND, GST_MESSAGE_ERROR));
}

static void
count (gint *counter)
{
  g_atomic_int_inc (counter);
}

static void
test_signals (void)
{
  g_autoptr (Rig) rig = rig_new (TWO_PADS ("emit-signals=true !" SINK ("out")));
  g_autoptr (GstPad) guide = gst_element_get_static_pad (rig_element (rig, "e"), "sink_guide");
  gint selected = 0, consumed = 0;

  g_object_set (guide, "emit-signals", TRUE, NULL);
  g_signal_connect_swapped (guide, "buffer-consumed", G_CALLBACK (count), &consumed);
  g_signal_connect_swapped (
      rig_element (rig, "e"), "samples-selected", G_CALLBACK (count), &selected);
  push_frame (rig, "guide", 0);
  push_pair (rig, 1);
  gst_sample_unref (rig_pull (rig, "out"));
  g_assert_cmpint (g_atomic_int_get (&consumed), ==, 2);
  g_assert_cmpint (g_atomic_int_get (&selected), ==, 1);
}

void
add_pad_tests (void)
{
  g_test_add_func ("/pads/refusal-is-an-error", test_refusal_is_an_error);
  g_test_add_func ("/pads/release-from-the-task", test_release_from_the_task_while_stopping);
  g_test_add_func ("/pads/relink-before-the-first-pair", test_relink_before_the_first_pair);
  g_test_add_func ("/pads/silent-guide", test_silent_guide);
  g_test_add_func ("/pads/tags", test_tags);
  g_test_add_func ("/pads/unheard-error-is-repeated", test_unheard_error_is_repeated);
  g_test_add_func ("/pads/signals", test_signals);
}
