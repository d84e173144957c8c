/* Whole pipelines, in milliseconds a frame with their sources never empty. */
#include <gcv/metas.h>
#include <time.h>

#include "bench/bench.h"
#include "support/rig.h"
#include "support/samples.h"

#define WARM_UP 100
#define FRAMES 1000
#define LIVE_FRAMES 300
#define LIBSGM_STAGES "census=symmetric p1=10 p2=120 p2-edge=0 speckle-size=0"
#define TWO_SOURCES SOURCE ("left") "! s.sink_left" SOURCE ("right") "! s.sink_right"
#define ALL_FOUR \
  "! cudasgm backend=cuda layout=top-bottom output=view ! cudapermuto backend=cuda " \
  "mode=disparity " \
  "! cudafast backend=cuda ! cudasegtree backend=cuda output=view"
#define END " ! fakesink name=end sync=false enable-last-sample=false "

/* Like a camera, it fills a buffer of the pool that it is offered, if told to take one. */
typedef struct {
  GstSample *frame;
  gboolean takes_pool;
  GstBufferPool *pool;
  GstClockTime time;
} Feed;

typedef struct {
  Rig *rig;
  Feed feeds[2];
  void (*consume) (GstBuffer *buffer);
  gint count;
} Stream;

static GstBufferPool *
take_pool (GstElement *source, GstCaps *caps)
{
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  GstBufferPool *pool = NULL;

  g_assert_true (gst_pad_peer_query (source->srcpads->data, query));
  gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  g_assert_true (gst_buffer_pool_set_active (pool, TRUE));
  return pool;
}

static void
feed_frame (GstElement *source, guint size, Feed *feed)
{
  GstBuffer *frame = gst_sample_get_buffer (feed->frame), *buffer = NULL;
  GstMapInfo map;

  if (feed->takes_pool && !feed->pool)
    feed->pool = take_pool (source, gst_sample_get_caps (feed->frame));
  if (feed->pool) {
    gst_buffer_pool_acquire_buffer (feed->pool, &buffer, NULL);
    gst_buffer_map (buffer, &map, GST_MAP_WRITE);
    gst_buffer_extract (frame, 0, map.data, map.size);
    gst_buffer_unmap (buffer, &map);
  } else {
    buffer = gst_buffer_copy (frame);
  }
  GST_BUFFER_PTS (buffer) = feed->time += GST_SECOND;
  gst_app_src_push_buffer (GST_APP_SRC (source), buffer);
}

static GstPadProbeReturn
arrive (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Stream *stream = data;

  if (stream->consume)
    stream->consume (info->data);
  g_atomic_int_inc (&stream->count);
  return GST_PAD_PROBE_OK;
}

static void
start (Stream *stream)
{
  for (gint i = 0; i < 2 && stream->feeds[i].frame; i++) {
    GstElement *source = rig_element (stream->rig, i == 0 ? "left" : "right");

    gst_app_src_set_caps (GST_APP_SRC (source), gst_sample_get_caps (stream->feeds[i].frame));
    g_signal_connect (source, "need-data", G_CALLBACK (feed_frame), &stream->feeds[i]);
  }
  gst_pad_add_probe (rig_element (stream->rig, "end")->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      arrive, stream, NULL);
  gst_element_get_state (rig_play (stream->rig), NULL, NULL, GST_CLOCK_TIME_NONE);
}

static void
stop (Stream *stream)
{
  rig_free (stream->rig);
  for (gint i = 0; i < 2; i++) {
    g_clear_pointer (&stream->feeds[i].frame, gst_sample_unref);
    if (stream->feeds[i].pool)
      gst_buffer_pool_set_active (stream->feeds[i].pool, FALSE);
    gst_clear_object (&stream->feeds[i].pool);
  }
}

static gint
wait_for_frames (Stream *streams, gint count, gint wanted)
{
  for (;; g_usleep (G_TIME_SPAN_MILLISECOND)) {
    gint frames = 0;

    for (gint i = 0; i < count; i++)
      frames += g_atomic_int_get (&streams[i].count);
    if (frames >= wanted)
      return frames;
  }
}

static gdouble
time_streams (Stream *streams, gint count, gint frames)
{
  const gint first
      = wait_for_frames (streams, count, wait_for_frames (streams, count, 0) + count * WARM_UP);
  const GstClockTime before = gst_util_get_timestamp ();
  const gint last = wait_for_frames (streams, count, first + count * frames);

  return (gdouble) (gst_util_get_timestamp () - before) / GST_MSECOND / (last - first);
}

static gdouble
run_alone (Stream stream, gint frames)
{
  start (&stream);
  const gdouble time = time_streams (&stream, 1, frames);
  stop (&stream);
  return time;
}

static GstSample *
road (gint side, const gchar *format, gint width, gint height)
{
  return bench_load (side ? ROAD "/right.png" : ROAD "/left.png", side ? "right" : "left", format,
      (BenchSize){ width, height, width, height });
}

