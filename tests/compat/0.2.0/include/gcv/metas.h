#pragma once
#include <gcv/alignment.h>
#include <gcv/camera.h>
#include <gcv/fast.h>
#include <gcv/odometry.h>
#include <gcv/segtree.h>
#include <gcv/sgm.h>
#include <gst/gst.h>
G_BEGIN_DECLS
#define GCV_MAP_DEVICE (GST_MAP_FLAG_LAST << 1)
GCV_API GstObject *gcv_memory_get_cuda_context (GstMemory *memory);
GCV_API gboolean gcv_memory_push_cuda_context (GstMemory *memory);
GCV_API void gcv_memory_pop_cuda_context (GstMemory *memory);
GCV_API void gcv_register_metas (void);
GCV_API gboolean gcv_buffer_serialize_metas (GstBuffer *buffer, GByteArray *bytes, GError **error);
GCV_API gboolean gcv_buffer_deserialize_metas (
    GstBuffer *buffer, const guint8 *data, gsize size, GError **error);
typedef struct _GcvCameraMeta GcvCameraMeta;
GCV_API GType gcv_camera_meta_api_get_type (void);
GCV_API GcvCameraMeta *gcv_buffer_get_camera_meta (GstBuffer *buffer);
GCV_API void gcv_camera_meta_get_size (const GcvCameraMeta *meta, gint *width, gint *height);
GCV_API const GcvCamera *gcv_camera_meta_get_camera (const GcvCameraMeta *meta);
GCV_API const gdouble *gcv_camera_meta_get_rotation (const GcvCameraMeta *meta);
GCV_API const GcvAlignment *gcv_camera_meta_get_alignment (const GcvCameraMeta *meta);
typedef struct _GcvDisparityMeta GcvDisparityMeta;
GCV_API GType gcv_disparity_meta_api_get_type (void);
GCV_API GcvDisparityMeta *gcv_buffer_get_disparity_meta (GstBuffer *buffer);
GCV_API void gcv_disparity_meta_get_size (const GcvDisparityMeta *meta, gint *width, gint *height);
GCV_API void gcv_disparity_meta_get_range (
    const GcvDisparityMeta *meta, gint *min_disparity, gint *num_disparities);
GCV_API void gcv_disparity_meta_get_timestamps (
    const GcvDisparityMeta *meta, GstClockTime *left, GstClockTime *right);
GCV_API const GcvCamera *gcv_disparity_meta_get_camera (const GcvDisparityMeta *meta);
GCV_API GstMemory *gcv_disparity_meta_get_disparity (const GcvDisparityMeta *meta);
GCV_API GstMemory *gcv_disparity_meta_get_confidence (const GcvDisparityMeta *meta);
typedef struct _GcvKeypointMeta GcvKeypointMeta;
GCV_API GType gcv_keypoint_meta_api_get_type (void);
GCV_API GcvKeypointMeta *gcv_buffer_get_keypoint_meta (GstBuffer *buffer);
GCV_API void gcv_keypoint_meta_get_size (const GcvKeypointMeta *meta, gint *width, gint *height);
GCV_API guint gcv_keypoint_meta_get_count (const GcvKeypointMeta *meta);
GCV_API guint gcv_keypoint_meta_get_found (const GcvKeypointMeta *meta);
GCV_API GstMemory *gcv_keypoint_meta_get_keypoints (const GcvKeypointMeta *meta);
GCV_API GstMemory *gcv_keypoint_meta_get_angles (const GcvKeypointMeta *meta);
GCV_API GstMemory *gcv_keypoint_meta_get_disparities (const GcvKeypointMeta *meta);
typedef enum {
  GCV_LATTICE_MODE_BILATERAL,
  GCV_LATTICE_MODE_DISPARITY,
  GCV_LATTICE_MODE_CRF,
  GCV_LATTICE_MODE_MASK,
} GcvLatticeMode;
typedef struct _GcvLatticeMeta GcvLatticeMeta;
GCV_API GType gcv_lattice_meta_api_get_type (void);
GCV_API GcvLatticeMeta *gcv_buffer_get_lattice_meta (GstBuffer *buffer);
GCV_API void gcv_lattice_meta_get_size (const GcvLatticeMeta *meta, gint *width, gint *height);
GCV_API GcvLatticeMode gcv_lattice_meta_get_mode (const GcvLatticeMeta *meta);
GCV_API guint gcv_lattice_meta_get_vertex_count (const GcvLatticeMeta *meta);
typedef struct _GcvRegionMeta GcvRegionMeta;
GCV_API GType gcv_region_meta_api_get_type (void);
GCV_API GcvRegionMeta *gcv_buffer_get_region_meta (GstBuffer *buffer);
GCV_API void gcv_region_meta_get_size (const GcvRegionMeta *meta, gint *width, gint *height);
GCV_API guint gcv_region_meta_get_count (const GcvRegionMeta *meta);
GCV_API GstMemory *gcv_region_meta_get_regions (const GcvRegionMeta *meta);
GCV_API GstMemory *gcv_region_meta_get_labels (const GcvRegionMeta *meta);
GCV_API guint gcv_region_meta_get_n_levels (const GcvRegionMeta *meta);
GCV_API guint gcv_region_meta_get_level_count (const GcvRegionMeta *meta, guint level);
GCV_API GstMemory *gcv_region_meta_ref_parents (const GcvRegionMeta *meta, guint level);
GCV_API GstMemory *gcv_region_meta_ref_level_labels (const GcvRegionMeta *meta, guint level);
typedef struct _GcvTrackMeta GcvTrackMeta;
GCV_API GType gcv_track_meta_api_get_type (void);
GCV_API GcvTrackMeta *gcv_buffer_get_track_meta (GstBuffer *buffer);
GCV_API void gcv_track_meta_get_size (const GcvTrackMeta *meta, gint *width, gint *height);
GCV_API guint gcv_track_meta_get_count (const GcvTrackMeta *meta);
GCV_API GstMemory *gcv_track_meta_get_tracks (const GcvTrackMeta *meta);
typedef struct _GcvPoseMeta GcvPoseMeta;
GCV_API GType gcv_pose_meta_api_get_type (void);
GCV_API GcvPoseMeta *gcv_buffer_get_pose_meta (GstBuffer *buffer);
GCV_API void gcv_pose_meta_get_size (const GcvPoseMeta *meta, gint *width, gint *height);
GCV_API const GcvPose *gcv_pose_meta_get_pose (const GcvPoseMeta *meta);
typedef struct _GcvCompareMeta GcvCompareMeta;
GCV_API GType gcv_compare_meta_api_get_type (void);
GCV_API GcvCompareMeta *gcv_buffer_get_compare_meta (GstBuffer *buffer);
GCV_API void gcv_compare_meta_get_size (const GcvCompareMeta *meta, gint *width, gint *height);
GCV_API gint gcv_compare_meta_get_order (const GcvCompareMeta *meta);
GCV_API guint64 gcv_compare_meta_get_position (const GcvCompareMeta *meta);
GCV_API guint64 gcv_compare_meta_get_repeats (const GcvCompareMeta *meta);
G_END_DECLS
