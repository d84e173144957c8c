/* The aligner, on synthetic pairs and videos. */
#include "align/aligner.h"

#include <math.h>

#include "common/device.h"
#include "conformance/allocations.h"
#include "kernels/suites.h"
#include "rig/correction.h"
#include "support/shot.h"
#include "support/testing.h"

#define WIDTH 320
#define HEIGHT 240
/* The matcher's error hardly grows up to this many rows. */
#define CLOSE 0.15

typedef struct {
  GcvBackend backend;
  GcvAligner *aligner;
  const GcvAlignment *result;
  Shot shot;
  /* If set, what each camera sends in place of the shot. */
  Image *stills[2];
  gint measurements;
  /* All that have been reported. */
  GcvRigFaults faults;
} Video;

static void
clear_video (Video *video)
{
  gcv_aligner_free (video->aligner);
  for (gint side = 0; side < 2; side++)
    g_clear_pointer (&video->stills[side], image_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Video, clear_video)

static GcvAlignerParams
params_for (const Shot *shot, gboolean correct)
{
  return (GcvAlignerParams){ sizeof (GcvAlignerParams), shot->bit_depth, 32, 0, correct };
}

static Video
video_of (GcvBackend backend, Shot shot, gboolean correct)
{
  const GcvAlignerParams params = params_for (&shot, correct);
  Video video = { backend, .shot = shot };

  assert_ok (video.aligner = gcv_aligner_new (backend, shot.width, shot.height, &params, &error));
  video.result = gcv_aligner_get_alignment (video.aligner);
  return video;
}

static Shot
random_shot (gint index)
{
  g_autoptr (GRand) random = case_random (index);
  Shot shot = shot_new (WIDTH, HEIGHT, g_rand_int (random));

  shot.error = random_rig_error (random);
  return shot;
}

static Shot
sound_shot (gint index)
{
  return shot_new (WIDTH, HEIGHT, random_shot (index).scene);
}

static void
measure (Video *video)
{
  g_autoptr (Image) left = video->stills[0] ? NULL : shot_render (&video->shot, 0, 1);
  g_autoptr (Image) right = video->stills[1] ? NULL : shot_render (&video->shot, 1, 6);

  assert_ok (gcv_aligner_measure (video->aligner,
      image_plane (left ? left : video->stills[0], video->backend),
      image_plane (right ? right : video->stills[1], video->backend), NULL, &error));
  assert_ok (!gcv_backend_is_on_device (video->backend) || gcv_stream_wait (NULL, &error));
  gcv_aligner_update (video->aligner);
  video->measurements++;
  video->faults |= video->result->faults;
}

static void
play (Video *video, gint frames)
{
  for (gint i = 0; i < frames; i++, video->shot.frame++)
    if (gcv_aligner_next_frame (video->aligner))
      measure (video);
}

static gdouble
rows_off (const Video *video)
{
  return rows_between (
      &video->result->correction, &video->shot.error, video->shot.width, video->shot.height);
}

static void
assert_is_unknown (const GcvAlignment *result)
{
  g_assert_true (isnan (result->row_error) && isnan (result->uncorrected_row_error)
      && isnan (result->highest_disparity));
  g_assert_cmpuint (result->matches, ==, 0);
}

static void
test_equals_reference (GcvBackend backend)
{
  static const gint sizes[][2] = { { 1, 1 }, { 8192, 3 }, { 23, 900 }, { 1021, 67 }, { 801, 603 } };

  for (gint index = 0; index < (gint) G_N_ELEMENTS (sizes) + random_cases (16); index++) {
    g_autoptr (GRand) random = case_random (index);
    const gboolean is_listed = index < (gint) G_N_ELEMENTS (sizes);
    Shot shot = random_shot (index);

    shot.width = is_listed ? sizes[index][0] : between (random, 10, 300);
    shot.height = is_listed ? sizes[index][1] : between (random, 10, 200);
    shot.bit_depth = PICK (random, 8, 8, 12, 16);
    shot.noise = PICK (random, 0, 2, 2, 30, 1000);
    shot.border = PICK (random, 0, 0, 1, 10) / 100.0;
    g_test_message ("%dx%d, %d bits", shot.width, shot.height, shot.bit_depth);

    g_auto (Video) actual = video_of (backend, shot, TRUE);
    g_auto (Video) expected = video_of (GCV_BACKEND_REFERENCE, shot, TRUE);
    play (&actual, 1);
    play (&expected, 1);

    g_autoptr (Image) survey
        = image_new_array (gcv_aligner_get_survey (actual.aligner), sizeof (GcvSurvey));
    g_autoptr (Image) expected_survey
        = image_new_array (gcv_aligner_get_survey (expected.aligner), sizeof (GcvSurvey));
    assert_images_equal (survey, expected_survey, "survey");
    g_assert_cmpmem (actual.result, sizeof (GcvAlignment), expected.result, sizeof (GcvAlignment));
  }
}

static void
test_single_pair (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (12); index++) {
    Shot shot = random_shot (index);

    shot.bit_depth = index % 3 ? 8 : 12;
    shot.width *= index % 6 ? 1 : 3;
    shot.height *= index % 6 ? 1 : 2;
    g_auto (Video) video = video_of (backend, shot, TRUE);
    play (&video, 1);
    g_assert_cmpfloat (rows_off (&video), <, CLOSE);
    g_assert_cmpfloat (video.result->row_error, <, CLOSE);
    g_assert_cmphex (video.faults, ==, 0);
  }
}

