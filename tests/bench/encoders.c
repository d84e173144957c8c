/* The encoders' own time: from a frame's arrival until its bytes are in host memory. */
#include "bench/bench.h"
#include "support/rig.h"

#define WARM_UP 10
#define FRAMES 101
#define ANALYSIS \
  "! cudasgm backend=cuda layout=top-bottom focal-length=740 baseline=0.54 output=view " \
  "! cudapermuto backend=cuda mode=disparity output=view ! cudafast backend=cuda output=view %s " \
  "! cudasegtree backend=cuda output=view %s "

static const struct {
  const gchar *name, *corners, *regions, *encoder;
} cases[] = {
  { "json-720p-capped", "max-corners=500", "regions=100", "visionjsonenc" },
  { "json-720p", "", "", "visionjsonenc" },
  { "ply-720p", "", "", "visionplyenc" },
};

static GstPadProbeReturn
note_time (GstPad *pad, GstPadProbeInfo *info, gpointer time)
{
  *(GstClockTime *) time = gst_util_get_timestamp ();
  return GST_PAD_PROBE_OK;
}

static gdouble
time_encoder (Rig *rig, GstSample *frame)
{
  GstElement *encoder = rig_element (rig, "e");
  GstClockTime times[FRAMES], arrived = 0, left = 0;

  gst_pad_add_probe (encoder->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, note_time, &arrived, NULL);
  gst_pad_add_probe (encoder->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, note_time, &left, NULL);
  for (gint i = -WARM_UP; i < FRAMES; i++) {
    rig_push (rig, "in", frame, (i + WARM_UP) * GST_SECOND);
    gst_sample_unref (rig_pull (rig, "out"));
    times[MAX (i, 0)] = left - arrived;
  }
  return bench_percentile (times, FRAMES, 50);
}

void
bench_encoders (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    if (!bench_wants (cases[i].name))
      continue;

    g_autoptr (GstSample) frame = bench_load_pair (ROAD, bench_size (cases[i].name, 1280, 720));
    g_autoptr (Rig) rig = rig_new (SOURCE ("in") ANALYSIS "! %s name=e !" SINK ("out"),
        cases[i].corners, cases[i].regions, cases[i].encoder);

    g_print ("%s %.4f\n", cases[i].name, time_encoder (rig, frame));
  }
}