static Stream
matcher_in_cuda_memory (const gchar *properties, gint width, gint height)
{
  return (Stream){ .rig
    = rig_new_stopped ("cudasgm name=s backend=cuda output=view %s" END TWO_SOURCES, properties),
    .feeds = { { .frame = bench_upload (road (0, "NV12", width, height)) },
        { .frame = bench_upload (road (1, "NV12", width, height)) } } };
}

static GstClockTime intervals[FRAMES];

static void
note_interval (GstBuffer *buffer)
{
  static GstClockTime last;
  static gsize count;
  const GstClockTime now = gst_util_get_timestamp ();

  intervals[count++ % G_N_ELEMENTS (intervals)] = now - last;
  last = now;
}

/* The engine's time is a median, so the element's is too. */
static void
bench_overhead (void)
{
  const gdouble engine = bench_sgm_defaults (1280, 720);
  Stream stream = matcher_in_cuda_memory ("", 1280, 720);

  stream.consume = note_interval;
  run_alone (stream, FRAMES);

  const gdouble element = bench_percentile (intervals, G_N_ELEMENTS (intervals), 50);
  g_print ("element-overhead %.4f\n", element - engine);
  g_printerr ("  %.4f in a pipeline, %.4f as an engine\n", element, engine);
}

static void
read_on_host (GstMemory *memory)
{
  GstMapInfo map;

  g_assert_true (gst_memory_map (memory, &map, GST_MAP_READ));
  gst_memory_unmap (memory, &map);
}

static void
read_picture (GstBuffer *buffer)
{
  read_on_host (gst_buffer_peek_memory (buffer, 0));
}

static void
bench_depth (const gchar *name, gboolean takes_pool)
{
  const Stream stream = { .rig
    = rig_new_stopped (
        "cudasgm name=s backend=cuda output=depth calibration=\"%s/data/calibration/zed.conf\"" END
            TWO_SOURCES,
        g_getenv ("G_TEST_SRCDIR")),
    .feeds = { { .frame = road (0, "GRAY8", 1280, 720), .takes_pool = takes_pool },
        { .frame = road (1, "GRAY8", 1280, 720), .takes_pool = takes_pool } },
    .consume = read_picture };

  g_print ("%s %.4f\n", name, run_alone (stream, FRAMES));
}

static void
read_lists (GstBuffer *buffer)
{
  read_on_host (gcv_keypoint_meta_get_keypoints (gcv_buffer_get_keypoint_meta (buffer)));
  read_on_host (gcv_region_meta_get_regions (gcv_buffer_get_region_meta (buffer)));
}

static void
bench_all (const gchar *name, const gchar *scene, gint frames)
{
  const Stream stream = { .rig = rig_new_stopped (SOURCE ("left") ALL_FOUR END),
    .feeds = { { .frame = bench_load_pair (scene, bench_size (name, 1280, 720)) } },
    .consume = read_lists };

  g_print ("%s %.4f\n", name, run_alone (stream, frames));
}

/* The median from the push of a frame until its lists are on the host, one frame at a time. */
static void
bench_all_latency (const gchar *name, const gchar *scene)
{
  g_autoptr (GstSample) frame = bench_load_pair (scene, bench_size (name, 1280, 720));
  g_autoptr (Rig) rig = rig_new (SOURCE ("in") ALL_FOUR " !" SINK ("out"));
  GstClockTime times[LIVE_FRAMES];

  for (gint i = -WARM_UP; i < LIVE_FRAMES; i++) {
    const GstClockTime before = gst_util_get_timestamp ();

    rig_push (rig, "in", frame, (i + WARM_UP) * GST_SECOND);
    g_autoptr (GstSample) result = rig_pull (rig, "out");
    read_lists (gst_sample_get_buffer (result));
    times[MAX (i, 0)] = gst_util_get_timestamp () - before;
  }
  g_print ("%s %.4f\n", name, bench_percentile (times, LIVE_FRAMES, 50));
}

/* The percent of one core that the whole process uses, at 30 frames a second. */
static void
bench_all_load (const gchar *name)
{
  g_autoptr (GstSample) frame = bench_load_pair (MOTORCYCLE, bench_size (name, 1280, 720));
  g_autoptr (Rig) rig = rig_new (SOURCE ("in") "is-live=true " ALL_FOUR " !" SINK ("out"));
  gint64 start = 0;
  clock_t used = 0;

  for (gint i = -5; i < LIVE_FRAMES / 2; i++) {
    const gint64 due = g_get_monotonic_time () + G_TIME_SPAN_SECOND / 30;

    if (i == 0) {
      start = g_get_monotonic_time ();
      used = clock ();
    }
    rig_push (rig, "in", frame, (i + 5) * GST_SECOND / 30);
    g_autoptr (GstSample) result = rig_pull (rig, "out");
    read_lists (gst_sample_get_buffer (result));
    g_usleep (MAX (due - g_get_monotonic_time (), 0));
  }
  g_print ("%s %.2f\n", name,
      100.0 * G_TIME_SPAN_SECOND / CLOCKS_PER_SEC * (gdouble) (clock () - used)
          / (gdouble) (g_get_monotonic_time () - start));
}

