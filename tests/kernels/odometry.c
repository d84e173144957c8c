/* Odometry on tracks that are projected from known points and poses. */
#include <gcv/odometry.h>
#include <math.h>

#include "kernels/suites.h"
#include "rig/geometry.h"
#include "support/testing.h"

#define POINTS 300

static const GcvCamera camera = { 500, 480, 310, 250, 0.12, 3 };

typedef struct {
  GRand *random;
  GcvVector points[POINTS];
  /* From the camera to the world. */
  GcvTransform pose;
  /* The most that a coordinate is off, in pixels. */
  gdouble noise;
} World;

static GcvVector
random_vector (GRand *random, gdouble size)
{
  return (GcvVector){ g_rand_double_range (random, -size, size),
    g_rand_double_range (random, -size, size), g_rand_double_range (random, -size, size) };
}

static World
new_world (GRand *random, gdouble noise)
{
  World world = { random, .pose = GCV_NO_MOTION, .noise = noise };

  for (gint i = 0; i < POINTS; i++) {
    const GcvVector v = random_vector (random, 0.5);

    world.points[i] = gcv_vector_scale ((GcvVector){ v.x, v.y, 1 }, 7 + 8 * v.z);
  }
  return world;
}

static GcvTransform
random_step (GRand *random)
{
  return (GcvTransform){ gcv_rotation_from_vector (random_vector (random, 0.04)),
    random_vector (random, 0.15) };
}

static void
observe (const World *world, GcvTrack *tracks)
{
  for (gint i = 0; i < POINTS; i++) {
    const GcvVector p = gcv_transform_apply (gcv_transform_invert (world->pose), world->points[i]),
                    off = random_vector (world->random, world->noise);

    tracks[i] = (GcvTrack){ .id = i,
      .x = (gfloat) (camera.center_x + camera.focal_x * p.x / p.z + off.x),
      .y = (gfloat) (camera.center_y + camera.focal_y * p.y / p.z + off.y),
      .disparity = i % 10 == 0
          ? NAN
          : (gfloat) (camera.focal_x * camera.baseline / p.z - camera.disparity_offset + off.z) };
  }
}

static GcvOdometry *
new_odometry (GcvBackend backend)
{
  GcvOdometryParams params = GCV_ODOMETRY_PARAMS_INIT;
  GcvOdometry *odometry = NULL;

  params.camera = camera;
  assert_ok (odometry = gcv_odometry_new (backend, &params, &error));
  return odometry;
}

static GcvPose
update (GcvOdometry *odometry, const GcvTrack *tracks, gint count)
{
  GcvPose pose;

  assert_ok (gcv_odometry_update (odometry, tracks, count, &pose, &error));
  for (const gdouble *value = (gdouble *) &pose; value < (gdouble *) &pose.frames; value++)
    g_assert_true (isfinite (*value));
  return pose;
}

static void
assert_near (const gdouble *position, const gdouble *q, GcvTransform truth, gdouble metres)
{
  const GcvTransform found = { gcv_rotation_from_quaternion ((GcvVector){ q[0], q[1], q[2] }, q[3]),
    { position[0], position[1], position[2] } };
  const GcvTransform error = gcv_transform_chain (found, gcv_transform_invert (truth));

  g_assert_cmpfloat (gcv_vector_length (error.translation), <, metres);
  g_assert_cmpfloat (gcv_vector_length (gcv_rotation_to_vector (error.rotation)), <, metres / 3);
}

