/* cudasgm's `alignment`: what it tells, what it changes, and what it remembers. */
#include <gcv/aligner.h>
#include <glib/gstdio.h>
#include <math.h>

#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/digest.h"
#include "support/rig.h"
#include "support/shot.h"

#define WIDTH 240
#define HEIGHT 160
#define CLOSE 0.2
/* For the tests that read no disparity. */
#define QUICK " num-disparities=1 min-disparity=30 median=false speckle-size=0 "

static const GcvCorrection no_error, sagged = { 2.3, 0.004, 0.003, 0, 0 };

static Shot
shot_with (GcvCorrection error)
{
  Shot shot = shot_new (WIDTH, HEIGHT, test_seed ());

  shot.error = error;
  return shot;
}

/* The views one above the other, as the full-range luma of a format that any memory has. */
static GstSample *
new_frame (const Shot *shot)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) sample
      = sample_new_noise (random, "NV12", shot->width, 2 * shot->height, 0);
  const gsize size = (gsize) shot->width * shot->height;

  for (gint side = 0; side < 2; side++) {
    g_autoptr (Image) view = shot_render (shot, side, 0);

    gst_buffer_fill (gst_sample_get_buffer (sample), side * size, view->host.data, size);
  }
  gst_buffer_memset (gst_sample_get_buffer (sample), 2 * size, 128, size);
  return sample_with_caps (sample, "colorimetry=1:4:0:0");
}

static Rig *
new_matcher (const Variant *variant, const gchar *properties)
{
  return rig_new (
      SOURCE ("in") "%s ! cudasgm name=s backend=%s layout=top-bottom %s !" SINK ("out"),
      variant->upload, variant->backend, properties);
}

static const GcvAlignment *
alignment_of (GstSample *result)
{
  return gcv_camera_meta_get_alignment (
      gcv_buffer_get_camera_meta (gst_sample_get_buffer (result)));
}

/* Sends the same frame several times, and gives the last result. */
static GcvAlignment
play (Rig *rig, Shot shot, gint frames)
{
  g_autoptr (GstSample) frame = new_frame (&shot);
  GcvAlignment last = { 0 };

  for (gint i = 0; i < frames; i++) {
    g_autoptr (GstSample) result = rig_process (rig, frame);

    last = *alignment_of (result);
  }
  return last;
}

static void
assert_corrects (GcvAlignment alignment, GcvCorrection error)
{
  g_assert_cmpfloat (rows_between (&alignment.correction, &error, WIDTH, HEIGHT), <, CLOSE);
}

static void
set_property (Rig *rig, const gchar *name, const gchar *value)
{
  gst_util_set_object_arg (G_OBJECT (rig_element (rig, "s")), name, value);
}

static gdouble
get_row_error (Rig *rig)
{
  g_autoptr (GstStructure) stats = NULL;
  gdouble row_error = 0;

  g_object_get (rig_element (rig, "s"), "stats", &stats, NULL);
  g_assert_true (gst_structure_get_double (stats, "row-error", &row_error));
  return row_error;
}

static void
test_report (const Variant *variant)
{
  const Shot shot = shot_with ((GcvCorrection){ .shift = 1.2 });
  g_autoptr (Rig) reporting = new_matcher (variant, "output=rectified" UNFILTERED);
  g_autoptr (Rig) off = new_matcher (variant, "output=rectified alignment=off" UNFILTERED);
  g_autoptr (GstSample) frame = new_frame (&shot);

  g_assert_true (isnan (get_row_error (reporting)));
  for (gint i = 0; i < 2; i++) {
    g_autoptr (GstSample) actual = rig_process (reporting, frame);
    g_autoptr (GstSample) expected = rig_process (off, frame);

    assert_same_digest (digest_sample, actual, expected);
    g_assert_null (gcv_buffer_get_camera_meta (gst_sample_get_buffer (expected)));
    g_assert_null (
        gcv_camera_meta_get_camera (gcv_buffer_get_camera_meta (gst_sample_get_buffer (actual))));
    g_assert_cmpfloat_with_epsilon (alignment_of (actual)->row_error, 1.2, 0.1);
    g_assert_cmpfloat (get_row_error (reporting), ==, alignment_of (actual)->row_error);
    g_assert_cmpint (rig_count_warnings (reporting, "alignment=correct"), ==, i == 0);
  }
  g_assert_true (isnan (get_row_error (off)));
  g_assert_cmpint (rig_count_warnings (off, ""), ==, 0);
}

