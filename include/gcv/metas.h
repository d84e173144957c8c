/* The results that travel on buffers.
 *
 * A buffer has at most one meta of each kind. A meta describes a frame of the size that it records,
 * whatever has been done to the picture since. Its planes are read-only memories with no padding
 * between rows, and stay on the device until gst_memory_map() reads them. */
#pragma once

#include <gcv/alignment.h>
#include <gcv/camera.h>
#include <gcv/fast.h>
#include <gcv/odometry.h>
#include <gcv/segtree.h>
#include <gcv/sgm.h>
#include <gst/gst.h>

G_BEGIN_DECLS

/**
 * GCV_MAP_DEVICE:
 *
 * With %GST_MAP_READ, maps a plane that has a CUDA context as a device pointer, with no copy. The
 * plane is complete, so any stream may read it. This equals `GST_MAP_CUDA`.
 */
#define GCV_MAP_DEVICE (GST_MAP_FLAG_LAST << 1)

/**
 * gcv_memory_get_cuda_context:
 * @memory: a plane of a meta, or a picture from one of the elements
 *
 * Returns: (transfer none) (nullable): the `GstCudaContext` that holds it, or %NULL if only the
 *   host or a primary context does. Elements use a primary context for NVMM, and where GStreamer
 *   has no CUDA library.
 */
GCV_API GstObject *gcv_memory_get_cuda_context (GstMemory *memory);

/**
 * gcv_memory_push_cuda_context:
 * @memory: a plane of a meta, or a picture in system or CUDA memory from one of the elements
 *
 * Makes the CUDA context that holds @memory current on the calling thread, whichever kind it is.
 *
 * Returns: %FALSE if only the host holds it. Otherwise call gcv_memory_pop_cuda_context() later.
 */
GCV_API gboolean gcv_memory_push_cuda_context (GstMemory *memory);

/**
 * gcv_memory_pop_cuda_context:
 * @memory: as for gcv_memory_push_cuda_context()
 *
 * Restores the context that was current before.
 */
GCV_API void gcv_memory_pop_cuda_context (GstMemory *memory);

/**
 * gcv_register_metas:
 *
 * Lets a process that has made none of the elements receive serialised metas. Call it after
 * gst_init().
 */
GCV_API void gcv_register_metas (void);

/**
 * gcv_buffer_serialize_metas:
 * @buffer: a buffer
 * @bytes: the array to append to, which is left as it was on failure
 * @error: return location for an error
 *
 * Writes those of the buffer's metas that are this library's, on any version of GStreamer. The
 * bytes are the ones that gst_meta_serialize() gives from 1.24 on.
 */
GCV_API gboolean gcv_buffer_serialize_metas (GstBuffer *buffer, GByteArray *bytes, GError **error);

/**
 * gcv_buffer_deserialize_metas:
 * @buffer: a writable buffer, which is left as it was on failure
 * @data: (array length=size): the bytes of gcv_buffer_serialize_metas()
 * @size: how many there are
 * @error: return location for an error
 *
 * Checks the metas in @data and adds them, each in place of any older one of its kind. Kinds that
 * this release does not know are skipped.
 */
GCV_API gboolean gcv_buffer_deserialize_metas (
    GstBuffer *buffer, const guint8 *data, gsize size, GError **error);

typedef struct _GcvCameraMeta GcvCameraMeta;

/**
 * gcv_camera_meta_api_get_type:
 *
 * Returns: the API type of #GcvCameraMeta, for gst_buffer_get_meta()
 */
GCV_API GType gcv_camera_meta_api_get_type (void);

/**
 * gcv_buffer_get_camera_meta:
 *
 * Returns: (transfer none) (nullable): the meta, valid while @buffer holds it. cudasgm adds one if
 *   it knows the rig's geometry, or measures its alignment.
 */
GCV_API GcvCameraMeta *gcv_buffer_get_camera_meta (GstBuffer *buffer);

/**
 * gcv_camera_meta_get_size:
 * @width: (out):
 * @height: (out):
 */
GCV_API void gcv_camera_meta_get_size (const GcvCameraMeta *meta, gint *width, gint *height);

/**
 * gcv_camera_meta_get_camera:
 *
 * Returns: (transfer none) (nullable): the rectified left camera, if it is known
 */
GCV_API const GcvCamera *gcv_camera_meta_get_camera (const GcvCameraMeta *meta);

