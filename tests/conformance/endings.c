/* Streams that end for a fault, or on one pad before the other, and what may follow. */
#include "conformance/session.h"

static GstPadProbeReturn
drop_eos (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  return GST_EVENT_TYPE (info->data) == GST_EVENT_EOS ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
}

/* Behind a tee, upstream goes on and sends no EOS. */
static void
test_fault_ends_downstream (const Trial *trial)
{
  g_autoptr (Session) session = session_new_seekable (trial);

  gst_pad_add_probe (
      session_source_pad (session, 0), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, drop_eos, NULL, NULL);
  for (gint round = 0; round < 2; round++) {
    g_auto (Frames) frames = session_usual_frames (session);

    session_check (session);
    gst_buffer_set_size (gst_sample_get_buffer (frames.pads[0]), 1);
    session_push_raw (session, &frames);
    rig_expect_eos (session->rig, "out");

    g_autoptr (GstMessage) error
        = gst_bus_pop_filtered (GST_ELEMENT_BUS (session->rig), GST_MESSAGE_ERROR);
    g_assert_nonnull (error);
    /* After an error, a pipeline would stay paused from the flush on. */
    rig_play (session->rig);
    session_seek (session, 0);
  }
}

/* Upstream would make a second error of a refusal, and a muxer is closed by now. */
static void
test_events_after_fault (const Trial *trial)
{
  g_autoptr (Session) session = session_new_seekable (trial);
  g_auto (Frames) frames = session_usual_frames (session);
  g_auto (Frames) larger = session_frames (session, "NV12", 64, 36);
  g_autoptr (GstPad) pad = gst_pad_get_peer (session_source_pad (session, 0));
  GstEvent *const events[] = { gst_event_new_stream_start ("next"),
    gst_event_new_caps (gst_sample_get_caps (larger.pads[0])),
    gst_event_new_tag (gst_tag_list_new (GST_TAG_TITLE, "next", NULL)) };

  gst_pad_add_probe (
      session_source_pad (session, 0), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, drop_eos, NULL, NULL);
  session_check (session);
  gst_buffer_set_size (gst_sample_get_buffer (frames.pads[0]), 1);
  session_push_raw (session, &frames);
  rig_expect_eos (session->rig, "out");

  for (gsize i = 0; i < G_N_ELEMENTS (events); i++)
    g_assert_true (gst_pad_send_event (pad, events[i]));
  g_assert_cmpint (gst_pad_chain (pad, gst_buffer_copy (gst_sample_get_buffer (larger.pads[0]))),
      ==, GST_FLOW_EOS);
  rig_expect_eos (session->rig, "out");
  gst_message_unref (gst_bus_pop_filtered (GST_ELEMENT_BUS (session->rig), GST_MESSAGE_ERROR));

  rig_play (session->rig);
  session_seek (session, 0);
  session_push_raw (session, &larger);
  session_expect (session, &larger);
}

/* The second source goes on, as it does for another branch of a tee, and changes its size. */
static void
test_one_pad_outlasts (const Trial *trial)
{
  g_autoptr (Session) session = session_new_seekable (trial);
  g_auto (Frames) larger = session_frames (session, "NV12", 64, 36);
  g_auto (Frames) placed = session_place (session, &larger);
  GstCaps *caps = gst_sample_get_caps (placed.pads[1]);
  g_autoptr (GstQuery) allocation = gst_query_new_allocation (caps, FALSE);
  g_autoptr (GstQuery) drain = gst_query_new_drain ();
  GstPad *pad = session_source_pad (session, 1);

  session_check (session);
  rig_end (session->rig, "in");
  rig_expect_eos (session->rig, "out");

  g_assert_true (gst_pad_push_event (pad, gst_event_new_caps (caps)));
  g_assert_true (gst_pad_peer_query (pad, allocation));
  g_assert_false (gst_pad_peer_query (pad, drain));
  for (gint i = 0; i < 3; i++)
    g_assert_cmpint (gst_pad_push (pad, gst_buffer_copy (gst_sample_get_buffer (placed.pads[1]))),
        ==, GST_FLOW_EOS);

  session_seek (session, 0);
  session_push_raw (session, &placed);
  session_expect (session, &larger);
}

void
add_ending_tests (void)
{
  add_trials ("fault-ends-downstream", test_fault_ends_downstream, NULL);
  add_trials ("events-after-fault", test_events_after_fault, NULL);
  add_trials ("one-pad-outlasts", test_one_pad_outlasts, trial_has_two_pads);
}