static void
test_warns_once_in_a_run (const Variant *variant)
{
  g_autoptr (Rig) rig = new_matcher (variant, QUICK);

  for (gint run = 0; run < 2; run++) {
    for (gint round = 0; round < 4; round++) {
      Shot shot = shot_with (round % 2 ? sagged : no_error);

      /* A new range makes the next frame due. */
      set_property (rig, "min-disparity", round % 2 ? "31" : "30");
      shot.frame = round;
      g_assert_cmphex (play (rig, shot, 3).faults, ==, round % 2 ? GCV_RIG_FAULT_ROWS : 0);
    }
    g_assert_cmpint (rig_count_warnings (rig, "alignment=correct"), ==, 1);
    rig_stop (rig, GST_STATE_READY);
    rig_play (rig);
    g_assert_true (isnan (get_row_error (rig)));
  }
}

static void
test_other_warnings (const Variant *variant)
{
  static const struct {
    gdouble disparity, shift, contrast[2];
    const gchar *words;
  } cases[] = {
    { -20, 0, { 100, 100 }, "swap-views" },
    { 50, 0, { 100, 100 }, "Raise num-disparities" },
    { 6, 0, { 0, 100 }, "left camera seems to be covered" },
    { 6, 0, { 100, 0 }, "right camera seems to be covered" },
    { 6, 40, { 100, 100 }, "Set calibration" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = new_matcher (variant, QUICK);
    Shot shot = shot_with ((GcvCorrection){ .shift = cases[i].shift });

    shot.disparity = cases[i].disparity;
    memcpy (shot.contrast, cases[i].contrast, sizeof shot.contrast);
    play (rig, shot, 1);
    g_assert_cmpint (rig_count_warnings (rig, cases[i].words), ==, 1);
  }
}

static void
test_matches_the_corrected_view (const Variant *variant)
{
  const GcvAlignerParams params = { sizeof params, 8, 24, 0, TRUE };
  const Shot shot = shot_with (sagged);
  g_autoptr (Rig) rig = new_matcher (variant, "alignment=correct" UNFILTERED);
  g_autoptr (GstSample) frame = new_frame (&shot);
  g_autoptr (Image) left = shot_render (&shot, 0, 0);
  g_autoptr (Image) right = shot_render (&shot, 1, 0);
  g_autoptr (Image) corrected = image_new (WIDTH, HEIGHT, 1, 0);
  g_autoptr (GcvAligner) aligner = NULL;

  assert_ok (aligner = gcv_aligner_new (GCV_BACKEND_REFERENCE, WIDTH, HEIGHT, &params, &error));
  assert_ok (gcv_aligner_measure (aligner, left->host, right->host, NULL, &error));
  gcv_aligner_update (aligner);
  assert_ok (gcv_aligner_correct (aligner, right->host, corrected->host, NULL, &error));

  /* One that is measured, and one that is not. */
  for (gint i = 0; i < 2; i++) {
    g_autoptr (GstSample) result = rig_process (rig, frame);

    assert_matched (result, left, corrected, unfiltered_params (), "corrected");
    g_assert_cmpmem (alignment_of (result), sizeof (GcvAlignment),
        gcv_aligner_get_alignment (aligner), sizeof (GcvAlignment));
  }
  g_assert_cmpint (rig_count_warnings (rig, ""), ==, 0);
}

/* Of the views that `output=rectified` shows. */
static gdouble
measure_shown_views (GstSample *result)
{
  g_autoptr (Rig) rig
      = rig_new (SOURCE ("in") "! cudasgm backend=cpu layout=side-by-side" QUICK "!" SINK ("out"));
  g_autoptr (Image) both = sample_gray (result);
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GstSample) frame = sample_new_noise (random, "GRAY8", 2 * WIDTH, HEIGHT, 0);

  gst_buffer_fill (gst_sample_get_buffer (frame), 0, both->host.data, 2 * WIDTH * HEIGHT);
  g_autoptr (GstSample) measured = rig_process (rig, frame);
  return alignment_of (measured)->row_error;
}

