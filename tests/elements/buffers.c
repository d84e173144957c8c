/* How many buffers the elements ask of upstream, held against how many they keep from it. */
#include <gst/base/gstpushsrc.h>

#include "elements/suites.h"
#include "support/rig.h"

#define WIDTH 16
#define HEIGHT 8
#define CAPS "video/x-raw,format=GRAY8,width=16,height=8,framerate=100/1"
#define PERIOD (10 * GST_MSECOND)
#define FRAMES 70
#define STALL_START 20
#define STALL_END 50
/* What v4l2src adds to downstream's figure, so that the driver has buffers to capture into. */
#define DRIVER_BUFFERS 2

/* A source with four buffers, unless it is asked for more. */
G_DECLARE_FINAL_TYPE (TestCamera, test_camera, TEST, CAMERA, GstPushSrc)

struct _TestCamera {
  GstPushSrc parent;
  gint frames, buffers, most_in_use, fewest_free;
  /* Atomic. */
  gint in_use;
};

G_DEFINE_TYPE (TestCamera, test_camera, GST_TYPE_PUSH_SRC)

static gboolean
decide_allocation (GstBaseSrc *source, GstQuery *query)
{
  TestCamera *self = TEST_CAMERA (source);
  guint min_buffers = 0;

  if (gst_query_get_n_allocation_pools (query) > 0) {
    gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &min_buffers, NULL);
    gst_query_remove_nth_allocation_pool (query, 0);
  }
  self->buffers = MAX (4, (gint) min_buffers + DRIVER_BUFFERS);
  return TRUE;
}

static void
take_back (gpointer camera)
{
  g_atomic_int_add (&TEST_CAMERA (camera)->in_use, -1);
  gst_object_unref (camera);
}

static GstFlowReturn
create (GstPushSrc *source, GstBuffer **buffer)
{
  static guint8 pixels[WIDTH * HEIGHT];
  TestCamera *self = TEST_CAMERA (source);

  if (self->frames == FRAMES)
    return GST_FLOW_EOS;

  const gint in_use = g_atomic_int_add (&self->in_use, 1) + 1;
  self->most_in_use = MAX (self->most_in_use, in_use);
  self->fewest_free = MIN (self->fewest_free, self->buffers - in_use);
  *buffer = gst_buffer_new_wrapped_full (GST_MEMORY_FLAG_READONLY, pixels, sizeof pixels, 0,
      sizeof pixels, gst_object_ref (self), take_back);
  GST_BUFFER_OFFSET (*buffer) = self->frames;
  GST_BUFFER_PTS (*buffer) = self->frames++ * PERIOD;
  GST_BUFFER_DURATION (*buffer) = PERIOD;
  return GST_FLOW_OK;
}

static void
get_times (GstBaseSrc *source, GstBuffer *buffer, GstClockTime *start, GstClockTime *end)
{
  *start = *end = gst_base_src_is_live (source) ? GST_BUFFER_PTS (buffer) : GST_CLOCK_TIME_NONE;
}

static void
test_camera_class_init (TestCameraClass *klass)
{
  static GstStaticPadTemplate template
      = GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (CAPS));

  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Test camera", "Source/Video", "Counts its buffers", "Tests");
  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &template);
  GST_BASE_SRC_CLASS (klass)->decide_allocation = decide_allocation;
  GST_BASE_SRC_CLASS (klass)->get_times = get_times;
  GST_PUSH_SRC_CLASS (klass)->create = create;
}

static void
test_camera_init (TestCamera *self)
{
  self->fewest_free = G_MAXINT;
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}

/* A live camera loses some frames, and any other source is late with one. */
static GstPadProbeReturn
stall (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  const guint64 frame = GST_BUFFER_OFFSET (info->data);

  if (gst_base_src_is_live (GST_BASE_SRC (GST_PAD_PARENT (pad))))
    return frame >= STALL_START && frame < STALL_END ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
  if (frame == STALL_START)
    g_usleep (GST_TIME_AS_USECONDS ((STALL_END - STALL_START) * PERIOD));
  return GST_PAD_PROBE_OK;
}

/* Like an encoder: it keeps the last few frames, and says so. */
typedef struct {
  guint count;
  GQueue frames;
} Keeper;

static GstPadProbeReturn
keep_frames (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Keeper *keeper = data;

  if (GST_IS_BUFFER (info->data)) {
    g_queue_push_tail (&keeper->frames, gst_buffer_ref (info->data));
    if (keeper->frames.length > keeper->count)
      gst_buffer_unref (g_queue_pop_head (&keeper->frames));
  } else if (GST_QUERY_TYPE (info->data) == GST_QUERY_ALLOCATION) {
    gst_query_add_allocation_pool (info->data, NULL, WIDTH * HEIGHT, keeper->count, 0);
    return GST_PAD_PROBE_HANDLED;
  }
  return GST_PAD_PROBE_OK;
}

typedef struct {
  const gchar *name, *element;
  /* The pad of a second camera, which stalls. */
  const gchar *second_pad;
  guint kept_downstream;
  /* How many of the first camera's buffers the case must tie up to be a test, if it is live. */
  gint in_use;
} Case;

