#pragma once
#include <gcv/camera.h>
#include <gcv/tracker.h>
G_BEGIN_DECLS
typedef enum {
  GCV_POSE_TRACKING,
  GCV_POSE_LOST,
} GcvPoseState;
typedef struct {
  gdouble position[3];
  gdouble orientation[4];
  gdouble step_position[3];
  gdouble step_orientation[4];
  gdouble covariance[36];
  guint64 frames;
  guint32 inliers;
  GcvPoseState state;
  gdouble reserved[4];
} GcvPose;
#define GCV_POSE_UNKNOWN 1000000
typedef struct {
  guint struct_size;
  gint min_inliers;
  GcvCamera camera;
} GcvOdometryParams;
#define GCV_ODOMETRY_PARAMS_INIT \
  { \
    sizeof (GcvOdometryParams), 15, \
    { \
      0, 0, 0, 0, 0, 0 \
    } \
  }
typedef struct _GcvOdometry GcvOdometry;
GCV_API GcvOdometry *gcv_odometry_new (
    GcvBackend backend, const GcvOdometryParams *params, GError **error);
GCV_API gboolean gcv_odometry_configure (
    GcvOdometry *odometry, const GcvOdometryParams *params, GError **error);
GCV_API gboolean gcv_odometry_update (
    GcvOdometry *odometry, const GcvTrack *tracks, gint count, GcvPose *pose, GError **error);
GCV_API void gcv_odometry_reset (GcvOdometry *odometry);
GCV_API void gcv_odometry_free (GcvOdometry *odometry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvOdometry, gcv_odometry_free)
G_END_DECLS
