/* The calibration tools' formats, and the parts that they share. */
#pragma once

#include "calibration/document.h"
#include "rig/rig.h"

typedef struct {
  /* The second is the first again where there is one file. */
  const GcvNode *files[2];
  /* Which cameras, and which of the sizes that a file may hold. */
  gint numbers[2];
  gint width, height;

  /* Zero at first. Lengths are in the format's unit. */
  GcvRigCamera cameras[2];
  /* Set if the file has several sizes, and the choice among them was a guess. */
  gboolean guessed_size;
  /* Set if the lenses may be fisheyes, and the file does not say. */
  gboolean guessed_model;
} GcvReading;

typedef struct {
  const gchar *name;
  /* A file that has any of these keys is of this format. */
  const gchar *signature;
  gboolean (*read) (GcvReading *reading, GError **error);
  gint least_files, most_files;
  /* In metres; 0 if the format leaves it open. */
  gdouble unit;
  gboolean numbers_cameras;
} GcvFormat;

extern const GcvFormat gcv_euroc_format, gcv_kalibr_format, gcv_kitti_format, gcv_middlebury_format,
    gcv_opencv_format, gcv_ros_format, gcv_zed_format;

gboolean gcv_same_aspect (gint width, gint height, gint other_width, gint other_height);

/* With no @height_keys, both are in one list. */
gboolean gcv_read_size (const GcvNode *parent, const gchar *keys, const gchar *height_keys,
    GcvRigCamera *camera, GError **error);

gboolean gcv_check_pinhole (const GcvNode *node, const GcvPinhole *pinhole, GError **error);
gboolean gcv_read_camera_matrix (
    const GcvNode *parent, const gchar *keys, GcvPinhole *pinhole, GError **error);
/* A 3x4 matrix. @shift takes a point from the first rectified camera's frame into this one's. */
gboolean gcv_read_projection (const GcvNode *parent, const gchar *keys, GcvPinhole *pinhole,
    GcvVector *shift, GError **error);

/* By the name under `distortion_model`, if any. */
gboolean gcv_read_lens_model (const GcvNode *parent, GcvLens *lens, GError **error);
/* For a @lens whose model is set. */
gboolean gcv_read_distortion (
    const GcvNode *parent, const gchar *keys, GcvLens *lens, GError **error);

/* A matrix, or a rotation vector. */
gboolean gcv_read_rotation (
    const GcvNode *parent, const gchar *keys, GcvMatrix *rotation, GError **error);
gboolean gcv_read_vector (
    const GcvNode *parent, const gchar *keys, GcvVector *vector, GError **error);
/* A 4x4 matrix. */
gboolean gcv_read_pose (const GcvNode *parent, const gchar *keys, GcvPose *pose, GError **error);

/* Sets the pose of a camera whose file gives only its rectification. */
void gcv_place_by_rectification (GcvRigCamera *camera, GcvVector shift);
