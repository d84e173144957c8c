#include "chaos/probes.h"

#include <gcv/metas.h>
#include <gst/video/video.h>

#include "chaos/journal.h"

static GstClockTime
time_at (GstPad *pad)
{
  return gst_element_get_current_running_time (GST_PAD_PARENT (pad));
}

/* The tick of the frame that fills one half of @picture, which is RGBA, or -1. */
static gint
identify (const Take *take, const GstVideoFrame *picture, gint side)
{
  const gint width = GST_VIDEO_FRAME_WIDTH (picture) / 2;
  const guint8 *view
      = (const guint8 *) GST_VIDEO_FRAME_PLANE_DATA (picture, 0) + (gsize) side * width * 4;
  const gint tick = *view - frame_identity (side, 0);

  if (tick < 0 || tick >= MAX_TICKS) {
    fail_schedule ("view %d shows %d, which its pad was not given", side, *view);
    return -1;
  }
  if (width != take->footage[side].frames[tick].width)
    fail_schedule ("view %d of tick %d left with a width of %d", side, tick, width);
  for (gint y = 0; y < FRAME_HEIGHT; y++)
    for (gint x = 0; x < width; x++)
      if (view[y * GST_VIDEO_FRAME_PLANE_STRIDE (picture, 0) + x * 4] != *view)
        fail_schedule ("view %d of tick %d has a pixel of another frame", side, tick);
  return tick;
}

static void
check_times (const Take *take, GstBuffer *buffer, const gint ticks[2])
{
  GstClockTime pts[2] = { GST_CLOCK_TIME_NONE, GST_CLOCK_TIME_NONE };
  const Frame *left = &take->footage[0].frames[ticks[0]];
  const Frame *right = &take->footage[1].frames[ticks[1]];

  gcv_disparity_meta_get_timestamps (gcv_buffer_get_disparity_meta (buffer), &pts[0], &pts[1]);
  if (GST_BUFFER_PTS (buffer) != left->pts || pts[0] != left->pts || pts[1] != right->pts)
    fail_schedule ("ticks %d and %d left with the times of others", ticks[0], ticks[1]);
}

static GstPadProbeReturn
on_output (GstPad *pad, GstPadProbeInfo *info, gpointer referee)
{
  const Take *take = referee_get_take (referee);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  GstVideoInfo video;
  GstVideoFrame picture;

  /* A pad loses its caps only once its streaming has stopped. */
  g_assert_true (gst_video_info_from_caps (&video, caps));
  g_assert_true (gst_video_frame_map (&picture, &video, info->data, GST_MAP_READ));

  const gint ticks[2] = { identify (take, &picture, 0), identify (take, &picture, 1) };
  gst_video_frame_unmap (&picture);
  if (ticks[0] >= 0 && ticks[1] >= 0) {
    referee_judge_pair (referee, ticks, time_at (pad));
    check_times (take, info->data, ticks);
  }
  return GST_PAD_PROBE_OK;
}

static guint8
identity_of (GstBuffer *frame)
{
  guint8 identity = 0;

  gst_buffer_extract (frame, 0, &identity, 1);
  return identity;
}

static GstPadProbeReturn
on_input (GstPad *pad, GstPadProbeInfo *info, gpointer referee)
{
  const gint identity = identity_of (info->data);

  referee_note_arrival (referee, identity / MAX_TICKS, identity % MAX_TICKS, time_at (pad));
  return GST_PAD_PROBE_OK;
}

static void
on_consumed (GstPad *pad, GstBuffer *frame)
{
  const gint identity = identity_of (frame);

  journal_note (time_at (pad), "%c%d is taken", "LR"[identity / MAX_TICKS], identity % MAX_TICKS);
}

static gboolean
watch_pad (GstElement *element, GstPad *pad, gpointer referee)
{
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, GST_PAD_IS_SRC (pad) ? on_output : on_input, referee, NULL);
  g_object_set (pad, "emit-signals", TRUE, NULL);
  g_signal_connect (pad, "buffer-consumed", G_CALLBACK (on_consumed), NULL);
  return TRUE;
}

void
add_probes (GstElement *element, Referee *referee)
{
  gst_element_foreach_pad (element, watch_pad, referee);
}