/**
 * gcv_camera_meta_get_rotation:
 *
 * Returns: (transfer none) (array fixed-size=9): by rows, the rotation that takes a point from the
 *   raw left camera's frame into the rectified one's. It is the identity if the views came
 *   rectified.
 */
GCV_API const gdouble *gcv_camera_meta_get_rotation (const GcvCameraMeta *meta);

/**
 * gcv_camera_meta_get_alignment:
 *
 * Returns: (transfer none) (nullable): the rig's row error, correction and faults as they were last
 *   measured; %NULL with `alignment=off`
 */
GCV_API const GcvAlignment *gcv_camera_meta_get_alignment (const GcvCameraMeta *meta);

typedef struct _GcvDisparityMeta GcvDisparityMeta;

/**
 * gcv_disparity_meta_api_get_type:
 *
 * Returns: the API type of #GcvDisparityMeta, for gst_buffer_get_meta()
 */
GCV_API GType gcv_disparity_meta_api_get_type (void);

/**
 * gcv_buffer_get_disparity_meta:
 *
 * Returns: (transfer none) (nullable): the meta, valid while @buffer holds it
 */
GCV_API GcvDisparityMeta *gcv_buffer_get_disparity_meta (GstBuffer *buffer);

/**
 * gcv_disparity_meta_get_size:
 * @width: (out):
 * @height: (out):
 */
GCV_API void gcv_disparity_meta_get_size (const GcvDisparityMeta *meta, gint *width, gint *height);

/**
 * gcv_disparity_meta_get_range:
 * @min_disparity: (out): the lowest disparity searched, in pixels
 * @num_disparities: (out):
 */
GCV_API void gcv_disparity_meta_get_range (
    const GcvDisparityMeta *meta, gint *min_disparity, gint *num_disparities);

/**
 * gcv_disparity_meta_get_timestamps:
 * @left: (out): the left view's presentation timestamp
 * @right: (out): the right view's
 */
GCV_API void gcv_disparity_meta_get_timestamps (
    const GcvDisparityMeta *meta, GstClockTime *left, GstClockTime *right);

/**
 * gcv_disparity_meta_get_camera:
 *
 * Returns: (transfer none) (nullable): the rectified left camera, if cudasgm had a calibration
 */
GCV_API const GcvCamera *gcv_disparity_meta_get_camera (const GcvDisparityMeta *meta);

/**
 * gcv_disparity_meta_get_disparity:
 *
 * Returns: (transfer none): a #gint16 per pixel: sixteenths of a pixel, or %GCV_DISPARITY_HOLE
 */
GCV_API GstMemory *gcv_disparity_meta_get_disparity (const GcvDisparityMeta *meta);

/**
 * gcv_disparity_meta_get_confidence:
 *
 * Returns: (transfer none): a #guint8 per pixel: 0 for a hole, else 1 to 255
 */
GCV_API GstMemory *gcv_disparity_meta_get_confidence (const GcvDisparityMeta *meta);

typedef struct _GcvKeypointMeta GcvKeypointMeta;

/**
 * gcv_keypoint_meta_api_get_type:
 *
 * Returns: the API type of #GcvKeypointMeta, for gst_buffer_get_meta()
 */
GCV_API GType gcv_keypoint_meta_api_get_type (void);

/**
 * gcv_buffer_get_keypoint_meta:
 *
 * Returns: (transfer none) (nullable): the meta, valid while @buffer holds it
 */
GCV_API GcvKeypointMeta *gcv_buffer_get_keypoint_meta (GstBuffer *buffer);

/**
 * gcv_keypoint_meta_get_size:
 * @width: (out):
 * @height: (out):
 */
GCV_API void gcv_keypoint_meta_get_size (const GcvKeypointMeta *meta, gint *width, gint *height);

/**
 * gcv_keypoint_meta_get_count:
 *
 * Returns: the length of the list, and of each array beside it
 */
GCV_API guint gcv_keypoint_meta_get_count (const GcvKeypointMeta *meta);

/**
 * gcv_keypoint_meta_get_found:
 *
 * Returns: the corners found, before `max-per-cell` and `max-corners` chose among them
 */
GCV_API guint gcv_keypoint_meta_get_found (const GcvKeypointMeta *meta);

/**
 * gcv_keypoint_meta_get_keypoints:
 *
 * Returns: (transfer none): the #GcvKeypoint list, in level order and then raster order
 */