static gdouble
density_of (GstSample *result)
{
  g_autoptr (Image) disparity = meta_disparity (result);
  gint matched = 0;

  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    matched += (gint16) image_get (disparity, i % WIDTH, i / WIDTH) != GCV_DISPARITY_HOLE;
  return (gdouble) matched / (WIDTH * HEIGHT);
}

/* The right camera's axis lies 5 rows lower than the left one's. */
static gchar *
write_calibration (void)
{
  gchar *path = NULL;

  assert_ok (g_close (g_file_open_tmp ("gcv-XXXXXX.yaml", &path, NULL), &error));
  assert_ok (g_file_set_contents (path,
      "cam0: {camera_model: pinhole, distortion_model: radtan, distortion_coeffs: [0, 0, 0, 0],\n"
      "  intrinsics: [200, 200, 119.5, 77], resolution: [240, 160]}\n"
      "cam1: {camera_model: pinhole, distortion_model: radtan, distortion_coeffs: [0, 0, 0, 0],\n"
      "  intrinsics: [200, 200, 119.5, 82], resolution: [240, 160],\n"
      "  T_cn_cnm1: [[1, 0, 0, -0.1], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]}\n",
      -1, &error));
  return path;
}

static void
test_rows_agree_afterwards (const Variant *variant)
{
  g_autofree gchar *path = write_calibration ();

  for (gint has_file = 0; has_file < 2; has_file++) {
    g_autofree gchar *properties
        = g_strconcat ("alignment=correct output=rectified num-disparities=24 ",
            has_file ? "calibration=" : NULL, path, NULL);
    g_autoptr (Rig) rig = new_matcher (variant, properties);
    g_autoptr (Rig) reference = new_matcher (&cpu_variant, properties);
    Shot shot = shot_with (sagged);

    shot.error.shift += 5 * has_file;
    g_autoptr (GstSample) frame = new_frame (&shot);
    g_autoptr (GstSample) first = rig_process (rig, frame);
    g_autoptr (GstSample) second = rig_process (rig, frame);
    g_autoptr (GstSample) expected = rig_process (reference, frame);
    assert_same_digest (digest_sample, first, expected);
    assert_same_digest (digest_sample, second, expected);
    g_assert_cmpfloat (measure_shown_views (first), <, 0.1);
    g_assert_cmpfloat (density_of (first), >, 0.9);

    set_property (rig, "alignment", "off");
    g_autoptr (GstSample) uncorrected = rig_process (rig, frame);
    g_assert_cmpfloat (measure_shown_views (uncorrected), >, 2);
    g_assert_cmpfloat (density_of (uncorrected), <, density_of (first) - 0.05);
  }
  g_unlink (path);
}

/* The knock comes at the worst time, just after a measurement. All frames are sent at once, and
 * each result must be what the CPU gives for one frame at a time. */
static void
test_knock (const Variant *variant)
{
  g_autoptr (Rig) rig = new_matcher (variant, "alignment=correct" QUICK);
  g_autoptr (Rig) reference = new_matcher (&cpu_variant, "alignment=correct" QUICK);
  GcvAlignment expected[11];

  for (guint i = 0; i < G_N_ELEMENTS (expected); i++) {
    Shot shot = shot_with (i == 0 ? no_error : sagged);

    shot.frame = i;
    g_autoptr (GstSample) frame = new_frame (&shot);
    rig_push (rig, "in", frame, i * GST_SECOND);
    expected[i] = play (reference, shot, 1);
  }
  assert_corrects (expected[10], sagged);
  for (guint i = 0; i < G_N_ELEMENTS (expected); i++) {
    g_autoptr (GstSample) result = rig_pull (rig, "out");

    g_assert_cmpmem (alignment_of (result), sizeof *expected, &expected[i], sizeof *expected);
  }
  g_assert_cmpint (rig_count_warnings (rig, ""), ==, 0);
}

static Shot
in_the_dark (void)
{
  Shot shot = shot_with (no_error);

  shot.contrast[0] = shot.contrast[1] = 0;
  return shot;
}