#define MATCHER "cudasgm name=e num-disparities=4 stall-timeout=100000000 "

static const Case cases[] = {
  { "pair", MATCHER, "sink_right", 0, 3 },
  { "latency", MATCHER "latency=65000000", "sink_right", 0, 8 },
  { "view", MATCHER "output=view", "sink_right", 2, 5 },
  { "view-to-encoder", MATCHER "output=view", "sink_right", 7, 10 },
  { "guided", "cudapermuto name=e stall-timeout=100000000", "sink_guide", 0, 3 },
  { "filter-to-encoder", "cudafast name=e", NULL, 7, 8 },
  { "filter-to-pair", "cudaframecompare name=e ! cudapermuto backend=cpu", NULL, 0, 1 },
};

static void
run_case (const Case *test, const Variant *variant, gboolean live)
{
  g_autofree gchar *second = test->second_pad
      ? g_strconcat ("testcamera name=second ! e.", test->second_pad, NULL)
      : NULL;
  Rig *rig = rig_new_stopped (
      "testcamera name=first ! %s ! fakesink name=out enable-last-sample=false %s", test->element,
      second ? second : "");
  GstElement *sink = rig_element (rig, "out");
  TestCamera *camera = TEST_CAMERA (rig_element (rig, "first"));
  Keeper keeper = { test->kept_downstream, G_QUEUE_INIT };

  gst_util_set_object_arg (G_OBJECT (rig_element (rig, "e")), "backend", variant->backend);
  gst_base_src_set_live (GST_BASE_SRC (camera), live);
  if (second) {
    gst_base_src_set_live (GST_BASE_SRC (rig_element (rig, "second")), live);
    gst_pad_add_probe (
        rig_element (rig, "second")->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, stall, NULL, NULL);
  }
  gst_pad_add_probe (sink->sinkpads->data,
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, keep_frames, &keeper, NULL);

  rig_play (rig);
  g_autoptr (GstBus) bus = gst_element_get_bus (rig);
  GstMessage *end
      = gst_bus_timed_pop_filtered (bus, 60 * GST_SECOND, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  g_assert_nonnull (end);
  g_assert_cmpint (GST_MESSAGE_TYPE (end), ==, GST_MESSAGE_EOS);
  gst_message_unref (end);
  gst_element_set_state (rig, GST_STATE_NULL);

  g_test_message ("%s: %d of %d buffers in use", test->name, camera->most_in_use, camera->buffers);
  /* A source that is not live has room for one frame less. */
  g_assert_cmpint (camera->most_in_use, >=, test->in_use - !live);
  g_assert_cmpint (camera->fewest_free, >=, DRIVER_BUFFERS);
  g_queue_clear_full (&keeper.frames, (GDestroyNotify) gst_buffer_unref);
  rig_free (rig);
}

static void
test_cameras_keep_buffers (const Variant *variant, gboolean live)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    run_case (&cases[i], variant, live);
}

static void
test_live (const Variant *variant)
{
  test_cameras_keep_buffers (variant, TRUE);
}

static void
test_not_live (const Variant *variant)
{
  test_cameras_keep_buffers (variant, FALSE);
}

/* Upstream allocates what it is asked for, so the figures must not be wasteful either. */
static void
test_figures (const Variant *variant)
{
  static const struct {
    const gchar *element;
    guint min_buffers;
  } figures[] = {
    { "cudafast output=corners", 1 },
    { "cudafast output=view", 3 },
    { "cudasgm output=heatmap", 5 },
    { "cudasgm output=view", 7 },
    { "cudasgm latency=100000000", 16 },
    { "cudasgm latency=50000000 min-upstream-latency=50000000", 16 },
    { "cudasgm latency=3600000000000", 32 },
  };
  g_autoptr (GstCaps) caps = gst_caps_from_string (CAPS);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (figures); i++) {
    const gboolean needs_pool = i % 2 == 1;
    g_autoptr (Rig) rig = rig_new (SOURCE ("in") "! %s name=e backend=%s !" SINK ("out"),
        figures[i / 2].element, variant->backend);
    g_autoptr (GstQuery) query = gst_query_new_allocation (caps, needs_pool);
    g_autoptr (GstBufferPool) pool = NULL;
    guint size = 0, least = 0, most = 0;

    g_assert_true (gst_pad_query (rig_element (rig, "e")->sinkpads->data, query));
    g_assert_cmpuint (gst_query_get_n_allocation_pools (query), ==, 1);
    gst_query_parse_nth_allocation_pool (query, 0, &pool, &size, &least, &most);
    g_assert_cmpint (pool != NULL, ==, needs_pool && variant != &cpu_variant);
    g_assert_cmpuint (size, ==, WIDTH * HEIGHT);
    g_assert_cmpuint (least, ==, figures[i / 2].min_buffers);
    g_assert_cmpuint (most, ==, 0);
  }
}

void
add_buffer_tests (void)
{
  g_assert_true (gst_element_register (NULL, "testcamera", GST_RANK_NONE, test_camera_get_type ()));
  add_variants ("/buffers/live", test_live);
  add_variants ("/buffers/not-live", test_not_live);
  add_variants ("/buffers/figures", test_figures);
}
