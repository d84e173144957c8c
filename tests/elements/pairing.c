/* Which frames of two pads are matched, and the timing that leaves. */
#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/rig.h"

#define END (-1)
#define UNTIMED (-2)

/* Times are milliseconds. */
typedef struct {
  const gchar *name, *properties, *caps;
  gint left[8], right[8], pairs[8][2];
  guint dropped;
} Case;

static const Case cases[] = {
  { "within-half-a-frame", "", "framerate=25/1", { 0, 40, 80, 120, END }, { 19, 21, 101, END },
      { { 0, 19 }, { 40, 21 }, { 120, 101 }, { END } }, 1 },
  { "late-start-and-loss", "", "framerate=25/1", { 0, 40, 80, 160, 200, END },
      { 80, 120, 160, END }, { { 80, 80 }, { 160, 160 }, { END } }, 3 },
  { "no-frame-rate", "", "framerate=0/1", { 0, 40, 80, END }, { 5, 46, 80, END },
      { { 0, 5 }, { 80, 80 }, { END } }, 2 },
  { "max-skew", "max-skew=1000000", "framerate=25/1", { 0, 40, END }, { 2, 41, END },
      { { 40, 41 }, { END } }, 2 },
  { "order", "pairing=order", "framerate=25/1", { 0, 40, END }, { 500, 900, 950, END },
      { { 0, 500 }, { 40, 900 }, { END } }, 0 },
  { "swapped", "swap-views=true", "framerate=25/1", { 0, 40, END }, { 3, 43, END },
      { { 3, 0 }, { 43, 40 }, { END } }, 0 },
  { "untimed", "", "framerate=25/1", { 0, 400, END }, { 0, UNTIMED, END },
      { { 0, 0 }, { 400, UNTIMED }, { END } }, 0 },
};

static GstClockTime
clock_time (gint milliseconds)
{
  return milliseconds == UNTIMED ? GST_CLOCK_TIME_NONE : (GstClockTime) milliseconds * GST_MSECOND;
}

static void
feed (Rig *rig, const gchar *source, GstSample *frame, const gint *times)
{
  for (; *times != END; times++)
    rig_push (rig, source, frame, clock_time (*times));
  rig_end (rig, source);
}

static void
test_case (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) noise = sample_new_noise (random, "GRAY8", 16, 8, 0);
  g_autoptr (GstSample) frame = sample_with_caps (noise, c->caps);
  g_autoptr (Rig) rig = rig_new ("cudasgm name=s backend=cpu %s !" SINK ("out") SOURCE (
                                     "left") "! s.sink_left" SOURCE ("right") "! s.sink_right",
      c->properties);

  feed (rig, "left", frame, c->left);
  feed (rig, "right", frame, c->right);
  for (gint i = 0; c->pairs[i][0] != END; i++) {
    g_autoptr (GstSample) result = rig_pull (rig, "out");
    GstClockTime left = 0, right = 0;

    gcv_disparity_meta_get_timestamps (
        gcv_buffer_get_disparity_meta (gst_sample_get_buffer (result)), &left, &right);
    g_assert_cmpuint (left, ==, clock_time (c->pairs[i][0]));
    g_assert_cmpuint (right, ==, clock_time (c->pairs[i][1]));
    g_assert_cmpuint (GST_BUFFER_PTS (gst_sample_get_buffer (result)), ==, left);
  }
  rig_expect_eos (rig, "out");
  g_assert_cmpuint (rig_statistic (rig, "s", "dropped"), ==, c->dropped);
}

static void
test_seek (void)
{
  g_autoptr (Rig) rig = rig_new ("cudasgm name=s backend=cpu" UNFILTERED "!" SINK (
      "out") "max-buffers=1 "
             "stereotestsrc layout=left ! video/x-raw,width=64,height=32,framerate=10/1 ! s. "
             "stereotestsrc layout=right ! video/x-raw,width=64,height=32,framerate=10/1 ! s.");

  gst_sample_unref (rig_pull (rig, "out"));
  g_assert_true (
      gst_element_seek_simple (rig, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 50 * GST_SECOND));

  g_autoptr (GstSample) result = rig_pull (rig, "out");
  g_assert_cmpuint (GST_BUFFER_PTS (gst_sample_get_buffer (result)), ==, 50 * GST_SECOND);
  g_assert_cmpuint (gst_sample_get_segment (result)->start, ==, 50 * GST_SECOND);
}

void
add_pairing_tests (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *path = g_strconcat ("/pairing/", cases[i].name, NULL);
    g_test_add_data_func (path, &cases[i], test_case);
  }
  g_test_add_func ("/pairing/seek", test_seek);
}
