#include "elements/cloud/encoder.h"

#include "base/core.h"
#include "debug.h"
#include "metas/disparity.h"

#define GST_CAT_DEFAULT gcv_outputs_debug

#define HEADER_ROOM 512

G_DEFINE_ABSTRACT_TYPE (GcvCloudEncoder, gcv_cloud_encoder, GCV_TYPE_ENCODER)

static GstMemory *
find_plane (GstBuffer *input)
{
  const GcvDisparityMeta *meta = gcv_buffer_get_disparity_meta (input);

  return meta ? gcv_disparity_meta_get_disparity (meta) : NULL;
}

/* On a device every frame asks for the same size, so that the allocator has it to spare. */
static GstMemory *
write_file (const GcvCloudEncoderClass *klass, GcvJob *job, GcvCloud *cloud, GError **error)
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

  const gsize length = klass->print_header (header, HEADER_ROOM, count);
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
  const GcvCloudEncoder *self = (GcvCloudEncoder *) encoder;
  const GcvCloudEncoderClass *klass = (GcvCloudEncoderClass *) G_OBJECT_GET_CLASS (encoder);
  GcvCloud cloud = { .color = klass->color };
  const GcvDisparityMeta *meta = gcv_disparity_meta_read (
      job, GCV_PLANE_DISPARITY, frame->region.w, frame->region.h, &cloud.disparity, error);

  GST_OBJECT_LOCK (encoder);
  job->bit_depth = self->bit_depth;
  cloud.step = self->step;
  GST_OBJECT_UNLOCK (encoder);
  if (!meta || !gcv_disparity_meta_require_camera (meta, error)
      || !gcv_frame_read (frame, job, &cloud.picture, error)
      || !gcv_input_watch_check_depth (&encoder->watch, job, frame, error))
    return NULL;
  gcv_input_watch_check_scene (&encoder->watch, frame->buffer);
  cloud.camera = meta->camera;
  cloud.counts = gcv_job_new_readback (job, gcv_cloud_rows (&cloud) * sizeof *cloud.counts, error);
  return cloud.counts && gcv_cloud_count (job->backend, &cloud, job->stream, error)
          && gcv_job_wait (job, error)
      ? write_file (klass, job, &cloud, error)
      : NULL;
}

static void
gcv_cloud_encoder_class_init (GcvCloudEncoderClass *klass)
{
  gcv_install_bit_depth (GST_ELEMENT_CLASS (klass), offsetof (GcvCloudEncoder, bit_depth));
  GCV_INSTALL (klass, GcvCloudEncoder, step, int, "step", "Step",
      "Take points from every so many columns and rows", 1, GCV_MAX_SIZE, 1);
  klass->parent_class.find_plane = find_plane;
  klass->parent_class.encode = encode;
}

static void
gcv_cloud_encoder_init (GcvCloudEncoder *self)
{
}
