/* The tracker: its contract, and each backend against the reference. */
#include <gcv/sgm.h>
#include <gcv/tracker.h>
#include <math.h>

#include "kernels/suites.h"
#include "support/shot.h"
#include "support/testing.h"

typedef struct {
  Image *gray, *disparity, *keypoints;
  gint n_keypoints;
} Frame;

static void
clear_frame (Frame *frame)
{
  image_free (frame->gray);
  image_free (frame->keypoints);
  g_clear_pointer (&frame->disparity, image_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Frame, clear_frame)

/* Keypoints lie anywhere, a few outside, and many are equally strong. */
static Frame
new_frame (GRand *random, const Shot *shot, gint n_keypoints, gboolean has_disparity)
{
  g_autofree GcvKeypoint *keypoints = g_new0 (GcvKeypoint, n_keypoints + 1);
  Frame frame = { shot_render (shot, 0, between (random, 0, 5)), .n_keypoints = n_keypoints };

  for (gint i = 0; i < n_keypoints; i++)
    keypoints[i] = (GcvKeypoint){ between (random, 0, shot->width),
      between (random, 0, shot->height), between (random, 0, 20), 0 };
  frame.keypoints = image_new_array (keypoints, (n_keypoints + 1) * sizeof *keypoints);
  frame.disparity
      = has_disparity ? image_new (shot->width, shot->height, 2, between (random, 0, 3)) : NULL;
  for (gint i = 0; has_disparity && i < shot->width * shot->height; i++)
    image_set (frame.disparity, i % shot->width, i / shot->width,
        PICK (random, GCV_DISPARITY_HOLE, G_MAXINT16, -5, -9, 3, 0, 1, 7, 2, 4));
  return frame;
}

static GArray *
track (GcvTracker *tracker, GcvBackend backend, const Frame *frame, gint max_tracks)
{
  g_autoptr (Image) tracks = image_new_array (NULL, max_tracks * sizeof (GcvTrack)),
                    count = image_new_array (NULL, sizeof (guint32));

  assert_ok (gcv_tracker_track (tracker, image_plane (frame->gray, backend),
      frame->disparity ? image_plane (frame->disparity, backend) : (GcvPlane){ 0 },
      image_plane (frame->keypoints, backend).data, frame->n_keypoints,
      image_plane (tracks, backend).data, image_plane (count, backend).data, NULL, &error));
  image_fetch (tracks);
  image_fetch (count);
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (GcvTrack)), tracks->host.data,
      *(guint32 *) count->host.data);
}

static GcvTracker *
new_tracker (GcvBackend backend, const Shot *shot, const GcvTrackerParams *params)
{
  GcvTracker *tracker = NULL;

  assert_ok (tracker = gcv_tracker_new (backend, shot->width, shot->height, params, &error));
  return tracker;
}

static GcvTrackerParams
random_params (GRand *random)
{
  return (GcvTrackerParams){ sizeof (GcvTrackerParams),
    PICK (random, 1, 30, 100, between (random, 1, 150)),
    PICK (random, -1, -1, 0, 1, between (random, 2, 70)),
    PICK (random, 9, 9, 5, 31, 2 * between (random, 2, 15) + 1), between (random, 1, 8) };
}

static void
test_random (GcvBackend backend)
{
  guint followed = 0;

  for (gint index = 0; index < random_cases (48); index++) {
    g_autoptr (GRand) random = case_random (index);
    Shot shot = shot_new (PICK (random, between (random, 1, 20), 64, between (random, 60, 200)),
        PICK (random, between (random, 1, 20), between (random, 40, 140), 65), index);
    GcvTrackerParams params = random_params (random);
    g_autoptr (GcvTracker) reference = new_tracker (GCV_BACKEND_REFERENCE, &shot, &params),
                           tuned = new_tracker (backend, &shot, &params);

    for (; shot.frame < 5; shot.frame++) {
      g_auto (Frame) frame
          = new_frame (random, &shot, PICK (random, 0, 50, 300, 3000), g_rand_boolean (random));
      g_autoptr (GArray) expected
          = track (reference, GCV_BACKEND_REFERENCE, &frame, params.max_tracks),
          actual = track (tuned, backend, &frame, params.max_tracks);

      g_assert_cmpmem (actual->data, actual->len * sizeof (GcvTrack), expected->data,
          expected->len * sizeof (GcvTrack));
      followed += actual->len > 0 && g_array_index (actual, GcvTrack, 0).age > 0;
      shot.pan_x += PICK (random, 0, 1, 20) * g_rand_double_range (random, -0.5, 0.5);
      shot.pan_y += PICK (random, 0, 1, 20) * g_rand_double_range (random, -0.5, 0.5);
      params = between (random, 0, 3) == 0 ? random_params (random) : params;
      assert_ok (gcv_tracker_configure (reference, shot.width, shot.height, &params, &error));
      assert_ok (gcv_tracker_configure (tuned, shot.width, shot.height, &params, &error));
    }
  }
  g_assert_true (followed > 0 || random_cases (48) < 4);
}

