/* Renegotiation, seeks, gaps, state changes and pads that come and go. */
#include "conformance/session.h"
#include "support/samples.h"

typedef struct {
  const gchar *format;
  gint width, height;
  gboolean in_cuda_memory;
} Mode;

/* Returns whether the two frames fit each other. */
static gboolean
push_modes (Session *session, const Mode *first, const Mode *second)
{
  g_auto (Frames) plain = { { NULL } };
  g_auto (Frames) pushed = { { NULL } };

  for (gint i = 0; i < 2; i++) {
    const Mode *mode = i == 0 ? first : second;

    plain.pads[i] = sample_new_noise (session->random, mode->format, mode->width, mode->height, 0);
    pushed.pads[i] = mode->in_cuda_memory && session->trial->variant->cuda_memory
        ? sample_to_cuda (plain.pads[i])
        : gst_sample_ref (plain.pads[i]);
  }
  session_push_raw (session, &pushed);
  if (first->width != second->width && !session->trial->subject->mixes_sizes)
    return FALSE;
  session_expect (session, &plain);
  return TRUE;
}

static void
test_renegotiation (const Trial *trial)
{
  static const Mode modes[] = { { "NV12", 48, 28, TRUE }, { "NV12", 48, 28, FALSE },
    { "RGBA", 48, 28, TRUE }, { "I420", 80, 44, TRUE }, { "GRAY16_LE", 80, 44, FALSE },
    { "YUY2", 20, 12, TRUE }, { "GRAY8", 34, 20, FALSE }, { "NV12", 48, 28, TRUE } };
  g_autoptr (Session) session = session_new (trial);
  guint misfits = 0;

  for (const Mode *mode = modes; mode < modes + G_N_ELEMENTS (modes); mode++) {
    /* One pad changes first, in the order that no element can make a result of if sizes differ. */
    if (mode > modes && session_pads (session) == 2)
      misfits += !(mode->width > mode[-1].width ? push_modes (session, mode, mode - 1)
                                                : push_modes (session, mode - 1, mode));
    push_modes (session, mode, mode);
  }
  if (misfits > 0)
    g_assert_cmpuint (rig_statistic (session->rig, "e", "dropped"), ==, 2 * misfits);
}

static void
seek (Session *session, GstClockTime position)
{
  session_seek (session, position);
  session_check (session);

  g_autoptr (GstEvent) event = gst_pad_get_sticky_event (
      rig_element (session->rig, "out")->sinkpads->data, GST_EVENT_SEGMENT, 0);
  const GstSegment *segment = NULL;
  gst_event_parse_segment (event, &segment);
  g_assert_cmpuint (segment->start, ==, position);
}

static void
push_unread (Session *session, gint count)
{
  g_auto (Frames) frames = session_usual_frames (session);

  while (count-- > 0)
    session_push (session, &frames);
}

static void
test_seeks (const Trial *trial)
{
  g_autoptr (Session) session = session_new_seekable (trial);

  g_object_set (rig_element (session->rig, "out"), "max-buffers", 1, NULL);
  session_check (session);
  for (gint round = 1; round <= 4; round++) {
    push_unread (session, round);
    seek (session, (5 - round) * GST_SECOND);
  }
  session_end (session);
  rig_expect_eos (session->rig, "out");
  seek (session, 9 * GST_SECOND);
}

static void
test_unseekable (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);

  session_check (session);
  g_assert_false (gst_element_seek_simple (session->rig, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
  session_check (session);
}

static void
test_reuse (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);

  for (gint round = 0; round < 3; round++) {
    session_check (session);
    session_end (session);
    rig_expect_eos (session->rig, "out");
    session_restart (session, round % 2 ? GST_STATE_NULL : GST_STATE_READY);
  }
}

static GstPadProbeReturn
note_gap (GstPad *pad, GstPadProbeInfo *info, gpointer times)
{
  GstClockTime start = 0;

  if (GST_EVENT_TYPE (info->data) == GST_EVENT_GAP) {
    gst_event_parse_gap (info->data, &start, NULL);
    g_array_append_val (times, start);
  }
  return GST_PAD_PROBE_OK;
}

static void
test_gaps (const Trial *trial)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (GstClockTime));
  g_autoptr (Session) session = session_new (trial);

  gst_pad_add_probe (rig_element (session->rig, "out")->sinkpads->data,
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, note_gap, times, NULL);
  session_check (session);

  const GstClockTime start = session->time;
  for (gint i = 0; i < session_pads (session); i++)
    gst_pad_push_event (session_source_pad (session, i), gst_event_new_gap (start, GST_SECOND));
  session->time += GST_SECOND;
  session_check (session);
  g_assert_cmpmem (times->data, times->len * sizeof start, &start, sizeof start);
}