/* From the push of a pair to the pull of its result, at 60 frames a second. */
static void
bench_latency (const gchar *name)
{
  g_autoptr (GstSample) left = bench_upload (road (0, "NV12", 640, 480));
  g_autoptr (GstSample) right = bench_upload (road (1, "NV12", 640, 480));
  g_autoptr (Rig) rig
      = rig_new ("cudasgm name=s backend=cuda output=view num-disparities=64 " LIBSGM_STAGES
                 " !" SINK ("out") SOURCE ("left") "is-live=true ! s.sink_left" SOURCE (
                     "right") "is-live=true ! s.sink_right");
  GstClockTime times[LIVE_FRAMES];

  for (gint frame = -5; frame < LIVE_FRAMES; frame++) {
    const GstClockTime before = gst_util_get_timestamp (), stamp = (frame + 5) * GST_SECOND / 60;

    rig_push (rig, "left", left, stamp);
    rig_push (rig, "right", right, stamp);
    gst_sample_unref (rig_pull (rig, "out"));
    times[MAX (frame, 0)] = gst_util_get_timestamp () - before;
    g_usleep (MAX (GST_CLOCK_DIFF (times[MAX (frame, 0)], GST_SECOND / 60), 0) / GST_USECOND);
  }
  g_print ("%s %.4f\n", name, bench_percentile (times, LIVE_FRAMES, 99));
}

static void
bench_eight (void)
{
  Stream streams[8];

  for (gsize i = 0; i < G_N_ELEMENTS (streams); i++)
    streams[i] = matcher_in_cuda_memory ("num-disparities=64 " LIBSGM_STAGES, 640, 480);
  for (gsize i = 0; i < G_N_ELEMENTS (streams); i++)
    start (&streams[i]);
  g_print ("pipeline-8x480p %.4f\n", time_streams (streams, G_N_ELEMENTS (streams), FRAMES));
  if (bench_wants ("pipeline-8x480p-live-p99"))
    bench_latency ("pipeline-8x480p-live-p99");
  for (gsize i = 0; i < G_N_ELEMENTS (streams); i++)
    stop (&streams[i]);
}

/* The median from the start of a process until it has ended after one frame. */
static void
bench_start_up (const gchar *name)
{
  const gchar *command = "gst-launch-1.0 -q videotestsrc num-buffers=1 pattern=snow "
                         "! video/x-raw,format=NV12,width=1280,height=1440 " ALL_FOUR END;
  GstClockTime times[5];

  for (gsize i = 0; i < G_N_ELEMENTS (times); i++) {
    const GstClockTime start = gst_util_get_timestamp ();
    gint status = 0;

    assert_ok (g_spawn_command_line_sync (command, NULL, NULL, &status, &error)
        && g_spawn_check_wait_status (status, &error));
    times[i] = gst_util_get_timestamp () - start;
  }
  g_print ("%s %.0f\n", name, bench_percentile (times, G_N_ELEMENTS (times), 50));
}

void
bench_pipelines (void)
{
  if (bench_wants ("pipeline-all-720p-start-up"))
    bench_start_up ("pipeline-all-720p-start-up");
  if (bench_wants ("element-overhead"))
    bench_overhead ();
  if (bench_wants ("pipeline-depth-720p"))
    bench_depth ("pipeline-depth-720p", TRUE);
  if (bench_wants ("pipeline-depth-720p-pageable"))
    bench_depth ("pipeline-depth-720p-pageable", FALSE);
  if (bench_wants ("pipeline-all-720p"))
    bench_all ("pipeline-all-720p", ROAD, FRAMES);
  if (bench_wants ("pipeline-all-720p-colour"))
    bench_all ("pipeline-all-720p-colour", MOTORCYCLE, FRAMES);
  if (bench_wants ("pipeline-all-720p-latency"))
    bench_all_latency ("pipeline-all-720p-latency", ROAD);
  if (bench_wants ("pipeline-all-720p-colour-latency"))
    bench_all_latency ("pipeline-all-720p-colour-latency", MOTORCYCLE);
  if (bench_wants ("pipeline-all-720p-live-cpu-percent"))
    bench_all_load ("pipeline-all-720p-live-cpu-percent");
  if (bench_wants ("pipeline-all-720p-times-10"))
    bench_all ("pipeline-all-720p-times-10", ROAD, FRAMES / 10);
  if (bench_wants ("pipeline-8x480p") || bench_wants ("pipeline-8x480p-live-p99"))
    bench_eight ();
  if (bench_wants ("pipeline-480p-live-p99"))
    bench_latency ("pipeline-480p-live-p99");
}