static const GcvTrack *
find (const GArray *tracks, guint64 id)
{
  for (guint i = 0; i < tracks->len; i++)
    if (g_array_index (tracks, GcvTrack, i).id == id)
      return &g_array_index (tracks, GcvTrack, i);
  return NULL;
}

/* The pan speeds up to more than the levels could find unaided, while exposure and settings change.
 */
static void
test_follows_a_pan (void)
{
  g_autoptr (GRand) random = case_random (0);
  Shot shot = shot_new (400, 200, 1);
  GcvTrackerParams params = GCV_TRACKER_PARAMS_INIT;
  g_autoptr (GcvTracker) tracker = new_tracker (GCV_BACKEND_CPU, &shot, &params);
  g_autoptr (GArray) before = NULL;
  guint64 last_id = 0;

  for (gdouble speed = 0; shot.frame < 10; shot.frame++) {
    g_auto (Frame) frame = new_frame (random, &shot, 2000, FALSE);
    GArray *now = track (tracker, GCV_BACKEND_CPU, &frame, params.max_tracks);
    guint right = 0;

    for (guint i = 0; i < now->len; i++) {
      const GcvTrack *t = &g_array_index (now, GcvTrack, i),
                     *old = before ? find (before, t->id) : NULL;

      g_assert_true (old
              ? t->age == old->age + 1 && t->previous_x == old->x && t->previous_y == old->y
              : t->age == 0 && t->id >= last_id);
      g_assert_true (isnan (t->disparity));
      last_id = MAX (last_id, t->id + 1);
      right += old && hypot (fabsf (t->x - old->x) - speed, t->y - old->y) < 0.3;
    }
    g_assert_cmpuint (right, >=, before ? before->len * 7 / 10 : 0);
    g_clear_pointer (&before, g_array_unref);
    before = now;

    shot.pan_x += speed += 2.3;
    shot.contrast[0] *= shot.frame % 2 ? 1.4 : 0.7;
    shot.brightness += shot.frame % 2 ? 15 : -15;
    params = (GcvTrackerParams){ sizeof params, 500 + (gint) shot.frame, 6, shot.frame % 2 ? 9 : 11,
      shot.frame % 3 ? 2 : 3 };
    assert_ok (gcv_tracker_configure (tracker, shot.width, shot.height, &params, &error));
  }
}

static void
test_starts_strong_and_apart (void)
{
  static const GcvKeypoint keypoints[] = { { 10, 10, 50, 0 }, { 16, 17, 90, 0 }, { 40, 10, 20, 0 },
    { 50, 10, 30, 0 }, { 10, 40, 5, 0 }, { 64, 5, 200, 0 } };
  const Shot shot = shot_new (64, 48, 1);
  const GcvTrackerParams params = { sizeof params, 3, 10, 9, 3 };
  g_autoptr (GcvTracker) tracker = new_tracker (GCV_BACKEND_CPU, &shot, &params);
  g_auto (Frame) frame = { shot_render (&shot, 0, 0), NULL,
    image_new_array (keypoints, sizeof keypoints), G_N_ELEMENTS (keypoints) };
  g_autoptr (GArray) first = track (tracker, GCV_BACKEND_CPU, &frame, 3);

  gcv_tracker_reset (tracker);
  g_autoptr (GArray) again = track (tracker, GCV_BACKEND_CPU, &frame, 3);
  g_assert_cmpuint (first->len, ==, 3);
  for (gint i = 0; i < 3; i++) {
    g_assert_cmpfloat (g_array_index (first, GcvTrack, i).x, ==, ((gfloat[]){ 16, 50, 40 })[i]);
    g_assert_cmpuint (g_array_index (again, GcvTrack, i).age, ==, 0);
    g_assert_null (find (first, g_array_index (again, GcvTrack, i).id));
  }
}

static void
test_refuses_settings (void)
{
  static const struct {
    GcvTrackerParams params;
    const gchar *words;
  } faults[] = {
    { { sizeof (GcvTrackerParams), 8193, -1, 9, 5 }, "max-tracks is 8193" },
    { { sizeof (GcvTrackerParams), 500, -2, 9, 5 }, "spacing is -2" },
    { { sizeof (GcvTrackerParams), 500, -1, 10, 5 }, "must be odd" },
    { { sizeof (GcvTrackerParams), 500, -1, 9, 9 }, "levels is 9" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++)
    assert_fails (gcv_tracker_new (GCV_BACKEND_CPU, 16, 16, &faults[i].params, &error),
        GCV_ERROR_SETTINGS, faults[i].words);
}

void
add_tracker_tests (void)
{
  g_test_add_func ("/tracker/follows-a-pan", test_follows_a_pan);
  g_test_add_func ("/tracker/starts-strong-and-apart", test_starts_strong_and_apart);
  g_test_add_func ("/tracker/refuses-settings", test_refuses_settings);
  add_for_variants ("/tracker/random", test_random);
}