static void
test_reports (GcvBackend backend)
{
  static const gdouble shifts[] = { 0, 0.35, -0.65, 2.5, -8 };

  for (gint i = 0; i < (gint) G_N_ELEMENTS (shifts); i++) {
    g_auto (Video) video = video_of (backend, sound_shot (i), FALSE);

    video.shot.error.shift = shifts[i];
    play (&video, 1);
    g_assert_cmpfloat_with_epsilon (video.result->row_error, fabs (shifts[i]), 0.06);
    g_assert_cmpfloat (video.result->uncorrected_row_error, ==, video.result->row_error);
    g_assert_cmpfloat_with_epsilon (video.result->highest_disparity, 15.5, 1);
    g_assert_true (gcv_correction_is_none (&video.result->correction));
    g_assert_cmphex (video.faults, ==, fabs (shifts[i]) > 0.5 ? GCV_RIG_FAULT_ROWS : 0);
  }
}

static void
test_faults_of_a_pair (GcvBackend backend)
{
  static const struct {
    gdouble disparity, shift, contrast[2];
    GcvRigFaults fault;
  } cases[] = {
    { -20, 0, { 100, 100 }, GCV_RIG_FAULT_SWAPPED },
    { 28, 0, { 100, 100 }, GCV_RIG_FAULT_TOO_NEAR },
    { 120, 0, { 100, 100 }, GCV_RIG_FAULT_TOO_NEAR },
    { 6, 0, { 0, 100 }, GCV_RIG_FAULT_LEFT_COVERED },
    { 6, 0, { 100, 0 }, GCV_RIG_FAULT_RIGHT_COVERED },
    { 6, 40, { 100, 100 }, GCV_RIG_FAULT_UNMATCHED },
    /* At the end of the range, turned inwards a little, and with unlike exposures. */
    { 21, 0, { 100, 100 }, 0 },
    { -3, 0, { 100, 100 }, 0 },
    { 6, 0, { 120, 40 }, 0 },
  };

  for (gint i = 0; i < (gint) G_N_ELEMENTS (cases); i++) {
    g_auto (Video) video = video_of (backend, sound_shot (i), i % 2);

    g_test_message ("case %d", i);
    video.shot.disparity = cases[i].disparity;
    video.shot.error.shift = cases[i].shift;
    memcpy (video.shot.contrast, cases[i].contrast, sizeof cases[i].contrast);
    play (&video, 1);
    g_assert_cmphex (video.faults, ==, cases[i].fault);
  }
}

static void
test_nothing_to_see (GcvBackend backend)
{
  /* Brightness and noise: black, white, a wall, and darkness at ever more gain. */
  static const gdouble cases[][2]
      = { { 0, 0 }, { 255, 0 }, { 180, 3 }, { 4, 6 }, { 20, 30 }, { 128, 128 } };

  for (gint i = 0; i < (gint) G_N_ELEMENTS (cases); i++) {
    g_auto (Video) video = video_of (backend, random_shot (i), TRUE);

    video.shot.contrast[0] = video.shot.contrast[1] = 0;
    video.shot.brightness = cases[i][0];
    video.shot.noise = cases[i][1];
    play (&video, 20);
    assert_is_unknown (video.result);
    g_assert_true (gcv_correction_is_none (&video.result->correction));
    g_assert_cmphex (video.faults, ==, 0);
  }
}

/* The outline that rectification leaves is not part of the scene. */
static void
test_empty_border (GcvBackend backend)
{
  for (gint index = 0; index < 9; index++) {
    g_auto (Video) video = video_of (backend, random_shot (index), TRUE);
    const gint blank_views = index % 3;

    video.shot.border = 0.02 + 0.02 * index;
    for (gint side = 0; side < blank_views; side++)
      video.shot.contrast[side] = 0;
    play (&video, 1);
    g_assert_cmphex (video.faults, ==, blank_views == 1 ? GCV_RIG_FAULT_LEFT_COVERED : 0);
    if (blank_views > 0)
      assert_is_unknown (video.result);
    else
      g_assert_cmpfloat_with_epsilon (video.result->correction.shift, video.shot.error.shift, 0.1);
  }
}

