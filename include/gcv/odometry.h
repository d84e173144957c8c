/* The motion of a stereo rig, from tracks with disparities. */
#pragma once

#include <gcv/camera.h>
#include <gcv/tracker.h>

G_BEGIN_DECLS

/**
 * GcvPoseState:
 * @GCV_POSE_TRACKING: the step was measured
 * @GCV_POSE_LOST: too little was seen, so the pose is the last one
 */
typedef enum {
  GCV_POSE_TRACKING,
  GCV_POSE_LOST,
} GcvPoseState;

/**
 * GcvPose:
 * @position: of the rectified left camera, in metres. The axes are those of its first frame: x to
 * the right, y down and z ahead.
 * @orientation: the unit quaternion x, y, z, w that turns the camera's axes into those
 * @step_position: the same as @position, in the axes of the frame before
 * @step_orientation: the same as @orientation, into the axes of the frame before
 * @covariance: of the step, by rows: its position in metres, and then a turn about each axis of the
 *   frame before, in radians. While lost, the variances are %GCV_POSE_UNKNOWN.
 * @frames: how many came before this one since the pose started
 * @inliers: the tracks that agree with the step
 * @state: whether the step was measured
 */
typedef struct {
  gdouble position[3];
  gdouble orientation[4];
  gdouble step_position[3];
  gdouble step_orientation[4];
  gdouble covariance[36];
  guint64 frames;
  guint32 inliers;
  GcvPoseState state;
  /*< private >*/
  gdouble reserved[4];
} GcvPose;

/**
 * GCV_POSE_UNKNOWN:
 *
 * The variance of what was not measured.
 */
#define GCV_POSE_UNKNOWN 1000000

/**
 * GcvOdometryParams:
 * @struct_size: set by %GCV_ODOMETRY_PARAMS_INIT, so that fields can be appended
 * @min_inliers: with fewer tracks that agree, the pose is lost; from 6 up
 * @camera: the rig's geometry, which must be given
 */
typedef struct {
  guint struct_size;
  gint min_inliers;
  GcvCamera camera;
} GcvOdometryParams;

/**
 * GCV_ODOMETRY_PARAMS_INIT:
 *
 * The defaults. Start every #GcvOdometryParams from it.
 */
#define GCV_ODOMETRY_PARAMS_INIT \
  { \
    sizeof (GcvOdometryParams), 15, \
    { \
      0, 0, 0, 0, 0, 0 \
    } \
  }

typedef struct _GcvOdometry GcvOdometry;

/**
 * gcv_odometry_new: (skip)
 *
 * Makes an estimator. Its work is too small for a GPU, so %GCV_BACKEND_CUDA means the CPU here.
 *
 * Returns: the estimator, or %NULL with @error set
 */
GCV_API GcvOdometry *gcv_odometry_new (
    GcvBackend backend, const GcvOdometryParams *params, GError **error);

/**
 * gcv_odometry_configure: (skip)
 *
 * Changes the parameters. It allocates nothing, and the pose goes on.
 */
GCV_API gboolean gcv_odometry_configure (
    GcvOdometry *odometry, const GcvOdometryParams *params, GError **error);

/**
 * gcv_odometry_update: (skip)
 * @tracks: those of the next frame, in host memory and in the order of their ids. Frames may have
 *   been left out since the last call.
 * @count: up to %GCV_MAX_TRACKS
 * @pose: receives the result
 */
GCV_API gboolean gcv_odometry_update (
    GcvOdometry *odometry, const GcvTrack *tracks, gint count, GcvPose *pose, GError **error);

/**
 * gcv_odometry_reset: (skip)
 *
 * Makes the next frame the first.
 */
GCV_API void gcv_odometry_reset (GcvOdometry *odometry);

/**
 * gcv_odometry_free: (skip)
 * @odometry: (nullable): the engine
 */
GCV_API void gcv_odometry_free (GcvOdometry *odometry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvOdometry, gcv_odometry_free)

G_END_DECLS