/* A third of the points move as one thing, and some more are nowhere near. */
static void
test_random (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (60); index++) {
    g_autoptr (GRand) random = case_random (index);
    g_autoptr (GcvOdometry) reference = new_odometry (GCV_BACKEND_REFERENCE),
                            tuned = new_odometry (backend);
    World world = new_world (random, 0.1);
    GcvTransform step = GCV_NO_MOTION;
    GcvTrack tracks[POINTS];

    for (guint frame = 0; frame < 6; frame++) {
      observe (&world, tracks);
      for (gint i = 0; i < POINTS / 20; i++)
        tracks[between (random, 0, POINTS - 1)].x
            = (gfloat) PICK (random, 0, 300, G_MAXINT) / (gfloat) between (random, 0, 3);

      const gint count = between (random, POINTS - 20, POINTS);
      const GcvPose expected = update (reference, tracks, count),
                    pose = update (tuned, tracks, count);
      g_assert_cmpmem (&pose, sizeof pose, &expected, sizeof expected);
      g_assert_cmpint (pose.state, ==, GCV_POSE_TRACKING);
      g_assert_cmpuint (pose.frames, ==, frame);
      assert_near (pose.step_position, pose.step_orientation, step, 0.004);
      assert_near (pose.position, pose.orientation, world.pose, 0.008);

      step = random_step (random);
      world.pose = gcv_transform_chain (step, world.pose);
      for (gint i = 0; i < POINTS / 3; i++)
        world.points[i].x += 0.1;
    }
  }
}

static void
test_holds_and_goes_on (void)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GcvOdometry) odometry = new_odometry (GCV_BACKEND_CPU);
  World world = new_world (random, 0.01);
  const GcvTransform step = random_step (random);
  GcvTransform reported = GCV_NO_MOTION;
  GcvTrack tracks[POINTS];

  g_assert_cmpint (update (odometry, NULL, 0).state, ==, GCV_POSE_LOST);
  /* No tracks, too few, and then ones that agree on nothing. The frame after each has nothing to go
   * by either. */
  for (const gchar *frame = "+..0+..f+.x+.."; *frame; frame++) {
    world.pose = gcv_transform_chain (step, world.pose);
    observe (&world, tracks);
    for (gint i = 0; *frame == 'x' && i < POINTS; i++)
      tracks[i].y += (gfloat) g_rand_double_range (random, -30, 30);

    const GcvPose pose = update (odometry, tracks, *frame == '0' ? 0 : *frame == 'f' ? 12 : POINTS);
    reported = *frame == '.' ? gcv_transform_chain (step, reported) : reported;
    g_assert_cmpint (pose.state, ==, *frame == '.' ? GCV_POSE_TRACKING : GCV_POSE_LOST);
    g_assert_cmpint (pose.covariance[0] == GCV_POSE_UNKNOWN, ==, *frame != '.');
    assert_near (pose.position, pose.orientation, reported, 0.002);
  }
}

static void
test_far_points_fix_no_position (void)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GcvOdometry) odometry = new_odometry (GCV_BACKEND_CPU);
  World world = new_world (random, 0.02);
  GcvTrack tracks[POINTS];

  for (gint i = 0; i < POINTS; i++)
    world.points[i] = gcv_vector_scale (world.points[i], 1e4);
  for (gint frame = 0; frame < 3; frame++) {
    observe (&world, tracks);
    g_assert_cmpint (update (odometry, tracks, POINTS).state, ==,
        frame == 0 ? GCV_POSE_TRACKING : GCV_POSE_LOST);
    world.pose.translation.x += 0.5;
  }
}

static void
test_refusals (void)
{
  const GcvOdometryParams params = GCV_ODOMETRY_PARAMS_INIT;
  const GcvTrack unsorted[] = { { .id = 2 }, { .id = 1 } };
  g_autoptr (GcvOdometry) odometry = new_odometry (GCV_BACKEND_CPU);
  GcvPose pose;

  assert_fails (gcv_odometry_new (GCV_BACKEND_CPU, &params, &error), GCV_ERROR_SETTINGS,
      "a focal length and a baseline");
  assert_fails (gcv_odometry_update (odometry, unsorted, 2, &pose, &error), GCV_ERROR_INPUT,
      "Sort the tracks");
  assert_fails (
      gcv_odometry_update (odometry, unsorted, 8193, &pose, &error), GCV_ERROR_SETTINGS, "8192");
}

void
add_odometry_tests (void)
{
  g_test_add_func ("/odometry/holds-and-goes-on", test_holds_and_goes_on);
  g_test_add_func ("/odometry/far-points-fix-no-position", test_far_points_fix_no_position);
  g_test_add_func ("/odometry/refusals", test_refusals);
  add_for_variants ("/odometry/random", test_random);
}
