/* A window of the photo that goes round an ellipse, 4 pixels a frame, as a flat scene would. */
#include <gcv/odometry.h>
#include <gcv/sgm.h>
#include <math.h>

#include "bench/bench.h"
#include "common/device.h"
#include "support/testing.h"

#define WIDTH 752
#define HEIGHT 480
#define TURN 16

typedef struct {
  GcvFast *fast;
  GcvTracker *tracker;
  GcvOdometry *odometry;
  GcvPlane photo, disparity;
  gint frame;
  /* For each frame of a turn, on the device. */
  GcvKeypoint *keypoints[TURN];
  /* In pinned host memory. */
  struct {
    GcvKeypointCounts corners[TURN];
    guint32 count;
    GcvTrack tracks[GCV_MAX_TRACKS];
  } * results;
  GcvPose pose;
} Frames;

static GcvPlane
view_of (const Frames *self)
{
  const gdouble angle = 2 * G_PI * self->frame / TURN;

  return (GcvPlane){ GCV_ROW (guint8, self->photo, 400 + lrint (8 * sin (angle))) + 600
        + lrint (12 * cos (angle)),
    self->photo.pitch };
}

static void
detect (Frames *self, GcvStream stream)
{
  assert_ok (gcv_fast_detect (self->fast, view_of (self), self->keypoints[self->frame], NULL,
                 &self->results->corners[self->frame], stream, &error)
      && gcv_stream_wait (stream, &error));
}

static void
track (gpointer data, GcvStream stream)
{
  Frames *self = data;

  assert_ok (gcv_tracker_track (self->tracker, view_of (self), self->disparity,
      self->keypoints[self->frame], (gint) self->results->corners[self->frame].listed,
      self->results->tracks, &self->results->count, stream, &error));
  self->frame = (self->frame + 1) % TURN;
}

static void
find_pose (gpointer data, GcvStream stream)
{
  Frames *self = data;

  detect (self, stream);
  track (self, stream);
  assert_ok (gcv_stream_wait (stream, &error)
      && gcv_odometry_update (
          self->odometry, self->results->tracks, (gint) self->results->count, &self->pose, &error));
}

static void
run_case (
    const gchar *name, void (*frame) (gpointer data, GcvStream stream), gboolean has_disparity)
{
  g_autoptr (Image) photo
      = bench_load_gray ("photos/castle-gray.png", "left", bench_size (name, 1920, 1080)),
      disparity = image_new (WIDTH, HEIGHT, 2, 0);
  const GcvOdometryParams params
      = { sizeof params, 15, { 460, 460, WIDTH / 2.0, HEIGHT / 2.0, 0.11, 0 } };
  Frames self = { .photo = image_plane (photo, GCV_BACKEND_CUDA) };

  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    image_set (disparity, i % WIDTH, i / WIDTH, 20 * GCV_DISPARITY_SCALE);
  self.disparity = has_disparity ? image_plane (disparity, GCV_BACKEND_CUDA) : (GcvPlane){ 0 };
  assert_ok (self.fast = gcv_fast_new (
                 GCV_BACKEND_CUDA, WIDTH, HEIGHT, &(GcvFastParams) GCV_FAST_PARAMS_INIT, &error));
  assert_ok (self.results = gcv_pinned_alloc (sizeof *self.results, &error));
  for (self.frame = TURN; self.frame > 0;) {
    self.frame--;
    assert_ok (self.keypoints[self.frame]
        = gcv_device_alloc (gcv_fast_get_capacity (self.fast) * sizeof (GcvKeypoint), &error));
    detect (&self, NULL);
  }

  bench_mark_memory ();
  assert_ok (self.tracker = gcv_tracker_new (GCV_BACKEND_CUDA, WIDTH, HEIGHT,
                 &(GcvTrackerParams) GCV_TRACKER_PARAMS_INIT, &error));
  assert_ok (self.odometry = gcv_odometry_new (GCV_BACKEND_CUDA, &params, &error));
  bench_run (name, frame, &self);
  g_printerr ("  %u tracks, %u inliers\n", self.results->count, self.pose.inliers);

  for (gint i = 0; i < TURN; i++)
    gcv_device_free (self.keypoints[i]);
  gcv_pinned_free (self.results);
  gcv_odometry_free (self.odometry);
  gcv_tracker_free (self.tracker);
  gcv_fast_free (self.fast);
}

void
bench_tracks (void)
{
  if (bench_wants ("track-752x480"))
    run_case ("track-752x480", track, FALSE);
  if (bench_wants ("odometry-752x480"))
    run_case ("odometry-752x480", find_pose, TRUE);
}
