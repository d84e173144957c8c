#include <gcv/metas.h>
#include <zlib.h>

#include "common/arena.h"
#include "common/check.h"
#include "elements/pack/compression.h"
#include "elements/pack/packet.h"
#include "memory/allocator.h"

G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN && sizeof (GcvPacketHeader) == 88);

guint32
gcv_packet_checksum (const guint8 *packet, gsize size)
{
  const gsize start = offsetof (GcvPacketHeader, version);

  return crc32_z (0, packet + start, size - start);
}

static GcvPacketHeader
describe (const GcvFrame *frame)
{
  const GstVideoInfo *info = frame->info;

  return (GcvPacketHeader){
    .magic = GCV_PACKET_MAGIC,
    .version = GCV_PACKET_VERSION,
    .is_discont = GST_BUFFER_IS_DISCONT (frame->buffer),
    .chroma_site = info->chroma_site,
    .pts = GST_BUFFER_PTS (frame->buffer),
    .duration = GST_BUFFER_DURATION (frame->buffer),
    .format = GST_VIDEO_INFO_FORMAT (info),
    .width = info->width,
    .height = info->height,
    .fps_n = info->fps_n,
    .fps_d = info->fps_d,
    .par_n = info->par_n,
    .par_d = info->par_d,
    .multiview_mode = GST_VIDEO_INFO_MULTIVIEW_MODE (info),
    .multiview_flags = GST_VIDEO_INFO_MULTIVIEW_FLAGS (info),
    .range = info->colorimetry.range,
    .matrix = info->colorimetry.matrix,
    .transfer = info->colorimetry.transfer,
    .primaries = info->colorimetry.primaries,
  };
}

/* In the plain layout of its caps, whatever its strides, crop and memory are. */
static gboolean
copy_picture (const GcvFrame *frame, GcvJob *job, guint8 *bytes, GError **error)
{
  const gsize size = frame->info->size;
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple ("video/x-raw");
  g_autoptr (GstBuffer) buffer
      = gst_buffer_new_wrapped_full (0, memset (bytes, 0, size), size, 0, size, NULL, NULL);
  const GcvFrame target = gcv_frame_whole (buffer, caps, frame->info);
  GcvMappedPicture from = { 0 };
  GcvPicture to;

  return gcv_frame_read (frame, job, &from.picture, error)
      && gcv_frame_write (&target, job, &to, error)
      && gcv_picture_copy (job->backend, &from, &to, NULL, error);
}

static GstMemory *
seal (GcvPacketHeader header, const GByteArray *body, GError **error)
{
  const gsize room = gcv_compress_bound (body->len);
  g_autofree guint8 *packet = gcv_host_alloc (sizeof header + room, error);
  gsize size = body->len;

  if (!packet)
    return NULL;
  if (header.compression == GCV_COMPRESSION_ZSTD) {
    size = gcv_compress (body->data, body->len, packet + sizeof header, error);
    if (size == 0)
      return NULL;
  } else if (size > 0) {
    memcpy (packet + sizeof header, body->data, size);
  }

  size += sizeof header;
  memcpy (packet, &header, sizeof header);
  header.checksum = gcv_packet_checksum (packet, size);
  memcpy (packet, &header, sizeof header);

  /* Queues count only the bytes in use. */
  return gcv_memory_new_take (g_realloc (g_steal_pointer (&packet), size), size);
}

GstMemory *
gcv_packet_write (const GcvFrame *frame, GcvJob *job, GcvPacking packing, guint64 number,
    GByteArray *scratch, GError **error)
{
  GcvPacketHeader header = describe (frame);

  header.number = number;
  header.compression = packing.compression;
  header.picture_size = packing.has_picture ? frame->info->size : 0;
  g_byte_array_set_size (scratch, header.picture_size);
  if ((packing.has_picture && !copy_picture (frame, job, scratch->data, error))
      || !gcv_buffer_serialize_metas (frame->buffer, scratch, error))
    return NULL;
  header.metas_size = scratch->len - header.picture_size;
  return seal (header, scratch, error);
}
