/**
 * SECTION:element-visionplyenc
 *
 * Turns each frame's disparity meta into a binary PLY file of points in metres, coloured by the
 * frame's picture.
 *
 * |[
 * gst-launch-1.0 stereotestsrc num-buffers=3 ! cudasgm focal-length=500 baseline=0.1 output=view \
 *   ! visionplyenc ! multifilesink location=cloud%d.ply
 * ]|
 */
#include "base/core.h"
#include "base/encoder.h"
#include "elements/elements.h"
#include "metas/disparity.h"
#include "rig/cloud.h"

#define HEADER \
  "ply\nformat binary_little_endian 1.0\n" \
  "comment gst-cudavision 1: metres in the rectified left camera, x right, y down\n" \
  "element vertex %zu\n" \
  "property float x\nproperty float y\nproperty float z\n" \
  "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
#define HEADER_ROOM 512

G_DECLARE_FINAL_TYPE (GcvVisionPlyEnc, gcv_vision_ply_enc, GCV, VISION_PLY_ENC, GcvEncoder)

struct _GcvVisionPlyEnc {
  GcvEncoder parent;
  /* Under the object lock. */
  gint bit_depth;
};

GCV_DEFINE_ELEMENT (visionplyenc, GcvVisionPlyEnc, gcv_vision_ply_enc, GCV_TYPE_ENCODER)

static GstMemory *
find_plane (GstBuffer *input)
{
  const GcvDisparityMeta *meta = gcv_buffer_get_disparity_meta (input);

  return meta ? gcv_disparity_meta_get_disparity (meta) : NULL;
}

/* On a device every frame asks for the same size, so that the allocator has it to spare. */
static GstMemory *
write_file (GcvJob *job, GcvCloud *cloud, GError **error)
{
  const gsize count = gcv_cloud_sum_counts (cloud),
              room = job->device->allocator
      ? (gsize) gcv_cloud_rows (cloud) * gcv_div_up (cloud->picture.width, cloud->step)
      : count;
  g_autoptr (GstMemory) file = gcv_allocator_alloc_for_host (
      job->device->allocator, HEADER_ROOM + room * gcv_cloud_point_size (cloud), error);
  gchar *header = file ? gcv_job_new_readback (job, HEADER_ROOM, error) : NULL;
  guint8 *bytes = header ? gcv_job_write (job, file, error) : NULL;

  if (!bytes)
    return NULL;
  GST_LOG_OBJECT (job->element, "writing %zu points", count);

  const gsize length = g_snprintf (header, HEADER_ROOM, HEADER, count);
  cloud->points = bytes + length;
  gcv_memory_truncate (file, length + count * gcv_cloud_point_size (cloud));
  return gcv_job_copy (job, bytes, header, length, error)
          && gcv_cloud_write (job->backend, cloud, job->stream, error)
      ? g_steal_pointer (&file)
      : NULL;
}

static GstMemory *
encode (GcvEncoder *encoder, GcvJob *job, const GcvFrame *frame, GError **error)
{
  GcvCloud cloud = { .step = 1, .color = GCV_POINT_RGB };
  const GcvDisparityMeta *meta = gcv_disparity_meta_read (
      job, GCV_PLANE_DISPARITY, frame->region.w, frame->region.h, &cloud.disparity, error);

  GCV_ASSIGN_LOCKED (encoder, job->bit_depth, GCV_VISION_PLY_ENC (encoder)->bit_depth);
  if (!meta || !gcv_disparity_meta_require_camera (meta, error)
      || !gcv_frame_read (frame, job, &cloud.picture, error)
      || !gcv_input_watch_check_depth (&encoder->watch, job, frame, error))
    return NULL;
  gcv_input_watch_check_scene (&encoder->watch, frame->buffer);
  cloud.camera = meta->camera;
  cloud.counts = gcv_job_new_readback (job, gcv_cloud_rows (&cloud) * sizeof *cloud.counts, error);
  return cloud.counts && gcv_cloud_count (job->backend, &cloud, job->stream, error)
          && gcv_job_wait (job, error)
      ? write_file (job, &cloud, error)
      : NULL;
}

static void
gcv_vision_ply_enc_class_init (GcvVisionPlyEncClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Point cloud encoder",
      "Encoder/Metadata", "Writes each frame's disparity as a coloured PLY point cloud",
      GCV_AUTHOR);
  gcv_encoder_class_set_media_type (&klass->parent_class, "application/x-ply");
  gcv_install_bit_depth (GST_ELEMENT_CLASS (klass), offsetof (GcvVisionPlyEnc, bit_depth));
  klass->parent_class.find_plane = find_plane;
  klass->parent_class.encode = encode;
}

static void
gcv_vision_ply_enc_init (GcvVisionPlyEnc *self)
{
}