/* One camera's black is clipped to 0, so its picture never changes. */
static void
test_black_is_not_frozen (GcvBackend backend)
{
  g_auto (Video) video = video_of (backend, sound_shot (0), FALSE);

  video.shot.contrast[0] = video.shot.contrast[1] = video.shot.brightness = video.shot.noise = 0;
  video.stills[0] = shot_render (&video.shot, 0, 0);
  video.shot.noise = 4;
  play (&video, 45);
  g_assert_cmphex (video.faults, ==, 0);
  video.shot.contrast[1] = video.shot.brightness = 100;
  play (&video, 30);
  g_assert_cmphex (video.faults, ==, GCV_RIG_FAULT_LEFT_COVERED);
}

static void
test_keeps_its_estimate (GcvBackend backend)
{
  g_auto (Video) video = video_of (backend, random_shot (0), TRUE);

  play (&video, 10);
  const GcvCorrection good = video.result->correction;
  video.shot.contrast[0] = video.shot.contrast[1] = 0;
  play (&video, 40);
  assert_is_unknown (video.result);
  g_assert_cmpmem (&video.result->correction, sizeof good, &good, sizeof good);
  g_assert_cmpfloat (rows_off (&video), <, CLOSE);

  gcv_aligner_reset (video.aligner);
  g_assert_true (gcv_correction_is_none (&video.result->correction));
  g_assert_true (gcv_aligner_next_frame (video.aligner));
}

static void
test_follows_drift (GcvBackend backend)
{
  g_auto (Video) video = video_of (backend, random_shot (0), TRUE);

  play (&video, 1);
  for (gint frame = 0; frame < 150; frame++) {
    const GcvCorrection before = video.result->correction;

    video.shot.error.shift += 0.005;
    video.shot.error.roll += 1e-5;
    video.shot.pan_x += 1.3;
    play (&video, 1);
    g_assert_cmpfloat (rows_off (&video), <, 0.2);
    g_assert_cmpfloat (rows_between (&before, &video.result->correction, WIDTH, HEIGHT), <, 0.1);
  }
  g_assert_cmphex (video.faults, ==, 0);
  g_assert_cmpint (video.measurements, <=, 1 + 150 / 8);
}

/* Whenever it comes, and however hard. The element takes one frame more. */
static void
test_settles_after_a_knock (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (24); index++) {
    g_auto (Video) video = video_of (backend, random_shot (index), TRUE);
    const GcvCorrection knock = random_shot (100 + index).error;
    const gdouble force = 1.0 / (1 << index / 8 * 2);

    g_test_message ("case %d", index);
    play (&video, 9 + index % 8);
    /* Some only turn the camera, which leaves the middle where it was. */
    video.shot.error.shift += index % 3 ? force * knock.shift : 0;
    video.shot.error.roll += force * knock.roll;
    video.shot.error.scale += force * knock.scale;
    play (&video, 9);
    /* One of under a third of a pixel is followed like drift. */
    g_assert_cmpfloat (
        rows_off (&video), <, force * fabs (knock.shift)> 1 && index % 3 ? CLOSE : 0.25);
    g_assert_cmphex (video.faults, ==, 0);
  }
}

static void
test_ignores_moving_things (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (12); index++) {
    g_auto (Video) video = video_of (backend, random_shot (index), TRUE);

    g_test_message ("case %d", index);
    video.shot.mover_rows = index % 3 == 0 ? 0.8 : index % 3 == 1 ? -2 : 4;
    /* In the first pair it must be the lesser part. Later it may be most of the picture. */
    video.shot.mover_size = 0.55;
    play (&video, 1);
    g_assert_cmpfloat (rows_off (&video), <, CLOSE);
    video.shot.mover_size = 0.75;
    play (&video, 17);
    g_assert_cmpfloat (rows_off (&video), <, CLOSE);
    g_assert_cmphex (video.faults, ==, 0);
  }
}

/* Such as a jolt between the two exposures, or a flash. */
static void
test_ignores_one_bad_frame (GcvBackend backend)
{
  for (gint index = 0; index < 4; index++) {
    g_auto (Video) video = video_of (backend, sound_shot (index), index % 2);

    play (&video, 1);
    const Shot sound = video.shot;
    video.shot.error.shift = 2;
    video.shot.contrast[1] *= index < 2;
    measure (&video);
    g_assert_cmpfloat (
        rows_between (&video.result->correction, &sound.error, WIDTH, HEIGHT), <, CLOSE);
    video.shot = sound;
    video.shot.frame++;
    play (&video, 2);
    g_assert_cmphex (video.faults, ==, 0);
  }
}