GCV_API GstMemory *gcv_keypoint_meta_get_keypoints (const GcvKeypointMeta *meta);

/**
 * gcv_keypoint_meta_get_angles:
 *
 * Returns: (transfer none) (nullable): with `orientation`, a #gfloat per keypoint: degrees from the
 *   x axis towards the y axis
 */
GCV_API GstMemory *gcv_keypoint_meta_get_angles (const GcvKeypointMeta *meta);

/**
 * gcv_keypoint_meta_get_disparities:
 *
 * Returns: (transfer none) (nullable): if the frame came with a disparity meta, its #gint16 at each
 *   keypoint
 */
GCV_API GstMemory *gcv_keypoint_meta_get_disparities (const GcvKeypointMeta *meta);

/**
 * GcvLatticeMode:
 *
 * The values of cudapermuto's `mode`.
 */
typedef enum {
  GCV_LATTICE_MODE_BILATERAL,
  GCV_LATTICE_MODE_DISPARITY,
  GCV_LATTICE_MODE_CRF,
  GCV_LATTICE_MODE_MASK,
} GcvLatticeMode;

typedef struct _GcvLatticeMeta GcvLatticeMeta;

/**
 * gcv_lattice_meta_api_get_type:
 *
 * Returns: the API type of #GcvLatticeMeta, for gst_buffer_get_meta()
 */
GCV_API GType gcv_lattice_meta_api_get_type (void);

/**
 * gcv_buffer_get_lattice_meta:
 *
 * Returns: (transfer none) (nullable): the meta, valid while @buffer holds it
 */
GCV_API GcvLatticeMeta *gcv_buffer_get_lattice_meta (GstBuffer *buffer);

/**
 * gcv_lattice_meta_get_size:
 * @width: (out):
 * @height: (out):
 */
GCV_API void gcv_lattice_meta_get_size (const GcvLatticeMeta *meta, gint *width, gint *height);

/**
 * gcv_lattice_meta_get_mode:
 *
 * Returns: what was filtered
 */
GCV_API GcvLatticeMode gcv_lattice_meta_get_mode (const GcvLatticeMeta *meta);

/**
 * gcv_lattice_meta_get_vertex_count:
 *
 * Returns: the vertices of the lattice on position and colour, or the nodes of refinement by
 *   planes. Time and memory follow them.
 */
GCV_API guint gcv_lattice_meta_get_vertex_count (const GcvLatticeMeta *meta);

typedef struct _GcvRegionMeta GcvRegionMeta;

/**
 * gcv_region_meta_api_get_type:
 *
 * Returns: the API type of #GcvRegionMeta, for gst_buffer_get_meta()
 */
GCV_API GType gcv_region_meta_api_get_type (void);

/**
 * gcv_buffer_get_region_meta:
 *
 * Returns: (transfer none) (nullable): the meta, valid while @buffer holds it
 */
GCV_API GcvRegionMeta *gcv_buffer_get_region_meta (GstBuffer *buffer);

/**
 * gcv_region_meta_get_size:
 * @width: (out):
 * @height: (out):
 */
GCV_API void gcv_region_meta_get_size (const GcvRegionMeta *meta, gint *width, gint *height);

/**
 * gcv_region_meta_get_count:
 *
 * Returns: the regions in the cut
 */
GCV_API guint gcv_region_meta_get_count (const GcvRegionMeta *meta);

/**
 * gcv_region_meta_get_regions:
 *
 * Returns: (transfer none): a #GcvRegion for each region of the cut
 */
GCV_API GstMemory *gcv_region_meta_get_regions (const GcvRegionMeta *meta);

/**
 * gcv_region_meta_get_labels:
 *
 * Returns: (transfer none): a #guint32 per pixel: its region in the cut
 */
GCV_API GstMemory *gcv_region_meta_get_labels (const GcvRegionMeta *meta);

/**
 * gcv_region_meta_get_n_levels:
 *
 * Returns: the levels in the hierarchy, of which 0 is the finest
 */
GCV_API guint gcv_region_meta_get_n_levels (const GcvRegionMeta *meta);

/**
 * gcv_region_meta_get_level_count:
 *
 * Returns: the regions in @level, or 0 past the last
 */
GCV_API guint gcv_region_meta_get_level_count (const GcvRegionMeta *meta, guint level);