static void
test_pause (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);

  for (gint round = 0; round < 3; round++) {
    g_auto (Frames) frames = session_usual_frames (session);

    session_check (session);
    gst_element_set_state (session->rig, GST_STATE_PAUSED);
    session_push (session, &frames);
    g_assert_cmpint (gst_element_get_state (session->rig, NULL, NULL, 60 * GST_SECOND), ==,
        GST_STATE_CHANGE_SUCCESS);
    rig_play (session->rig);
    session_expect (session, &frames);
  }
}

static void
test_shutdown_while_blocked (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);
  g_auto (Frames) frames = session_usual_frames (session);

  /* By the sink. */
  push_unread (session, 8);
  gst_element_set_state (session->rig, GST_STATE_PAUSED);
  gst_element_get_state (session->rig, NULL, NULL, 100 * GST_MSECOND);
  session_restart (session, GST_STATE_NULL);
  session_check (session);

  /* For want of a partner. */
  for (gint i = 0; i < 4; i++)
    rig_push (session->rig, "in", frames.pads[0], session->time + i * GST_SECOND);
  g_usleep (20 * G_TIME_SPAN_MILLISECOND);
  session_restart (session, GST_STATE_NULL);
  session_check (session);
}

/* The pad goes while frames wait on it, and its source with it. Then both come back. */
static void
test_pad_release (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);
  g_auto (Frames) frames = session_usual_frames (session);
  GstElement *element = rig_element (session->rig, "e"),
             *source = rig_element (session->rig, "second");

  for (gint round = 0; round < 3; round++) {
    g_autoptr (GstPad) pad = gst_element_get_static_pad (element, trial->subject->second_pad);

    session_check (session);
    for (gint i = 0; i < 2 * round; i++)
      rig_push (session->rig, "second", frames.pads[1], session->time + i);
    g_usleep (round * G_TIME_SPAN_MILLISECOND);
    /* Upstream must be told not to mind, as in any pipeline that loses a branch. */
    gst_pad_send_event (pad, gst_event_new_flush_start ());
    gst_element_set_state (source, GST_STATE_NULL);
    gst_element_release_request_pad (element, pad);
    g_assert_true (gst_element_link_pads (source, "src", element, trial->subject->second_pad));
    gst_element_sync_state_with_parent (source);
  }
  session_check (session);
}

static void
test_pad_after_end (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);
  GstElement *element = rig_element (session->rig, "e");
  g_autoptr (GstPad) old = gst_element_get_static_pad (element, trial->subject->second_pad);

  session_check (session);
  session_end (session);
  rig_expect_eos (session->rig, "out");
  gst_element_release_request_pad (element, old);

  g_autoptr (GstPad) pad = gst_element_request_pad_simple (element, trial->subject->second_pad);
  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_pad_send_event (pad, gst_event_new_stream_start ("late"));
  gst_pad_send_event (pad, gst_event_new_segment (&segment));
  g_assert_cmpint (gst_pad_chain (pad, gst_buffer_new ()), ==, GST_FLOW_EOS);
}

static void
test_guide_release (const Variant *variant)
{
  const Subject guided
      = { "", "cudapermuto BACKEND name=e", "e.sink", "sink_guide", .packed = FALSE },
      alone = { "", guided.description, .packed = FALSE };
  const Trial before = { &guided, variant }, after = { &alone, variant };
  g_autoptr (Session) session = session_new (&before);
  g_auto (Frames) frames = session_usual_frames (session);
  g_autoptr (GstPad) pad
      = gst_element_get_static_pad (rig_element (session->rig, "e"), "sink_guide");

  session_check (session);
  session->trial = &after;
  session_push (session, &frames);
  g_usleep (20 * G_TIME_SPAN_MILLISECOND);
  gst_element_release_request_pad (rig_element (session->rig, "e"), pad);
  session_expect (session, &frames);
}

void
add_stream_tests (void)
{
  add_trials ("renegotiation", test_renegotiation, NULL);
  add_trials ("seeks", test_seeks, NULL);
  add_trials ("unseekable", test_unseekable, NULL);
  add_trials ("reuse", test_reuse, NULL);
  add_trials ("gaps", test_gaps, NULL);
  add_trials ("pause", test_pause, NULL);
  add_trials ("shutdown-while-blocked", test_shutdown_while_blocked, NULL);
  add_trials ("pad-release", test_pad_release, trial_has_two_pads);
  add_trials ("pad-after-end", test_pad_after_end, trial_has_two_pads);
  add_variants ("/guide-release", test_guide_release);
}
