/* What `alignment` adds to cudasgm's time for a frame. */
#include <gcv/aligner.h>

#include "bench/bench.h"
#include "support/rig.h"
#include "support/samples.h"

#define WARM_UP 120
#define FRAMES 960
/* Frames that differ by noise, so that the correction keeps changing as it does on video. */
#define TAKES 7

typedef struct {
  const gchar *name, *paths[2];
  gint width, height;
  /* With the intrinsics.yml and extrinsics.yml of this folder. */
  const gchar *rig;
} Case;

enum { OFF, REPORT, CORRECT, N_MODES };
static const gchar *const modes[] = { "off", "report", "correct" };

static Image *
load_view (const Case *c, gint side)
{
  return bench_load_gray (
      c->paths[side], side ? "right" : "left", bench_size (c->name, c->width, c->height));
}

/* Both views, one above the other. */
static GstSample *
new_take (Image *const views[2], gint index)
{
  const gint width = views[0]->width, height = views[0]->height;
  g_autoptr (GRand) random = case_random (index);
  GstSample *sample = sample_new_noise (random, "NV12", width, 2 * height, 0);
  const gint stride = sample_info (sample).stride[0];
  GstMapInfo map;

  gst_buffer_map (gst_sample_get_buffer (sample), &map, GST_MAP_WRITE);
  for (gint y = 0; y < 2 * height; y++)
    for (gint x = 0; x < width; x++)
      map.data[y * stride + x] = (guint8) (image_get (views[y / height], x, y % height)
          ^ (map.data[y * stride + x] & 1));
  gst_buffer_unmap (gst_sample_get_buffer (sample), &map);
  return bench_upload (sample);
}

static Rig *
new_matcher (const Case *c, gint mode)
{
  const gchar *data = g_getenv ("GCV_TEST_DATA");
  g_autofree gchar *files = c->rig
      ? g_strdup_printf ("calibration=\"%s/%s/intrinsics.yml\" calibration-unit=cm "
                         "calibration-extra=\"%s/%s/extrinsics.yml\"",
          data, c->rig, data, c->rig)
      : g_strdup ("");

  return rig_new (SOURCE ("in") "! cudasgm name=s backend=cuda layout=top-bottom output=view "
                                "alignment=%s %s !" SINK ("out"),
      modes[mode], files);
}

static GstClockTime
time_frame (Rig *rig, GstSample *frame, gint number)
{
  const GstClockTime before = rig_statistic (rig, "s", "processing-time");

  rig_push (rig, "in", frame, number * GST_SECOND);
  gst_sample_unref (rig_pull (rig, "out"));
  return rig_statistic (rig, "s", "processing-time") - before;
}

/* The modes take turns, so that they meet the same conditions. Prints the mean time that each adds,
 * in percent of the matcher's, and the milliseconds that it adds to the 99th percentile. */
static void
compare_modes (const Case *c, Image *const views[2], const gchar *name)
{
  const gdouble matcher = bench_sgm_defaults (c->width, c->height);
  GstClockTime times[N_MODES][FRAMES];
  gdouble means[N_MODES] = { 0 }, slowest[N_MODES];
  GstSample *takes[TAKES];
  Rig *rigs[N_MODES];

  for (gint i = 0; i < TAKES; i++)
    takes[i] = new_take (views, i);
  for (gint mode = 0; mode < N_MODES; mode++)
    rigs[mode] = new_matcher (c, mode);
  for (gint i = 0; i < WARM_UP + FRAMES; i++)
    for (gint mode = 0; mode < N_MODES; mode++)
      times[mode][MAX (i - WARM_UP, 0)] = time_frame (rigs[mode], takes[i % TAKES], i);

  for (gint mode = 0; mode < N_MODES; mode++) {
    for (gint i = 0; i < FRAMES; i++)
      means[mode] += (gdouble) times[mode][i] / GST_MSECOND / FRAMES;
    slowest[mode] = bench_percentile (times[mode], FRAMES, 99);
    g_printerr ("  %s: mean %.4f, median %.4f, p99 %.4f; the matcher %.4f\n", modes[mode],
        means[mode], bench_percentile (times[mode], FRAMES, 50), slowest[mode], matcher);
    rig_free (rigs[mode]);
  }
  for (gint mode = REPORT; mode < N_MODES; mode++) {
    g_print ("%s-%s-percent %.2f\n", name, modes[mode], 100 * (means[mode] - means[OFF]) / matcher);
    g_print ("%s-%s-p99 %.4f\n", name, modes[mode], slowest[mode] - slowest[OFF]);
  }
  for (gint i = 0; i < TAKES; i++)
    gst_sample_unref (takes[i]);
}

typedef struct {
  GcvAligner *aligner;
  GcvPlane left, right;
} Frame;

static void
measure (gpointer data, GcvStream stream)
{
  const Frame *frame = data;

  assert_ok (gcv_aligner_measure (frame->aligner, frame->left, frame->right, stream, &error));
}

static void
time_engine (Image *const views[2], const gchar *name)
{
  const GcvAlignerParams params = GCV_ALIGNER_PARAMS_INIT;
  Frame frame = { NULL, image_plane (views[0], GCV_BACKEND_CUDA),
    image_plane (views[1], GCV_BACKEND_CUDA) };

  bench_mark_memory ();
  assert_ok (frame.aligner
      = gcv_aligner_new (GCV_BACKEND_CUDA, views[0]->width, views[0]->height, &params, &error));
  bench_run (name, measure, &frame);
  gcv_aligner_free (frame.aligner);
}

void
bench_alignment (void)
{
  static const Case cases[] = {
    { "1242x376", { ROAD "/left.png", ROAD "/right.png" }, 1242, 376, NULL },
    { "1280x720", { ROAD "/left.png", ROAD "/right.png" }, 1280, 720, NULL },
    { "1280x720-calibrated", { "rigs/usb-720p/left_01.png", "rigs/usb-720p/right_01.png" }, 1280,
        720, "rigs/usb-720p" },
  };

  for (const Case *c = cases; c < cases + G_N_ELEMENTS (cases); c++) {
    g_autofree gchar *engine = g_strconcat ("aligner-", c->name, NULL);
    g_autofree gchar *element = g_strconcat ("alignment-", c->name, NULL);
    const gboolean wants_engine = !c->rig && bench_wants (engine);
    const gboolean wants_element = bench_wants (element) && (!c->rig || g_getenv ("GCV_TEST_DATA"));

    if (!wants_engine && !wants_element)
      continue;

    g_autoptr (Image) left = load_view (c, 0);
    g_autoptr (Image) right = load_view (c, 1);
    if (wants_engine)
      time_engine ((Image *const[]){ left, right }, engine);
    if (wants_element)
      compare_modes (c, (Image *const[]){ left, right }, element);
  }
}