/**
 * gcv_region_meta_ref_parents:
 *
 * Returns: (transfer full) (nullable): a #guint32 for each region of @level: its number in the next
 *   level. %NULL from the last level on.
 */
GCV_API GstMemory *gcv_region_meta_ref_parents (const GcvRegionMeta *meta, guint level);

/**
 * gcv_region_meta_ref_level_labels:
 *
 * Returns: (transfer full) (nullable): a #guint32 per pixel: its region in @level. Above level 0 it
 *   is made on the host. %NULL past the last level, or without the memory for it.
 */
GCV_API GstMemory *gcv_region_meta_ref_level_labels (const GcvRegionMeta *meta, guint level);

typedef struct _GcvTrackMeta GcvTrackMeta;

/**
 * gcv_track_meta_api_get_type:
 *
 * Returns: the API type of #GcvTrackMeta, for gst_buffer_get_meta()
 */
GCV_API GType gcv_track_meta_api_get_type (void);

/**
 * gcv_buffer_get_track_meta:
 *
 * Returns: (transfer none) (nullable): the meta, valid while @buffer holds it
 */
GCV_API GcvTrackMeta *gcv_buffer_get_track_meta (GstBuffer *buffer);

/**
 * gcv_track_meta_get_size:
 * @width: (out):
 * @height: (out):
 */
GCV_API void gcv_track_meta_get_size (const GcvTrackMeta *meta, gint *width, gint *height);

/**
 * gcv_track_meta_get_count:
 *
 * Returns: how many tracks there are
 */
GCV_API guint gcv_track_meta_get_count (const GcvTrackMeta *meta);

/**
 * gcv_track_meta_get_tracks:
 *
 * Returns: (transfer none): a #GcvTrack for each, in the order of their ids
 */
GCV_API GstMemory *gcv_track_meta_get_tracks (const GcvTrackMeta *meta);

typedef struct _GcvPoseMeta GcvPoseMeta;

/**
 * gcv_pose_meta_api_get_type:
 *
 * Returns: the API type of #GcvPoseMeta, for gst_buffer_get_meta()
 */
GCV_API GType gcv_pose_meta_api_get_type (void);

/**
 * gcv_buffer_get_pose_meta:
 *
 * Returns: (transfer none) (nullable): the meta, valid while @buffer holds it
 */
GCV_API GcvPoseMeta *gcv_buffer_get_pose_meta (GstBuffer *buffer);

/**
 * gcv_pose_meta_get_size:
 * @width: (out):
 * @height: (out):
 */
GCV_API void gcv_pose_meta_get_size (const GcvPoseMeta *meta, gint *width, gint *height);

/**
 * gcv_pose_meta_get_pose:
 *
 * Returns: (transfer none): the rig's pose, and its last step
 */
GCV_API const GcvPose *gcv_pose_meta_get_pose (const GcvPoseMeta *meta);

typedef struct _GcvCompareMeta GcvCompareMeta;

/**
 * gcv_compare_meta_api_get_type:
 *
 * Returns: the API type of #GcvCompareMeta, for gst_buffer_get_meta()
 */
GCV_API GType gcv_compare_meta_api_get_type (void);

/**
 * gcv_buffer_get_compare_meta:
 *
 * Returns: (transfer none) (nullable): the meta, valid while @buffer holds it
 */
GCV_API GcvCompareMeta *gcv_buffer_get_compare_meta (GstBuffer *buffer);

/**
 * gcv_compare_meta_get_size:
 * @width: (out):
 * @height: (out):
 */
GCV_API void gcv_compare_meta_get_size (const GcvCompareMeta *meta, gint *width, gint *height);

/**
 * gcv_compare_meta_get_order:
 *
 * Returns: -1 if this frame's bytes are less than the last one's, 0 if equal, and 1 if they are
 *   greater or there is no last frame
 */
GCV_API gint gcv_compare_meta_get_order (const GcvCompareMeta *meta);

/**
 * gcv_compare_meta_get_position:
 *
 * Returns: the first byte that differs, counted without padding between rows and planes; for equal
 *   frames, their length
 */
GCV_API guint64 gcv_compare_meta_get_position (const GcvCompareMeta *meta);

/**
 * gcv_compare_meta_get_repeats:
 *
 * Returns: how many frames in a row, this one included, have equalled the one before
 */
GCV_API guint64 gcv_compare_meta_get_repeats (const GcvCompareMeta *meta);

G_END_DECLS
