/* The calibration tools' formats, and the parts that they share. */
#pragma once

#include "calibration/document.h"
#include "rig/rig.h"

/* The part of the calibrated picture that a camera sends, and how many pixels it joins into one.
 * Zeros stand for the whole picture, and for one pixel. */
typedef struct {
  gint x, y, width, height, binning_x, binning_y;
} GcvWindow;

typedef struct {
  /* The second is the first again where there is one file. */
  const GcvNode *files[2];
  /* Which cameras, and which of the sizes that a file may hold. */
  gint numbers[2];
  gint width, height;
  /* Whether those are from calibration-cameras and calibration-size. */
  gboolean numbers_given, size_given;
  /* From calibration-keys: the path for each role, if there are any, and the lenses' model. */
  GHashTable *keys;
  gboolean lens_given;
  GcvLensModel given_lens;

  /* Zero at first. Lengths are in the format's unit. */
  GcvRigCamera cameras[2];
  GcvWindow windows[2];
  /* In metres, if the format leaves it open and the file states it. */
  gdouble unit;
  /* Set if the file has several sizes, and the choice among them was a guess. */
  gboolean guessed_size;
  /* Set if the lenses may be fisheyes, and the file does not say. */
  gboolean guessed_model;
  /* The key that places the second camera, if its sign is one that people get wrong. */
  const GcvNode *signed_baseline;
  /* Set if that key may be a tool's own result, whose sign is right for swapped cameras. */
  gboolean computed_baseline;
  /* Set if the file says twice which camera is on which side. */
  gboolean confirmed_order;
  GPtrArray *warnings;
} GcvReading;

#define gcv_warn(reading, node, ...) \
  g_ptr_array_add ((reading)->warnings, gcv_node_describe (node, __VA_ARGS__))

typedef struct {
  const gchar *name;
  gboolean (*read) (GcvReading *reading, GError **error);
  gint most_files;
  /* In metres; 0 if the format leaves it open. */
  gdouble unit;
  gboolean numbers_cameras;
} GcvFormat;

extern const GcvFormat gcv_basalt_format, gcv_depthai_format, gcv_euroc_format, gcv_kalibr_format,
    gcv_kitti_format, gcv_kitti_projections_format, gcv_middlebury_format, gcv_opencv_format,
    gcv_orbslam_format, gcv_ros_format, gcv_vins_format, gcv_zed_format;

gboolean gcv_same_aspect (gint width, gint height, gint other_width, gint other_height);

gboolean gcv_set_size (
    const GcvNode *node, const gdouble size[2], GcvRigCamera *camera, GError **error);
/* With no @height_keys, both are in one list. Where calibration-size is set, the file needs none.
 */
gboolean gcv_read_size (const GcvReading *reading, const GcvNode *parent, const gchar *keys,
    const gchar *height_keys, GcvRigCamera *camera, GError **error);

gboolean gcv_check_pinhole (const GcvNode *node, const GcvPinhole *pinhole, GError **error);
/* From the scalars @names, such as "fx fy cx cy". */
gboolean gcv_read_pinhole (const GcvNode *parent, const gchar *prefix, const gchar *names,
    GcvPinhole *pinhole, GError **error);
gboolean gcv_read_camera_matrix (
    const GcvNode *parent, const gchar *keys, GcvPinhole *pinhole, GError **error);
/* A 3x4 matrix. @shift takes a point from the first rectified camera's frame into this one's.
 * It holds even where a rectification that failed has left a negative focal length. */
gboolean gcv_read_projection (const GcvNode *parent, const gchar *keys, GcvPinhole *pinhole,
    GcvVector *shift, GError **error);
/* The same as all that there is to a camera, whose pictures are rectified already. */
gboolean gcv_read_rectified_camera (
    const GcvNode *parent, const gchar *keys, GcvRigCamera *camera, GError **error);

/* A matrix, or a rotation vector. */
gboolean gcv_read_rotation (
    const GcvNode *parent, const gchar *keys, GcvMatrix *rotation, GError **error);
/* A list, or the scalars x, y and z. */
gboolean gcv_read_vector (
    const GcvNode *parent, const gchar *keys, GcvVector *vector, GError **error);
/* A 4x4 matrix, or its first three rows. */
gboolean gcv_read_pose (
    const GcvNode *parent, const gchar *keys, GcvTransform *pose, GError **error);

/* Sets the pose of a camera whose file gives only its rectification. */
void gcv_place_by_rectification (GcvRigCamera *camera, GcvVector shift);
/* Makes the second camera a copy of the first, which the key @node moves to the right. */
void gcv_place_twin (GcvReading *reading, const GcvNode *node, gdouble baseline);

gboolean gcv_fail_for_one_camera (const GcvNode *file, GError **error);
void gcv_warn_of_broken_rectification (GcvReading *reading, const GcvNode *node);

gdouble gcv_get_baseline (const GcvRigCamera cameras[2]);
/* Warns, and returns FALSE, if @node gives another baseline than the cameras that were read. */
gboolean gcv_compare_baseline (GcvReading *reading, const GcvNode *node, gdouble baseline);
/* Compares the side that @placer has put the second camera on with @shift_x, which the key @witness
 * gives. If they differ, a sign is wrong: that is an error where it would swap the cameras. */
gboolean gcv_compare_order (GcvReading *reading, const GcvNode *placer, const GcvNode *witness,
    gdouble shift_x, GError **error);

/* Metres, or 0 for no known unit. */
gdouble gcv_unit_from_name (const gchar *name);