static void
test_frozen (GcvBackend backend)
{
  for (gint frozen = 1; frozen <= 3; frozen++) {
    g_auto (Video) video = video_of (backend, sound_shot (frozen), frozen == 2);

    play (&video, 10);
    for (gint side = 0; side < 2; side++)
      video.stills[side] = frozen >> side & 1 ? shot_render (&video.shot, side, 0) : NULL;
    /* The rig turns, so the other camera sees something else, or the same on other rows. */
    for (gint frame = 0; frame < 70; frame++) {
      video.shot.pan_y = frame * (frozen == 1 ? 3 : 0.1);
      play (&video, 1);
    }
    /* Two that are frozen are a still picture. */
    g_assert_cmphex (video.faults, ==, frozen == 3 ? 0 : frozen * GCV_RIG_FAULT_LEFT_FROZEN);
    g_assert_cmpfloat (rows_off (&video), <, CLOSE);

    for (gint side = 0; side < 2; side++)
      g_clear_pointer (&video.stills[side], image_free);
    play (&video, 30);
    g_assert_cmphex (video.result->faults, ==, 0);
  }
}

static void
test_configure (GcvBackend backend)
{
  g_auto (Video) video = video_of (backend, random_shot (0), FALSE);
  GcvAlignerParams params = params_for (&video.shot, TRUE);

  play (&video, 2);
  allocations_fail_after (0, FALSE);
  assert_ok (gcv_aligner_configure (video.aligner, WIDTH, HEIGHT, &params, &error));
  g_assert_cmpint (allocations_recover (), ==, NONE_FAILED);
  g_assert_cmpfloat (rows_off (&video), <, CLOSE);

  for (gint successes = 0;; successes++) {
    g_autoptr (GError) error = NULL;

    allocations_fail_after (successes, FALSE);
    const gboolean done = gcv_aligner_configure (video.aligner, WIDTH, 200, &params, &error);
    g_assert_cmpint (done, ==, allocations_recover () == NONE_FAILED);
    if (done)
      break;
    g_assert_error (error, GCV_ERROR, GCV_ERROR_NO_MEMORY);
    measure (&video);
    g_assert_cmpfloat (rows_off (&video), <, CLOSE);
  }
  assert_is_unknown (video.result);

  video.shot.height = 200;
  g_auto (Video) fresh = video_of (backend, video.shot, TRUE);
  play (&video, 1);
  play (&fresh, 1);
  g_assert_cmpmem (video.result, sizeof (GcvAlignment), fresh.result, sizeof (GcvAlignment));
}

static void
test_refusals (void)
{
  g_auto (Video) video = video_of (GCV_BACKEND_CPU, shot_new (40, 30, 0), TRUE);
  g_autoptr (Image) image = image_new (40, 30, 1, 0);
  const GcvPlane plane = image->host, narrow = { plane.data, 39 }, none = { 0 };
  GcvAlignerParams params = GCV_ALIGNER_PARAMS_INIT;

  assert_fails (
      gcv_aligner_new (GCV_BACKEND_CPU, 0, 30, &params, &error), GCV_ERROR_SETTINGS, "must be");
  params.num_disparities = 0;
  assert_fails (gcv_aligner_configure (video.aligner, 40, 30, &params, &error), GCV_ERROR_SETTINGS,
      "num-disparities is 0");
  assert_fails (gcv_aligner_measure (video.aligner, plane, none, NULL, &error), GCV_ERROR_INPUT,
      "right plane is NULL");
  assert_fails (gcv_aligner_measure (video.aligner, narrow, plane, NULL, &error), GCV_ERROR_INPUT,
      "left plane's pitch");
  assert_fails (
      gcv_aligner_correct (video.aligner, plane, plane, NULL, &error), GCV_ERROR_INPUT, "in place");
}

void
add_aligner_tests (void)
{
  add_for_backends ("/aligner/equals-reference", test_equals_reference);
  add_for_backends ("/aligner/single-pair", test_single_pair);
  add_for_backends ("/aligner/reports", test_reports);
  add_for_backends ("/aligner/faults-of-a-pair", test_faults_of_a_pair);
  add_for_backends ("/aligner/nothing-to-see", test_nothing_to_see);
  add_for_backends ("/aligner/empty-border", test_empty_border);
  add_for_backends ("/aligner/black-is-not-frozen", test_black_is_not_frozen);
  add_for_backends ("/aligner/keeps-its-estimate", test_keeps_its_estimate);
  add_for_backends ("/aligner/follows-drift", test_follows_drift);
  add_for_backends ("/aligner/settles-after-a-knock", test_settles_after_a_knock);
  add_for_backends ("/aligner/ignores-moving-things", test_ignores_moving_things);
  add_for_backends ("/aligner/ignores-one-bad-frame", test_ignores_one_bad_frame);
  add_for_backends ("/aligner/frozen", test_frozen);
  add_for_backends ("/configure/aligner", test_configure);
  g_test_add_func ("/aligner/refusals", test_refusals);
}
