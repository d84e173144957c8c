/* Two cameras on one clock, streamed over a lossy loopback network. */
#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/rig.h"

#define FRAMES 2400
#define LATE_START 60
#define PERIOD (5 * GST_MSECOND)
#define LOSS 0.05
#define NTP_EXTENSION "extmap-1=(string)urn:ietf:params:rtp-hdrext:ntp-64"

/* Each frame fits one packet. The jitter is several frames long, so packets overtake each other. */
#define SENDER(n) \
  SOURCE ("camera" n) \
  "is-live=true ! rtpvrawpay ! application/x-rtp," NTP_EXTENSION " ! session" n ".send_rtp_sink " \
  "rtpsession name=session" n " ntp-time-source=clock-time rtcp-sync-send-time=false session" n \
  ".send_rtp_src ! " \
  "netsim delay-probability=0.5 min-delay=0 max-delay=20 ! udpsink host=127.0.0.1 port=%d " \
  "sync=false async=false "
#define RECEIVER(side) \
  " udpsrc name=" side \
  " address=127.0.0.1 port=0 caps=\"application/x-rtp,media=video,clock-rate=90000," \
  "encoding-name=RAW,sampling=RGB,depth=(string)8,width=(string)16,height=(string)8,payload=" \
  "96," NTP_EXTENSION "\" ! " \
  "rtpjitterbuffer latency=300 add-reference-timestamp-meta=true ! rtpvrawdepay ! s.sink_" side

static guint16
number_at (GstBuffer *buffer, gsize offset)
{
  guint8 bytes[2];

  gst_buffer_extract (buffer, offset, bytes, sizeof bytes);
  return GST_READ_UINT16_LE (bytes);
}

static GstPadProbeReturn
note_arrival (GstPad *pad, GstPadProbeInfo *info, gpointer arrived)
{
  ((gboolean *) arrived)[number_at (info->data, 0)] = TRUE;
  return GST_PAD_PROBE_OK;
}

static gint
port_of (Rig *rig, const gchar *source)
{
  gint port = 0;

  g_object_get (rig_element (rig, source), "port", &port, NULL);
  return port;
}

/* The last frame is never lost, so that it can mark the end. */
static void
stream (Rig *senders)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstClock) clock = gst_system_clock_obtain ();

  gst_element_get_state (senders, NULL, NULL, GST_CLOCK_TIME_NONE);
  for (gint number = 0; number < FRAMES; number++) {
    GstClockID due = gst_clock_new_single_shot_id (
        clock, gst_element_get_base_time (senders) + number * PERIOD);

    gst_clock_id_wait (due, NULL);
    gst_clock_id_unref (due);
    for (gint camera = 0; camera < (number < LATE_START ? 1 : 2); camera++) {
      g_autoptr (GstSample) frame = sample_new_noise (random, "RGB", 16, 8, 0);
      guint8 bytes[2];

      GST_WRITE_UINT16_LE (bytes, number);
      gst_buffer_fill (gst_sample_get_buffer (frame), 0, bytes, sizeof bytes);
      if (g_rand_double (random) >= LOSS || number == FRAMES - 1)
        rig_push (senders, camera ? "camera1" : "camera0", frame, number * PERIOD);
    }
  }
}

static void
test_lossy_streams (void)
{
  if (!GST_CHECK_VERSION (1, 22, 0)) {
    g_test_skip ("rtpjitterbuffer adds reference timestamps from GStreamer 1.22");
    return;
  }

  g_autoptr (Rig) receiver = rig_new_stopped (
      "cudasgm name=s backend=cpu num-disparities=1 output=rectified "
      "pairing=reference-timestamp max-skew=2000000 ! video/x-raw,format=RGBA !" SINK (
          "out") "async=false" RECEIVER ("left") RECEIVER ("right"));
  g_autofree gboolean *arrived = g_new0 (gboolean, 2 * FRAMES);
  gint pairs = 0, next = 0;

  for (gint side = 0; side < 2; side++) {
    g_autoptr (GstPad) pad = gst_element_get_static_pad (
        rig_element (receiver, "s"), side ? "sink_right" : "sink_left");
    gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, note_arrival, arrived + side * FRAMES, NULL);
  }
  gst_element_set_state (receiver, GST_STATE_PLAYING);

  g_autoptr (Rig) senders = rig_new (
      SENDER ("0") SENDER ("1"), port_of (receiver, "left"), port_of (receiver, "right"));
  stream (senders);

  while (next < FRAMES) {
    g_autoptr (GstSample) pair = rig_pull (receiver, "out");
    const gint left = number_at (gst_sample_get_buffer (pair), 0);

    g_assert_cmpint (number_at (gst_sample_get_buffer (pair), 16 * 4), ==, left);
    g_assert_cmpint (left, >=, next);
    for (; next < left; next++)
      g_assert_false (arrived[next] && arrived[FRAMES + next]);
    next++;
    pairs++;
  }
  g_assert_cmpint (pairs, >=, 2000);
  g_assert_cmpuint (rig_statistic (receiver, "s", "dropped"), >, LATE_START + FRAMES * LOSS);
}

void
add_rtp_tests (void)
{
  g_test_add_func ("/rtp/lossy-streams", test_lossy_streams);
}