static void
test_remembers (const Variant *variant)
{
  const Shot dark = in_the_dark ();
  g_autoptr (Rig) rig = new_matcher (variant, QUICK);
  g_autoptr (GstSample) after_a_loss = new_frame (&dark);

  assert_corrects (play (rig, shot_with (sagged), 1), no_error);
  set_property (rig, "alignment", "correct");
  assert_corrects (play (rig, dark, 1), sagged);
  set_property (rig, "num-disparities", "2");
  assert_corrects (play (rig, dark, 1), sagged);

  GST_BUFFER_FLAG_SET (gst_sample_get_buffer (after_a_loss), GST_BUFFER_FLAG_DISCONT);
  gst_sample_unref (rig_process (rig, after_a_loss));
  assert_corrects (play (rig, dark, 10), sagged);
  g_assert_true (isnan (get_row_error (rig)));

  set_property (rig, "alignment", "report");
  assert_corrects (play (rig, dark, 1), no_error);
}

static void
flush (Rig *rig)
{
  GstPad *pad = rig_element (rig, "in")->srcpads->data;
  g_autoptr (GstEvent) segment = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);

  gst_pad_push_event (pad, gst_event_new_flush_start ());
  gst_pad_push_event (pad, gst_event_new_flush_stop (TRUE));
  gst_pad_push_event (pad, g_steal_pointer (&segment));
}

/* Each change comes while a measurement is under way, and the next frame is a first one. */
static void
test_forgets (const Variant *variant)
{
  enum { FLUSH, SIZE, SWAP, OFF, N_CHANGES };

  for (gint change = 0; change < N_CHANGES; change++) {
    g_autoptr (Rig) rig = new_matcher (variant, "alignment=correct" QUICK);
    g_autoptr (Rig) fresh = new_matcher (variant, "alignment=correct" QUICK);
    Shot next = shot_with ((GcvCorrection){ .shift = -1 });

    play (rig, shot_with (sagged), 9);
    if (change == FLUSH)
      flush (rig);
    next.width -= change == SIZE ? 16 : 0;
    if (change == SWAP) {
      set_property (rig, "swap-views", "true");
      set_property (fresh, "swap-views", "true");
    }
    if (change == OFF) {
      g_autoptr (GstSample) frame = new_frame (&next);

      set_property (rig, "alignment", "off");
      gst_sample_unref (rig_process (rig, frame));
      set_property (rig, "alignment", "correct");
    }

    const GcvAlignment actual = play (rig, next, 1), expected = play (fresh, next, 1);
    g_assert_cmpuint (expected.matches, >, 0);
    g_assert_cmpmem (&actual, sizeof actual, &expected, sizeof expected);
  }
}

static void
test_serialised (void)
{
  const Shot shot = shot_with (sagged);
  g_autoptr (Rig) rig = new_matcher (&cpu_variant, "alignment=correct" QUICK);
  g_autoptr (GstSample) frame = new_frame (&shot);
  g_autoptr (GstSample) result = rig_process (rig, frame);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autoptr (GstBuffer) copy = gst_buffer_new ();

  assert_ok (gcv_buffer_serialize_metas (gst_sample_get_buffer (result), bytes, &error)
      && gcv_buffer_deserialize_metas (copy, bytes->data, bytes->len, &error));

  const GcvCameraMeta *meta = gcv_buffer_get_camera_meta (copy);
  const gdouble identity[] = { 1, 0, 0, 0, 1, 0, 0, 0, 1 };
  g_assert_cmpmem (gcv_camera_meta_get_alignment (meta), sizeof (GcvAlignment),
      alignment_of (result), sizeof (GcvAlignment));
  g_assert_cmpmem (gcv_camera_meta_get_rotation (meta), sizeof identity, identity, sizeof identity);
}

void
add_alignment_tests (void)
{
  add_variants ("/alignment/report", test_report);
  add_variants ("/alignment/warns-once-in-a-run", test_warns_once_in_a_run);
  add_variants ("/alignment/other-warnings", test_other_warnings);
  add_variants ("/alignment/matches-the-corrected-view", test_matches_the_corrected_view);
  add_variants ("/alignment/rows-agree-afterwards", test_rows_agree_afterwards);
  add_variants ("/alignment/knock", test_knock);
  add_variants ("/alignment/remembers", test_remembers);
  add_variants ("/alignment/forgets", test_forgets);
  g_test_add_func ("/alignment/serialised", test_serialised);
}
